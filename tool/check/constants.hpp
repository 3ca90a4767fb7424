// The rules about enums, constants and ioctls, and what they share.

#pragma once

#include "check/pair_check.hpp"
#include "model/facts/constant.hpp"

namespace abiparity {

void check_enumerations(PairCheck& check, const Unit& user, const Unit& kernel);
void check_constants(PairCheck& check, const Unit& user, const Unit& kernel);

void check_conditions(PairCheck& check, const Unit& user, const Unit& kernel);

/// For an ioctl that is valid on both sides.
void check_ioctl(PairCheck& check, const Constant& user, const Constant& kernel);

/// Lists a constant under the faults of the records that it measures, or of the constant that it
/// is made from. Says whether there was one.
bool blame_origin(PairCheck& check, const Constant& user, const Constant& kernel);

/// Whether its name, its place or a spec says that it is meant to follow the architecture.
bool is_architectural(const Constant& constant);

enum class Certainty : std::uint8_t { No, Perhaps, Yes };
/// Whether a constant of two values only tells the size of a word, or how many words hold a fixed
/// number of bits. `unit` is the kernel side's.
Certainty tells_word_size(const PairCheck& check, const Unit& unit, const Constant& user,
                          const Constant& kernel);

Finding& report_constant(PairCheck& check, RuleId rule, Level level, const Constant& user,
                         const Constant& kernel, ConstantFacts facts);

}  // namespace abiparity
