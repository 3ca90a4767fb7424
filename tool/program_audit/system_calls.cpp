// What a program hands to syscall(), which passes each argument on as one long and converts
// nothing. The C library's wrappers would split a 64-bit value, and pick the call that fits time_t.

#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/Lexer.h>

#include "program_audit/function_audit.hpp"

namespace abiparity {
namespace {

using namespace clang;
using Kind = ProgramFault::Kind;

/// A call that takes a 64-bit value in two of its arguments.
struct SplitValue {
  enum class Order : std::uint8_t { AsInMemory, LowFirst, HighFirst };
  StringRef call;
  /// The first of the two, counted from 0, where the kernel does not align such pairs.
  unsigned position;
  Order order = Order::AsInMemory;
};

constexpr SplitValue split_values[] = {{"pread64", 3},
                                       {"pwrite64", 3},
                                       {"truncate64", 1},
                                       {"ftruncate64", 1},
                                       {"readahead", 1},
                                       {"fallocate", 2},
                                       {"fallocate", 4},
                                       {"sync_file_range", 1},
                                       {"sync_file_range", 3},
                                       {"fadvise64", 1},
                                       {"fadvise64_64", 1},
                                       {"fadvise64_64", 3},
                                       {"fanotify_mark", 2},
                                       {"lookup_dcookie", 0},
                                       {"preadv", 3, SplitValue::Order::LowFirst},
                                       {"pwritev", 3, SplitValue::Order::LowFirst},
                                       {"preadv2", 3, SplitValue::Order::LowFirst},
                                       {"pwritev2", 3, SplitValue::Order::LowFirst},
                                       {"_llseek", 1, SplitValue::Order::HighFirst}};

/// These read or write records in which a time or a limit is a long.
constexpr StringRef calls_with_long_members[] = {"_newselect",
                                                 "adjtimex",
                                                 "clock_adjtime",
                                                 "clock_getres",
                                                 "clock_gettime",
                                                 "clock_nanosleep",
                                                 "clock_settime",
                                                 "futex",
                                                 "futimesat",
                                                 "getitimer",
                                                 "getrlimit",
                                                 "getrusage",
                                                 "gettimeofday",
                                                 "io_getevents",
                                                 "io_pgetevents",
                                                 "mq_timedreceive",
                                                 "mq_timedsend",
                                                 "nanosleep",
                                                 "ppoll",
                                                 "pselect6",
                                                 "recvmmsg",
                                                 "rt_sigtimedwait",
                                                 "sched_rr_get_interval",
                                                 "select",
                                                 "semtimedop",
                                                 "setitimer",
                                                 "setrlimit",
                                                 "settimeofday",
                                                 "timer_gettime",
                                                 "timer_settime",
                                                 "timerfd_gettime",
                                                 "timerfd_settime",
                                                 "ugetrlimit",
                                                 "utime",
                                                 "utimensat",
                                                 "utimes",
                                                 "wait4",
                                                 "waitid"};
/// These take the address of a time_t or an off_t, as a long.
constexpr StringRef calls_with_long_targets[] = {"sendfile", "stime", "time"};

/// From this number on, every ABI has the same calls, and all of their times have 64 bits.
constexpr std::uint64_t first_time64_call = 403;
/// MIPS counts from 4000 or 6000.
constexpr std::uint64_t numbers_per_abi = 1000;

/// "futex" for SYS_futex, __NR_futex, and a macro or a constant that stands for one. Else empty.
StringRef name_of_call(const Expr* number, const ASTContext& context) {
  number = number->IgnoreParenCasts();
  if (const auto* sum = dyn_cast<BinaryOperator>(number))
    return name_of_call(sum->getRHS(), context);
  if (const auto* choice = dyn_cast<ConditionalOperator>(number)) {
    bool holds = false;
    if (!choice->getCond()->EvaluateAsBooleanCondition(holds, context)) return "";
    return name_of_call(holds ? choice->getTrueExpr() : choice->getFalseExpr(), context);
  }
  if (const auto* name = dyn_cast<DeclRefExpr>(number)) {
    const auto* variable = dyn_cast<VarDecl>(name->getDecl());
    const bool is_constant = variable && variable->hasInit() && number->isEvaluatable(context);
    return is_constant ? name_of_call(variable->getInit(), context) : "";
  }
  const SourceManager& sources = context.getSourceManager();
  for (SourceLocation at = number->getBeginLoc(); at.isMacroID();
       at = sources.getImmediateMacroCallerLoc(at)) {
    StringRef macro = Lexer::getImmediateMacroName(at, sources, context.getLangOpts());
    if (macro.consume_front("__NR_") || macro.consume_front("SYS_")) return macro;
  }
  return "";
}

/// The width of the seconds, or of the limit, in a record such as timespec or rusage; else 0.
unsigned long_member_bits(const FunctionAudit& audit, QualType type) {
  const RecordDecl* record = audit.context.getBaseElementType(type)->getAsRecordDecl();
  if (!record) return 0;
  for (const FieldDecl* field : record->fields()) {
    if (llvm::is_contained({"tv_sec", "actime", "rlim_cur"}, field->getName()))
      return audit.bits(field->getType());
    if (const unsigned bits = long_member_bits(audit, field->getType())) return bits;
  }
  return 0;
}

class SystemCall {
 public:
  SystemCall(FunctionAudit& audit, const CallExpr& call)
      : audit_(audit),
        target_(audit.context.getTargetInfo().getTriple()),
        arguments_(ArrayRef(call.getArgs(), call.getNumArgs()).drop_front()),
        name_(name_of_call(call.getArg(0), audit.context)),
        number_(audit.value(call.getArg(0))) {}

