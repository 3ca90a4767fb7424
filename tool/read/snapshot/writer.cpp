#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/StringSaver.h>

#include <array>
#include <charconv>
#include <map>
#include <set>

#include "read/snapshot/snapshot.hpp"
#include "read/snapshot/words.hpp"
#include "support/encoding.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

void put_string(std::string& out, StringRef raw) {
  const auto is_plain = [](char c) { return llvm::isPrint(c) && c != '"' && c != '\\'; };
  if (!llvm::all_of(raw, is_plain)) {
    out += text("{0}", llvm::json::Value(as_utf8(raw)));
    return;
  }
  out += '"';
  out += raw;
  out += '"';
}

void put_number(std::string& out, std::uint64_t number) {
  std::array<char, 20> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

/// Appends a list. With a depth, each item has a line of its own.
template <typename Range, typename Put>
void put_list(std::string& out, const Range& items, Put put, std::size_t depth = 0) {
  out += '[';
  for (bool is_first = true; const auto& item : items) {
    if (!std::exchange(is_first, false)) out += depth == 0 ? ", " : ",";
    if (depth != 0) (out += '\n').append(2 * depth, ' ');
    put(out, item);
  }
  out += ']';
}

/// Appends the keys of one object, on one line. llvm::json indents every key or none, and a
/// snapshot is read in diffs, where a line for each member or constant serves best.
class Keys {
 public:
  explicit Keys(std::string& out) : out_(out) {}

  /// Its value is to be appended to the result.
  std::string& key(StringRef name) {
    out_ += std::exchange(is_first_, false) ? StringRef("\"") : StringRef(", \"");
    out_ += name;
    return out_ += StringRef("\": ");
  }
  Keys& string(StringRef name, StringRef value) {
    put_string(key(name), value);
    return *this;
  }
  Keys& number(StringRef name, std::uint64_t value) {
    put_number(key(name), value);
    return *this;
  }
  Keys& flag(StringRef name, bool is_set) {
    if (is_set) key(name) += "true";
    return *this;
  }
  Keys& string_if(bool wanted, StringRef name, StringRef value) {
    return wanted ? string(name, value) : *this;
  }
  template <typename Range, typename Put>
  Keys& list(StringRef name, const Range& items, Put put) {
    if (!items.empty()) put_list(key(name), items, put);
    return *this;
  }
  void close() { out_ += '}'; }

 private:
  std::string& out_;
  bool is_first_ = true;
};

Keys open_object(std::string& out) { return Keys(out += '{'); }

constexpr std::size_t kDeclarationDepth = 3;

/// The distinct declarations of one kind, by file, name and the text of their other keys.
class Declarations {
 public:
  struct Entry {
    /// Sorted. Empty for a record that is only used.
    llvm::SmallVector<StringRef, 1> headers;
    /// If it is not the name.
    std::string id;
    bool foreign = false;

    void add_header(StringRef header) {
      auto* place = llvm::lower_bound(headers, header);
      if (place == headers.end() || *place != header) headers.insert(place, header);
    }
  };

  /// `fill` is given the other keys to write, and may add other declarations meanwhile.
  Entry& add(StringRef name, const Location& location, llvm::function_ref<void(Keys&)> fill) {
    std::string rest = std::exchange(spare_, {});
    Keys keys(rest);
    fill(keys);
    Entry& entry = entries_[{location.file(), name, texts_.save(rest)}];
    entry.foreign = location.source && location.source->foreign;
    rest.clear();
    spare_ = std::move(rest);
    return entry;
  }

  void write(bool declared, llvm::raw_ostream& out) const {
    const auto is_wanted = [&](const auto& it) { return it.second.headers.empty() != declared; };
    std::string buffer;
    const auto put = [&](std::string& line, const auto& item) {
      const auto& [file, name, rest] = item.first;
      const Entry& entry = item.second;
      Keys keys = open_object(line);
      keys.string("name", name).string("file", file).string_if(!entry.id.empty(), "id", entry.id);
      if (entry.headers.size() != 1 || entry.headers.front() != file)
        keys.list("headers", entry.headers, put_string);
      keys.flag("foreign", entry.foreign);
      out << line << ", " << rest << '}';
      line.clear();
    };
    put_list(buffer, llvm::make_filter_range(entries_, is_wanted), put, kDeclarationDepth);
    out << buffer;
  }

 private:
  struct Key {
    StringRef file;
    StringRef name;
    StringRef rest;

    bool operator<(const Key& other) const {
      // Neighbours are mostly of one file, whose name is stored once.
      int order = file.data() == other.file.data() ? 0 : file.compare(other.file);
      if (order == 0) order = name.compare(other.name);
      return order == 0 ? rest < other.rest : order < 0;
    }
  };

  llvm::BumpPtrAllocator memory_;
  llvm::StringSaver texts_{memory_};
  std::string spare_;
  std::map<Key, Entry> entries_;
};

class InterfaceWriter {
 public:
  InterfaceWriter(llvm::ArrayRef<Unit> units, const std::vector<Unchecked>& unchecked,
                  bool has_symbols)
      : has_symbols_(has_symbols) {
    for (const Unit& unit : units) add(unit);
    put_list(
        headers_, units, [](std::string& out, const Unit& it) { put_string(out, it.header); },
        kDeclarationDepth);
    const auto put = [](std::string& out, const Unchecked& it) {
      open_object(out).string("file", it.file).string("reason", it.reason).close();
    };
    put_list(unchecked_, std::set(unchecked.begin(), unchecked.end()), put, kDeclarationDepth);
  }

  void write(llvm::raw_ostream& out) const {
    out << "\n    \"headers\": " << headers_ << ",\n    \"unchecked\": " << unchecked_;
    const auto write_list = [&](StringRef key, const Declarations& list, bool declared = true) {
      list.write(declared, out << ",\n    \"" << key << "\": ");
    };
    write_list("records", records_);
    write_list("used_records", records_, /*declared=*/false);
    write_list("enums", enumerations_);
    write_list("constants", constants_);
    if (!has_symbols_) return;
    write_list("other_constants", other_constants_);
    write_list("symbols", symbols_);
  }

 private:
  void add(const Unit& unit) {
    const auto declare = [&](Declarations& list, const auto& it) {
      list.add(it.name, it.location, [&](Keys& keys) { fill(keys, it); }).add_header(unit.header);
    };
    for (const RecordPtr& record : unit.records) add(*record).add_header(unit.header);
    for (const RecordPtr& record : unit.reached) add(*record);
    for (const Enumeration& enumeration : unit.enumerations) declare(enumerations_, enumeration);
    for (const Constant& constant : unit.constants) {
      // Readers of "constants" expect a name that stands for a number, or else an ioctl.
      const bool is_plain = constant.arguments.empty() &&
                            (constant.is_ioctl || constant.validity != Validity::Unresolved);
      declare(is_plain ? constants_ : other_constants_, constant);
    }
    for (const Symbol& symbol : unit.symbols) declare(symbols_, symbol);
  }

  Declarations::Entry& add(const Record& record) {
    if (Declarations::Entry* known = added_.lookup(&record)) return *known;
    Declarations::Entry& entry =
        records_.add(record.name, record.location, [&](Keys& keys) { fill(keys, record); });
    // Two headers can each have a struct of one name, and a type must say which it means.
    auto& namesakes = by_name_[record.name];
    if (!llvm::is_contained(namesakes, &entry)) {
      namesakes.push_back(&entry);
      if (namesakes.size() > 1) entry.id = text("{0}#{1}", record.name, namesakes.size());
    }
    return *(added_[&record] = &entry);
  }

  void put_members(Keys& parent, const std::vector<Member>& members, std::size_t depth) {
    const auto put = [&](std::string& out, const Member& member) {
      Keys keys = open_object(out);
      keys.string("name", member.name)
          .number("bit_offset", member.bit_offset)
          .number("bit_size", member.bit_size)
          .number("align", member.align)
          .flag("bit_field", member.is_bit_field)
          .flag("base", member.is_base);
      put_type(keys.key("type"), member.type);
      if (member.is_inline_aggregate() || !member.members.empty())
        put_members(keys, member.members, depth + 1);
      keys.close();
    };
    put_list(parent.key("members"), members, put, depth);
  }

  void put_type(std::string& out, const Type& type) {
    Keys keys = open_object(out);
    keys.string("name", type.spelling)
        .string_if(type.canonical != type.spelling, "canonical", type.canonical)
        .string("kind", kTypeKindWords[static_cast<std::size_t>(type.kind)])
        .number("bits", type.element_bits)
        .flag("signed", type.is_signed)
        .string_if(type.byte_order != ByteOrder::Native, "byte_order",
                   kByteOrderWords[static_cast<std::size_t>(type.byte_order)])
        .string_if(!type.signature.empty(), "signature", type.signature)
        .list("extents", type.extents, put_number);
    if (type.record) {
      const std::string& id = add(*type.record).id;
      keys.string("record", id.empty() ? type.record->name : id);
    }
    keys.list("parts", type.parts, [&](std::string& to, const TypePtr& it) { put_type(to, *it); })
        .close();
  }

  void fill(Keys& keys, const Record& record) {
    const auto put_range = [](std::string& out, BitRange bits) {
      put_list(out, std::array{bits.begin, bits.end}, put_number);
    };
    keys.number("size", record.size)
        .number("align", record.align)
        .flag("union", record.is_union)
        .flag("template_instance", record.is_template_instance)
        .string_if(record.passing != Passing::Unknown, "passing",
                   kPassingWords[static_cast<std::size_t>(record.passing)])
        .list("unnamed_bits", record.unnamed_bits, put_range);
    put_members(keys, record.members, kDeclarationDepth + 1);
  }

  static void fill(Keys& keys, const Enumeration& enumeration) {
    keys.number("size", enumeration.size);
  }

  void fill(Keys& keys, const Constant& constant) {
    keys.string("value", to_hex(constant.value))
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
        .list("measures", constant.measures,
              [&](std::string& out, const Type& it) { put_type(out, it); });
  }

  void fill(Keys& keys, const Symbol& symbol) {
    keys.string("kind", kSymbolKindWords[static_cast<std::size_t>(symbol.kind)])
        .string_if(!symbol.definition.empty(), "definition", symbol.definition)
        .string_if(!symbol.link_name.empty(), "link_name", symbol.link_name)
        .flag("private", symbol.is_private);
    if (const auto& entry = symbol.exported) {
      open_object(keys.key("export"))
          .number("size", entry->size)
          .string_if(!entry->version.empty(), "version", entry->version)
          .flag("superseded", entry->is_superseded)
          .flag("thread_local", entry->is_thread_local)
          .flag("read_only", entry->is_read_only)
          .flag("weak", entry->is_weak)
          .flag("protected", entry->is_protected)
          .close();
    }
    if (!symbol.type.spelling.empty() || !symbol.type.parts.empty())
      put_type(keys.key("type"), symbol.type);
  }

  const bool has_symbols_;
  std::string headers_;
  std::string unchecked_;
  Declarations records_;
  Declarations enumerations_;
  Declarations constants_;
  Declarations other_constants_;
  Declarations symbols_;
  llvm::DenseMap<const Record*, Declarations::Entry*> added_;
  llvm::StringMap<llvm::SmallVector<const Declarations::Entry*, 1>> by_name_;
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
  const auto put_choice = [](std::string& line, const Choice& it) {
    open_object(line)
        .string("kind", kChoiceKindWords[static_cast<std::size_t>(it.kind)])
        .string("name", it.name)
        .string("value", it.value)
        .close();
  };
  out << ",\n    \"readings\": [";
  llvm::ListSeparator comma(",");
  for (const auto& [reading, part] : readings) {
    std::string line;
    open_object(line).list("with", reading, put_choice);
    out << comma << "\n   " << line << ",";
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
    out << comma << "\n  \"" << abi << "\": {";
    InterfaceWriter(interface->units, interface->unchecked, interface->has_symbols).write(out);
    if (interface->has_variants) write_readings(*interface, out);
    if (const auto& library = interface->library) {
      std::string line;
      open_object(line).string("soname", library->soname).flag("has_headers", library->has_headers);
      out << ",\n    \"library\": " << line << ",";
      InterfaceWriter(library->unit, {}, /*has_symbols=*/true).write(out);
      out << "}";
    }
    out << "}";
  }
  out << "}}\n";
}

}  // namespace abiparity
