#include "policy/stated_figures.hpp"

#include <llvm/Support/Regex.h>

namespace abiparity {
namespace {

using llvm::StringRef;

/// The figures that one phrase gives. The groups of its pattern are the old and the new value.
struct Phrase {
  const char* key;
  llvm::Regex pattern;
  bool has_new_value_first = false;
};

std::vector<Phrase> phrases_of_schema_1() {
  std::vector<Phrase> phrases;
  const auto add = [&](const char* key, StringRef pattern, bool has_new_value_first = false) {
    phrases.push_back({key, llvm::Regex(pattern), has_new_value_first});
  };
  add("size", "from ([0-9]+) to ([0-9]+) bytes");
  add("align", "^the alignment of .* went from ([0-9]+) to ([0-9]+),");
  add("bit_size", "^'.* went from ([0-9]+ b[a-z]+) to ([0-9]+ b[a-z]+)");
  add("element_bits", "^each element .* went from ([0-9]+ b[a-z]+) to ([0-9]+ b[a-z]+)");
  add("elements", "grew from ([0-9]+) to ([0-9]+) elements");
  add("range", " moved from ([0-9:.]+) to ([0-9:.]+)");
  add("range", " was removed from ([0-9:.]+)()");
  add("range", "() ([0-9:.]+)( and moves nothing|, which was reserved)");
  add("range", "() names the padding at ([0-9:.]+)");
  add("type", "s? to [0-9]+ b[a-z]+ \\((.*) to (.*)\\)(;|$)");
  add("shown_type", "' went from ([^:]*) to ([^:]*)(: the same bytes|, which is laid out)");
  add("argument", " but passes (.*) instead of (.*)", /*has_new_value_first=*/true);
  add("value", "' [a-z]+ from (-?[0-9][0-9a-fx]*) to (-?[0-9][0-9a-fx]*)([;:] [a-z]|$)");
  add("source_text", "' went from (.*) to (.*), and its value cannot");
  add("new_name", "() was renamed to '(.*)'");
  add("new_name", "() was retired: '(.*)' holds");
  add("new_name", "() is now reached as '(.*)',");
  add("neighbour", "() was inserted in .* before '([^']*)'");
  // A new mismatch has the two sides of a pair in place of two versions.
  add("contrast", "(-?[0-9][0-9a-fx]*)[ a-z]* on [a-z0-9_]+ but (-?[0-9][0-9a-fx]*) on ");
  return phrases;
}

/// "4 bytes" gives 32, and "0x10" 16. Other text stays.
std::string as_plain_number(StringRef figure) {
  const auto [digits, unit] = figure.split(' ');
  const bool is_negative = digits.starts_with("-");
  std::uint64_t number = 0;
  if (!(unit.empty() || unit.starts_with("byte") || unit.starts_with("bit")) ||
      digits.drop_front(is_negative ? 1 : 0).getAsInteger(0, number)) {
    return figure.str();
  }
  return (is_negative ? "-" : "") + std::to_string(unit.starts_with("byte") ? number * 8 : number);
}

}  // namespace

Figures figures_stated_in(StringRef sentence) {
  static const std::vector<Phrase> phrases = phrases_of_schema_1();
  for (const StringRef remark : {" (on ", " (waived on "}) sentence = sentence.split(remark).first;
  Figures stated;
  for (const Phrase& phrase : phrases) {
    llvm::SmallVector<StringRef, 4> groups;
    if (!phrase.pattern.match(sentence, &groups)) continue;
    if (phrase.has_new_value_first) std::swap(groups[1], groups[2]);
    stated[phrase.key] = {as_plain_number(groups[1]), as_plain_number(groups[2])};
  }
  return stated;
}

bool has_stated_figures(const Figures& stated, const Occurrence& occurrence) {
  const Figures actual = every_figure_of(occurrence);
  const auto is_so = [](const std::string& said, const std::string& real, unsigned scale = 1) {
    std::uint64_t number = 0;
    const bool is_scaled = scale != 1 && !StringRef(said).getAsInteger(10, number);
    return said.empty() ||
           (is_scaled ? std::to_string(number * scale) : said) == as_plain_number(real);
  };
  return llvm::all_of(stated, [&](const auto& statement) {
    return llvm::any_of(actual, [&](const auto& figure) {
      const auto agrees = [&](unsigned scale) {
        return is_so(statement.second.first, figure.second.first, scale) &&
               is_so(statement.second.second, figure.second.second, scale);
      };
      // It may be of any figure, in bits or in bytes.
      if (statement.first == "contrast") return agrees(1) || agrees(8);
      return statement.first == figure.first && agrees(1);
    });
  });
}

}  // namespace abiparity
