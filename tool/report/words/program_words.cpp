// The sentences of `audit` on programs.

#include "report/words/phrases.hpp"

namespace abiparity {

Wording words_of(const Phrases& phrases, const ProgramFault& fault) {
  using Kind = ProgramFault::Kind;
  const std::string& abi = phrases.names.left;
  const std::string member =
      text("the 64-bit {0} '{1}' of '{2}'", fault.role ? role_name(*fault.role) : "member",
           fault.member, fault.record);
  const std::string short_type = text("'{0}', which has 32 bits on {1}", fault.type, abi);
  const std::string code = "`" + fault.expression + "`";
  const std::string loss = fault.may_fit
                               ? code + " may well fit, but nothing here shows that it does"
                               : code + " loses its high half, which a 64-bit kernel fills in";
  const std::string into =
      fault.member.empty() ? "" : text(" for '{0}' of '{1}'", fault.member, fault.record);
  const std::string words = fault.member.empty() ? "64-bit words are" : member + " is";
  const char* keep_wide = "keep it in a `uint64_t`; if it must fit, test that or mask it first";
  const std::string call = fault.call.empty() ? "the system call" : "'" + fault.call + "'";
  const char* split =
      "use the C library's wrapper; else pass a `long`, or the two halves as the "
      "call takes them on this ABI";
  switch (fault.kind) {
    case Kind::SystemCallCuts:
      return {text("syscall() gets a 64-bit '{0}', of which {1} takes half on {2}", fault.type,
                   call, abi),
              "each argument is one 32-bit register, so " + code + " loses its high half", split};
    case Kind::SystemCallShifts:
      return {text("syscall() gets a 64-bit '{0}', which puts the arguments of {1} in the wrong "
                   "registers on {2}",
                   fault.type, call, abi),
              code + " fills two registers, and not where the kernel looks for it and for the rest",
              split};
    case Kind::SystemCallReadsLess:
      return {
          text("syscall() gets a '{0}' with 64-bit values, but {1} takes 32-bit ones on {2}",
               fault.type, call, abi),
          "the kernel takes each half of the first value at " + code + " for a value of its own",
          "use the C library's wrapper, or the call's 64-bit form, such as `SYS_futex_time64`; "
          "else copy the values into longs"};
    case Kind::SystemCallReadsMore:
      return {text("syscall() gets a '{0}' with 32-bit times, but {1} takes 64-bit ones on {2}",
                   fault.type, call, abi),
              "the kernel reads or writes past the end of " + code,
              "pass a `struct __kernel_timespec`, which has one layout everywhere"};
    case Kind::Narrowed:
      return {text("{0} passes through {1}", member, short_type), loss, keep_wide};
    case Kind::NarrowedByCast:
      return {text("{0} is cast to {1}", member, short_type), loss, keep_wide};
    case Kind::NarrowedInSum:
      return {text("{0} goes into {1}", member, short_type), loss,
              "declare the left side as `uint64_t`"};
    case Kind::NarrowedByFormat:
      return {
          text("{0} is printed with {1}", member, short_type),
          "the conversion takes half of " + code + ", and those after it take the wrong arguments",
          "print it with `PRIu64` or `PRIx64`, or with `%llu`"};
    case Kind::PointerWidened:
      return {
          text("a pointer becomes '{0}'{1} without uintptr_t", fault.type, into),
          text("on {0} GCC sign-extends {1}, so an address above 2 GiB becomes 0xffffffff........",
               abi, code),
          "cast it to `uintptr_t` first"};
    case Kind::PointerWidenedAsSigned:
      return {
          text("a pointer becomes 64 bits{0} by way of the signed '{1}'", into, fault.type),
          text("on {0} {1} is sign-extended, so an address above 2 GiB becomes 0xffffffff........",
               abi, code),
          text("use `uintptr_t` in the place of `{0}`", fault.type)};
    case Kind::ShiftMayOverflow:
    case Kind::ShiftOverflows:
      return {text("a 64-bit mask{0} is shifted in {1}", into, short_type),
              code + (fault.kind == Kind::ShiftOverflows ? " loses its high bits"
                                                         : " cannot make bits 32 to 63"),
              "shift a 64-bit value, such as `1ULL`, and keep the result in a `uint64_t`"};
    case Kind::ComplementMasks:
    case Kind::ComplementStored:
      return {text("a complement{0} is made in {1}", into, short_type),
              code + (fault.kind == Kind::ComplementMasks
                          ? " is widened with zeros, and so clears the high half"
                          : " is widened with zeros, and so sets only the low half"),
              "widen it before it is inverted, as in `~(uint64_t)mask`"};
    case Kind::WordsAsLongs:
      return {text("{0} read as {1}", words, short_type),
              code + " sees each word as two, so indexes and values go wrong",
              "read them through a `uint64_t *`"};
    case Kind::BitmapAsLongs:
      return {
          text("{0} read as a bitmap of {1}", words, short_type),
          text("{0} is big-endian, so {1} has the halves of each word the wrong way round", abi,
               code),
          "test the bits in 64-bit words, or copy each word into two longs, the low half first"};
    case Kind::PlainLoad:
      return {text("{0} is loaded in two halves on {1}", member, abi),
              "the kernel may write it meanwhile, and " + code + " then mixes two values",
              "use `__atomic_load_n`; where the processor has no 64-bit load, `perf32_load` of "
              "pmu64/perf32.h, a header to copy"};
    case Kind::EmulatedAtomicLoad:
      return {
          text("{0} is loaded in two halves on {1}, even atomically", member, abi),
          "this processor has no 64-bit load, and the kernel does not take libatomic's lock",
          "use `perf32_load` of pmu64/perf32.h, a header to copy: it reads the halves until they "
          "agree"};
  }
  llvm_unreachable("every kind is handled");
}

}  // namespace abiparity
