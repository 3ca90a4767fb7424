#include "kernel_audit/entries/ioctl_list.hpp"

#include "kernel_audit/entries/operations.hpp"
#include "kernel_audit/entries/strays.hpp"
#include "model/ioctl_number.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Comparison;
using symbolic::Gap;
using symbolic::Term;
using symbolic::Trace;

constexpr std::uint32_t type_bits = identity_bits & ~ordinal_bits;
/// The length that is tried for a macro that takes one.
constexpr std::uint32_t sample_length = 64;
/// Every architecture has at least 13 bits for the size, and a larger one overflows them.
constexpr std::uint32_t min_size_range = 1 << 13;
constexpr std::size_t max_kept_terms = 100'000;
constexpr std::uint32_t unused_number = 0x7e7ffefd;

/// A number that the code suggests, as far as the code looks at it.
struct Candidate {
  std::uint32_t number = 0;
  std::uint32_t bits = ~0U;
  code::ConstantRef constant;
  symbolic::Where where;
};

class Lister {
 public:
  Lister(Linker& linker, ProgramView& programs, const Table& table,
         const std::vector<AbiPair>& pairs, NameTest is_known)
      : linker_(linker),
        programs_(programs),
        table_(table),
        pairs_(pairs),
        is_known_(is_known),
        world_(std::in_place, pairs.front().kernel->big_endian) {}

  IoctlList list() {
    const Trace seen = discover(route_to(linker_, table_, table_.native, ""));
    const std::vector<Candidate> candidates = candidates_in(seen);
    const bool takes_any = !seen.succeeds->is(0);
    const bool copies_by_number = llvm::any_of(seen.moves, [](const symbolic::Move& it) {
      return it.size && it.size->taints & symbolic::FromCommand && !it.size->constants;
    });
    if (!table_.kind->core.file.empty()) discover(route(linker_, table_, "", unused_number));
    for (const AbiPair& pair : pairs_) {
      const Trace compat = discover(route(linker_, table_, pair.user->name, unused_number));
      for (const Candidate& it : candidates_in(compat)) {
        if (it.constant && it.constant->is_ioctl)
          result_.dispatch.compat_cases.push_back({.constant = it.constant, .where = it.where});
      }
    }
    const Trace stranger = ask(unused_number);
    const bool takes_strangers = !stranger.succeeds->is(0);
    for (const Candidate& candidate : candidates) add_named(candidate);
    add_from_headers();
    for (const Candidate& candidate : candidates) add_bare_number(candidate, copies_by_number);
    drop_kernels_own_names();

    const bool has_none = result_.ioctls.empty() && !has_met_known_;
    for (const Trace* trace : {&stranger, &seen}) {
      for (const Gap& gap : trace->gaps) {
        const bool hides_ioctls = trace == &stranger || gap.kind == Gap::Kind::Steps ||
                                  gap.kind == Gap::Kind::Comparison || has_none;
        if ((gap.takes_command || gap.kind == Gap::Kind::Steps) && hides_ioctls && !result_.gap)
          result_.gap = gap;
        if (trace == &stranger && gap.kind == Gap::Kind::Pointer && gap.takes_command)
          result_.dispatch.hand_overs.insert(gap.call);
      }
    }
    result_.has_nameless |= has_none && (takes_strangers || (takes_any && !has_met_cores_));
    return std::move(result_);
  }

 private:
  bool is_known(const std::string& name) {
    const bool answer = is_known_ && is_known_(name);
    has_met_known_ |= answer;
    return answer;
  }

  Term symbolic_command() {
    return world_->terms.read(world_->terms.source(symbolic::Origin::Command, ""), 0, 4);
  }

  /// Without a number, the command is symbolic. The terms of earlier runs may be gone afterwards.
  Trace run(Route route, std::optional<std::uint32_t> number) {
    if (world_->terms.size() > max_kept_terms) world_.emplace(pairs_.front().kernel->big_endian);
    symbolic::Terms& terms = world_->terms;
    const Term command = number ? terms.constant(*number, 32) : symbolic_command();
    const Term argument = terms.read(
        terms.source(symbolic::Origin::Program, "argument", nullptr, symbolic::FromArgument), 0, 4);
    route.request.arguments = {command, terms.resize(argument, 64)};
    route.request.followed = &result_.dispatch.functions;
    route.request.watched = &result_.dispatch.tests;
    if (command->is_constant()) route.request.commands = {command->value};
    return symbolic::run(*world_, linker_, route.request);
  }

