// Finds the records in messages, and the names that they go by, without running any code.

#include <llvm/ADT/StringSet.h>

#include "kernel_audit/entries/carried.hpp"
#include "kernel_audit/entries/entry.hpp"
#include "kernel_audit/entries/owner.hpp"
#include "kernel_audit/ir/knowledge.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {
namespace {

using code::Node;
using code::Op;
using llvm::StringRef;
using Names = std::vector<std::string>;

/// Through how many variables and callers a value is traced.
constexpr int max_trace_depth = 4;

struct MessageHeader {
  llvm::StringLiteral record;
  CallKind kind;
};
constexpr MessageHeader message_headers[] = {{"struct cmsghdr", CallKind::ControlMessage},
                                             {"struct nlmsghdr", CallKind::Netlink},
                                             {"struct nlattr", CallKind::Netlink},
                                             {"struct rtattr", CallKind::Netlink}};

constexpr llvm::StringLiteral payload_members[] = {"struct cn_msg.data",
                                                   "struct genl_info.userhdr"};

const MessageHeader* as_header(code::TypeRef type) {
  const auto* found =
      std::ranges::find(message_headers, record_name_of(type), &MessageHeader::record);
  return found == std::end(message_headers) ? nullptr : found;
}

class MessageScanner {
 public:
  /// With `callers`, the names of a function's messages are also looked for in other files.
  MessageScanner(const code::File& file, const CallersOf* callers)
      : file_(file), callers_(callers) {
    for (const code::SymbolRef function : own_functions(file_)) survey(function);
    for (int depth = 0; depth < max_trace_depth; ++depth) {
      const std::size_t known = wrappers_.size();
      for (const code::SymbolRef function : own_functions(file_)) find_wrapper(function);
      if (wrappers_.size() == known) break;
    }
  }

  std::vector<Carried> scan() {
    for (const code::Symbol& symbol : file_.symbols) {
      if (!symbol.is_function && symbol.body) read_table({&file_, &symbol});
    }
    for (const code::SymbolRef function : own_functions(file_))
      walk(function, [&](const Node& node) { look_at({function, &node}); });
    // Any other table of sizes is for netlink if one of handlers has the same names.
    llvm::StringSet<> types;
    const bool has_netlink = std::ranges::count(found_, CallKind::Netlink, &Carried::kind) > 0;
    for (const Names& names : llvm::make_second_range(served_))
      types.insert(names.begin(), names.end());
    for (const auto& [is_policy, record] : sizes_) {
      if (is_policy || (has_netlink && types.contains(record.name))) found_.push_back(record);
    }
    return std::move(found_);
  }

 private:
  struct At {
    code::SymbolRef function;
    const Node* node = nullptr;
  };
  /// Where the bytes behind a pointer come from.
  struct Payload {
    CallKind kind = CallKind::Netlink;
    /// What leads to the message or attribute, or the call that makes it.
    At header;
    code::Place place;
    /// The load of the variable through which the bytes are used, if any.
    const Node* use = nullptr;
  };

  const Carrier* carrier_of(const Node& node) const {
    const code::SymbolRef callee = callee_of(file_, node);
    const auto wrapper = wrappers_.find(callee.entry);
    if (wrapper != wrappers_.end()) return &wrapper->second;
    return callee ? known_carrier(callee.name()) : nullptr;
  }

  /// A function that hands the bytes which it is given on to a carrier is one too.
  void find_wrapper(code::SymbolRef function) {
    walk(function, [&](const Node& call) {
      const Carrier* carrier = carrier_of(call);
      if (!carrier || carrier->data < 0 || carrier->kind == "syscall") return;
      const auto parameter_at = [&](int position) {
        const Node* given = argument_of(file_, call, position);
        if (!given || uncast(file_, *given).op != Op::Load) return -1;
        const Node& object = file_.child(uncast(file_, *given), 0);
        return object.op == Op::Local && object.detail < function->parameter_count
                   ? static_cast<int>(object.detail)
                   : -1;
      };
      const int data = parameter_at(carrier->data);
      const code::TypeRef type =
          data < 0 ? code::TypeRef() : pointee_of(file_, parameters_of(function)[data].type);
      if (!type || type->is_record() || type->size > 1 ||
          (type->size == 1 && parameter_at(carrier->size) < 0))
        return;
      wrappers_.try_emplace(function.entry, Carrier{.kind = carrier->kind,
                                                    .is_outward = carrier->is_outward,
                                                    .name = parameter_at(carrier->name),
                                                    .size = parameter_at(carrier->size),
                                                    .data = data,
                                                    .header = parameter_at(carrier->header)});
    });
  }

