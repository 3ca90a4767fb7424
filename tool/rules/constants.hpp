#pragma once

#include "rules/pair_check.hpp"

namespace abiparity {

void check_enumerations(PairCheck& check, const Unit& user, const Unit& kernel);
void check_constants(PairCheck& check, const Unit& user, const Unit& kernel);

/// For an ioctl that is valid on both sides.
void check_ioctl(PairCheck& check, const Constant& user, const Constant& kernel);

/// Lists a constant under the faults of the records that it measures, or of the constant that it
/// is made from. Says whether there was one.
bool blame_origin(PairCheck& check, const Constant& user, const Constant& kernel);

/// Whether its name or its place says that it is meant to follow the architecture.
bool is_architectural(const Constant& constant);
/// Whether it only tells the size of a word, or how many words hold a fixed number of bits.
bool tells_word_size(const PairCheck& check, const Constant& user, const Constant& kernel);

/// The identifiers in a constant's definition.
std::vector<llvm::StringRef> names_in(const Constant& constant);

/// "is 0x800cb701 on i386 but 0x8010b701 on x86_64".
std::string contrast_values(const PairCheck& check, const Constant& user, const Constant& kernel);

}  // namespace abiparity
