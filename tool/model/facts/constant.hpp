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

/// The subject depends on an #if on this name, which nothing defines.
struct UndefinedCondition {
  std::string name;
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

}  // namespace fact

using ConstantFacts = std::variant<fact::ConstantValue, fact::ConstantWidth, fact::Architectural,
                                   fact::NotEvaluated, fact::IoctlNumber, fact::ForeignArgument,
                                   fact::MayCountWords, fact::UndefinedCondition>;

FactsPtr facts_of(ConstantFacts facts);

}  // namespace abiparity
