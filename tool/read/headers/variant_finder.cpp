#include "read/headers/variant_finder.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include <deque>
#include <set>

#include "compare/unit_differences.hpp"
#include "input/paths.hpp"
#include "read/headers/limits.hpp"
#include "support/text_search.hpp"

namespace abiparity {
namespace {

using Kind = Choice::Kind;
using Place = std::pair<const SourceFile*, std::uint32_t>;

/// What to add to a reading, and the tests that this could turn.
struct Candidate {
  Choices choices;
  std::vector<const Fork*> forks;
};
using Candidates = llvm::ArrayRef<const Candidate*>;

/// A reading that compiled, and from which others start.
struct Base {
  Choices reading;
  Parse parse;
  /// What it gives otherwise than the reading that it started from.
  llvm::StringSet<> changed;
  /// The tests of that reading, and of those before it.
  std::set<Place> known;
};

Place place_of(const Fork& fork) { return {fork.file, fork.offset}; }

bool conflict(const Candidate& one, const Candidate& other) {
  if (joined(one.choices, other.choices).size() < one.choices.size() + other.choices.size())
    return true;
  return llvm::any_of(one.forks, [&](const Fork* fork) {
    return llvm::any_of(other.forks,
                        [&](const Fork* it) { return place_of(*it) == place_of(*fork); });
  });
}

/// Whether the preprocessor came to the test, and did not pass it inside another branch.
bool has_reached(const Parse& parse, const Fork& fork) {
  std::size_t line = fork.file->content.rfind('#', fork.offset);
  // What an #if leaves out starts at its own line. An #elif that is never tested does too.
  if (llvm::StringRef(fork.file->content).substr(line + 1).ltrim().starts_with("elif")) ++line;
  return llvm::is_contained(parse.files, fork.file) &&
         llvm::none_of(parse.skipped, [&](const SkippedRange& it) {
           return it.file == fork.file && it.begin < line && line < it.end;
         });
}

class VariantFinder {
 public:
  VariantFinder(const Parse& main, const VariantSearch& search) : main_(main), search_(search) {
    for (const SourceFile* file : main.own) {
      if (file->name == main.unit->header) folder_ = llvm::sys::path::parent_path(file->path);
    }
    llvm::copy_if(main.skipped, std::back_inserter(found_.never_read),
                  [&](const SkippedRange& it) { return main.own.contains(it.file); });
  }

  FoundVariants run() {
    explore({}, main_, {}, {});
    // In turn, so that every choice is read alone before any two are read together.
    for (; !pending_.empty(); pending_.pop_front()) {
      const Base& base = pending_.front();
      explore(base.reading, base.parse, base.changed, base.known);
    }
    for (const Choices& reading : search_.demanded) {
      if (std::ranges::count(found_.variants, reading, &Variant::reading) > 0) continue;
      Parse parse = read(reading);
      if (parse.unit) complete(reading, *main_.unit, *parse.unit);
      found_.variants.push_back({reading, {}, std::move(parse.unit), parse.failure});
    }
    return std::move(found_);
  }

 private:
  /// What explore() works from.
  struct Start {
    const Choices& reading;
    const Parse& parse;
    const std::set<Place>& known;
    /// If set, only a change to one of these names counts.
    const llvm::StringSet<>* focus = nullptr;
  };

  Parse read(const Choices& reading) {
    ++readings_;
    Parse parse = search_.read(reading);
    if (!parse.unit) return parse;
    undo_changes(*main_.unit, *parse.unit, [&](const SourceFile& it) { return is_anothers(it); });
    std::vector<SkippedRange> still;
    for (const SkippedRange& range : found_.never_read) {
      if (!llvm::is_contained(parse.files, range.file)) still.push_back(range);
      for (const SkippedRange& again : parse.skipped) {
        const SkippedRange both{range.file, std::max(range.begin, again.begin),
                                std::min(range.end, again.end)};
        if (again.file == range.file && both.begin < both.end) still.push_back(both);
      }
    }
    found_.never_read = std::move(still);
    return parse;
  }

  /// Another library, which happens to be installed where a folder of -I has it.
  bool is_installed_apart(const SourceFile& file) const {
    return file.path.starts_with("/usr/include/") && !is_architecture_file(file.name) &&
           !path_below(file.path, folder_);
  }

  /// A header answers for the readings of what it includes only where nobody else does. Else each
  /// option would cost a parse of every includer.
  bool is_anothers(const SourceFile& file) {
    const auto [known, is_new] = anothers_.try_emplace(&file);
    if (is_new) known->second = search_.is_read_itself(file) || is_installed_apart(file);
    return known->second;
  }

  bool is_open(const Fork& fork, const Parse& parse) {
    const auto [known, is_new] = open_.try_emplace({place_of(fork), fork.name, parse.files.size()});
    if (is_new) known->second = work_out_whether_open(fork, parse);
    return known->second;
  }

