#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include <algorithm>
#include <map>

#include "abi/catalog.hpp"
#include "input/header_set.hpp"
#include "model/padding.hpp"
#include "read/snapshot/snapshot.hpp"
#include "read/snapshot/words.hpp"
#include "support/encoding.hpp"
#include "support/json_node.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

constexpr std::uint64_t kMostBits = ~std::uint64_t{0};
constexpr std::uint64_t kMostBytes = kMostBits / 8;
/// Of records within records, anonymous ones included. Whatever walks them recurses this deep.
constexpr unsigned kDeepestNesting = 1024;

template <typename Enum>
Enum read_word(const JsonNode& node, llvm::ArrayRef<StringRef> words) {
  const auto* found = llvm::find(words, node.string());
  if (found == words.end()) node.refuse(text("has the unknown value '{0}'", node.string()));
  return static_cast<Enum>(found - words.begin());
}

Value read_value(const JsonNode& node) {
  StringRef digits = node.string();
  const bool negative = digits.consume_front("-");
  std::uint64_t magnitude = 0;
  if (digits.getAsInteger(0, magnitude)) node.refuse("must hold an integer of at most 64 bits");
  return negative ? -Value{magnitude} : Value{magnitude};
}

std::uint64_t read_align(const JsonNode& node) { return node.number(1, std::uint64_t{1} << 32); }

class InterfaceReader {
 public:
  InterfaceReader(const JsonNode& node, const Abi& abi)
      : node_(node), abi_(abi), declared_(node["records"]), used_(node["used_records"]) {}

  Interface read() {
    const JsonNode headers = node_["headers"];
    for (const JsonNode& header : headers.items()) units_[header.string()];
    read_records();
    const JsonNode enumerations = node_["enums"];
    for (const JsonNode& node : enumerations.items()) {
      declare(node, &Unit::enumerations,
              {node["name"].string().str(), node["size"].number(0, 16), location_of(node)});
    }
    const JsonNode constants = node_["constants"];
    for (const JsonNode* list : {&declared_, &constants}) {
      if (!list->exists()) list->refuse("is missing");
    }
    for (const JsonNode& node : constants.items()) {
      declare(node, &Unit::constants, read_constant(node));
    }

    const JsonNode others = node_["other_constants"];
    for (const JsonNode& node : others.items())
      declare(node, &Unit::constants, read_constant(node));
    const JsonNode symbols = node_["symbols"];
    for (const JsonNode& node : symbols.items()) declare(node, &Unit::symbols, read_symbol(node));

    Interface interface{.side = std::make_shared<Side>(Side{abi_.name, &abi_}),
                        .has_symbols = symbols.exists()};
    for (auto& [header, unit] : units_) {
      unit.header = header;
      interface.units.push_back(std::move(unit));
    }
    // Any unit will do, since parts are looked up by name in them all.
    if (interface.has_symbols && !interface.units.empty()) {
      for (const JsonNode& node : used_.items())
        interface.units.front().reached.push_back(resolve(listed_.find(id_of(node))->second, 0));
    }
    const JsonNode unchecked = node_["unchecked"];
    for (const JsonNode& node : unchecked.items()) {
      interface.unchecked.push_back(
          {node["file"].string().str(), abi_.name, node["reason"].string().str()});
    }
    return interface;
  }

 private:
  struct Listed {
    JsonNode node;
    RecordPtr record;
    bool started = false;
    /// How many levels lie inside it.
    unsigned height = 0;
  };

  static StringRef id_of(const JsonNode& node) {
    return node["id"].string_or(node["name"].string());
  }

  void read_records() {
    const std::vector<JsonNode> declared = declared_.items();
    const std::vector<JsonNode> used = used_.items();
    for (const JsonNode& node : llvm::concat<const JsonNode>(declared, used)) {
      if (!listed_.try_emplace(id_of(node), Listed{node}).second) {
        node.refuse(text("repeats the record '{0}'", id_of(node)));
      }
    }
    for (const JsonNode& node : declared) {
      declare(node, &Unit::records, resolve(listed_.find(id_of(node))->second, 0));
    }
  }

