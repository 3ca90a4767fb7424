// Finds the records in mapped memory. Addresses are traced through variables, members and calls,
// whatever the order of the code: back from what is mapped to where that is kept, and from there on
// to each use.

#include <llvm/ADT/StringSet.h>

#include <set>

#include "abi/yaml_resource.hpp"
#include "kernel_audit/entries/carried.hpp"
#include "kernel_audit/entries/owner.hpp"
#include "kernel_audit/ir/knowledge.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {

/// mappings.yaml explains the keys.
struct MappingFact {
  int maps = -1;
  std::string holds;
  bool passes = false;
  std::vector<std::string> names;
  std::vector<std::string> seen_as;
};

}  // namespace abiparity::audit

using abiparity::audit::MappingFact;

LLVM_YAML_IS_SEQUENCE_VECTOR(MappingFact)

template <>
struct llvm::yaml::MappingTraits<MappingFact> {
  static void mapping(IO& io, MappingFact& fact) {
    io.mapOptional("maps", fact.maps);
    io.mapOptional("holds", fact.holds);
    io.mapOptional("passes", fact.passes);
    io.mapOptional("names", fact.names);
    io.mapOptional("seen-as", fact.seen_as);
  }
};

namespace abiparity::audit {
namespace {

using code::Node;
using code::Op;
using llvm::StringRef;

/// How many other files of a module are read for the uses of one mapping.
constexpr std::size_t max_using_files = 12;

const std::vector<MappingFact>& mapping_facts() {
  static const auto facts = read_yaml_resource<MappingFact>("kernel/mappings.yaml");
  return facts;
}

const MappingFact* fact_about(code::SymbolRef function) {
  const auto found = llvm::find_if(mapping_facts(), [&](const MappingFact& it) {
    return llvm::is_contained(it.names, function.name());
  });
  return found == mapping_facts().end() ? nullptr : &*found;
}

bool is_known_holder(const std::string& member) {
  return std::ranges::count(mapping_facts(), member, &MappingFact::holds) > 0;
}

/// No program has a struct that points to one of the kernel's, in whichever header it stands.
bool leads_to_kernels_record(code::TypeRef type) {
  return type->kind == code::Type::Kind::Struct &&
         llvm::any_of(type.file->fields_of(*type), [&](const code::Field& field) {
           const code::TypeRef pointee = pointee_of(*type.file, field.type);
           return pointee && !type.type(field.type)->is_user_address &&
                  owner_of(pointee) == Owner::Kernel;
         });
}

/// As against what the kernel keeps beside the mapped bytes, such as their pages.
bool may_be_programs(code::TypeRef type) {
  return type && type->is_record() && type->record_name && type->size > 0 &&
         owner_of(type) <= Owner::Either && !leads_to_kernels_record(type);
}

class AddressFlow {
 public:
  /// A variable, a member, or what a function returns, by a name that all files share.
  using Holder = std::string;

  explicit AddressFlow(const std::vector<const code::File*>& files) {
    for (const code::File* file : files) llvm::append_range(functions_, own_functions(*file));
    for (const code::SymbolRef function : functions_) defined_.insert(name_of(function));
    for (const code::SymbolRef function : functions_) {
      function_ = function;
      walk(function, [&](const Node& node) { add_flows(node); });
    }
    for (const MappingFact& fact : mapping_facts()) {
      if (!fact.holds.empty()) mapped_.insert(fact.holds);
    }
    spread(backward_);
    for (const auto& [holder, member] : members_) {
      if (mapped_.contains(holder) && !is_known_holder(holder)) keepers_.push_back(member);
    }
    for (const auto& [holder, function] : absent_) {
      if (mapped_.contains(holder)) takers_.push_back(function);
    }
    spread(forward_);
  }

  /// The members that keep what these files map.
  const std::vector<code::FieldRef>& keepers() const { return keepers_; }
  const std::optional<Carried::Use>& first_mapping() const { return first_mapping_; }

  /// Where records() met a use that says nothing of the memory's layout, but may depend on it.
  const std::optional<Carried::Use>& lost() const { return lost_; }
  /// The functions of other files that give the memory or, by records(), are given it.
  const std::vector<code::SymbolRef>& takers() const { return takers_; }

  /// The functions through which other files may hand in what is mapped, or get it.
  std::vector<code::SymbolRef> openings() const {
    std::vector<code::SymbolRef> found;
    llvm::copy_if(functions_, std::back_inserter(found), [&](code::SymbolRef function) {
      bool result = mapped_.contains(name_of(function));
      for (const auto& [slot, parameter] : llvm::enumerate(parameters_of(function))) {
        const code::TypeRef type = pointee_of(*function.file, parameter.type);
        result |= type && type->size <= 1 && !type->is_record() &&
                  mapped_.contains(variable(function, slot));
      }
      return result && function->is_external && !fact_about(function);
    });
    return found;
  }

