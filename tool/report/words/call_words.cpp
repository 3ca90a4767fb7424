// The sentences of `audit` on kernel code.

#include <llvm/ADT/StringExtras.h>

#include "report/words/phrases.hpp"

namespace abiparity {
namespace {

std::string call_name(const CallFacts& call) {
  switch (call.kind) {
    case CallKind::Stream:
    case CallKind::SystemCall:
      return call.name + "()";
    case CallKind::GetOption:
    case CallKind::SetOption:
      return text("{0}({1})", call_kind_names[static_cast<int>(call.kind)], call.name);
    case CallKind::Mapping:
      return call.type.empty() ? "mapped memory" : text("the mapped '{0}'", call.type);
    default:
      return call.name;
  }
}

std::string byte_range(ByteSpan span) {
  return text("{0}..{1}", span.offset, span.offset + span.size);
}

/// "'size' of 'struct x'", or "its 'long'".
std::string member_name(const CallFacts& call) {
  if (call.member.empty()) return call.type.empty() ? "its argument" : text("its '{0}'", call.type);
  if (call.type.empty()) return text("'{0}'", call.member);
  return text("'{0}' of '{1}'", call.member, call.type);
}

std::string two_numbers(const CallFacts& call, const Both<std::string>& names) {
  if (call.kind != CallKind::Ioctl) return "";
  if (call.user_number == call.kernel_number) {
    return text("{0} is {1} on both sides", call.name, to_hex(call.user_number));
  }
  return text("{0} is {1} on {2} but {3} on {4}", call.name, to_hex(call.user_number), names.left,
              to_hex(call.kernel_number), names.right);
}

/// The wrong number is not a near miss, but has another ordinal.
bool is_other_call(const CallFacts& call) { return (call.other_number ^ call.user_number) & 0xff; }

/// The wrong number has the right size.
bool has_other_direction(const CallFacts& call) {
  return !((call.other_number ^ call.user_number) << 3);
}

bool is_number_at_fault(const CallFacts& call) {
  return call.cause >= CallCause::NoHandler && call.cause <= CallCause::NumberTaken;
}

std::string number_words(std::int64_t value) {
  return value > -4096 && value < 256
             ? std::to_string(value)
             : to_hex(value < 0 && value >= INT32_MIN ? Value{value}
                                                      : Value{static_cast<std::uint64_t>(value)});
}

std::string error_words(std::int64_t error) {
  constexpr std::pair<int, const char*> names[] = {
      {1, "EPERM"},      {2, "ENOENT"},       {4, "EINTR"},       {11, "EAGAIN"}, {28, "ENOSPC"},
      {75, "EOVERFLOW"}, {7, "E2BIG"},        {9, "EBADF"},       {13, "EACCES"}, {14, "EFAULT"},
      {16, "EBUSY"},     {77, "EBADFD"},      {19, "ENODEV"},     {22, "EINVAL"}, {25, "ENOTTY"},
      {34, "ERANGE"},    {92, "ENOPROTOOPT"}, {95, "EOPNOTSUPP"}, {515, "ENOTTY"}};
  const auto* found = std::ranges::find(names, -error, &std::pair<int, const char*>::first);
  return found == std::end(names) ? text("error {0}", -error) : found->second;
}

std::string rejection(const CallFacts& call, const Both<std::string>& names) {
  const std::string handler = call.path.empty() ? "the handler" : call.path.back().function + "()";
  switch (call.cause) {
    case CallCause::NoHandler:
      if (call.slot.empty()) return text("the core behind '{0}' does not pass it on", call.table);
      return text("'{0}' has no .{1}", call.table, call.slot);
    case CallCause::FlagRefused:
      return text("{0} refuses MSG_CMSG_COMPAT, which the kernel adds to the flags", handler);
    case CallCause::MissingCase:
      if (call.kind != CallKind::Ioctl) return text("{0} does not take it", handler);
      return text("{0} does not take {1}", handler, to_hex(call.user_number));
    case CallCause::NumberDiffers:
      return text("it sends {0}, and the kernel knows only {1}", to_hex(call.user_number),
                  to_hex(call.kernel_number));
    case CallCause::WrongNumber:
      if (is_other_call(call)) return text("it is served as {0}", call.other);
      return text("it sends {0}, but {1} is {2}", to_hex(call.user_number), call.other,
                  to_hex(call.other_number));
    case CallCause::NumberTaken:
      return text("it sends {0}, which the system call takes for one of its own",
                  to_hex(call.user_number));
    case CallCause::ValueRefused:
      return text("{0} refuses what a 64-bit program may pass", handler);
    case CallCause::KernelAddress:
      return "an address of the kernel's is passed on as the program's";
    default:
      if (call.user_record && call.kernel_record &&
          call.user_record->size != call.kernel_record->size) {
        return text("the kernel holds its '{0}' to {1} bytes, and it has {2} on {3}", call.type,
                    call.kernel_record->size, call.user_record->size, names.left);
      }
      return text("the kernel checks {0} in its 64-bit place", member_name(call));
  }
}

std::string missing_test(const CallFacts& call) {
  return text("the compat code lacks the test that {0}() makes on line {1}", call.other,
              call.other_number);
}

std::string misreading(const CallFacts& call) {
  const char* verb = call.is_outward ? "writes" : "reads";
  const std::string kernel =
      call.twin.empty() ? "the kernel" : text("through '{0}' the kernel", call.twin);
  switch (call.cause) {
    case CallCause::LostMember:
      return text("{0} is not {1}", member_name(call),
                  call.is_outward ? "copied back" : "copied in");
    case CallCause::CrossedMember:
      return text("{0} gets the value of '{1}'", member_name(call), call.other);
    case CallCause::WrongSign:
      return text("{0} is {1}, but the kernel widens it {2}", member_name(call),
                  call.is_signed ? "signed" : "unsigned",
                  call.is_signed ? "with zeros" : "by its top bit");
    case CallCause::ChangedMember:
      return text("{0} is changed on the way {1}", member_name(call),
                  call.is_outward ? "out" : "in");
    case CallCause::OtherWork:
      return text("{0} arrives whole, but the compat code then works otherwise than the native",
                  member_name(call));
    case CallCause::MissingTest:
      return missing_test(call);
    case CallCause::DroppedError:
      return text("the compat code drops the error that {0}() finds on line {1}", call.other,
                  call.other_number);
    case CallCause::WideHandle:
      return text("{0} holds an address of the kernel's, which has 64 bits", member_name(call));
    case CallCause::UnextendedArgument:
      return text("{0} is taken for a signed long, but has been widened with zeros",
                  call.type.empty() ? member_name(call) : "its argument");
    default:
      if (call.member.empty() && call.user_bytes.offset == 0) {
        return text("{0} has {1} bytes, but {2} {3} {4}", member_name(call), call.user_bytes.size,
                    kernel, verb, call.kernel_bytes.size);
      }
      return text("{0} lies in bytes {1}, but {2} {3} {4}", member_name(call),
                  byte_range(call.user_bytes), kernel, verb, byte_range(call.kernel_bytes));
  }
}

std::string doubt(const CallFacts& call) {
  const std::string place = text("{0}:{1}", call.location.file(), call.location.line);
  switch (call.cause) {
    case CallCause::NoSource:
      if (!call.compile_error.empty()) {
        return text("{0} uses '{1}', whose file does not compile: {2}", place, call.other,
                    call.compile_error);
      }
      return text("{0} uses '{1}', whose source was not found", place, call.other);
    case CallCause::UnknownPointer:
      return text("{0} calls through {1}, whose target is not known", place,
                  call.other.empty() ? "a pointer" : "'" + call.other + "'");
    case CallCause::UnknownComparison:
      return text("{0} compares the number with one that is known only at run time", place);
    case CallCause::TooDeep:
      return text("the calls at {0} nest deeper than the limit", place);
    case CallCause::TooLong:
      return text("the limit of steps is reached at {0}", place);
    case CallCause::NoNumbers:
      return text("the handler at {0} takes numbers that neither its code nor a header spells out",
                  place);
    case CallCause::TooHard:
      return text("the solver reaches its limit on the call at {0}", place);
    case CallCause::TooManyTurns:
      if (!call.other.empty())
        return text(
            "{0} holds a count to {1}, which the native code does not, and which lies beyond the "
            "bound on loops",
            place, call.other);
      return text("the call at {0} cannot succeed within the bound on loops", place);
    case CallCause::Unconfirmed:
      return text("the two runs of the call at {0} may differ, but no replay shows it", place);
    case CallCause::KeptAddress:
      return text(
          "{0} keeps the address of a '{1}', whose layout differs, for code that runs later", place,
          call.type);
    case CallCause::KeptBytes:
      return text(
          "{0} copies plain bytes that other code may take for a '{1}', whose layout differs",
          place, call.type);
    case CallCause::FlattenedRecord:
      return text(
          "{0} takes a '{1}', whose layout differs, for plain bytes, which may be those that the "
          "call copies",
          place, call.type);
    case CallCause::ChosenLayout:
      return text("{0} has a layout for either kind of program, and chooses by a flag", place);
    case CallCause::UnknownTable:
      return text("{0} stores it in {1}, and it is not known how a 32-bit call gets there", place,
                  call.other);
    case CallCause::UnknownRegisters:
      return text("the parameters of {0} ({1}) cannot be matched with the native ones", call.other,
                  place);
    case CallCause::UnprovenConverter:
      return text(
          "the layouts of '{0}' differ, and the code for 32-bit callers at {1} could not "
          "be shown to convert it",
          call.type, place);
    case CallCause::LostMapping:
      return text("it is not known what the memory holds at {0}", place);
    case CallCause::NoCounterpart:
      return text("only 32-bit programs have {0} ({1}), so there is no call to hold it against",
                  call.other, place);
    case CallCause::MachineState:
      return text("{0} moves the processor's registers or words, which are meant to differ", place);
    case CallCause::UnknownLayout:
      if (call.type.empty())
        return text("the argument of the call at {0} has too many members or meanings", place);
      return text("{0} finds a '{1}', whose layout differs, at a place that the program chooses",
                  place, call.type);
    default:
      if (call.other.empty())
        return text("{0} depends on the kernel's state in another way for a 32-bit caller", place);
      if (call.member.empty())
        return text("the two runs differ in their calls of '{0}' ({1}), which was not followed",
                    call.other, place);
      return text(
          "{0} does not convert {1}, and '{2}' was not followed to see whether that matters", place,
          member_name(call), call.other);
  }
}

std::string circumstances(const CallFacts& call) {
  return (call.time_bits ? text(" with a {0}-bit time_t", call.time_bits) : "") +
         (call.when.empty() ? "" : " when " + call.when);
}

std::string call_message(const CallFacts& call, const Both<std::string>& names) {
  const std::string name = call_name(call);
  switch (verdict_of(call.cause)) {
    case CallVerdict::Same:
      if (call.kind == CallKind::Mapping && call.type.empty())
        return "the code that maps the memory keeps no record in it";
      if (call.cause == CallCause::Agrees)
        return text("{0} needs no conversion{1}", name, circumstances(call));
      return text("{0} works from {1} only if the program zeroes the union around {2}", name,
                  names.left, member_name(call));
    case CallVerdict::Translated:
      if (call.cause == CallCause::ConvertedWithoutTest)
        return text("{0} works from {1}, but {2}", name, names.left, missing_test(call));
      if (call.user_number == call.kernel_number)
        return text("the kernel converts the argument of {0}{1}", name, circumstances(call));
      return text("{0}, and the kernel takes both", two_numbers(call, names));
    case CallVerdict::Rejected:
      return text("{0} is rejected from {1}{2}: {3}", name, names.left, circumstances(call),
                  rejection(call, names));
    case CallVerdict::Misread:
      return text("{0} is misread from {1}{2}: {3}", name, names.left, circumstances(call),
                  misreading(call));
    case CallVerdict::Unknown:
      return text("{0} could not be followed{1}: {2}", name, circumstances(call), doubt(call));
  }
  llvm_unreachable("every case returns");
}

std::string call_advice(const CallFacts& call) {
  switch (call.cause) {
    case CallCause::NoHandler:
      if (call.slot.empty())
        return "offer the call in another way, such as an attribute or a device of its own";
      if (call.pass_through.empty())
        return text("set .{0}, and convert each argument that differs", call.slot);
      return text(
          "set .{0}; {1} serves the ioctls that are alike on both sides, and 'abiparity gen "
          "compat --handler' writes a handler for the others",
          call.slot, call.pass_through);
    case CallCause::MissingCase:
      return "add a case for it, and convert its argument if that differs";
    case CallCause::NumberDiffers:
      return text(
          "take {0} in the compat handler and convert the argument; 'abiparity gen compat "
          "--handler' writes that",
          to_hex(call.user_number));
    case CallCause::WrongNumber:
      if (is_other_call(call)) return text("pass {0} to the native handler", call.name);
      if (has_other_direction(call))
        return text("give {0} the direction of {1}", call.other, call.name);
      [[fallthrough]];
    case CallCause::WrongTwin:
      return "give the twin the program's layout, with compat_long_t, compat_uptr_t and compat_u64";
    case CallCause::WrongSign:
      return text("declare it as {0} in the twin, and copy it without a cast",
                  call.is_signed ? "compat_long_t" : "compat_ulong_t or compat_uptr_t");
    case CallCause::LostMember:
    case CallCause::CrossedMember:
    case CallCause::ChangedMember:
      if (call.member.empty()) return "hand the argument on whole";
      return text("copy '{0}' whole in the converter", call.member);
    case CallCause::OtherWork:
      return "have both handlers call one function for the work, and return what it does";
    case CallCause::MissingTest:
    case CallCause::ConvertedWithoutTest:
      return "move the test into a function that both handlers call";
    case CallCause::DroppedError:
      return "return the error";
    case CallCause::NumberTaken:
      return "give the ioctl another type or ordinal, or its argument one size on both sides";
    case CallCause::ValueRefused:
      return "let the compat handler take what the native one takes";
    case CallCause::FlagRefused:
      return "add MSG_CMSG_COMPAT to the flags that are allowed";
    case CallCause::KernelAddress:
      return "split the native handler into the copy and the work, and call the work with the "
             "converted record";
    case CallCause::WideHandle:
      return "hand out a small number, as an IDR gives, in place of the address";
    case CallCause::UnextendedArgument:
      if (call.kind == CallKind::SystemCall)
        return "give the call a compat entry that declares it as compat_long_t";
      return "pass (long)(compat_long_t)arg from the compat handler, or cast it to int here";
    case CallCause::AgreesIfZeroed:
      return "have programs zero the union, or take the member as a __u64";
    default:
      if (call.kind >= CallKind::ControlMessage)
        return "give the record one layout, with members of fixed width and stated padding";
      return "for a 32-bit caller, copy a twin and convert it; 'abiparity gen compat' writes both";
  }
}

}  // namespace

std::string witness_words(const Witness& witness, const std::string& user) {
  std::vector<std::string> inputs;
  inputs.reserve(witness.inputs.size());
  for (const auto& [name, value] : witness.inputs)
    inputs.push_back(name + " = " + number_words(value));
  const std::string start =
      (inputs.empty() ? "" : "with " + llvm::join(inputs, " and ") + ", ") + "a 64-bit caller ";
  const std::string other = "one from " + user;
  const std::string native = number_words(witness.native);
  const std::string compat = number_words(witness.compat);
  const std::string place = witness.place.empty() ? "" : "'" + witness.place + "'";
  switch (witness.shows) {
    case Witness::Shows::Error:
      return text("{0}succeeds, and {1} gets {2}", start, other, error_words(witness.compat));
    case Witness::Shows::Nothing:
      return text("{0}has work done, and {1} none", start, other);
    case Witness::Shows::Result:
      return text("{0}is returned {1}, and {2} {3}", start, native, other, compat);
    case Witness::Shows::Output:
      return text("{0}gets {1}{2}{3}, and {4} {5}", start, native,
                  place.empty() ? "" : " in " + place,
                  witness.error ? " along with " + error_words(witness.error) : "", other, compat);
    case Witness::Shows::State:
      return text("{0}sets {1} to {2}, and {3} to {4}", start,
                  place.empty() ? "the kernel's state" : place, native, other, compat);
    case Witness::Shows::Argument:
      return text("{0}gives {1} {2}, and {3} {4}", start, place.empty() ? "the kernel" : place,
                  native, other, compat);
    case Witness::Shows::Call:
      return text("{0}gets to {1}, and {2} does not", start, place, other);
    case Witness::Shows::Overrun:
      return text("{0}has only its record touched; {1} passes {2} bytes, and has {3} touched",
                  start, other, witness.native, witness.compat);
    case Witness::Shows::Address:
      return text(
          "{0}succeeds, and for {1} the kernel uses an address that the program did not give",
          start, other);
    case Witness::Shows::Acceptance:
      return text("{0}gets {1}, and {2} succeeds", start, error_words(witness.native), other);
    case Witness::Shows::Offset:
      return text("{0}has {1} at byte {2}, and {3} at byte {4}", start, place, witness.native,
                  other, witness.compat);
    case Witness::Shows::Size:
      return text("{0}has {1} bytes for {2}, and {3} has {4}", start, witness.native, place, other,
                  witness.compat);
  }
  llvm_unreachable("every case returns");
}

Wording words_of(const Phrases& phrases, const CallFacts& call) {
  std::vector<std::string> steps;
  steps.reserve(call.path.size());
  for (const PathStep& step : call.path) {
    steps.push_back(
        text("{0}() at {1}:{2}", step.function, step.location.file(), step.location.line));
  }
  Wording words{call_message(call, phrases.names), two_numbers(call, phrases.names),
                call_advice(call), llvm::join(steps, " -> ")};
  if (call.witness && !is_number_at_fault(call)) {
    words.cause = witness_words(*call.witness, phrases.names.left);
  } else if (call.cause == CallCause::WrongNumber && has_other_direction(call)) {
    words.cause = text("{0} has the size that {1} sends, but another direction", call.other,
                       phrases.names.left);
  }
  if (call.cause == CallCause::NoHandler) {
    words.message = text("'{0}' has no .{1}, so its ioctls are rejected from {2}", call.table,
                         call.slot, phrases.names.left);
    words.cause = "the kernel does not fall back on the native handler";
    if (call.slot.empty()) {
      words.message =
          text("the private ioctls of '{0}' are rejected from {1}", call.table, phrases.names.left);
      words.cause = "its core has no compat handler, and hands on only the calls that it knows";
    }
  }
  return words;
}

std::string why(const AuditedCall& call) {
  const auto [user, kernel] = llvm::StringRef(call.pair).split(':');
  std::string words = call_message(call.facts, {user.str(), kernel.str()});
  const bool is_broken =
      call.verdict() == CallVerdict::Rejected || call.verdict() == CallVerdict::Misread;
  if (is_broken) words += text(" ({0}:{1})", call.facts.location.file(), call.facts.location.line);
  if (call.facts.turns)
    words += text("; loops of unknown length were followed for {0} turns", call.facts.turns);
  if (call.facts.may_accept_more)
    words += "; it was not shown to refuse all that a 64-bit program is refused";
  return words;
}

}  // namespace abiparity
