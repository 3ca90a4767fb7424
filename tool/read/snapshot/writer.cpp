#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "read/snapshot/snapshot.hpp"
#include "read/snapshot/words.hpp"
#include "support/encoding.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

std::string as_json(StringRef raw) {
  const auto is_plain = [](char c) { return llvm::isPrint(c) && c != '"' && c != '\\'; };
  if (llvm::all_of(raw, is_plain)) return ("\"" + raw + "\"").str();
  return text("{0}", llvm::json::Value(as_utf8(raw)));
}

/// The keys of one object, on one line. llvm::json indents every key or none, and a snapshot is
/// read in diffs, where a line for each member or constant serves best.
class Keys {
 public:
  Keys& raw(StringRef key, StringRef json) {
    llvm::raw_string_ostream(text_) << (text_.empty() ? "\"" : ", \"") << key << "\": " << json;
    return *this;
  }
  Keys& string(StringRef key, StringRef value) { return raw(key, as_json(value)); }
  Keys& number(StringRef key, std::uint64_t value) { return raw(key, std::to_string(value)); }
  Keys& flag(StringRef key, bool is_set) { return is_set ? raw(key, "true") : *this; }
  Keys& string_if(bool wanted, StringRef key, StringRef value) {
    return wanted ? string(key, value) : *this;
  }
  template <typename Range, typename Show>
  Keys& list(StringRef key, const Range& items, Show show) {
    if (items.empty()) return *this;
    return raw(key, "[" + llvm::join(llvm::map_to_vector<2>(items, show), ", ") + "]");
  }

  const std::string& keys() const { return text_; }
  std::string object() const { return "{" + text_ + "}"; }

 private:
  std::string text_;
};

std::string lines(const std::vector<std::string>& items, std::size_t depth) {
  if (items.empty()) return "[]";
  const std::string indent = "\n" + std::string(2 * depth, ' ');
  return "[" + indent + llvm::join(items, "," + indent) + "]";
}

constexpr std::size_t kDeclarationDepth = 3;

/// The distinct declarations of one kind, by file, name and the text of their other keys.
class Declarations {
 public:
  struct Entry {
    /// Empty for a record that is only used.
    std::set<StringRef> headers;
    std::string id;
    bool foreign = false;
  };

  Entry& add(StringRef name, const Location& location, std::string keys) {
    const auto [found, is_new] = entries_.try_emplace({location.file(), name, std::move(keys)});
    Entry& entry = found->second;
    entry.foreign = location.source && location.source->foreign;
    if (is_new) entry.id = name;
    return entry;
  }

  std::string list(bool declared) const {
    std::vector<std::string> items;
    for (const auto& [key, entry] : entries_) {
      if (entry.headers.empty() == declared) continue;
      const auto& [file, name, rest] = key;
      Keys keys;
      keys.string("name", name).string("file", file).string_if(entry.id != name, "id", entry.id);
      if (entry.headers != std::set{file}) keys.list("headers", entry.headers, as_json);
      keys.flag("foreign", entry.foreign);
      items.push_back("{" + keys.keys() + ", " + rest + "}");
    }
    return lines(items, kDeclarationDepth);
  }

 private:
  std::map<std::tuple<StringRef, StringRef, std::string>, Entry> entries_;
};

class InterfaceWriter {
 public:
  InterfaceWriter(llvm::ArrayRef<Unit> units, const std::vector<Unchecked>& unchecked,
                  bool has_symbols)
      : has_symbols_(has_symbols) {
    for (const Unit& unit : units) {
      headers_.push_back(as_json(unit.header));
      for (const RecordPtr& record : unit.records) add(*record).headers.insert(unit.header);
      for (const RecordPtr& record : unit.reached) add(*record);
      for (const Enumeration& enumeration : unit.enumerations) {
        enumerations_
            .add(enumeration.name, enumeration.location,
                 Keys().number("size", enumeration.size).keys())
            .headers.insert(unit.header);
      }
      for (const Constant& constant : unit.constants) {
        // Readers of "constants" expect a name that stands for a number, or else an ioctl.
        const bool is_plain = constant.arguments.empty() &&
                              (constant.is_ioctl || constant.validity != Validity::Unresolved);
        (is_plain ? constants_ : other_constants_)
            .add(constant.name, constant.location, keys_of(constant))
            .headers.insert(unit.header);
      }
      for (const Symbol& symbol : unit.symbols) {
        symbols_.add(symbol.name, symbol.location, keys_of(symbol)).headers.insert(unit.header);
      }
    }
    for (const Unchecked& header : std::set(unchecked.begin(), unchecked.end())) {
      unchecked_.push_back(
          Keys().string("file", header.file).string("reason", header.reason).object());
    }
  }