  /// What is assigned to the variable that a node loads.
  llvm::ArrayRef<const Node*> values_of(At at) {
    const Node& bare = uncast(file_, *at.node);
    if (bare.op != Op::Load || file_.child(bare, 0).op != Op::Local) return {};
    return assigned_[{at.function.entry, file_.child(bare, 0).detail}];
  }

  bool is_message_type(At at, int depth = 0) {
    bool result = false;
    walk(file_, *at.node, [&](const Node& node) {
      const code::SymbolRef callee = callee_of(file_, node);
      const StringRef name = callee                  ? callee.name()
                             : node.op == Op::Member ? file_.strings[file_.fields[node.detail].name]
                                                     : file_.strings[0];
      result |= llvm::is_contained({"cmsg_type", "nlmsg_type", "nla_type", "rta_type"}, name);
    });
    return result || (depth == 0 && llvm::any_of(values_of(at), [&](const Node* value) {
                        return is_message_type({at.function, value}, 1);
                      }));
  }

  /// Notes the function's assignments and calls, and the type that was last tested before each.
  void survey(code::SymbolRef function) {
    std::map<code::Id, std::string> cases;
    Names tested;
    bool follows_case = false;
    walk(function, [&](const Node& node) {
      const auto child = [&](int index) -> const Node& { return file_.child(node, index); };
      if (node.op == Op::Assign && child(0).op == Op::Local)
        assigned_[{function.entry, child(0).detail}].push_back(&child(1));
      if (node.op == Op::Switch && is_message_type({function, &child(0)})) {
        for (int i = 2; i < static_cast<int>(node.child_count); ++i) {
          if (const code::ConstantRef name = named_constant(file_, file_.child(child(i), 0)))
            cases[child(i).detail] = name.name();
        }
      }
      if (node.op == Op::Label && cases.contains(node.detail)) {
        if (!std::exchange(follows_case, true)) tested.clear();
        tested.push_back(cases[node.detail]);
      }
      if (node.op != Op::Label && node.op != Op::Block) follows_case = false;
      if (node.op == Op::Binary && (node.arithmetic == code::Operator::Equal ||
                                    node.arithmetic == code::Operator::NotEqual)) {
        const code::ConstantRef name = named_constant(file_, child(1));
        if (name && is_message_type({function, &child(0)})) tested = {name.name()};
      }
      if (!tested.empty() && node.op == Op::Load) tested_[&node] = tested;
      if (const code::SymbolRef callee = callee_of(file_, node)) {
        calls_[callee.entry].push_back({function, &node});
        if (!tested.empty()) tested_[&node] = tested;
        note_registration(node);
      }
    });
  }

  void note_registration(const Node& call) {
    const Carrier* carrier = carrier_of(call);
    const Node* type = carrier ? argument_of(file_, call, carrier->name) : nullptr;
    const code::ConstantRef name = type ? named_constant(file_, *type) : code::ConstantRef();
    for (std::size_t i = 1; name && i < call.child_count; ++i) {
      if (const Node& given = uncast(file_, file_.child(call, i)); given.op == Op::Function)
        served_[&file_.symbols[given.detail]].push_back(name.name());
    }
  }