  std::vector<Carried> records() {
    for (const code::SymbolRef function : functions_) {
      function_ = function;
      walk(function, [&](const Node& node) { add_uses(node); });
    }
    const auto found = llvm::make_second_range(records_);
    return {found.begin(), found.end()};
  }

 private:
  struct Sources {
    std::vector<Holder> own;
    /// The address lies within theirs. It is mapped if they are, but not the other way round.
    std::vector<Holder> around;
  };
  using Flows = llvm::StringMap<std::vector<Holder>>;

  const code::File& file() const { return *function_.file; }
  const Node& child(const Node& node, std::size_t index) const { return file().child(node, index); }

  static std::string name_of(code::SymbolRef symbol) {
    return symbol->is_external ? symbol.name() : symbol.file->path + ":" + symbol.name();
  }
  static Holder variable(code::SymbolRef function, std::size_t slot) {
    return name_of(function) + "#" + std::to_string(slot);
  }

  Holder member(code::Id id) {
    const code::FieldRef field{&file(), &file().fields[id]};
    const code::TypeRef record = field.type(field->record);
    // The arms of a union are one place.
    const code::FieldRef first = record->kind == code::Type::Kind::Union
                                     ? code::FieldRef{&file(), &file().fields[record->first_field]}
                                     : field;
    const bool is_known = is_known_holder(full_name_of(first));
    const Holder holder =
        record->record_name || is_known ? full_name_of(first) : std::to_string(first->key);
    members_.try_emplace(holder, field);
    return holder;
  }

  /// An array, and what a pointer leads to, count as the variable itself.
  void add_place(const Node& object, Sources& sources) {
    if (object.op == Op::Local) sources.own.push_back(variable(function_, object.detail));
    if (object.op == Op::Member) sources.own.push_back(member(object.detail));
    if (object.op == Op::Index) add_place(child(object, 0), sources);
    if (object.op == Op::Dereference) add_value(child(object, 0), sources);
    // The kernel's own variables only say where its memory begins.
    if (const code::SymbolRef global{&file(),
                                     &file().symbols[object.op == Op::Global ? object.detail : 0]};
        object.op == Op::Global && !is_in_kernels_header(file(), global->place))
      sources.own.push_back(name_of(global));
  }

  /// The object that a member or an element lies in.
  const Node& root_of(const Node& object) const {
    const Node* root = &object;
    while (root->op == Op::Member || root->op == Op::Index) root = &child(*root, 0);
    return *root;
  }

  void add_value(const Node& node, Sources& sources) {
    if (node.type && file().types[node.type].size != 8) return;
    switch (node.op) {
      case Op::Load:
        return add_place(child(node, 0), sources);
      case Op::Address:
        add_place(child(node, 0), sources);
        if (const Node& root = root_of(child(node, 0)); root.op == Op::Dereference) {
          const Sources outer = sources_of(child(root, 0));
          llvm::append_range(sources.around, llvm::concat<const Holder>(outer.own, outer.around));
        }
        return;
      case Op::Cast:
        return add_value(child(node, 0), sources);
      case Op::Binary: {
        // A page's descriptor is found by the number of its frame.
        const code::TypeRef pointee = pointee_of(file(), node.type);
        const bool is_sum = node.arithmetic == code::Operator::Add;
        add_value(child(node, 0), sources);
        if (is_sum && (!pointee || record_name_of(pointee) == "struct page"))
          add_value(child(node, 1), sources);
        return;
      }
      case Op::If:
        add_value(child(node, 1), sources);
        [[fallthrough]];
      case Op::Block:
      case Op::Assign:
        if (node.child_count > 0) add_value(child(node, node.child_count - 1), sources);
        return;
      default:
        if (const code::SymbolRef callee = callee_of(file(), node)) {
          const MappingFact* fact = fact_about(callee);
          if (fact && fact->passes) add_value(child(node, 1), sources);
          if (!defined_.contains(name_of(callee)) && !is_modules(callee)) return;
          sources.own.push_back(name_of(callee));
          if (!defined_.contains(name_of(callee))) absent_[name_of(callee)] = callee;
        }
    }
  }

  Sources sources_of(const Node& value) {
    Sources sources;
    add_value(value, sources);
    return sources;
  }

  void add_flow(const Node& value, const Holder& target) {
    const Sources sources = sources_of(value);
    llvm::append_range(backward_[target], sources.own);
    for (const Holder& source : llvm::concat<const Holder>(sources.own, sources.around))
      forward_[source].push_back(target);
  }

