// Rules about an ioctl that both sides can compute: ioctl-number and ioctl-pointer.

#include "check/constants.hpp"
#include "compare/member_match.hpp"

namespace abiparity {
namespace {

/// The number and type bits. Every architecture keeps size and direction above them.
constexpr Value command_bits = 0xffff;

std::optional<Both<Type>> argument_of_two_sizes(const Constant& user, const Constant& kernel) {
  for (const auto& [on_user, on_kernel] : llvm::zip(user.measures, kernel.measures)) {
    if (on_user.element_bits != on_kernel.element_bits || on_user.extents != on_kernel.extents) {
      return Both<Type>{on_user, on_kernel};
    }
  }
  return std::nullopt;
}

/// What is wrong with an argument whose type is someone else's.
const Finding* foreign_fault(PairCheck& check, const Constant& user, const Constant& kernel) {
  if (user.measures.empty() || kernel.measures.empty()) return nullptr;
  const RecordPtr& on_user = user.measures.front().record;
  const RecordPtr& on_kernel = kernel.measures.front().record;
  if (!on_user || !on_kernel || !check.is_foreign(on_kernel->location)) return nullptr;
  return worst_of(check.causes_of(on_user, on_kernel));
}

}  // namespace

void check_ioctl(PairCheck& check, const Constant& user, const Constant& kernel) {
  // The kernel takes the number as an unsigned int, whatever type the macro has.
  const auto difference = static_cast<std::uint32_t>(user.value ^ kernel.value);
  if (difference == 0) {
    if (const Finding* fault = foreign_fault(check, user, kernel)) {
      report_constant(check, RuleId::IoctlArgument, fault->level, user, kernel,
                      fact::ForeignArgument{std::make_shared<Finding>(*fault)});
    } else if (!user.measures.empty() && !kernel.measures.empty() &&
               have_other_lanes(user.measures.front(), kernel.measures.front())) {
      report_constant(check, RuleId::IoctlArgument, Level::Error, user, kernel,
                      fact::VectorArgument{});
    } else {
      // The argument may come from a header that is not checked for its own sake.
      for (const auto& [on_user, on_kernel] : llvm::zip(user.measures, kernel.measures)) {
        if (on_user.record && on_kernel.record) check.causes_of(on_user.record, on_kernel.record);
      }
    }
    return;
  }
  const bool by_size_alone = (difference & command_bits) == 0;
  if (blame_origin(check, user, kernel) && by_size_alone) return;

  const auto argument = by_size_alone ? argument_of_two_sizes(user, kernel) : std::nullopt;
  const bool is_pointer = argument && argument->right.kind == TypeKind::Pointer;
  check.by_name[kernel.name] =
      &report_constant(check, is_pointer ? RuleId::IoctlPointer : RuleId::IoctlNumber, Level::Error,
                       user, kernel, fact::IoctlNumber{argument});
}

}  // namespace abiparity