  bool work_out_whether_open(const Fork& fork, const Parse& parse) {
    if (search_.is_decided(fork)) return false;
    if (fork.kind == Kind::Time) return true;
    const bool is_own = parse.own.contains(fork.file);
    if (fork.kind != Kind::Compiler) {
      // An architecture's files answer such tests among themselves.
      if (!is_own && (fork.file->foreign || is_architecture_file(fork.file->name))) return false;
      if (is_installed_apart(*fork.file) && !search_.is_read_itself(*fork.file)) return false;
      // They also tell the header that includes them what they have, as by __KVM_HAVE_PIT.
      const auto is_architectural = [](const SourceFile* it) {
        return is_architecture_file(it->name);
      };
      if (fork.kind != Kind::Kernel && fork.name.starts_with("__") &&
          llvm::any_of(parse.own, is_architectural))
        return false;
      // A name that some branch defines is a guard, or the headers' own conclusion.
      const auto defines = [&](const SourceFile* it) {
        return !is_of_the_c_library(*it) && search_.outlines.defines(*it, fork.name);
      };
      if (fork.has_default ? !is_a_switch(fork, parse) : llvm::any_of(parse.files, defines))
        return false;
    }
    const auto is_its_concern = [&](const SourceFile& it) {
      return parse.own.contains(&it) && !is_anothers(it);
    };
    return (search_.with_symbols && is_its_concern(*fork.file)) ||
           may_bear(fork, parse, {is_its_concern, search_.with_symbols}, search_.outlines);
  }

  /// Whether a name with a default is also the condition of an #if.
  bool is_a_switch(const Fork& fork, const Parse& parse) const {
    return llvm::any_of(parse.own, [&](const SourceFile* file) {
      if (!holds_text(file->content, fork.name)) return false;
      const Tokens& tokens = search_.outlines.of(*file).tokens();
      return llvm::any_of(tokens.directives(), [&](const Directive& line) {
        return (line.name == "if" || line.name == "elif") && tokens.contains(line, fork.name) &&
               (file != fork.file || tokens[line.begin].offset > fork.offset);
      });
    });
  }

  static std::vector<Candidate> candidates_for(llvm::ArrayRef<const Fork*> forks) {
    std::map<Choices, std::vector<const Fork*>> by_choices;
    for (const Fork* fork : forks) {
      if (fork->kind == Kind::Time) by_choices[{Choice::time("64")}].push_back(fork);
      for (const std::string& value : fork->values)
        by_choices[{{fork->kind, fork->name, value}}].push_back(fork);
    }
    // The forks of one condition stand side by side. `A && B > 2` needs both at once.
    for (auto rest = forks; !rest.empty();) {
      const auto same =
          rest.take_while([&](const Fork* it) { return place_of(*it) == place_of(*rest.front()); });
      rest = rest.drop_front(same.size());
      std::size_t most_values = 0;
      for (const Fork* fork : same) most_values = std::max(most_values, fork->values.size());
      for (std::size_t turn = 0; turn < most_values; ++turn) {
        Choices all;
        for (const Fork* fork : same) {
          if (fork->is_negated || fork->values.empty()) continue;
          const std::string& value = fork->values[std::min(turn, fork->values.size() - 1)];
          all = joined(all, {{fork->kind, fork->name, value}});
        }
        if (all.size() > 1 && has_conjunction(*same.front())) by_choices[all] = same;
      }
    }
    std::vector<Candidate> candidates;
    candidates.reserve(by_choices.size());
    for (auto& [choices, places] : by_choices) candidates.push_back({choices, std::move(places)});
    return candidates;
  }

  /// Macros may hide an `&&`, so only a line that plainly has none but `||` is passed over.
  static bool has_conjunction(const Fork& fork) {
    const llvm::StringRef line =
        llvm::StringRef(fork.file->content).substr(fork.offset).split('\n').first;
    return !line.contains("||") || line.contains("&&") || line.rtrim().ends_with("\\");
  }

  void explore(const Choices& reading, const Parse& parse, const llvm::StringSet<>& changed,
               const std::set<Place>& known) {
    const bool may_pair = reading.size() == 1 && !reading.front().may_part_sides() &&
                          !changed.empty() && readings_ < limits::readings_with_pairs;
    std::vector<const Fork*> fresh;
    std::vector<const Fork*> old;
    std::set<Place> all = known;
    for (const Fork& fork : parse.forks) {
      all.insert(place_of(fork));
      const bool is_known = known.contains(place_of(fork));
      const bool is_chosen = llvm::any_of(reading, [&](const Choice& it) {
        return it.name == fork.name || (it.kind == Kind::Time && fork.kind == Kind::Time);
      });
      if (is_chosen || (is_known && (!may_pair || broken_.contains(fork.name)))) continue;
      if (is_open(fork, parse)) (is_known ? old : fresh).push_back(&fork);
    }
    try_in_rounds({reading, parse, all}, candidates_for(fresh));
    try_in_rounds({reading, parse, all, &changed}, candidates_for(old));
  }