  void add_flows(const Node& node) {
    if (node.op == Op::Return) add_flow(child(node, 0), name_of(function_));
    if (node.op == Op::Element && node.detail) add_flow(child(node, 0), member(node.detail));
    if (node.op == Op::Assign) {
      Sources targets;
      add_place(child(node, 0), targets);
      for (const Holder& target : targets.own) {
        add_flow(child(node, 1), target);
        if (!first_mapping_ && is_known_holder(target) &&
            uncast(file(), child(node, 1)).op != Op::Integer)
          first_mapping_ = {"", function_, node.place};
      }
    }
    const code::SymbolRef callee = callee_of(file(), node);
    if (!callee) return;
    for (std::size_t i = 1; i < node.child_count && defined_.contains(name_of(callee)); ++i) {
      const Node& given = child(node, i);
      const Holder parameter = variable(callee, i - 1);
      add_flow(given, parameter);
      // The callee may store an address in the caller's variable.
      if (given.op != Op::Address || !pointee_of(file(), child(given, 0).type)) continue;
      for (const Holder& own : sources_of(given).own) {
        forward_[parameter].push_back(own);
        backward_[own].push_back(parameter);
      }
    }
    const MappingFact* fact = fact_about(callee);
    // What a mapping function hands on is judged where that is called.
    if (const Node* memory =
            fact && !fact_about(function_) ? argument_of(file(), node, fact->maps) : nullptr) {
      for (const Holder& source : sources_of(*memory).own) mapped_.insert(source);
      if (!first_mapping_) first_mapping_ = {"", function_, node.place};
      // A part of one of the kernel's own records is mapped, and nothing says which.
      const code::TypeRef type = pointee_of(file(), uncast(file(), *memory).type);
      if (type && type->count > 0 && type->is_record() && !may_be_programs(type) &&
          owner_of(type) != Owner::Kernel)
        lost_ = {"", function_, node.place};
    }
  }

  void spread(Flows& flows) {
    std::vector<Holder> waiting(mapped_.keys().begin(), mapped_.keys().end());
    while (!waiting.empty()) {
      const Holder holder = std::move(waiting.back());
      waiting.pop_back();
      for (const Holder& next : flows[holder]) {
        if (mapped_.insert(next).second) waiting.push_back(next);
      }
    }
  }

  bool is_mapped(const Node& pointer) {
    const Sources sources = sources_of(pointer);
    return llvm::any_of(llvm::concat<const Holder>(sources.own, sources.around),
                        [&](const Holder& it) { return mapped_.contains(it); });
  }

  Carried& add_use(code::TypeRef type, std::string path, code::Place place) {
    Carried& record = records_[record_name_of(type)];
    if (!record.type)
      record = {.kind = CallKind::Mapping, .name = "mmap", .type = type, .is_outward = true};
    record.uses.push_back({std::move(path), function_, place.line ? place : function_->place});
    return record;
  }

  /// As against the kernel's own functions, which take such memory for bytes.
  static bool is_modules(code::SymbolRef function) {
    return !function->body && !is_in_kernels_header(*function.file, function->place) &&
           !known_function(function.name()) && !StringRef(function.name()).starts_with("asm ");
  }

  void add_taker(const Node& call, code::SymbolRef callee) {
    if (defined_.contains(name_of(callee)) || !is_modules(callee)) return;
    for (std::size_t i = 1; i < call.child_count; ++i) {
      const code::TypeRef type = pointee_of(file(), child(call, i).type);
      if (type && (!type->is_record() || may_be_programs(type)) && is_mapped(child(call, i)))
        return takers_.push_back(callee);
    }
  }

  /// A long, or a record with a pointer, may be the program's or the kernel's list of the pages.
  bool is_doubtful(code::TypeRef type) const {
    if (!type || !type->is_record()) return type && type->width != code::Type::Width::Fixed;
    return owner_of(type) == Owner::LikelyKernel && !leads_to_kernels_record(type) &&
           llvm::none_of(keepers_, [&](code::FieldRef it) {
             return record_name_of(it.type(it->record)) == record_name_of(type);
           });
  }

