// Decides one call: it runs the handlers for a 64-bit and for a 32-bit caller on one logical input,
// and asks whether the first can succeed while anything differs.
//
// A first run on plain bytes, the survey, shows which types the program's memory holds. Most calls
// end there: one layout, and two runs whose terms are the same. The others are run again for each
// reading of that memory, and the solver looks for a difference. What it finds is replayed.

#pragma once

#include <set>

#include "kernel_audit/entries/ioctl_list.hpp"
#include "kernel_audit/symbolic/solver.hpp"
#include "kernel_audit/verdict/diagnosis.hpp"

namespace abiparity::audit {

/// The 32-bit half of a question.
struct CompatCall {
  Route route;
  Program program;
  /// The type whose size is in the number.
  std::optional<Shape> declared;
  /// The number only says how many bytes there are.
  bool counts_bytes = false;
  bool shows_runs = false;
};

struct Proof {
  Diagnosis diagnosis;
  /// The 32-bit caller fails, or gets nothing done, whatever it passes. The cause is still open.
  bool is_turned_away = false;
  /// The native handler fails for every input, so the call gets no verdict.
  bool is_retired = false;
  /// Of the run for the 32-bit caller.
  std::vector<symbolic::Decision> decisions;
  std::vector<symbolic::Frame> frames;
  /// It was shown before there were too many terms.
  bool is_sure = false;
  /// All that it depends on of the program's ABI, beside the call.
  std::vector<code::TypeRef> types;
  bool asks_abi = false;
};

Proof proof_of(CallCause cause, const symbolic::Trace& trace, symbolic::Where where = {},
               std::string other = "");

class Prover {
 public:
  /// `dispatch` is null for a call without a command.
  Prover(Linker& linker, ProgramView& programs, Locator& locator, Route native,
         const Dispatch* dispatch, bool is_big_endian);

  /// Whether the native run copies a record, or numbers of 64 bits.
  bool moves_record();
  Proof prove(const CompatCall& call);
  /// It has made so many terms that the next question needs a new Prover.
  bool is_worn() const;

 private:
  /// The runs of one reading.
  struct Pair {
    const CompatCall& call;
    const Reading& reading;
    symbolic::Effort effort;
    const symbolic::Trace& native;
    const symbolic::Trace& compat;
    const RegionUses& survey_uses;
    const RegionUses& native_uses;
  };

  struct Outcome {
    std::optional<Proof> fault;
    std::optional<Proof> doubt;
    /// A doubt that more turns may settle.
    std::optional<Proof> doubt_beyond_bound;
    /// Functions in which the runs may differ.
    std::vector<std::string> to_follow;
    bool is_exhausted = false;
    bool can_succeed = false;
    bool is_bounded = false;
    /// The two runs differ, or the native one cannot succeed, so more turns may tell more.
    bool needs_turns = false;
    bool is_converted = false;
    bool has_unfollowed_input = false;
    bool fixes_lengths = false;
    /// The records that the native code uses on plain bytes, but with none of the fixed lengths.
    std::set<std::string> unreached;
    std::optional<Diagnosis> slack;
    std::optional<Proof> missing_state_test;
    bool may_accept_more = false;
    std::size_t steps = 0;
    std::string runs;
  };

  symbolic::Request request_for(const Route& route, const Reading::Side& side,
                                symbolic::Effort effort);
  symbolic::Trace run(const symbolic::Request& request);
  const symbolic::Trace& survey();
  Reading::Side plain_input();
  Reading reading_of(const CompatCall& call, const symbolic::Trace& survey, const RegionUses& uses,
                     const symbolic::Trace* compat, unsigned elements, bool fixes_lengths,
                     Choices& choices);
  bool is_unread(const Cell& cell, const RegionUses& uses);
  Proof turned_away(const CompatCall& call, const symbolic::Trace* compat);
  Proof doubt(const symbolic::Gap& gap, const symbolic::Trace& trace);
  std::optional<CompatCall> without_hand_overs(const CompatCall& call,
                                               const symbolic::Trace& compat);
  symbolic::Trace plain_run(const Route& route);
  bool may_differ(code::TypeRef type, const CompatCall& call);
  void doubt_kept_addresses(const CompatCall& call, Proof& proof);
  void doubt_flattened_records(const CompatCall& call, Proof& proof);
  Proof decide(const CompatCall& call);
  Proof prove_in_full(const CompatCall& call);
  Outcome judge(const CompatCall& call, symbolic::Effort effort, bool fixes_lengths);
  void judge(const Pair& pair, Outcome& outcome);
  std::optional<Proof> limit_beyond_bound(const Pair& pair, symbolic::Term valid,
                                          symbolic::Term base);
  void judge_failure(const Pair& pair, symbolic::Term valid, llvm::ArrayRef<Difference> all,
                     Outcome& outcome);
  void judge_refusal(const Pair& pair, symbolic::Term valid, llvm::ArrayRef<Difference> all,
                     Outcome& outcome);
  bool find_fault(const Pair& pair, symbolic::Term assumed, std::vector<Difference> candidates,
                  Outcome& outcome);
  std::optional<Proof> replay(const Pair& pair, symbolic::Model& model,
                              llvm::ArrayRef<Difference> candidates);
  const symbolic::Step* refusal_in(const symbolic::Trace& replayed, const Pair& pair,
                                   symbolic::Model& model);
  std::string sub_commands(const Pair& pair, symbolic::Term fault, symbolic::Model& model);
  bool asks_to_follow(const std::string& name, const Pair& pair, Outcome& outcome,
                      bool is_of_member = false);

  Linker& linker_;
  ProgramView& programs_;
  Locator& locator_;
  Route native_;
  const Dispatch* dispatch_;
  symbolic::World world_;
  symbolic::Terms& terms_;
  symbolic::Solver solver_;
  Registers registers_;
  llvm::StringSet<> followed_;
  llvm::DenseSet<symbolic::Term> self_lookups_;
  symbolic::Effort first_effort_;
  std::optional<symbolic::Trace> survey_;
  /// As in Proof, for all so far.
  std::vector<code::TypeRef> types_;
  bool asks_abi_ = false;
  /// Runs on plain bytes that did not ask who calls, by their command.
  std::map<std::uint32_t, symbolic::Trace> plain_runs_;
};

}  // namespace abiparity::audit