  template <typename Item>
  void declare(const JsonNode& node, std::vector<Item> Unit::* items, const Item& item) {
    const JsonNode headers = node["headers"];
    if (!headers.exists()) (units_[node["file"].string()].*items).push_back(item);
    for (const JsonNode& header : headers.items()) (units_[header.string()].*items).push_back(item);
  }

  Location location_of(const JsonNode& node) {
    const StringRef file = node["file"].string();
    auto& source = sources_[file];
    if (!source) {
      source = std::make_shared<SourceFile>(
          SourceFile{.name = file.str(), .path = file.str(), .foreign = node["foreign"].flag()});
    }
    return {.source = source};
  }

  void reach(unsigned depth, const JsonNode& node) {
    if (depth > kDeepestNesting) {
      node.refuse(text("nests deeper than the limit of {0} levels", kDeepestNesting));
    }
    deepest_ = std::max(deepest_, depth);
  }

  RecordPtr resolve(Listed& listed, unsigned depth) {
    if (!listed.record) {
      if (std::exchange(listed.started, true)) listed.node.refuse("contains itself");
      const unsigned around = std::exchange(deepest_, depth);
      listed.record = read_record(listed.node, depth);
      listed.height = std::exchange(deepest_, around) - depth;
    }
    reach(depth + listed.height, listed.node);
    return listed.record;
  }

  RecordPtr read_record(const JsonNode& node, unsigned depth) {
    auto record = std::make_shared<Record>();
    record->name = node["name"].string();
    record->is_union = node["union"].flag();
    record->is_template_instance = node["template_instance"].flag();
    if (const JsonNode passing = node["passing"]; passing.exists())
      record->passing = read_word<Passing>(passing, kPassingWords);
    record->size = node["size"].number(0, kMostBytes);
    record->align = read_align(node["align"]);
    record->location = location_of(node);
    const JsonNode members = node["members"];
    if (!members.exists()) members.refuse("is missing");
    record->members = read_members(members, record->location, depth + 1);
    const JsonNode unnamed = node["unnamed_bits"];
    for (const JsonNode& range : unnamed.items()) {
      const std::vector<JsonNode> ends = range.items();
      if (ends.size() != 2) range.refuse("must hold two numbers");
      const std::uint64_t begin = ends[0].number(0, kMostBits);
      record->unnamed_bits.push_back({begin, ends[1].number(begin, kMostBits)});
    }
    return record;
  }

  std::vector<Member> read_members(const JsonNode& list, const Location& location, unsigned depth) {
    std::vector<Member> members;
    for (const JsonNode& node : list.items()) {
      reach(depth, node);
      Member& member = members.emplace_back();
      member.name = node["name"].string();
      member.bit_offset = node["bit_offset"].number(0, kMostBits);
      member.bit_size = node["bit_size"].number(0, kMostBits - member.bit_offset);
      member.align = read_align(node["align"]);
      member.is_bit_field = node["bit_field"].flag();
      member.is_base = node["base"].flag();
      member.type = read_type(node["type"], depth);
      member.members = read_members(node["members"], location, depth + 1);
      member.location = location;
    }
    mark_padding(members);
    return members;
  }

  Type read_type(const JsonNode& node, unsigned depth) {
    Type type;
    type.spelling = node["name"].string();
    type.canonical = node["canonical"].string_or(type.spelling);
    type.kind = read_word<TypeKind>(node["kind"], kTypeKindWords);
    type.is_signed = node["signed"].flag();
    type.element_bits = node["bits"].number(0, kMostBits);
    if (const JsonNode order = node["byte_order"]; order.exists())
      type.byte_order = read_word<ByteOrder>(order, kByteOrderWords);
    type.signature = node["signature"].string_or("");
    const JsonNode extents = node["extents"];
    for (const JsonNode& extent : extents.items()) {
      type.extents.push_back(extent.number(0, kMostBits));
    }
    const JsonNode parts = node["parts"];
    for (const JsonNode& part : parts.items()) {
      reach(depth, part);
      type.parts.push_back(std::make_shared<const Type>(read_type(part, depth + 1)));
    }
    if (const JsonNode id = node["record"]; id.exists()) {
      const auto found = listed_.find(id.string());
      if (found == listed_.end()) id.refuse(text("names '{0}', which is not listed", id.string()));
      type.record = resolve(found->second, depth);
    }
    return type;
  }