  /// An array's elements may name handlers, or the sizes that a policy asks for.
  void read_table(code::SymbolRef table) {
    const code::TypeRef type = table.type(table->type);
    if (type->kind != code::Type::Kind::Array || type.type(type->element)->size == 0) return;
    const code::TypeRef element = type.type(type->element);
    std::map<std::int64_t, std::string> names;
    for (const code::Designator& it : file_.designators) {
      if (&file_.symbols[it.owner] == table.entry)
        names[it.index] = file_.strings[file_.constants[it.constant].name];
    }
    walk(table, [&](const Node& node) {
      const StringRef member =
          node.op == Op::Element ? file_.strings[file_.fields[node.detail].name] : file_.strings[0];
      if (member != "cmd" && member != "msgtype") return;
      if (const code::ConstantRef name = named_constant(file_, file_.child(node, 0)))
        names[node.value / element->size] = name.name();
    });
    const bool is_policy = record_name_of(element) == "struct nla_policy";
    walk(table, [&](const Node& node) {
      const auto name =
          node.op == Op::Element ? names.find(node.value / element->size) : names.end();
      if (name == names.end()) return;
      const Node& value = uncast(file_, file_.child(node, 0));
      if (value.op == Op::Function) served_[&file_.symbols[value.detail]].push_back(name->second);
      const code::TypeRef measured = value.op == Op::Integer
                                         ? table.type(file_.constants[value.detail].measured)
                                         : code::TypeRef();
      if (!measured || !measured->is_record() || measured->size != value.value ||
          (!is_policy && (element->is_record() || !measured->is_public)))
        return;
      sizes_.emplace_back(is_policy, Carried{.name = name->second,
                                             .type = measured,
                                             .uses = {{"", table, node.place}},
                                             .is_size_checked = true,
                                             .is_followed = !is_policy});
    });
  }

  std::optional<Payload> payload_at(At at, int depth = 0) {
    const Node& node = uncast(file_, *at.node);
    if (const Carrier* carrier = carrier_of(node);
        carrier && carrier->data < 0 && !carrier->only_names) {
      const Node* header = argument_of(file_, node, carrier->header);
      return Payload{kind_named(carrier->kind), {at.function, header ? header : &node}, node.place};
    }
    if ((node.op == Op::Address || node.op == Op::Load) && file_.child(node, 0).op == Op::Member &&
        llvm::is_contained(payload_members,
                           full_name_of({&file_, &file_.fields[file_.child(node, 0).detail]})))
      return Payload{CallKind::Netlink,
                     {at.function, &node},
                     node.place.line ? node.place : at.function->place};
    if (node.op == Op::Binary && node.arithmetic == code::Operator::Add) {
      const Node& base = uncast(file_, file_.child(node, 0));
      const Node& step = uncast(file_, file_.child(node, 1));
      const code::TypeRef type = pointee_of(file_, base.type);
      if (as_header(type) && step.op == Op::Integer && step.value * node.value == type->size)
        return Payload{as_header(type)->kind, {at.function, &base}, node.place};
    }
    for (const Node* value : depth < max_trace_depth ? values_of(at) : std::nullopt) {
      if (std::optional<Payload> payload = payload_at({at.function, value}, depth + 1)) {
        payload->use = &node;
        return payload;
      }
    }
    return std::nullopt;
  }

  /// Adds the names of the message or attribute. Returns whether the kernel makes it.
  bool add_names(At at, Names& names, int depth = 0) {
    const Node& node = uncast(file_, *at.node);
    const auto add = [&](const Node* constant) {
      if (const code::ConstantRef name =
              constant ? named_constant(file_, *constant) : code::ConstantRef())
        names.push_back(name.name());
    };
    if (const Carrier* carrier = carrier_of(node)) {
      add(argument_of(file_, node, carrier->name));
      return carrier->is_outward;
    }
    if (node.op != Op::Load || depth > max_trace_depth) return false;
    const Node& object = file_.child(node, 0);
    if (object.op == Op::Index) add(&file_.child(object, 1));
    if (object.op == Op::Dereference && file_.child(object, 0).op == Op::Binary)
      add(&file_.child(file_.child(object, 0), 1));
    bool is_outward = false;
    for (const Node* value : llvm::to_vector(values_of(at)))
      is_outward |= add_names({at.function, value}, names, depth + 1);
    if (names.empty()) names = tested_.lookup(&node);
    if (!names.empty() || object.op != Op::Local || object.detail >= at.function->parameter_count)
      return is_outward;
    const int position = static_cast<int>(object.detail);
    is_outward |= add_given_names(at.function.entry, position, names, depth + 1);
    if (!names.empty() || is_outward || !callers_ || !at.function->is_external) return is_outward;
    for (const code::File* other : (*callers_)(at.function)) {
      MessageScanner scanner(*other, nullptr);
      for (const code::Symbol& symbol : other->symbols) {
        if (other->strings[symbol.name] == at.function.name())
          is_outward |= scanner.add_given_names(&symbol, position, names, depth + 1);
      }
    }
    return is_outward;
  }