  void add_uses(const Node& node) {
    if (const code::SymbolRef callee = callee_of(file(), node)) {
      add_taker(node, callee);
      const KnownFunction* known = known_function(callee.name());
      if (!known || known->effect != Effect::Copy || !argument_of(file(), node, known->size))
        return;
      const Node& to = *argument_of(file(), node, known->to);
      const Node& from = *argument_of(file(), node, known->from);
      for (const Node* end : {&to, &from}) {
        const code::TypeRef type = pointee_of(file(), uncast(file(), *end).type);
        if (may_be_programs(type) && (is_mapped(to) || is_mapped(from)))
          add_use(type, "", node.place);
      }
    }
    if (!llvm::is_contained({Op::Load, Op::Assign, Op::Update, Op::Address}, node.op)) return;
    const Node& root = root_of(child(node, 0));
    const code::TypeRef type = function_.type(root.type);
    if (root.op != Op::Dereference) return;
    // READ_ONCE() and its like reach a member through its address.
    const bool is_member = uncast(file(), child(root, 0)).op == Op::Address;
    // A function gives back a size through a parameter, and that is then added to an address.
    const Node& given = child(root, 0);
    const bool is_result = type && !type->is_record() && given.op == Op::Load &&
                           child(given, 0).op == Op::Local &&
                           child(given, 0).detail < function_->parameter_count;
    if (!lost_ && !is_member && !is_result && is_doubtful(type) && is_mapped(child(root, 0)))
      lost_ = {"", function_, node.place.line ? node.place : function_->place};
    if (!may_be_programs(type) || !is_mapped(child(root, 0))) return;
    std::string path;
    for (const Node* part = &child(node, 0); part != &root; part = &child(*part, 0)) {
      const std::string& name =
          file().strings[part->op == Op::Member ? file().fields[part->detail].name : 0];
      if (!name.empty()) path = path.empty() ? name : text("{0}.{1}", name, path);
    }
    const Node& pointer = child(root, 0);
    add_use(type, std::move(path), node.place).is_followed |=
        pointer.op == Op::Binary && pointer.value == type->size;
  }

  std::vector<code::SymbolRef> functions_;
  llvm::StringSet<> defined_;
  code::SymbolRef function_;
  Flows backward_;
  Flows forward_;
  llvm::StringSet<> mapped_;
  std::map<Holder, code::FieldRef> members_;
  std::vector<code::FieldRef> keepers_;
  std::optional<Carried::Use> first_mapping_;
  std::map<Holder, code::SymbolRef> absent_;
  std::optional<Carried::Use> lost_;
  std::vector<code::SymbolRef> takers_;
  std::map<StringRef, Carried> records_;
};

/// False if one does not compile, or if they are too many.
bool add_files(const std::set<std::string>& paths, Linker& linker,
               std::vector<const code::File*>& files) {
  if (files.size() + paths.size() > max_using_files + 1 && linker.is_in_tree(*files.front()))
    return false;
  for (const std::string& path : paths) {
    Expected<const code::File&> file = linker.file(path);
    if (!file) {
      consumeError(file.takeError());
      return false;
    }
    if (!llvm::is_contained(files, &*file)) files.push_back(&*file);
  }
  return true;
}

}  // namespace

bool may_hold_mapping(StringRef source) {
  return llvm::any_of(mapping_facts(), [&](const MappingFact& fact) {
    const auto is_written = [&](const std::string& word) { return source.contains(word); };
    return !fact.passes &&
           (llvm::any_of(fact.names, is_written) || llvm::any_of(fact.seen_as, is_written));
  });
}

Mapped records_in_mappings(const code::File& file, Linker& linker, const CallersOf& callers) {
  AddressFlow own({&file});
  Mapped result{own.records(), own.first_mapping(), own.lost()};
  std::set<std::string> users;
  for (const code::FieldRef keeper : own.keepers()) {
    const code::TypeRef pointee = pointee_of(file, keeper->type);
    // In Linux itself, a member of the core's, or one that holds pages, leads to no driver's
    // record.
    const StringRef header = keeper.string(keeper->place.file);
    const bool is_plain = !pointee || (pointee->size > 1 ? !may_be_programs(pointee)
                                                         : is_in_cores_header(file, keeper->place));
    if (header.ends_with(".h") && !(is_plain && linker.is_in_tree(file))) {
      for (const std::string& path : linker.files_mentioning(file, keeper.name()))
        users.insert(path);
    }
  }
  for (const code::SymbolRef opening :
       result.mapping ? own.openings() : std::vector<code::SymbolRef>()) {
    // A file that maps memory itself comes here from its own side.
    for (const code::File* caller : callers(opening)) {
      if (!AddressFlow({caller}).first_mapping()) users.insert(caller->path);
    }
  }
  std::vector<const code::File*> files{&file};
  // Each file that is read may lead to the functions of another.
  for (std::vector<code::SymbolRef> takers = own.takers(); !users.empty() || !takers.empty();) {
    const std::size_t known = files.size();
    for (const code::SymbolRef taker : takers) {
      if (const code::SymbolRef defined = linker.definition(taker, Reach::Tree))
        users.insert(defined.file->path);
    }
    if (!add_files(std::exchange(users, {}), linker, files) || files.size() == known) {
      result.lost = result.mapping.value_or(Carried::Use{"", own_functions(file).front()});
      break;
    }
    AddressFlow all(files);
    result.records = all.records();
    result.lost = all.lost();
    takers = all.takers();
  }
  return result;
}

}  // namespace abiparity::audit