  Constant read_constant(const JsonNode& node) {
    Constant constant;
    constant.name = node["name"].string();
    constant.value = read_value(node["value"]);
    if (const JsonNode validity = node["validity"]; validity.exists()) {
      constant.validity = read_word<Validity>(validity, kValidityWords);
    }
    constant.type = node["type"].string();
    constant.bits = static_cast<std::uint32_t>(node["bits"].number(0, 128));
    constant.is_ioctl = node["ioctl"].flag();
    constant.is_enumerator = node["enumerator"].flag();
    constant.enumeration = node["enum"].string_or("");
    constant.definition = node["definition"].string();
    const JsonNode measures = node["measures"];
    for (const JsonNode& type : measures.items()) constant.measures.push_back(read_type(type, 0));
    constant.arguments = node["arguments"].string_or("");
    constant.uses_known_macros = node["known_macros"].flag();
    constant.location = location_of(node);
    return constant;
  }

  Symbol read_symbol(const JsonNode& node) {
    const JsonNode type = node["type"];
    Symbol symbol{node["name"].string().str(),
                  read_word<Symbol::Kind>(node["kind"], kSymbolKindWords),
                  type.exists() ? read_type(type, 0) : Type(),
                  node["definition"].string_or("").str(),
                  location_of(node),
                  node["link_name"].string_or("").str(),
                  node["private"].flag()};
    if (const JsonNode entry = node["export"]; entry.exists()) {
      symbol.exported = {.version = entry["version"].string_or("").str(),
                         .is_superseded = entry["superseded"].flag(),
                         .size = entry["size"].number(0, kMostBits),
                         .is_thread_local = entry["thread_local"].flag(),
                         .is_read_only = entry["read_only"].flag(),
                         .is_weak = entry["weak"].flag(),
                         .is_protected = entry["protected"].flag()};
    }
    return symbol;
  }

  const JsonNode& node_;
  const Abi& abi_;
  const JsonNode declared_;
  const JsonNode used_;
  llvm::StringMap<Listed> listed_;
  llvm::StringMap<std::shared_ptr<const SourceFile>> sources_;
  std::map<StringRef, Unit> units_;
  unsigned deepest_ = 0;
};

const Abi* abi_of(const Interface& interface) { return &interface.abi(); }

Library read_library(const JsonNode& node, const Abi& abi) {
  Interface content = InterfaceReader(node, abi).read();
  if (content.units.size() != 1) node.refuse("must list one name under 'headers'");
  return {node["soname"].string().str(), std::move(content.units.front()),
          node["has_headers"].flag()};
}

void read_reading(const JsonNode& node, Interface& interface) {
  Choices reading;
  const JsonNode choices = node["with"];
  for (const JsonNode& it : choices.items()) {
    reading = joined(reading, {{read_word<Choice::Kind>(it["kind"], kChoiceKindWords),
                                it["name"].string().str(), it["value"].string().str()}});
  }
  if (reading.empty()) choices.refuse("is empty");
  const auto add = [&](const std::string& header, Variant variant) {
    const auto unit = std::ranges::find(interface.units, header, &Unit::header);
    if (unit == interface.units.end())
      node.refuse(text("names '{0}', which is not listed", header));
    unit->variants.push_back(std::move(variant));
  };
  const Interface part = InterfaceReader(node, interface.abi()).read();
  for (const Unit& unit : part.units) add(unit.header, {reading, location_in(unit.header), unit});
  for (const Unchecked& it : part.unchecked)
    add(it.file, {reading, location_in(it.file), std::nullopt, it.reason});
}

