#include "fix/branches.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Regex.h>

#include <set>

#include "compare/readings.hpp"
#include "compare/unit_differences.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// Every platform's branch gives these one meaning.
bool has_fixed_width(StringRef name) {
  static const llvm::Regex pattern("^_*(u|s|le|be|u_?int|int)(8|16|32|64)(_t)?$");
  return pattern.match(name);
}

/// The branch that holds the offset, if every unit that has the file left that out.
const SkippedText* skipped_by_all(const std::vector<const Unit*>& units, const SourceFile& file,
                                  std::size_t offset) {
  const auto is_file = [&](const auto& it) {
    return it->name == file.name && it->content == file.content;
  };
  const SkippedText* found = nullptr;
  for (const Unit* unit : units) {
    const auto holder = llvm::find_if(unit->skipped, [&](const SkippedText& it) {
      return it.start.offset <= offset && offset < it.end_offset && is_file(it.start.source);
    });
    if (holder != unit->skipped.end()) {
      found = &*holder;
    } else if (llvm::any_of(unit->files, is_file)) {
      return nullptr;
    }
  }
  return found;
}

bool is_never_built(const Tokens& tokens, const SkippedText& branch) {
  const Directive* line = tokens.directive_of(tokens.index_at(branch.start.offset));
  return line && line->name == "if" && tokens.text_of({line->begin + 2, line->end}) == "0";
}

/// Options are read alone and in pairs, and never three at a time.
std::string gap_in_readings(const Unit& unit, const Subject& subject) {
  std::set<std::string> names;
  for (const Variant& variant : unit.variants) {
    if (llvm::is_contained(variant.at_stake, subject.name)) {
      return text("with {0} its header does not compile, so no edit can be proven there",
                  describe(variant.reading));
    }
    if (!variant.unit ||
        !llvm::is_contained(names_laid_out_otherwise(unit, *variant.unit), subject.name))
      continue;
    for (const Choice& choice : variant.reading) names.insert(choice.name);
  }
  if (names.size() < 2) return "";
  return text("it depends on both {0} and {1}, and not every mix of them is read", *names.begin(),
              *names.rbegin());
}

}  // namespace

bool Branches::declares(const Unit& unit, const Subject& subject) {
  const auto [known, is_new] = declared_.try_emplace(&unit);
  auto& names = known->second;
  if (is_new) {
    for (const RecordPtr& it : unit.records) names.insert({it->name, it->location.file()});
    for (const Constant& it : unit.constants) names.insert({it.name, it.location.file()});
  }
  return names.contains({subject.name, subject.file});
}

const Outline& Branches::outline_of(const SourceFile& file) {
  return outlines_.try_emplace(file.content, file.content).first->second;
}

/// Follows the names in the subject's text through the files that its header is made of.
std::string Branches::unread_text(const Subject& subject, const Unit& home,
                                  const std::vector<const Unit*>& units) {
  const std::string own_name = bare_name(subject.name);
  llvm::SetVector<StringRef> names;
  names.insert(own_name);
  for (std::size_t next = 0; next < names.size(); ++next) {
    const StringRef name = names[next];
    for (const auto& file : home.files) {
      const Outline& outline = outline_of(*file);
      const Tokens& tokens = outline.tokens();
      if (!outline.defines(name) || has_fixed_width(name)) continue;
      for (const Definition* definition : outline.mentioning(name)) {
        if (!llvm::is_contained(definition->names, name)) continue;
        for (std::size_t at = definition->begin; at < definition->end; ++at) {
          if (tokens[at].in_directive != definition->is_macro) continue;
          const SkippedText* branch = skipped_by_all(units, *file, tokens[at].offset);
          if (branch && !is_never_built(tokens, *branch)) {
            return text("no side reads the branch at {0}:{1}, which shapes it too", file->path,
                        branch->start.line);
          }
          // What a pointer leads to is no part of the layout.
          if (!branch && tokens[at].is_word() &&
              (definition->is_macro || tokens[at + 1].text != "*" ||
               tokens[at - 1].text != "struct")) {
            names.insert(tokens[at].text);
          }
        }
      }
    }
  }
  return "";
}

std::string Branches::gap_for(const Subject& subject) {
  std::vector<const Unit*> units;
  for (const Interface& interface : interfaces_) {
    for (const Unit& unit : interface.units) {
      const bool has_file =
          llvm::any_of(unit.files, [&](const auto& it) { return it->name == subject.file; });
      if (has_file && declares(unit, subject)) units.push_back(&unit);
    }
  }
  for (const Unit* unit : units) {
    std::string gap = gap_in_readings(*unit, subject);
    if (gap.empty() && !unit->skipped.empty()) gap = unread_text(subject, *unit, units);
    if (!gap.empty()) return gap;
  }
  return "";
}

}  // namespace abiparity
