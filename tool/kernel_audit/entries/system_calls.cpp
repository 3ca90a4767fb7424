#include "kernel_audit/entries/system_calls.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include "abi/yaml_resource.hpp"
#include "input/source_files.hpp"
#include "input/system_headers.hpp"
#include "kernel_audit/entries/operations.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {

/// system_calls.yaml explains the keys.
struct CallingConvention {
  std::string abi;
  std::vector<std::string> tables;
  std::vector<std::string> native_tables;
  std::string stub;
  bool extends_longs = false;
  bool is_wide = false;
  bool aligns_pairs = false;
};

/// system_call_facts.yaml explains the keys.
struct SystemCallFact {
  std::string ending;
  std::string native;
  std::string own;
  std::vector<std::string> machine_state;
  std::vector<std::string> gathers;
  std::vector<std::string> marked;
  std::vector<std::string> notes;
  std::vector<std::string> widths;
};

}  // namespace abiparity::audit

using abiparity::audit::CallingConvention;
using abiparity::audit::SystemCallFact;

LLVM_YAML_IS_SEQUENCE_VECTOR(CallingConvention)
LLVM_YAML_IS_SEQUENCE_VECTOR(SystemCallFact)

template <>
struct llvm::yaml::MappingTraits<SystemCallFact> {
  static void mapping(IO& io, SystemCallFact& fact) {
    io.mapOptional("ending", fact.ending);
    io.mapOptional("native", fact.native);
    io.mapOptional("own", fact.own);
    io.mapOptional("machine-state", fact.machine_state);
    io.mapOptional("gathers", fact.gathers);
    io.mapOptional("marked", fact.marked);
    io.mapOptional("notes", fact.notes);
    io.mapOptional("widths", fact.widths);
  }
};

template <>
struct llvm::yaml::MappingTraits<CallingConvention> {
  static void mapping(IO& io, CallingConvention& convention) {
    io.mapRequired("abi", convention.abi);
    io.mapRequired("tables", convention.tables);
    io.mapOptional("native-tables", convention.native_tables);
    io.mapOptional("stub", convention.stub);
    io.mapOptional("extends-longs", convention.extends_longs);
    io.mapOptional("is-wide", convention.is_wide);
    io.mapOptional("aligns-pairs", convention.aligns_pairs);
  }
};