std::vector<Interface> read_interfaces(const JsonNode& root) {
  if (const auto schema = root["schema"].number(1, kMostBits); schema > kSnapshotSchema) {
    throw JsonFault(
        text("it has schema {0}, which is newer than this release reads ({1}); upgrade abiparity",
             schema, kSnapshotSchema));
  }
  if (root["findings"].exists()) throw JsonFault("it lists findings; write one with 'dump'");
  const JsonNode abis = root["abis"];
  std::vector<Interface> interfaces;
  for (const StringRef name : abis.keys()) {
    const JsonNode node = abis[name];
    Expected<const Abi*> abi = find_abi(name);
    if (!abi) throw JsonFault(toString(abi.takeError()));
    if (std::ranges::count(interfaces, *abi, abi_of) > 0) {
      node.refuse("repeats " + (*abi)->name);
    }
    interfaces.push_back(InterfaceReader(node, **abi).read());
    const JsonNode readings = node["readings"];
    interfaces.back().has_variants = readings.exists();
    for (const JsonNode& reading : readings.items()) read_reading(reading, interfaces.back());
    if (const JsonNode library = node["library"]; library.exists())
      interfaces.back().library = read_library(library, **abi);
  }
  if (interfaces.empty()) abis.refuse("is empty");
  std::ranges::sort(interfaces, {}, abi_of);
  return interfaces;
}

}  // namespace

Expected<std::vector<Interface>> parse_snapshot(StringRef content, const std::string& name) {
  try {
    const auto document = parse_document(as_text(content));
    return read_interfaces(JsonNode(document.get()));
  } catch (const JsonFault& fault) {
    return fail("cannot read the snapshot '{0}': {1}", name, fault.what());
  }
}

Error read_snapshot(Interface& interface) {
  const Side& side = *interface.side;
  const auto& file = std::get<SnapshotFile>(side.source);
  auto is_skipped = skip_filter(side.skip);
  if (!is_skipped) return is_skipped.takeError();
  const auto stored = std::ranges::find(*file.interfaces, side.abi, abi_of);
  if (stored == file.interfaces->end()) {
    interface.unchecked = {{file.path, side.abi->name, "the snapshot does not hold this ABI"}};
    return Error::success();
  }
  llvm::copy_if(stored->units, std::back_inserter(interface.units),
                [&](const Unit& unit) { return !(*is_skipped)(unit.header); });
  for (Unit* each : interface.all_units()) {
    Unit& unit = *each;
    const auto in_skipped_file = [&](const auto& item) {
      return (*is_skipped)(item.location.file());
    };
    std::erase_if(unit.records, [&](const RecordPtr& record) { return in_skipped_file(*record); });
    std::erase_if(unit.enumerations, in_skipped_file);
    std::erase_if(unit.constants, in_skipped_file);
    std::erase_if(unit.symbols, in_skipped_file);
  }
  // A skipped header's records still count where another header leads to them.
  for (const Unit& unit : stored->units) {
    if (interface.units.empty()) break;
    std::vector<RecordPtr>& reached = interface.units.front().reached;
    if ((*is_skipped)(unit.header)) llvm::append_range(reached, unit.reached);
    llvm::copy_if(unit.records, std::back_inserter(reached),
                  [&](const RecordPtr& it) { return (*is_skipped)(it->location.file()); });
  }
  interface.has_symbols = stored->has_symbols;
  interface.has_variants = stored->has_variants;
  interface.library = stored->library;
  llvm::copy_if(stored->unchecked, std::back_inserter(interface.unchecked),
                [&](const Unchecked& entry) { return !(*is_skipped)(entry.file); });
  return Error::success();
}

bool starts_like_snapshot(StringRef content) {
  constexpr std::size_t enough = 4096;
  return StringRef(as_text(content.take_front(enough))).ltrim().starts_with("{");
}

}  // namespace abiparity
