// Rules about an ioctl that both sides can compute: ioctl-number and ioctl-pointer.

#include "rules/constants.hpp"
#include "rules/record_comparison.hpp"

namespace abiparity {
namespace {

/// The number and type bits. Every architecture keeps size and direction above them.
constexpr Value command_bits = 0xffff;

void explain_argument(PairCheck& check, const Type& user, const Type& kernel, Finding& finding) {
  const std::string sizes = check.contrast_sizes(user.element_bits * user.element_count(),
                                                 kernel.element_bits * kernel.element_count());
  if (kernel.kind == TypeKind::Pointer) {
    finding.rule = "ioctl-pointer";
    finding.cause = text("its number holds the size of the pointer type '{0}', which is {1}",
                         kernel.spelling, sizes);
    finding.advice =
        "name the type that it points to; if the number is released, accept both in compat_ioctl";
    return;
  }
  finding.cause = text("its number holds the size of '{0}', which is {1}", kernel.spelling, sizes);
  finding.advice = kernel.is_aggregate() ? "pass a struct made of fixed-width types"
                                         : text("pass {0}", fixed_width_for(kernel));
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
      Finding& finding =
          check.report("ioctl-argument", fault->level, kernel.name, kernel.location,
                       text("'{0}' has one number, but its argument differs on {1} and {2}",
                            kernel.name, check.user.name, check.kernel.name));
      finding.cause = text("{0} ({1})", fault->message, fault->location.file());
      finding.advice = "pass a struct made of fixed-width types";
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

  Finding& finding =
      check.report("ioctl-number", Level::Error, kernel.name, kernel.location,
                   text("'{0}' {1}", kernel.name, contrast_values(check, user, kernel)));
  check.by_name[kernel.name] = &finding;
  finding.cause = "its definition depends on the ABI";
  finding.advice = "define it alike on every ABI";
  if (!by_size_alone) return;
  for (const auto& [on_user, on_kernel] : llvm::zip(user.measures, kernel.measures)) {
    if (on_user.element_bits == on_kernel.element_bits && on_user.extents == on_kernel.extents) {
      continue;
    }
    explain_argument(check, on_user, on_kernel, finding);
    return;
  }
}

}  // namespace abiparity