namespace abiparity::audit {
namespace {

using llvm::StringRef;
using Part = Operand::Part;

/// SYSCALL_DEFINE puts this before the name of the function that has the body.
constexpr llvm::StringLiteral body_prefix = "__do_";
constexpr llvm::StringLiteral entry_prefixes[] = {"",      "ia32_", "aarch32_", "x32_",
                                                  "s390_", "ppc_",  "32_"};
constexpr llvm::StringLiteral entry_suffixes[] = {"", "_time32", "_time64", "32", "_64", "64"};
/// The first three are judged by their handlers.
constexpr llvm::StringLiteral passed_over[] = {"compat_sys_ioctl", "sys_getsockopt",
                                               "sys_setsockopt", "sys_ni_syscall"};

const std::vector<SystemCallFact>& system_call_facts() {
  static const auto facts = read_yaml_resource<SystemCallFact>("kernel/system_call_facts.yaml");
  return facts;
}

bool is_listed(StringRef name, std::vector<std::string> SystemCallFact::* list) {
  return llvm::any_of(system_call_facts(),
                      [&](const SystemCallFact& it) { return llvm::is_contained(it.*list, name); });
}

/// An ABI that is not listed has no tables, so its calls go by their names.
CallingConvention convention_of(const std::string& abi) {
  static const auto all = read_yaml_resource<CallingConvention>("kernel/system_calls.yaml");
  const auto found = std::ranges::find(all, abi, &CallingConvention::abi);
  return found == all.end() ? CallingConvention{abi} : *found;
}

bool is_word_character(char c) { return llvm::isAlnum(c) || c == '_'; }

/// The native function that does what a 32-bit entry does. For a call that only 32-bit programs
/// have, that is the function as a 64-bit program would get it. Empty if it is passed over.
std::string partner_of(StringRef entry, llvm::function_ref<bool(const std::string&)> is_native) {
  if (llvm::is_contained(passed_over, entry)) return "";
  const StringRef name = entry.split("sys_").second;
  for (const StringRef prefix : entry_prefixes) {
    for (const StringRef suffix : entry_suffixes) {
      StringRef stem = name;
      if (!stem.consume_front(prefix) || !stem.consume_back(suffix)) continue;
      if (is_native("sys_" + stem.str())) return "sys_" + stem.str();
      if (suffix == "64" && is_native("sys_new" + stem.str())) return "sys_new" + stem.str();
    }
  }
  return "sys_" + name.str();
}

std::map<std::string, code::SymbolRef> system_calls_of(const code::File& file) {
  std::map<std::string, code::SymbolRef> found;
  for (const code::SymbolRef function : own_functions(file)) {
    StringRef name = function.name();
    if (name.consume_front(body_prefix) &&
        (name.starts_with("sys_") || name.starts_with("compat_sys_")))
      found[name.str()] = function;
  }
  return found;
}

/// From the text of a source, and of those that it includes.
std::vector<std::string> calls_defined_in(const std::string& path, bool with_parts = true) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  const StringRef source = buffer ? (*buffer)->getBuffer() : "";
  std::vector<std::string> names;
  for (std::size_t at = 0; (at = source.find("_DEFINE", at + 1)) != StringRef::npos;) {
    const StringRef macro = source.take_front(at).rsplit('\n').second;
    if (!macro.ends_with("SYSCALL") && macro != "SYSCALL32") continue;
    const StringRef name = source.drop_front(at).split('(').second.take_while(is_word_character);
    names.push_back((macro == "SYSCALL" ? "sys_" : "compat_sys_") + name.str());
  }
  if (!with_parts) return names;
  for (const std::string& part : included_sources(path, source))
    llvm::append_range(names, calls_defined_in(part, /*with_parts=*/false));
  return names;
}

/// A call without arguments may be given the saved registers.
llvm::ArrayRef<code::Slot> arguments_of(code::SymbolRef function) {
  const llvm::ArrayRef<code::Slot> all = parameters_of(function);
  const bool has_none = all.size() == 1 &&
                        record_name_of(pointee_of(*function.file, all[0].type)) == "struct pt_regs";
  return all.drop_front(has_none);
}

/// Whether the parameter at this position of a 32-bit entry is widened by its sign.
bool is_extended(const CallingConvention& convention, code::SymbolRef entry, int position) {
  const code::File& file = *entry.file;
  const code::Type& type = file.types[arguments_of(entry)[position].type];
  if (type.size < 8 || convention.extends_longs) return type.is_signed;
  const std::string stub = convention.stub + name_in_tables(entry.name()).str();
  bool result = false;
  for (const code::SymbolRef function : own_functions(file)) {
    if (function.name() != stub) continue;
    walk(function, [&](const code::Node& call) {
      const code::Node* node = callee_of(file, call) ? argument_of(file, call, position) : nullptr;
      while (node && node->op == code::Op::Cast && file.types[node->type].size == 8)
        node = &file.child(*node, 0);
      result |= node && file.types[node->type].is_signed;
    });
  }
  return result;
}

Route route_to(code::SymbolRef function, const std::string& caller) {
  Route route{{.handlers = {function},
               .native = function,
               .home = function.file,
               .caller = caller,
               .declines = is_another_handler,
               .may_be_interrupted = true}};
  for (const SystemCallFact& it : system_call_facts()) {
    if (!it.notes.empty()) route.request.note_types = it.notes;
    if (!it.widths.empty()) route.request.width_members = it.widths;
  }
  return route;
}

/// A 32-bit program passes all 64 bits of a number whose width is at most `whole`.
Route native_route(code::SymbolRef function, std::optional<code::Type::Width> whole) {
  Route route = route_to(function, "");
  for (const code::Slot& parameter : arguments_of(function)) {
    const code::TypeRef type = function.type(parameter.type);
    const std::string& name = function.string(parameter.name);
    const auto index = static_cast<unsigned>(route.registers.size());
    // A native call may have a parameter for an upper half, which it does not need.
    if (index > 0 && StringRef(name).ends_with("_h") &&
        route.registers.back().name.ends_with("_l")) {
      route.registers.back() = {route.registers.back().name, 8};
      route.operands.push_back({index - 1, Part::High});
      continue;
    }
    const bool is_long = type->kind == code::Type::Kind::Integer && type->size == 8;
    route.registers.push_back({name, is_long && whole && type->width <= *whole ? 8U : 4U,
                               type->is_signed, type.string(type->spelling) == "unsigned long"});
    route.registers.back().is_half_used =
        name == "flags" && is_listed(name_in_tables(function.name()), &SystemCallFact::marked);
    route.operands.push_back({index});
  }
  return route;
}

/// What a 32-bit program puts into each of its registers.
std::vector<Operand> as_passed(const Route& native, bool aligns_pairs, bool is_big_endian) {
  std::vector<Operand> passed;
  for (unsigned index = 0; index < native.registers.size(); ++index) {
    if (native.registers[index].bytes == 4) {
      passed.push_back({index, Part::Low});
      continue;
    }
    const bool is_stated = llvm::is_contained(native.operands, Operand{index, Part::High});
    if (aligns_pairs && !is_stated && passed.size() % 2) passed.push_back({index, Part::Nothing});
    const bool high_first = is_big_endian && !is_stated;
    passed.push_back({index, high_first ? Part::High : Part::Low});
    passed.push_back({index, high_first ? Part::Low : Part::High});
  }
  return passed;
}

/// An entry of its own may take the same parameters in another order.
void order_by_names(std::vector<Operand>& operands, const Route& native, code::SymbolRef entry) {
  for (const auto& [position, parameter] : llvm::enumerate(arguments_of(entry))) {
    const auto namesake = llvm::find_if(operands, [&, &parameter = parameter](Operand it) {
      return native.registers[it.index].name == entry.string(parameter.name);
    });
    if (namesake != operands.end()) std::swap(operands[position], *namesake);
  }
}

/// An entry for large files may be told the size of its record, which comes next. If so, both
/// routes get a register that holds it.
void add_records_size(Route& native, Route& compat) {
  const code::SymbolRef entry = compat.request.native;
  const llvm::ArrayRef<code::Slot> parameters = arguments_of(entry);
  if (parameters.size() != compat.operands.size() + 1 || parameters.size() < 2) return;
  const code::TypeRef record = pointee_of(*entry.file, parameters.back().type);
  const code::Slot& size = parameters.drop_back().back();
  const code::TypeRef type = entry.type(size.type);
  if (!record || !record->is_record() || !type.string(type->spelling).ends_with("size_t")) return;
  compat.operands.insert(compat.operands.end() - 1,
                         {static_cast<unsigned>(native.registers.size())});
  native.registers.push_back({entry.string(size.name)});
  native.pins.push_back({{native.registers.back()}, record->size});
  compat.registers = native.registers;
}

/// The native route, and that of the 32-bit caller.
std::pair<Route, Route> routes_for(const CallingConvention& convention, code::SymbolRef function,
                                   code::SymbolRef entry, bool is_big_endian) {
  const std::size_t count = arguments_of(entry).size();
  const bool is_shared = entry == function;
  using Width = code::Type::Width;
  const bool has_more = count > arguments_of(function).size();
  Route native = native_route(function, is_shared || convention.is_wide || has_more
                                            ? std::optional(Width::Fixed)
                                            : std::nullopt);
  // An entry for large files takes in halves what the native one declares as a long.
  if (has_more && as_passed(native, convention.aligns_pairs, is_big_endian).size() < count)
    native = native_route(function, Width::KernelLong);
  Route compat = route_to(entry, convention.abi);
  compat.registers = native.registers;
  std::vector<Operand>& operands = compat.operands;
  if (convention.is_wide && !has_more) {
    operands = native.operands;
    if (count < operands.size())
      std::erase_if(operands, [](Operand it) { return it.part == Part::High; });
  } else {
    operands = as_passed(native, convention.aligns_pairs, is_big_endian);
    if (operands.size() > count && !is_shared) operands = as_passed(native, false, is_big_endian);
    if (is_shared) operands.resize(count);
  }
  add_records_size(native, compat);
  if (operands.size() != count) {
    compat.request.handlers.clear();
    return {native, compat};
  }
  if (!is_shared && count == native.registers.size()) order_by_names(operands, native, entry);
  for (const auto& [position, operand] : llvm::enumerate(operands)) {
    if (operand.part == Part::Whole && !is_shared && native.registers[operand.index].bytes == 4 &&
        entry.type(arguments_of(entry)[position].type)->size == 4)
      operand.part = Part::Low;
    if (operand.part == Part::Low && is_extended(convention, entry, static_cast<int>(position)))
      operand.part = Part::SignedLow;
    // A size that the 32-bit entry declares as signed is no negative number.
    if (operand.part == Part::SignedLow &&
        llvm::any_of(arguments_of(function), [&, index = operand.index](const code::Slot& it) {
          const code::TypeRef type = function.type(it.type);
          return function.string(it.name) == native.registers[index].name &&
                 type.string(type->spelling) == "size_t";
        }))
      native.registers[operand.index].is_half_used = true;
  }
  compat.registers = native.registers;
  return {native, compat};
}

}  // namespace