  void write(llvm::raw_ostream& out) const {
    out << "\n    \"headers\": " << lines(headers_, kDeclarationDepth)
        << ",\n    \"unchecked\": " << lines(unchecked_, kDeclarationDepth)
        << ",\n    \"records\": " << records_.list(true)
        << ",\n    \"used_records\": " << records_.list(false)
        << ",\n    \"enums\": " << enumerations_.list(true)
        << ",\n    \"constants\": " << constants_.list(true);
    if (!has_symbols_) return;
    out << ",\n    \"other_constants\": " << other_constants_.list(true)
        << ",\n    \"symbols\": " << symbols_.list(true);
  }

 private:
  Declarations::Entry& add(const Record& record) {
    if (Declarations::Entry* known = added_.lookup(&record)) return *known;
    Keys keys;
    keys.number("size", record.size)
        .number("align", record.align)
        .flag("union", record.is_union)
        .flag("template_instance", record.is_template_instance)
        .string_if(record.passing != Passing::Unknown, "passing",
                   kPassingWords[static_cast<std::size_t>(record.passing)])
        .list("unnamed_bits", record.unnamed_bits,
              [](BitRange bits) { return text("[{0}, {1}]", bits.begin, bits.end); })
        .raw("members", list_of(record.members, kDeclarationDepth + 1));
    Declarations::Entry& entry = records_.add(record.name, record.location, keys.keys());
    // Two headers can each have a struct of one name, and a type must say which it means.
    auto& namesakes = by_name_[record.name];
    if (!llvm::is_contained(namesakes, &entry)) {
      namesakes.push_back(&entry);
      if (namesakes.size() > 1) entry.id += text("#{0}", namesakes.size());
    }
    return *(added_[&record] = &entry);
  }

  std::string list_of(const std::vector<Member>& members, std::size_t depth) {
    std::vector<std::string> items;
    for (const Member& member : members) {
      Keys keys;
      keys.string("name", member.name)
          .number("bit_offset", member.bit_offset)
          .number("bit_size", member.bit_size)
          .number("align", member.align)
          .flag("bit_field", member.is_bit_field)
          .flag("base", member.is_base)
          .raw("type", object_of(member.type));
      if (member.is_inline_aggregate() || !member.members.empty()) {
        keys.raw("members", list_of(member.members, depth + 1));
      }
      items.push_back(keys.object());
    }
    return lines(items, depth);
  }

  std::string object_of(const Type& type) {
    Keys keys;
    keys.string("name", type.spelling)
        .string_if(type.canonical != type.spelling, "canonical", type.canonical)
        .string("kind", kTypeKindWords[static_cast<std::size_t>(type.kind)])
        .number("bits", type.element_bits)
        .flag("signed", type.is_signed)
        .string_if(type.byte_order != ByteOrder::Native, "byte_order",
                   kByteOrderWords[static_cast<std::size_t>(type.byte_order)])
        .string_if(!type.signature.empty(), "signature", type.signature)
        .list("extents", type.extents, [](std::uint64_t count) { return std::to_string(count); });
    if (type.record) keys.string("record", add(*type.record).id);
    keys.list("parts", type.parts, [&](const TypePtr& part) { return object_of(*part); });
    return keys.object();
  }