  /// Only the first that goes wrong, since it moves all the rest.
  void check_values() {
    // x32 and mipsn32 have 64-bit registers.
    if (target_.isArch64Bit()) return;
    const bool kernel_aligns =
        target_.isARM() || target_.isThumb() || target_.isPPC() || target_.isMIPS();
    unsigned position = 0;
    for (const Expr* argument : arguments_) {
      if (audit_.bits(argument->getType()) != 64) {
        ++position;
        continue;
      }
      // The compiler aligns the pair with the call's number in front, and the kernel without.
      const bool is_padded = (kernel_aligns || target_.isRISCV()) && position % 2 == 0;
      if (is_padded || !takes_pair_at(position, kernel_aligns)) {
        const bool keeps_low_half = !is_padded && target_.isLittleEndian() &&
                                    argument == arguments_.back() &&
                                    std::ranges::count(split_values, name_, &SplitValue::call) == 0;
        if (!keeps_low_half || audit_.value(argument).largest > Flow::largest_32) {
          report(keeps_low_half ? Kind::SystemCallCuts : Kind::SystemCallShifts, *argument,
                 argument->getType());
        }
        return;
      }
      position += 2;
    }
  }

  void check_addresses() {
    if (target_.isX32() || !number_.is_constant) return;
    const bool takes_time64 = number_.largest % numbers_per_abi >= first_time64_call;
    for (const Expr* argument : arguments_) {
      const QualType type = argument->IgnoreParenCasts()->getType();
      if ((!type->isPointerType() && !type->isArrayType()) ||
          argument->isNullPointerConstant(audit_.context, Expr::NPC_ValueDependentIsNull)) {
        continue;
      }
      const QualType target = type->isPointerType() ? type->getPointeeType() : type;
      const unsigned bits = long_member_bits(audit_, target);
      if (takes_time64) {
        if (bits == 32) report(Kind::SystemCallReadsMore, *argument, target);
      } else if (llvm::is_contained(calls_with_long_targets, name_)
                     ? audit_.bits(target) == 64
                     : bits == 64 &&
                           (name_.empty() || llvm::is_contained(calls_with_long_members, name_))) {
        report(Kind::SystemCallReadsLess, *argument, target);
      }
    }
  }

 private:
  bool takes_pair_at(unsigned position, bool kernel_aligns) const {
    using Order = SplitValue::Order;
    const Order own = target_.isLittleEndian() ? Order::LowFirst : Order::HighFirst;
    return llvm::any_of(split_values, [&](const SplitValue& it) {
      return it.call == name_ && it.position == position &&
             (it.order == Order::AsInMemory ? !kernel_aligns : it.order == own);
    });
  }

  void report(Kind kind, const Expr& argument, QualType type) {
    audit_.report(kind, argument, audit_.spelling(type), nullptr).fault.call = name_;
  }

  FunctionAudit& audit_;
  const llvm::Triple& target_;
  ArrayRef<const Expr*> arguments_;
  StringRef name_;
  Flow number_;
};

}  // namespace

void check_system_calls(FunctionAudit& audit, const Expr& expression) {
  const auto* call = dyn_cast<CallExpr>(&expression);
  const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  if (!callee || !callee->getIdentifier() || callee->getName() != "syscall" ||
      !callee->isExternC() || call->getNumArgs() == 0 || audit.bits(audit.context.LongTy) == 64) {
    return;
  }
  SystemCall checked(audit, *call);
  checked.check_values();
  checked.check_addresses();
}

}  // namespace abiparity