bool may_hold_system_call(StringRef source) {
  return source.contains("SYSCALL_DEFINE") || source.contains("SYSCALL32_DEFINE");
}

StringRef name_in_tables(StringRef function) {
  function.consume_front(body_prefix);
  return function;
}

StandIns records_of_entry(code::SymbolRef entry) {
  StandIns records;
  for (const SystemCallFact& it : system_call_facts()) {
    if (it.ending.empty() || !entry.name().starts_with(body_prefix) ||
        !entry.name().ends_with(it.ending))
      continue;
    if (it.own.empty()) records[it.native] = {};
    for (const code::Type& type : entry.file->types) {
      if (type.count > 0 && !it.own.empty() && entry.string(type.record_name) == it.own)
        records[it.native] = {entry.file, &type};
    }
  }
  return records;
}

bool moves_machine_state(StringRef call, StringRef when) {
  return is_listed(call, &SystemCallFact::machine_state) ||
         is_listed(when.rsplit(' ').second, &SystemCallFact::machine_state);
}

const SystemCalls::Tables& SystemCalls::tables_of(const CallingConvention& convention) {
  const auto [entry, is_new] = tables_.try_emplace(convention.abi);
  Tables& tables = entry->second;
  if (!is_new) return tables;
  // A line names one function, or the native one and then that for 32-bit callers.
  const auto read = [&](const std::vector<std::string>& names, auto take) {
    for (const std::string& name : names) {
      const auto open = [&](const std::string& root, const char* folder) {
        return llvm::MemoryBuffer::getFile(
            text("{0}/arch/{1}/include/{2}/{3}", root, build_.arch(), folder, name));
      };
      auto buffer = open(build_.build_folder(), "generated/asm");
      if (!buffer) buffer = open(build_.source_folder(), "asm");
      if (!buffer) continue;
      for (const StringRef line : llvm::split((*buffer)->getBuffer(), '\n')) {
        llvm::SmallVector<StringRef> words;
        llvm::SplitString(line, words, "(), \t");
        llvm::erase_if(words, [](StringRef it) {
          return !it.starts_with("sys_") && !it.starts_with("compat_sys_");
        });
        if (!words.empty() && line.contains("SYSCALL"))
          take(words.front().str(), words.back().str());
      }
      return;
    }
  };
  std::set<std::string> entries;
  std::set<std::string> first_named;
  read(convention.tables, [&](const std::string& first, const std::string& last) {
    first_named.insert(first);
    entries.insert(last);
  });
  read(convention.native_tables,
       [&](const std::string& first, const std::string& /*last*/) { tables.native.insert(first); });
  // Without a native table, a call is known by the plainest of its names.
  for (const std::string& name : tables.native.empty() ? entries : std::set<std::string>()) {
    StringRef stem = name;
    stem.consume_front("compat_");
    if (!llvm::isDigit(stem.back()) || first_named.contains(stem.str()))
      if (!stem.contains("time32") && !stem.ends_with("16")) tables.native.insert(stem.str());
  }
  for (const std::string& name : entries) {
    const std::string partner =
        partner_of(name, [&](const std::string& it) { return tables.native.contains(it); });
    if (!partner.empty()) tables.partners[name] = partner;
  }
  tables.all = std::move(entries);
  tables.all.insert(tables.native.begin(), tables.native.end());
  return tables;
}

