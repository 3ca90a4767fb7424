// What `audit` says of one call into a driver on one pair: its verdict, and the facts behind that.
// A broken call also becomes a finding, which carries the same facts.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/location.hpp"
#include "model/record.hpp"

namespace abiparity {

enum class CallVerdict : std::uint8_t { Same, Translated, Rejected, Misread, Unknown };

inline constexpr std::string_view call_verdict_names[] = {"same", "translated", "rejected",
                                                          "misread", "unknown"};

/// The way into the kernel. A Stream is read() or write().
enum class CallKind : std::uint8_t {
  Ioctl,
  Stream,
  SystemCall,
  GetOption,
  SetOption,
  ControlMessage,
  Netlink,
  Mapping
};

inline constexpr std::string_view call_kind_names[] = {
    "ioctl", "stream", "syscall", "getsockopt", "setsockopt", "cmsg", "netlink", "mmap"};

/// In the order of their verdicts.
enum class CallCause : std::uint8_t {
  Agrees,
  /// A union's wider member covers the upper half of a pointer or a long.
  AgreesIfZeroed,

  Converted,
  /// As MissingTest, for a test of the kernel's state alone.
  ConvertedWithoutTest,

  NoHandler,
  /// The number is the same on both sides, and the compat handler does not take it.
  MissingCase,
  NumberDiffers,
  /// The handler has a case, `other`, that is meant for this call and has another number.
  WrongNumber,
  /// The core takes the 32-bit number for a call of its own.
  NumberTaken,
  /// The handler holds the program's record to its 64-bit size or layout, and returns an error.
  RecordRefused,
  /// Code for 32-bit programs returns an error for what a 64-bit program may pass.
  ValueRefused,
  /// An address of the kernel's is passed on as the program's.
  KernelAddress,
  /// The handler refuses the flag with which the kernel marks a 32-bit caller's message.
  FlagRefused,

  /// The kernel takes the program's bytes for its own layout.
  Unconverted,
  /// It has a record, `twin`, for the program's layout, and that is wrong.
  WrongTwin,
  LostMember,
  /// The converter gives `member` the value of `other`.
  CrossedMember,
  WrongSign,
  /// The converter cuts, masks or otherwise changes it.
  ChangedMember,
  /// It arrives whole, and the compat code does other work with it than the native code.
  OtherWork,
  /// The native code refuses the call by a test in `other`, on line `other_number`, and the compat
  /// code lets it in.
  MissingTest,
  /// The compat code makes that test too, and then returns no error.
  DroppedError,
  /// It holds an address of the kernel's, which does not fit.
  WideHandle,
  UnextendedArgument,

  /// `other` is the function, or the member that points to it.
  NoSource,
  UnknownPointer,
  UnknownComparison,
  TooDeep,
  TooLong,
  /// The solver reached its limit.
  TooHard,
  /// No run succeeds within the bound on loops.
  TooManyTurns,
  /// The handler never looks at the command, so its ioctls cannot be listed.
  NoNumbers,
  /// The runs differ only in what `other` is given or may store, which was not followed.
  UnfollowedDifference,
  /// A difference was not seen again in the replay.
  Unconfirmed,
  /// The program's `type` lies where its layout cannot be told.
  UnknownLayout,
  /// The address of the program's `type`, whose layout differs, is kept for code that runs later.
  KeptAddress,
  /// Plain bytes are copied to or from a buffer that other code may take for such a `type`.
  KeptBytes,
  /// Such a `type` is taken for plain bytes, which may be those that the call copies.
  FlattenedRecord,
  /// The kernel has the program's layout too, and chooses by something other than the caller.
  ChosenLayout,
  /// The handler is stored in `other`, a member of a table that is not modelled.
  UnknownTable,
  /// The parameters of the 32-bit entry, `other`, cannot be matched with the native ones.
  UnknownRegisters,
  /// The kernel has code for 32-bit callers, and running it did not show that it converts `type`.
  UnprovenConverter,
  /// Mapped memory goes where it is not traced.
  LostMapping,
  /// Only 32-bit programs have the entry `other`, and no native function does its work.
  NoCounterpart,
  /// The call moves a processor's registers or words, which are meant to differ.
  MachineState,
};

inline CallVerdict verdict_of(CallCause cause) {
  if (cause < CallCause::Converted) return CallVerdict::Same;
  if (cause < CallCause::NoHandler) return CallVerdict::Translated;
  if (cause < CallCause::Unconverted) return CallVerdict::Rejected;
  return cause < CallCause::NoSource ? CallVerdict::Misread : CallVerdict::Unknown;
}

struct ByteSpan {
  std::int64_t offset = 0;
  std::int64_t size = 0;

  bool operator==(const ByteSpan&) const = default;
};

struct PathStep {
  std::string function;
  Location location;
};

struct ProgramInput;

/// Values that show a fault, and what each side makes of them.
struct Witness {
  enum class Shows : std::uint8_t {
    Error,
    Nothing,
    Result,
    Output,
    State,
    Argument,
    Call,
    Overrun,
    Address,
    /// Only the 64-bit caller is refused.
    Acceptance,
    /// Where a member starts, or how many bytes it has.
    Offset,
    Size
  };
  struct Input {
    std::string name;
    std::int64_t value = 0;
  };

  /// All other input is zero.
  std::vector<Input> inputs;
  Shows shows = Shows::Error;
  /// The member, variable or function where the difference is seen.
  std::string place;
  std::int64_t native = 0;
  std::int64_t compat = 0;
  /// What both callers are returned along with an Output, if that is an error.
  std::int64_t error = 0;
  /// Null if no run gave one.
  std::shared_ptr<const ProgramInput> whole_input;
};

struct CallFacts {
  CallCause cause = CallCause::Agrees;
  /// "METER_READ", "read", "prctl" or "TCP_INFO".
  std::string name;
  CallKind kind = CallKind::Ioctl;
  /// Only an ioctl has these.
  std::uint32_t user_number = 0;
  std::uint32_t kernel_number = 0;
  /// From the compat handler to `location`, where the call is lost, misread or out of sight.
  std::vector<PathStep> path;
  Location location;

  /// The table of handlers, its member for the compat handler, and what could fill that.
  std::string table;
  std::string slot;
  std::string pass_through;

  /// What the program passes, and the record that the kernel takes it for if that is another.
  std::string type;
  std::string twin;
  RecordPtr user_record;
  RecordPtr kernel_record;
  /// Empty where the fault lies in the whole: bytes past its end are touched.
  std::string member;
  ByteSpan user_bytes;
  ByteSpan kernel_bytes;
  bool is_outward = false;
  bool is_signed = false;

  std::string other;
  std::uint32_t other_number = 0;
  /// The first error of the file that should hold `other`.
  std::string compile_error;

  std::optional<Witness> witness;
  /// The sub-commands that it holds for, if not for all: "op == METER_RESET".
  std::string when;
  /// If not 0, paths that take a loop more often than this were not judged.
  unsigned turns = 0;
  /// The compat code may let in what the native code refuses.
  bool may_accept_more = false;
  /// It holds only for programs whose time_t has so many bits; 0 for both.
  unsigned time_bits = 0;
  /// Both runs, step by step, where they were asked for.
  std::string runs;
};

struct AuditedCall {
  std::string pair;
  /// The native handler, and where it takes the call.
  std::string handler;
  Location location;
  /// The file that the call is counted under: the driver's, or that of a core that serves it.
  std::string driver;
  CallFacts facts;

  CallVerdict verdict() const { return verdict_of(facts.cause); }
};

}  // namespace abiparity