  /// Likewise, for what this file's calls pass to a function.
  bool add_given_names(const code::Symbol* function, int position, Names& names, int depth) {
    bool is_outward = false;
    for (const At call : calls_.lookup(function)) {
      Names own;
      if (const Node* given = argument_of(file_, *call.node, position))
        is_outward |= add_names({call.function, given}, own, depth);
      llvm::append_range(names, own);
    }
    return is_outward;
  }

  /// The messages whose handlers lead to a function.
  void add_served(code::SymbolRef function, Names& names, int depth = 0) {
    if (const auto own = served_.find(function.entry); own != served_.end())
      return llvm::append_range(names, own->second);
    for (const At call :
         depth < max_trace_depth ? calls_.lookup(function.entry) : std::vector<At>())
      add_served(call.function, names, depth + 1);
  }

  /// What a pointer was before it became one to plain bytes.
  void add_types(At at, std::vector<code::TypeRef>& types, int depth = 0) {
    const Node& node = uncast(file_, *at.node);
    code::TypeRef type = pointee_of(file_, node.type);
    // Only a single number is one that a program reads as such. An array of longs is a bitmap.
    const bool is_single = node.op == Op::Address && file_.child(node, 0).op != Op::Index &&
                           !file_.types[file_.child(node, 0).type].is_aggregate();
    if (type && (type->is_record() || is_single)) return types.push_back(type);
    for (const Node* value : depth < max_trace_depth ? values_of(at) : std::nullopt)
      add_types({at.function, value}, types, depth + 1);
  }

  void look_at(At at) {
    const Node& node = *at.node;
    if (node.op == Op::Cast) {
      const code::TypeRef type = pointee_of(file_, node.type);
      if (const std::optional<Payload> payload =
              type && type->size > 1 ? payload_at({at.function, &file_.child(node, 0)})
                                     : std::nullopt;
          payload && (type->is_record() || payload->kind == CallKind::ControlMessage))
        add(at.function, *payload, type, nullptr);
      return;
    }
    const code::SymbolRef callee = callee_of(file_, node);
    if (!callee) return;
    const auto argument = [&](int position) {
      return At{at.function, argument_of(file_, node, position)};
    };
    const auto add_each = [&](const Payload& payload, At data, const Node* size) {
      std::vector<code::TypeRef> types;
      if (data.node) add_types(data, types);
      const code::TypeRef measured =
          size && uncast(file_, *size).op == Op::Integer
              ? callee.type(file_.constants[uncast(file_, *size).detail].measured)
              : code::TypeRef();
      if (types.empty() && measured && measured->is_record()) types = {measured};
      for (const code::TypeRef type : types) add(at.function, payload, type, size);
    };
    if (const Carrier* carrier = carrier_of(node);
        carrier && (carrier->data >= 0 || carrier->size >= 0)) {
      const At header = argument(carrier->header);
      add_each({kind_named(carrier->kind), header.node ? header : at, node.place},
               argument(carrier->data), argument(carrier->size).node);
    }
    const KnownFunction* known = known_function(callee.name());
    if (!known || known->effect != Effect::Copy || !argument(known->size).node) return;
    for (const auto& [own, other] :
         {std::pair(known->to, known->from), std::pair(known->from, known->to)}) {
      if (const std::optional<Payload> payload = payload_at(argument(own)))
        add_each(*payload, argument(other), argument(known->size).node);
    }
  }

  /// Whether the function compares anything with the size of the type, or with that and a header.
  bool tests_size(code::SymbolRef function, code::TypeRef type) {
    constexpr std::int64_t header_size = 16;
    bool result = false;
    walk(function, [&](const Node& node) {
      if (node.op != Op::Binary || node.arithmetic < code::Operator::Equal) return;
      const Node& limit = uncast(file_, file_.child(node, 1));
      result |= limit.op == Op::Integer &&
                (limit.value == type->size || limit.value == type->size + header_size);
    });
    return result;
  }