  Trace discover(Route route) {
    route.request.effort = {
        .appetite = symbolic::Appetite::Dispatch, .loop_steps = 60'000, .steps = 1'200'000};
    Trace trace = run(route, std::nullopt);
    for (const code::SymbolRef handler : route.request.handlers)
      result_.dispatch.functions.insert(handler.name());
    for (const llvm::StringRef name : trace.dispatchers.keys())
      result_.dispatch.functions.insert(name);
    for (const symbolic::Frame& frame : llvm::drop_begin(trace.frames)) {
      if (!frame.function->is_library) result_.dispatch.reached.insert(identity_of(frame.function));
    }
    result_.dispatch.tests.insert(trace.command_tests.begin(), trace.command_tests.end());
    return trace;
  }

  Trace ask(std::uint32_t number, symbolic::Appetite appetite = symbolic::Appetite::Dispatch) {
    Route route = route_to(linker_, table_, table_.native, "");
    route.request.effort = {.appetite = appetite, .loop_steps = 30'000};
    return run(std::move(route), number);
  }

  void add_table(code::SymbolRef table, std::vector<Candidate>& candidates) const {
    const code::File& file = *table.file;
    const code::Node& initial = file.nodes[table->body];
    for (std::size_t i = 1; i < initial.child_count; ++i) {
      const code::Node& element = file.child(initial, i);
      const code::Node& value = file.child(element, 0);
      if (value.op != code::Op::Integer || !file.constants[value.detail].name) continue;
      const code::ConstantRef constant{&file, &file.constants[value.detail]};
      candidates.push_back(
          {static_cast<std::uint32_t>(constant->value), ~0U, constant, {&file, element.place}});
    }
  }

  std::vector<Candidate> candidates_in(const Trace& trace) {
    std::vector<Candidate> candidates;
    std::vector<Candidate> entries;
    for (const code::SymbolRef table : trace.tables) add_table(table, entries);
    llvm::copy_if(entries, std::back_inserter(candidates),
                  [](const Candidate& it) { return it.constant->is_ioctl; });
    for (const Comparison& comparison : trace.comparisons) {
      if (!(comparison.term->taints & symbolic::FromCommand)) continue;
      const auto number = static_cast<std::uint32_t>(comparison.number->value);
      const auto value_for = [&](std::uint32_t command) {
        symbolic::Model model(world_->terms.is_big_endian());
        model.set(symbolic_command(), command);
        return static_cast<std::uint32_t>(model.value_of(comparison.term));
      };
      Candidate candidate{number, 0, comparison.constant, comparison.where};
      if (candidate.constant && !candidate.constant->name) continue;
      if (const auto entry = std::ranges::find(entries, number, &Candidate::number);
          !candidate.constant && entry != entries.end()) {
        candidate.constant = entry->constant;
        candidate.where = entry->where;
      }
      for (const std::uint32_t part : {ordinal_bits, type_bits, ~identity_bits}) {
        if (value_for(number ^ part) != value_for(number)) candidate.bits |= part;
      }
      const bool is_ioctl = candidate.constant && candidate.constant->is_ioctl;
      if (is_ioctl || (comparison.is_equality && value_for(number) == number))
        candidates.push_back(candidate);
      if (comparison.is_equality && number > 0 && number <= ordinal_bits &&
          value_for(number) != number && value_for(number << 8) == number)
        letters_.insert(number << 8);
    }
    return candidates;
  }

  /// A handler need not compare a number to serve it: it may test a range or a bit, or leave it to
  /// `default`. So a number is served if it takes another way than an unused one beside it.
  bool is_served(Ioctl& ioctl, const Trace& trace) {
    if (trace.fails_for_any_argument()) return false;
    std::uint32_t neighbour = (ioctl.number & ~ordinal_bits) | (unused_number & ordinal_bits);
    if (neighbour == ioctl.number) neighbour ^= ordinal_bits >> 1;
    // A macro with an argument may stand for a range that reaches up to that one.
    if (ioctl.constant && ioctl.constant->takes_arguments && (ioctl.number & ordinal_bits) >= 0xc0)
      neighbour ^= 0x40;
    const auto [entry, is_new] = neighbours_.try_emplace(neighbour);
    if (is_new) entry->second = ask(neighbour).course;
    ioctl.is_recognised = entry->second != trace.course;
    if (ioctl.is_recognised) return true;
    // A handler that names no ioctl at all is reported as a whole.
    if (ioctl.header.empty() || types_.empty() || !trace.gaps.empty()) return false;
    // Some handlers answer any number with success, and do nothing.
    const Trace data = ask(ioctl.number, symbolic::Appetite::Least);
    return data.gaps.empty() && !data.succeeds->is(0) && !data.loaded.empty() &&
           !data.references.empty();
  }

  /// Adds the ioctl if the handler takes it.
  bool try_out(Ioctl ioctl) {
    const auto is_cores = [&](const NumberRange& range) {
      const code::File& file = *table_.file;
      return range.holds(linker_.numbering().generic(ioctl.number)) &&
             (range.with.empty() || llvm::any_of(file.bindings, [&](const code::Binding& it) {
                return file.strings[file.fields[it.field].name] == range.with;
              }));
    };
    const bool is_for_core = is_judged_behind(*table_.file, ioctl.number) ||
                             llvm::any_of(table_kinds().front().served, is_cores) ||
                             llvm::any_of(table_.kind->served, is_cores);
    has_met_cores_ |= is_for_core;
    if (is_known(ioctl.name) || names_.contains(ioctl.name) || is_for_core ||
        !tried_.emplace(ioctl.name, ioctl.number).second) {
      return false;
    }
    const Trace trace = ask(ioctl.number);
    if (!is_served(ioctl, trace)) return false;
    // A table's entry says more than the line that looks it up.
    for (const symbolic::Decision& decision : trace.decisions) {
      if (decision.matches && (!ioctl.where.file || decision.switch_line))
        ioctl.where = decision.where;
    }
    if (!ioctl.where.file || ioctl.where.file->is_built_in)
      ioctl.where = {table_.file, table_.native_place};
    names_.insert(ioctl.name);
    result_.ioctls.push_back(std::move(ioctl));
    return true;
  }

  void add_named(const Candidate& candidate) {
    const code::ConstantRef constant = candidate.constant;
    if (!constant) return;
    const std::string path = ProgramView::header_of(constant);
    if (!path.empty()) headers_.insert(path);
    if (!constant->is_ioctl && (candidate.bits & identity_bits) != identity_bits) return;
    Ioctl ioctl{constant.name(), static_cast<std::uint32_t>(constant->value), "", constant,
                candidate.where};
    // A number that is spelled out in place goes by its value.
    if (llvm::StringRef(ioctl.name).starts_with("_IO")) ioctl.name = to_hex(ioctl.number);
    if (constant->is_ioctl) types_.insert(ioctl.number & type_bits);
    if (!path.empty() && programs_.header(path).constants.contains(ioctl.name)) {
      ioctl.header = path;
      ioctl.number = programs_.header(path).constants.find(ioctl.name)->second.value;
    }
    if (constant->takes_arguments && ioctl_size(constant->value) == 0) {
      Ioctl sized = ioctl;
      sized.number = constant->value | sample_length << ioctl_size_shift;
      if (try_out(sized)) return;
    }
    try_out(ioctl);
  }

  /// Those that the handler knows by their ordinal, under a name of its own, or not at all.
  void add_from_headers() {
    // A module's own header is worth a try even where the handler uses nothing from it.
    for (const code::Id id : table_.file->public_headers) {
      const std::string& path = table_.file->strings[id];
      if (!llvm::StringRef(path).contains("/include/uapi/")) headers_.insert(path);
    }
    for (const std::string& path : headers_) {
      std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> in_order;
      for (const auto& [name, constant] : programs_.header(path).constants) {
        // A macro with arguments may be what the header builds its numbers with.
        if (constant.is_ioctl && constant.arguments.empty())
          in_order[{constant.location.line, name.str()}] = constant.value;
      }
      for (const auto& [key, number] : in_order) {
        const bool has_name = llvm::any_of(result_.ioctls, [&](const Ioctl& other) {
          return other.number == number && !other.header.empty();
        });
        if (has_name || (!types_.empty() && !types_.contains(number & type_bits))) continue;
        try_out({key.second, number, path});
      }
    }
  }

  /// A number, or an ordinal, for which no ioctl macro was found.
  void add_bare_number(const Candidate& candidate, bool copies_by_number) {
    if (!(candidate.bits & ordinal_bits) || (candidate.constant && candidate.constant->is_ioctl))
      return;
    const bool is_listed = llvm::any_of(result_.ioctls, [&](const Ioctl& other) {
      return ((other.number ^ candidate.number) & candidate.bits) == 0 ||
             (other.number & ordinal_bits) == candidate.number;
    });
    if (is_listed) return;
    const std::size_t count = result_.ioctls.size();
    if (!try_out({candidate.constant ? candidate.constant.name() : to_hex(candidate.number),
                  candidate.number, "", candidate.constant, candidate.where}) &&
        candidate.bits == ordinal_bits && types_.empty() && !has_met_known_) {
      for (const std::uint32_t letter : letters_)
        try_out({to_hex(letter | candidate.number),
                 letter | candidate.number,
                 "",
                 {},
                 candidate.where});
    }
    // The size that programs put in the number is not known, and a try with none shows nothing.
    if (copies_by_number && !(candidate.bits & ~identity_bits) && result_.ioctls.size() > count) {
      result_.ioctls.resize(count);
      result_.has_nameless = true;
    }
  }

  /// Kernel code has names of its own for the 32-bit and the 64-bit number of one ioctl.
  void drop_kernels_own_names() {
    const std::vector<Ioctl> all = result_.ioctls;
    std::erase_if(result_.ioctls, [&](const Ioctl& ioctl) {
      if (!ioctl.header.empty() || (ioctl.constant && ioctl.constant->takes_arguments &&
                                    ioctl.name == ioctl.constant.name()))
        return false;
      const bool has_known_twin = llvm::any_of(headers_, [&](const std::string& path) {
        return llvm::any_of(programs_.header(path).constants, [&](const auto& other) {
          return other.second.is_ioctl && !((other.second.value ^ ioctl.number) & identity_bits) &&
                 is_known(other.second.name);
        });
      });
      return has_known_twin || llvm::any_of(all, [&](const Ioctl& other) {
               if (other.name == ioctl.name || (other.number ^ ioctl.number) & identity_bits)
                 return false;
               return !other.header.empty() ||
                      (other.number != ioctl.number && llvm::any_of(pairs_, [&](AbiPair pair) {
                         return user_call(programs_, other, {pair}).number == ioctl.number;
                       }));
             });
    });
  }

  Linker& linker_;
  ProgramView& programs_;
  const Table& table_;
  const std::vector<AbiPair>& pairs_;
  NameTest is_known_;
  bool has_met_known_ = false;
  bool has_met_cores_ = false;
  /// The types that the code compares alone, in their place in a number.
  std::set<std::uint32_t> letters_;
  std::optional<symbolic::World> world_;
  IoctlList result_;
  std::set<std::string> names_;
  std::set<std::string> headers_;
  std::set<std::uint32_t> types_;
  std::set<std::pair<std::string, std::uint32_t>> tried_;
  std::map<std::uint32_t, std::uint64_t> neighbours_;
};

}  // namespace

IoctlList list_ioctls(Linker& linker, ProgramView& programs, const Table& table,
                      const std::vector<AbiPair>& pairs, NameTest is_known) {
  return Lister(linker, programs, table, pairs, is_known).list();
}

UserCall user_call(ProgramView& programs, const Ioctl& ioctl, Program program) {
  const bool takes_length = ioctl.constant && ioctl.constant->takes_arguments &&
                            ioctl_size(ioctl.number) == sample_length;
  const Constant* user = ioctl.header.empty() || takes_length
                             ? nullptr
                             : programs.constant(ioctl.header, ioctl.name, program);
  if (user) {
    const Constant& kernel = programs.header(ioctl.header).constants.find(ioctl.name)->second;
    UserCall call{static_cast<std::uint32_t>(user->value)};
    if (!user->measures.empty() && !kernel.measures.empty())
      call.declared = ProgramView::shape_of(user->measures.front(), kernel.measures.front());
    return call;
  }
  if (!ioctl.constant) return {ioctl.number};
  const std::uint32_t number = ioctl.number + programs.value_of(ioctl.constant, program) -
                               static_cast<std::uint32_t>(ioctl.constant->value);
  const code::TypeRef measured = ioctl.constant.type(ioctl.constant->measured);
  if (!measured || (measured->size - ioctl_size(ioctl.number)) % min_size_range != 0)
    return {number};
  return {number, programs.shape_of(measured, program)};
}

}  // namespace abiparity::audit
