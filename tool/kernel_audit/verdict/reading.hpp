// One logical input, written out for each side: the arguments and the memory of a 64-bit and of a
// 32-bit program that mean the same. Each value is one that the 32-bit program can hold.

#pragma once

#include "kernel_audit/entries/registers.hpp"
#include "kernel_audit/verdict/layout.hpp"

namespace abiparity::audit {

/// What both programs pass in registers.
struct Registers {
  /// 32 bits each.
  symbolic::Term argument = nullptr;
  symbolic::Term length = nullptr;
  symbolic::ObjectId region{};
  std::vector<Register> others;
};

struct Reading {
  struct Side {
    symbolic::Term argument = nullptr;
    symbolic::Term length = nullptr;
    std::map<symbolic::ObjectId, symbolic::BytesPtr> memory;
    /// For Registers::others, with 64 bits each.
    std::vector<symbolic::Term> others;
  };

  Layout layout;
  Side native;
  Side compat;
  /// Constants that mean the same, such as the two sizes of a record.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> equivalents;
  /// Where the argument is taken for a signed long, or compared with a negative one.
  std::optional<symbolic::Where> signed_argument;
  /// That an unsigned value is one of the highest, which are taken to mean error numbers.
  std::vector<symbolic::Term> error_numbers;
  /// A member that holds the size of its record is given that size.
  bool fixes_lengths = false;
  /// That is the size of an earlier, shorter form.
  bool is_shortened = false;

  /// The two programs pass the very same bits.
  bool is_alike() const;
};

/// `survey` is a native run on bytes of which nothing was assumed. With `fixes_lengths`, a value
/// that it takes for the length of records is that of one record, or of several.
Reading read_as(symbolic::World& world, Layout layout, const Registers& registers,
                const symbolic::Trace& survey, const RegionUses& uses, bool fixes_lengths,
                Choices& choices);

/// The value that the program means, with as many bits as a 32-bit one has for it.
symbolic::Term meant(symbolic::World& world, symbolic::ObjectId region, const Cell& cell);

/// That each number which the native run returns fits the member that a 32-bit program has for it.
/// What a converter does with any other is its own choice. `as_signed` is for a number that may
/// share its variable with an error.
symbolic::Term outputs_fit(symbolic::Terms& terms, const Layout& layout,
                           const symbolic::Trace& native, bool as_signed);

/// That the paths take each fork's bytes the way that the reading does.
symbolic::Term takes_forks(symbolic::World& world, const Layout& layout,
                           const symbolic::Trace& native, const RegionUses& native_uses,
                           const symbolic::Trace& compat);

}  // namespace abiparity::audit