std::string SystemCalls::file_defining(const std::string& function) {
  if (!files_) {
    files_.emplace();
    for (const std::string& path :
         build_.has_sources() ? build_.all_files() : std::vector<std::string>()) {
      // A driver's few calls have no second entry.
      if (StringRef(path).contains("/drivers/") || StringRef(path).contains("/sound/")) continue;
      for (const std::string& name : calls_defined_in(path)) files_->try_emplace(name, path);
    }
  }
  const auto found = files_->find(function);
  return found == files_->end() ? "" : found->second;
}

code::SymbolRef SystemCalls::definition(const std::string& function, const code::File& home) {
  if (const code::SymbolRef own = system_calls_of(home)[function]) return own;
  const std::string path = file_defining(function);
  if (path.empty()) return {};
  Expected<const code::File&> file = linker_.file(path);
  if (file) return system_calls_of(*file)[function];
  consumeError(file.takeError());
  return {};
}

Expected<std::vector<Entry>> SystemCalls::entries_in(const code::File& file,
                                                     const IsAudited& is_audited) {
  const std::map<std::string, code::SymbolRef> own = system_calls_of(file);
  decltype(symbolic::Request::replaced) replaced;
  if (!own.empty() && linker_.is_in_tree(file)) {
    Expected<const code::File&> models =
        linker_.file(resource_folder.str() + "/kernel/system_calls.c");
    if (!models) return models.takeError();
    replaced = replacements_in(*models);
  }
  std::vector<Entry> entries;
  const auto hands_on =
      [&linker = linker_](code::FieldRef member) -> std::optional<std::vector<code::NodeRef>> {
    if (!holds_operation(member) && !holds_stream(member) && member.name() != "readlink")
      return std::nullopt;
    const code::SymbolRef any = linker.model("any_handler");
    std::vector<code::NodeRef> values;
    walk(any, [&](const code::Node& node) {
      if (node.op == code::Op::Function) values.push_back({any.file, &node});
    });
    return values;
  };
  for (const std::string& caller : own.empty() ? std::vector<std::string>() : callers_) {
    const CallingConvention convention = convention_of(caller);
    const Tables& tables = tables_of(convention);
    std::map<std::string, std::string> partners = tables.partners;
    // A call that is new, or that no table of this kernel can be read for.
    for (const auto& [name, function] : own) {
      const bool is_new =
          !tables.all.contains(name) && (tables.all.empty() || !linker_.is_in_tree(file));
      if (is_new && name.starts_with("sys_"))
        partners[own.contains("compat_" + name) ? "compat_" + name : name] = name;
      if (is_new && name.starts_with("compat_") && !own.contains(name.substr(name.find("sys_"))))
        partners[name] = name.substr(name.find("sys_"));
    }
    for (const auto& [name, partner] : partners) {
      if (!own.contains(name) && (!own.contains(partner) || is_audited(file_defining(name))))
        continue;
      const code::SymbolRef entry = definition(name, file);
      const code::SymbolRef function = is_listed(partner, &SystemCallFact::gathers)
                                           ? code::SymbolRef()
                                           : definition(partner, file);
      // The configuration leaves the call out.
      if (!entry && !function) continue;
      auto [native, compat] = routes_for(convention, function ? function : entry,
                                         entry ? entry : function, is_big_endian_);
      for (Route* route : {&native, &compat}) {
        route->request.fixed_member = hands_on;
        route->request.replaced = replaced;
      }
      const bool is_only_narrow =
          !tables.all.empty() && tables.all.contains(name) && !tables.native.contains(partner);
      if (!function && is_only_narrow) compat.request.handlers.clear();
      if (!entry || !function) compat.missing_core = entry ? partner : name;
      auto known = llvm::find_if(entries, [&, &native = native](const Entry& it) {
        return it.handler == native.request.native && it.native.registers == native.registers &&
               !it.compat.contains(caller);
      });
      if (known == entries.end()) {
        StringRef call = StringRef(partner).split("sys_").second;
        if (call.contains("stat") || call == "newuname") call.consume_front("new");
        const bool is_old = is_only_narrow && tables.native.contains("sys_new" + call.str());
        known = entries.insert(
            known, {.name = (is_old ? "old" : "") + call.str(),
                    .handler = native.request.native,
                    .handler_name = partner,
                    .native = native,
                    .search = function ? Entry::Search::Registers : Entry::Search::Nowhere,
                    .is_only_narrow = is_only_narrow});
      }
      known->compat[caller] = std::move(compat);
    }
  }
  return entries;
}

}  // namespace abiparity::audit
