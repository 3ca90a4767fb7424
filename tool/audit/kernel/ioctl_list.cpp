#include "audit/kernel/ioctl_list.hpp"

#include "audit/evaluate/value.hpp"

namespace abiparity::audit {
namespace {

constexpr unsigned size_shift = 16;
constexpr std::uint32_t size_bits = 0x3fffU << size_shift;
constexpr std::uint32_t type_bits = 0xff00;
constexpr std::uint32_t identity_bits = type_bits | ordinal_bits;
/// The length that is tried for a macro that takes one.
constexpr std::uint32_t sample_length = 64;
constexpr std::uint32_t unused_number = 0x7e7ffefd;

std::uint32_t size_in(std::uint32_t number) { return (number & size_bits) >> size_shift; }

class Lister {
 public:
  Lister(Linker& linker, ProgramView& programs, const Table& table,
         const std::vector<AbiPair>& pairs)
      : linker_(linker), programs_(programs), table_(table), pairs_(pairs) {}

  IoctlList list() {
    const Trace seen = ask(Question::Aim::Discover, 0);
    const Trace stranger = ask(Question::Aim::Dispatch, unused_number);
    refuses_strangers_ = !stranger.may_succeed;
    for (const Candidate& candidate : seen.candidates) add_named(candidate);
    add_from_headers();
    for (const Candidate& candidate : seen.candidates) add_bare_number(candidate);
    drop_kernels_own_names();

    for (const Trace* trace : {&stranger, &seen}) {
      for (const Gap& gap : trace->gaps) {
        const bool hides_ioctls = trace == &stranger || gap.kind == Gap::Kind::Steps ||
                                  gap.kind == Gap::Kind::Comparison || result_.ioctls.empty();
        if (gap.takes_command && hides_ioctls && !result_.gap) result_.gap = gap;
      }
    }
    for (const Gap& gap : stranger.gaps) {
      if (gap.kind == Gap::Kind::Pointer && gap.takes_command)
        result_.hand_overs.push_back(gap.where);
    }
    result_.ignores_command = result_.ioctls.empty() && stranger.succeeds && !seen.hands_on;
    return std::move(result_);
  }

 private:
  Trace ask(Question::Aim aim, std::uint32_t number) {
    return evaluate(linker_, table_, {.aim = aim, .command = number, .handlers = {table_.native}});
  }

  const ProgramView::Header& header(const std::string& path) {
    return programs_.header(path, *pairs_.front().kernel);
  }

  /// A handler need not compare a number to serve it: it may test a range or a bit, or leave it to
  /// `default`.
  bool serves_unseen(const Ioctl& ioctl, const Trace& trace) {
    if (!trace.gaps.empty() || trace.hands_on) return false;
    if (trace.range_test && refuses_strangers_) return true;
    if (ioctl.header.empty() || !trace.succeeds) return false;
    const std::uint32_t neighbour = (ioctl.number & ~ordinal_bits) | (unused_number & ordinal_bits);
    if (!ask(Question::Aim::Dispatch, neighbour).may_succeed) return true;
    // A handler that names no ioctl at all is reported as a whole.
    if (types_.empty()) return false;
    // Some handlers answer any number with success, and do nothing.
    const Trace data = ask(Question::Aim::Ioctl, ioctl.number);
    return llvm::any_of(data.reads,
                        [](const Read& it) { return it.need == Read::Need::Certain; }) ||
           llvm::any_of(data.writes,
                        [](const Write& it) { return it.content == Write::Content::Value; });
  }

