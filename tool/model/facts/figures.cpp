#include "model/facts/figures.hpp"

#include "model/facts/facts.hpp"
#include "support/encoding.hpp"

namespace abiparity {
namespace {

template <typename Fact, typename Family>
const Fact* fact_in(const Occurrence& occurrence) {
  return std::get_if<Fact>(std::get_if<Family>(&occurrence.facts->family));
}

}  // namespace

Figures figures_of(const Occurrence& occurrence) {
  Figures figures;
  const auto add = [&](const char* key, const std::string& left, const std::string& right) {
    if (left != right) figures[key] = {as_utf8(left), as_utf8(right)};
  };
  const auto add_each = [&](const char* key, const auto& both, auto spell) {
    add(key, both.left ? spell(*both.left) : "", both.right ? spell(*both.right) : "");
  };
  using std::to_string;
  add_each("size", occurrence.records, [](const Record& it) { return to_string(it.size); });
  add_each("align", occurrence.records, [](const Record& it) { return to_string(it.align); });
  add_each("member", occurrence.fields, [](const Field& it) { return it.path; });
  add_each("bit_offset", occurrence.fields, [](const Field& it) { return to_string(it.begin); });
  add_each("bit_size", occurrence.fields, [](const Field& it) { return to_string(it.bits()); });
  add_each("type", occurrence.fields, [](const Field& it) { return it.member->type.spelling; });
  add_each("canonical_type", occurrence.fields,
           [](const Field& it) { return it.member->type.canonical; });
  add_each("value", occurrence.constants, [](const Constant& it) {
    return it.validity == Validity::Valid ? to_hex(it.value) : it.definition;
  });
  add_each("argument", occurrence.constants, [](const Constant& it) {
    return it.is_ioctl && !it.measures.empty() ? it.measures.front().spelling : "";
  });

  add_each("declared", occurrence.symbols, [](const Symbol& it) { return it.type.spelling; });
  add_each("declared_canonical", occurrence.symbols,
           [](const Symbol& it) { return it.type.canonical; });
  add_each("definition", occurrence.symbols, [](const Symbol& it) { return it.definition; });
  add_each("export", occurrence.symbols, [](const Symbol& it) {
    return it.exported
               ? it.link_name + "@" + it.exported->version + " " + to_string(it.exported->size)
               : "";
  });

  if (const auto* size = fact_in<fact::EnumSize, LayoutFacts>(occurrence)) {
    add("size", to_string(size->bytes.left), to_string(size->bytes.right));
  } else if (const auto* change = fact_in<fact::EnumResized, ChangeFacts>(occurrence)) {
    add("size", to_string(change->bytes.left), to_string(change->bytes.right));
  } else if (const auto* renamed = fact_in<fact::Renamed, ChangeFacts>(occurrence)) {
    add("name", "", renamed->new_name);
  }
  return figures;
}

}  // namespace abiparity