  void try_in_rounds(const Start& start, const std::vector<Candidate>& candidates) {
    std::vector<std::vector<const Candidate*>> rounds;
    for (const Candidate& candidate : candidates) {
      if (tried_.contains(joined(start.reading, candidate.choices))) continue;
      // The others are likely to change something, or have the C library parsed again.
      const auto is_sociable = [](const Candidate* it) {
        return !has_kind(it->choices, Kind::Time) && !has_kind(it->choices, Kind::Kernel) &&
               !has_kind(it->choices, Kind::Compiler);
      };
      const auto round = llvm::find_if(rounds, [&](const std::vector<const Candidate*>& others) {
        return is_sociable(&candidate) && llvm::all_of(others, [&](const Candidate* it) {
                 return is_sociable(it) && !conflict(*it, candidate);
               });
      });
      (round == rounds.end() ? rounds.emplace_back() : *round).push_back(&candidate);
    }
    for (const auto& round : rounds) try_together(start, round);
  }

  void try_together(const Start& start, Candidates candidates) {
    Choices reading = start.reading;
    for (const Candidate* candidate : candidates) reading = joined(reading, candidate->choices);
    if (readings_ >= (start.focus ? limits::readings_with_pairs : limits::readings_per_header)) {
      for (const Candidate* candidate : start.focus ? Candidates() : candidates) {
        keep_failure(start, *candidate,
                     {.failure = text("it has more than the limit of {0:N} readings",
                                      limits::readings_per_header)});
      }
      return;
    }
    Parse parse = read(reading);
    if (candidates.size() == 1) return judge(start, *candidates.front(), std::move(parse));
    const auto was_reached = [&](const Candidate* candidate) {
      return llvm::all_of(candidate->forks,
                          [&](const Fork* it) { return has_reached(parse, *it); });
    };
    if (parse.unit && changes(start, *parse.unit).empty() &&
        (start.focus || (!has_new_forks(start, parse) && llvm::all_of(candidates, was_reached)))) {
      return;
    }
    try_together(start, candidates.take_front(candidates.size() / 2));
    try_together(start, candidates.drop_front(candidates.size() / 2));
  }

  static std::vector<std::string> changes(const Start& start, const Unit& unit) {
    std::vector<std::string> names = new_or_changed_names(*start.parse.unit, unit);
    std::erase_if(names,
                  [&](const std::string& it) { return start.focus && !start.focus->contains(it); });
    return names;
  }

  bool has_new_forks(const Start& start, const Parse& parse) {
    return llvm::any_of(parse.forks, [&](const Fork& fork) {
      return !start.known.contains(place_of(fork)) && is_open(fork, parse);
    });
  }

  /// An option that only takes a declaration away leaves nothing to misread, and is no change.
  static void complete(const Choices& reading, const Unit& before, Unit& unit) {
    if (has_kind(reading, Kind::Kernel)) drop_what_is_new(before, unit);
    if (reading != Choices{Choice::time("64")}) add_what_is_lacking(before, unit);
  }

  void judge(const Start& start, const Candidate& candidate, Parse parse) {
    const Choices reading = joined(start.reading, candidate.choices);
    if (!parse.unit) {
      if (start.reading.empty()) broken_.insert(candidate.forks.front()->name);
      if (!start.focus) keep_failure(start, candidate, parse);
      return;
    }
    complete(reading, *start.parse.unit, *parse.unit);
    const std::vector<std::string> changed = changes(start, *parse.unit);
    if (start.focus && changed.empty()) return;
    tried_.insert(reading);
    if (!changed.empty())
      found_.variants.push_back({reading, search_.locate(*candidate.forks.front()), parse.unit});
    Base& base = pending_.emplace_back(Base{reading, std::move(parse), {}, start.known});
    // Two choices can make a fault that neither makes alone, but only in a layout.
    for (const RecordPtr& record : base.parse.unit->records) {
      if (llvm::is_contained(changed, record->name)) base.changed.insert(record->name);
    }
    for (const Constant& constant : base.parse.unit->constants) {
      if (constant.is_ioctl && llvm::is_contained(changed, constant.name))
        base.changed.insert(constant.name);
    }
  }

  void keep_failure(const Start& start, const Candidate& candidate, const Parse& parse) {
    Variant variant{joined(start.reading, candidate.choices),
                    search_.locate(*candidate.forks.front()), std::nullopt, parse.failure};
    tried_.insert(variant.reading);
    for (const Fork* fork : candidate.forks) {
      if (parse.is_refused || !variant.at_stake.empty()) break;
      variant.at_stake = names_at_stake(*fork, *start.parse.unit,
                                        !has_kind(variant.reading, Kind::Kernel), search_.outlines);
      if (!variant.at_stake.empty()) variant.location = search_.locate(*fork);
    }
    found_.variants.push_back(std::move(variant));
  }

  const Parse& main_;
  const VariantSearch& search_;
  /// The header's.
  llvm::StringRef folder_;
  llvm::DenseMap<const SourceFile*, bool> anothers_;
  /// The number of files stands for what a reading includes.
  std::map<std::tuple<Place, std::string, std::size_t>, bool> open_;
  FoundVariants found_;
  std::deque<Base> pending_;
  std::set<Choices> tried_;
  /// The names with which alone the header does not compile.
  llvm::StringSet<> broken_;
  std::size_t readings_ = 0;
};

}  // namespace

FoundVariants find_variants(const Parse& main, const VariantSearch& search) {
  return VariantFinder(main, search).run();
}

}  // namespace abiparity