  /// Adds the ioctl if the handler takes it.
  bool try_out(Ioctl ioctl) {
    const auto is_served = [&](const NumberRange& range) { return range.holds(ioctl.number); };
    if (result_.names.contains(ioctl.name) ||
        llvm::any_of(table_kinds().front().served, is_served) ||
        !tried_.emplace(ioctl.name, ioctl.number).second) {
      return false;
    }
    const Trace trace = ask(Question::Aim::Dispatch, ioctl.number);
    if (!trace.may_succeed || !(trace.recognises_command() || serves_unseen(ioctl, trace)))
      return false;
    // A table's entry says more than the line that looks it up.
    if (const Decision* match = trace.last_match();
        match && !(ioctl.where.file && trace.table_lookup)) {
      ioctl.where = match->where;
    }
    if (!ioctl.where.file)
      ioctl.where = trace.table_lookup.value_or(trace.range_test.value_or(Where{}));
    if (!ioctl.where.file) ioctl.where = {table_.file, table_.native_place};
    ioctl.succeeds = trace.succeeds;
    const auto hand_over = llvm::find_if(trace.gaps, [](const Gap& gap) {
      return gap.kind == Gap::Kind::Pointer && gap.takes_command;
    });
    if (hand_over != trace.gaps.end() && ioctl.where.file &&
        !linker_.share_module(*ioctl.where.file, *table_.file)) {
      ioctl.doubt = *hand_over;
      ioctl.doubt->where.call = 0;
    }
    result_.names.insert(ioctl.name);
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
    if (!path.empty() && header(path).constants.contains(ioctl.name)) {
      ioctl.header = path;
      ioctl.number = header(path).constants.find(ioctl.name)->second.value;
    }
    if (constant->takes_arguments && size_in(ioctl.number) == 0) {
      Ioctl sized = ioctl;
      sized.number |= sample_length << size_shift;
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
      for (const auto& [name, constant] : header(path).constants) {
        if (constant.is_ioctl) in_order[{constant.location.line, name.str()}] = constant.value;
      }
      for (const auto& [key, number] : in_order) {
        const bool has_name = llvm::any_of(result_.ioctls, [&](const Ioctl& known) {
          return known.number == number && !known.header.empty();
        });
        if (has_name || (!types_.empty() && !types_.contains(number & type_bits))) continue;
        try_out({key.second, number, path});
      }
    }
  }

  /// A number, or an ordinal, for which no ioctl macro was found.
  void add_bare_number(const Candidate& candidate) {
    if (!(candidate.bits & ordinal_bits) || (candidate.constant && candidate.constant->is_ioctl))
      return;
    const bool is_listed = llvm::any_of(result_.ioctls, [&](const Ioctl& known) {
      return ((known.number ^ candidate.number) & candidate.bits) == 0 ||
             (known.number & ordinal_bits) == candidate.number;
    });
    if (is_listed) return;
    try_out({candidate.constant ? candidate.constant.name() : text("{0:x}", candidate.number),
             candidate.number, "", candidate.constant, candidate.where});
  }

  /// Kernel code has names of its own for the 32-bit and the 64-bit number of one ioctl.
  void drop_kernels_own_names() {
    const std::vector<Ioctl> all = result_.ioctls;
    std::erase_if(result_.ioctls, [&](const Ioctl& ioctl) {
      if (!ioctl.header.empty() || (ioctl.constant && ioctl.constant->takes_arguments &&
                                    ioctl.name == ioctl.constant.name()))
        return false;
      return llvm::any_of(all, [&](const Ioctl& other) {
        if (other.name == ioctl.name || (other.number ^ ioctl.number) & identity_bits) return false;
        return !other.header.empty() ||
               (other.number != ioctl.number && llvm::any_of(pairs_, [&](AbiPair pair) {
                  return user_call(programs_, other, pair).number == ioctl.number;
                }));
      });
    });
  }

  Linker& linker_;
  ProgramView& programs_;
  const Table& table_;
  const std::vector<AbiPair>& pairs_;
  IoctlList result_;
  bool refuses_strangers_ = false;
  std::set<std::string> headers_;
  std::set<std::uint32_t> types_;
  std::set<std::pair<std::string, std::uint32_t>> tried_;
};

}  // namespace

IoctlList list_ioctls(Linker& linker, ProgramView& programs, const Table& table,
                      const std::vector<AbiPair>& pairs) {
  return Lister(linker, programs, table, pairs).list();
}

UserCall user_call(ProgramView& programs, const Ioctl& ioctl, AbiPair pair) {
  if (!ioctl.header.empty()) {
    const auto& narrow = programs.header(ioctl.header, *pair.user).constants;
    if (const auto found = narrow.find(ioctl.name); found != narrow.end()) {
      const Constant& user = found->second;
      const Constant& kernel =
          programs.header(ioctl.header, *pair.kernel).constants.find(ioctl.name)->second;
      UserCall call{static_cast<std::uint32_t>(user.value)};
      if (!user.measures.empty() && !kernel.measures.empty()) {
        call.declared = ProgramView::shape_of(user.measures.front(), kernel.measures.front());
      }
      return call;
    }
  }
  const code::TypeRef measured =
      ioctl.constant ? ioctl.constant.type(ioctl.constant->measured) : code::TypeRef{};
  if (!measured || measured->size != size_in(ioctl.number)) return {ioctl.number};
  const Shape shape = programs.shape_of(measured, pair);
  return {(ioctl.number & ~size_bits) | static_cast<std::uint32_t>(shape.user_size() << size_shift),
          shape};
}

}  // namespace abiparity::audit
