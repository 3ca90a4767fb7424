// What `check` can find about a constant or an ioctl. The constants stand in the Occurrence.

#pragma once

#include <variant>

#include "model/finding.hpp"

namespace abiparity {
namespace fact {

/// It has two values, or a value on one side and an overflow on the other.
struct ConstantValue {};

/// It has one value, in types of two widths.
struct ConstantWidth {};

/// It differs, and is meant to.
struct Architectural {};

/// It looks like a count of words or bits, but nothing shows that it is meant to be one.
struct MayCountWords {};

/// The subject depends on a choice whose other side was not checked.
struct UndefinedCondition {
  Choice choice;
  /// Set if that is because the header does not compile with it.
  std::string failure;
};

/// This compiler's branch gives the subject another layout than GCC 12's.
struct CompilerBranch {
  std::string compiler;
};

struct NotEvaluated {};

struct IoctlNumber {
  /// The argument's type, if the numbers differ by its size alone.
  std::optional<Both<Type>> argument;
};

/// An ioctl has one number, but passes someone else's record, which has this fault.
struct ForeignArgument {
  std::shared_ptr<const Finding> fault;
};

/// An ioctl has one number, but passes a vector whose lanes differ.
struct VectorArgument {};

}  // namespace fact

using ConstantFacts =
    std::variant<fact::ConstantValue, fact::ConstantWidth, fact::Architectural, fact::NotEvaluated,
                 fact::IoctlNumber, fact::ForeignArgument, fact::MayCountWords,
                 fact::UndefinedCondition, fact::CompilerBranch, fact::VectorArgument>;

FactsPtr facts_of(ConstantFacts facts);

/// Null for any other facts.
const fact::UndefinedCondition* undefined_condition_in(const Occurrence& occurrence);

/// What a finding's constant lacks in order to have a value. Empty for any other finding.
std::string missing_name_of(const Finding& finding);

}  // namespace abiparity
