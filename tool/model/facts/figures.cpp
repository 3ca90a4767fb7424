#include "model/facts/figures.hpp"

#include "model/facts/facts.hpp"
#include "support/encoding.hpp"

namespace abiparity {
namespace {

template <typename Fact, typename Family>
const Fact* fact_in(const Occurrence& occurrence) {
  return std::get_if<Fact>(std::get_if<Family>(&occurrence.facts->family));
}

Figures figures_in(const Occurrence& occurrence, bool only_stored) {
  Figures figures;
  const auto add = [&](const char* key, const std::string& left, const std::string& right) {
    if (left != right || !only_stored) figures[key] = {as_utf8(left), as_utf8(right)};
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
  if (only_stored) return figures;

  add_each("range", occurrence.fields, [](const Field& it) { return describe_range(it.range()); });
  add_each("element_bits", occurrence.fields,
           [](const Field& it) { return to_string(it.member->type.element_bits); });
  add_each("elements", occurrence.fields,
           [](const Field& it) { return to_string(it.member->type.element_count()); });
  add_each("source_text", occurrence.constants, [](const Constant& it) { return it.definition; });
  const auto types = figures["type"];
  figures["shown_type"] = types.first == types.second ? figures["canonical_type"] : types;
  figures["new_name"] = figures[figures.contains("name") ? "name" : "member"];
  if (const auto* broke = fact_in<fact::MemberBroke, ChangeFacts>(occurrence))
    add("neighbour", "", broke->neighbour);
  return figures;
}

}  // namespace

Figures figures_of(const Occurrence& occurrence) {
  return figures_in(occurrence, /*only_stored=*/true);
}

Figures every_figure_of(const Occurrence& occurrence) {
  const auto* fresh = fact_in<fact::NewMismatch, ChangeFacts>(occurrence);
  const Occurrence& at = fresh ? fresh->mismatch->occurrences.front() : occurrence;
  Figures figures = figures_in(at, /*only_stored=*/false);
  if (const auto* tail = fact_in<fact::TailPadding, LayoutFacts>(at))
    figures["padded_bits"] = {std::to_string(tail->bits.left), std::to_string(tail->bits.right)};
  return figures;
}

}  // namespace abiparity