  std::string keys_of(const Constant& constant) {
    return Keys()
        .string("value", to_hex(constant.value))
        .string_if(constant.validity != Validity::Valid, "validity",
                   kValidityWords[static_cast<std::size_t>(constant.validity)])
        .string("type", constant.type)
        .number("bits", constant.bits)
        .flag("ioctl", constant.is_ioctl)
        .flag("enumerator", constant.is_enumerator)
        .string_if(!constant.enumeration.empty(), "enum", constant.enumeration)
        .string("definition", constant.definition)
        .string_if(!constant.arguments.empty(), "arguments", constant.arguments)
        .flag("known_macros", constant.uses_known_macros)
        .list("measures", constant.measures, [&](const Type& type) { return object_of(type); })
        .keys();
  }

  std::string keys_of(const Symbol& symbol) {
    Keys keys;
    keys.string("kind", kSymbolKindWords[static_cast<std::size_t>(symbol.kind)])
        .string_if(!symbol.definition.empty(), "definition", symbol.definition)
        .string_if(!symbol.link_name.empty(), "link_name", symbol.link_name)
        .flag("private", symbol.is_private);
    if (const auto& entry = symbol.exported) {
      keys.raw("export", Keys()
                             .number("size", entry->size)
                             .string_if(!entry->version.empty(), "version", entry->version)
                             .flag("superseded", entry->is_superseded)
                             .flag("thread_local", entry->is_thread_local)
                             .flag("read_only", entry->is_read_only)
                             .flag("weak", entry->is_weak)
                             .flag("protected", entry->is_protected)
                             .object());
    }
    if (!symbol.type.spelling.empty() || !symbol.type.parts.empty())
      keys.raw("type", object_of(symbol.type));
    return keys.keys();
  }

  const bool has_symbols_;
  std::vector<std::string> headers_;
  std::vector<std::string> unchecked_;
  Declarations records_;
  Declarations enumerations_;
  Declarations constants_;
  Declarations other_constants_;
  Declarations symbols_;
  llvm::DenseMap<const Record*, Declarations::Entry*> added_;
  llvm::StringMap<std::vector<const Declarations::Entry*>> by_name_;
};

/// Each other reading has the keys of an ABI, for the headers that differ in it.
void write_readings(const Interface& interface, llvm::raw_ostream& out) {
  std::map<Choices, Interface> readings;
  for (const Unit& unit : interface.units) {
    for (const Variant& variant : unit.variants) {
      Interface& part = readings[variant.reading];
      if (variant.unit) part.units.push_back(*variant.unit);
      if (!variant.unit) part.unchecked.push_back({unit.header, "", variant.failure});
    }
  }
  const auto object_of = [](const Choice& it) {
    return Keys()
        .string("kind", kChoiceKindWords[static_cast<std::size_t>(it.kind)])
        .string("name", it.name)
        .string("value", it.value)
        .object();
  };
  out << ",\n    \"readings\": [";
  llvm::ListSeparator comma(",");
  for (const auto& [reading, part] : readings) {
    out << comma << "\n   {" << Keys().list("with", reading, object_of).keys() << ",";
    InterfaceWriter(part.units, part.unchecked, interface.has_symbols).write(out);
    out << "}";
  }
  out << "]";
}

}  // namespace

void write_snapshot(const std::vector<Interface>& interfaces, llvm::raw_ostream& out) {
  std::map<StringRef, const Interface*> by_abi;
  for (const Interface& interface : interfaces) by_abi[interface.abi().name] = &interface;

  out << "{\"schema\": " << kSnapshotSchema << ", \"abis\": {";
  llvm::ListSeparator comma(",");
  for (const auto& [abi, interface] : by_abi) {
    out << comma << "\n  " << as_json(abi) << ": {";
    InterfaceWriter(interface->units, interface->unchecked, interface->has_symbols).write(out);
    if (interface->has_variants) write_readings(*interface, out);
    if (const auto& library = interface->library) {
      out << ",\n    \"library\": {"
          << Keys()
                 .string("soname", library->soname)
                 .flag("has_headers", library->has_headers)
                 .keys()
          << ",";
      InterfaceWriter(library->unit, {}, /*has_symbols=*/true).write(out);
      out << "}";
    }
    out << "}";
  }
  out << "}}\n";
}

}  // namespace abiparity