  /// Whether the function tests a value for being the `sizeof` of a number of so many bytes.
  bool measures(code::SymbolRef function, std::int64_t bytes) {
    bool result = false;
    walk(function, [&](const Node& node) {
      if (node.op != Op::Binary || node.arithmetic != code::Operator::Equal) return;
      const Node& size = uncast(file_, file_.child(node, 1));
      result |=
          size.op == Op::Integer && size.value == bytes && file_.constants[size.detail].measured;
    });
    return result;
  }

  bool is_given(const Node& call, StringRef constant) const {
    for (std::size_t i = 1; i < call.child_count; ++i) {
      const code::ConstantRef given = named_constant(file_, file_.child(call, i));
      if (given && given.name() == constant) return true;
    }
    return false;
  }

  void add(code::SymbolRef function, const Payload& payload, code::TypeRef type, const Node* size) {
    const bool is_number = !type->is_record();
    if (as_header(type) || type->size == 0 ||
        (payload.kind == CallKind::SystemCall && !type->is_public) ||
        (is_number && payload.kind == CallKind::Netlink && type->width == code::Type::Width::Fixed))
      return;
    // The kernel keeps records of its own in lists of attributes too.
    if (!is_number && !type->holds_user_pointer && points_into_kernel(type)) return;
    Names names;
    Carried record{.kind = payload.kind, .type = type, .uses = {{"", function, payload.place}}};
    record.is_outward = add_names(payload.header, names);
    if (names.empty()) names = tested_.lookup(payload.header.node);
    if (names.empty()) names = tested_.lookup(payload.use);
    const Carrier* carrier = carrier_of(*payload.header.node);
    const code::TypeRef header = pointee_of(file_, payload.header.node->type);
    // Attributes follow the record that a message begins with.
    record.is_followed = record_name_of(header) == "struct nlmsghdr";
    if (names.empty() && record.is_followed) add_served(function, names);
    if (names.empty()) names = {type.string(type->spelling)};
    // A handler may rely on a policy of another file, but must not read what may be missing.
    record.is_size_checked =
        !record.is_outward &&
        (payload.kind == CallKind::Netlink ? !size : tests_size(function, type));
    if (size && uncast(file_, *size).op == Op::Integer) record.bytes = uncast(file_, *size).value;
    record.has_narrow_form = is_number && measures(function, 4) && measures(function, 8);
    for (const std::string& name : names) {
      record.name = name;
      record.is_converted = carrier && llvm::is_contained(carrier->converts, name) &&
                            is_given(*payload.header.node, carrier->converts_with);
      found_.push_back(record);
    }
  }

  const code::File& file_;
  const CallersOf* callers_;
  std::map<std::pair<const code::Symbol*, code::Id>, std::vector<const Node*>> assigned_;
  llvm::DenseMap<const code::Symbol*, std::vector<At>> calls_;
  /// The types of message that the code was last seen to test for.
  llvm::DenseMap<const Node*, Names> tested_;
  /// The types of message that a function is registered for.
  llvm::DenseMap<const code::Symbol*, Names> served_;
  std::map<const code::Symbol*, Carrier> wrappers_;
  /// The sizes in tables, and whether the table is a policy.
  std::vector<std::pair<bool, Carried>> sizes_;
  std::vector<Carried> found_;
};

}  // namespace

bool may_hold_message(StringRef source) {
  if (source.contains("CMSG_DATA") || source.contains("put_cmsg") ||
      source.contains("struct cn_msg") || source.contains("gnet_stats_copy_app"))
    return true;
  if (!source.contains("nla") && !source.contains("nlmsg")) return false;
  if (source.contains("NLMSG_DATA") || source.contains("RTA_DATA") ||
      (source.contains("struct nla_policy") && source.contains("sizeof(struct")))
    return true;
  return llvm::any_of(carriers(), [&](const Carrier& carrier) {
    // A message that is only begun has no record yet.
    return carrier.kind == "netlink" && !carrier.only_names &&
           (carrier.name < 0 || carrier.size >= 0) &&
           llvm::any_of(carrier.names,
                        [&](const std::string& name) { return source.contains(name + "("); });
  });
}

std::vector<Carried> records_in_messages(const code::File& file, const CallersOf& callers) {
  return MessageScanner(file, &callers).scan();
}

}  // namespace abiparity::audit
