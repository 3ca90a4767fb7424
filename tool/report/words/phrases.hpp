// The phrases that sentences about two sides are built from, and one function for each family of
// facts. Only the files of this folder include it.

#pragma once

#include "model/facts/facts.hpp"
#include "model/rule_ids.hpp"
#include "report/words/words.hpp"
#include "support/error.hpp"

namespace abiparity {

struct Phrases {
  const Finding& finding;
  const Occurrence& at;
  /// What to call the two sides.
  Both<std::string> names;

  /// "12 on i386 but 16 on x86_64".
  std::string contrast(const std::string& left, const std::string& right) const;
  /// "12 bytes on i386 but 16 on x86_64".
  std::string contrast_sizes(std::uint64_t left_bits, std::uint64_t right_bits) const;
  /// "aligned to 4 on i386 and to 8 on x86_64".
  std::string aligned(std::uint64_t left, std::uint64_t right) const;
  /// "on i386 but not on x86_64".
  std::string only_on(bool on_left) const;
  /// "the ABI", and the flags too where the sides have their own.
  std::string what_varies() const;
  /// "'struct x'".
  std::string subject() const { return "'" + finding.subject + "'"; }
  /// The message of a finding about someone else's record, and its file.
  std::string foreign(const Finding& fault) const;
};

Wording words_of(const Phrases& phrases, const LayoutFacts& facts);
Wording words_of(const Phrases& phrases, const ConstantFacts& facts);
Wording words_of(const Phrases& phrases, const SpecFacts& facts);
Wording words_of(const Phrases& phrases, const ChangeFacts& facts);
Wording words_of(const Phrases& phrases, const CallFacts& facts);
Wording words_of(const Phrases& phrases, const MirrorFault& fault);
Wording words_of(const Phrases& phrases, const ProgramFault& fault);
/// For whichever family the occurrence has.
Wording words_of(const Phrases& phrases);

/// "is 0x800cb701 on i386 but 0x8010b701 on x86_64".
std::string contrast_values(const Phrases& phrases, const Constant& left, const Constant& right);
/// "from 5 to 37", in hexadecimal for ioctls, masks and large values.
std::string describe_change(const Constant& before, const Constant& after);
/// "4 bytes", "3 bits".
std::string describe_bits(std::uint64_t bits);
/// For a 64-bit member that a twin aligns to 8.
std::string cure_for_twin(const std::string& member);
/// The fixed-width type to put in the place of this one.
std::string fixed_width_for(const Type& type);

}  // namespace abiparity
