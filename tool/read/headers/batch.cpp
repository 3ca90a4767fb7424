#include "read/headers/batch.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <map>

#include "compare/unit_differences.hpp"
#include "input/compile_flags.hpp"
#include "input/paths.hpp"
#include "input/system_headers.hpp"
#include "read/headers/directives.hpp"
#include "read/headers/layered_reader.hpp"
#include "read/headers/providers.hpp"
#include "read/headers/variant_finder.hpp"
#include "support/workers.hpp"

namespace abiparity {
namespace {

/// What a provider defines may lack something in its turn.
constexpr int longest_chain_of_providers = 8;
/// Each holds all that it has parsed.
constexpr std::size_t most_parsers = 12;

struct Job : ScannedHeader {
  const BatchItem* item = nullptr;
  const Job* next = nullptr;
};

/// What a header needs besides its flags, in order to compile.
struct Setup {
  const Flags* flags = nullptr;
  Language language = Language::C;
  /// abi-specs/libc_prelude.h, and then these, are read before it.
  bool has_libc = false;
  Includes providers;
  /// Clang's, where GCC's branch does not compile.
  Choices compiler;
};

/// The best that has been made of a header so far.
struct Attempt {
  Setup setup;
  Parse parse;
};

std::size_t count_unresolved(const Unit& unit) {
  return std::ranges::count(unit.constants, Validity::Unresolved, &Constant::validity);
}

/// Whether the C library's types might give one more constant a value.
bool may_lack_libc(const Unit& unit) {
  return llvm::any_of(unit.constants, [](const Constant& constant) {
    const llvm::StringRef definition = constant.definition;
    return constant.validity == Validity::Unresolved &&
           (constant.is_ioctl || definition.contains("sizeof") || definition.contains("_t)"));
  });
}

std::set<std::string> missing_names(const Unit& unit) {
  std::set<std::string> names;
  for (const Constant& constant : unit.constants) {
    if (!constant.missing.empty()) names.insert(constant.missing);
  }
  return names;
}

/// More constants have a value; or as many, and they have come to lack something else.
bool is_better(const Parse& one, const Parse& other) {
  const std::size_t count = count_unresolved(*one.unit);
  const std::size_t other_count = count_unresolved(*other.unit);
  return count < other_count ||
         (count == other_count && missing_names(*one.unit) != missing_names(*other.unit));
}

bool starts_like_cxx(llvm::StringRef line) {
  constexpr llvm::StringLiteral blank = " \t";
  line = line.ltrim(blank);
  if (line.consume_front("#")) {
    line = line.ltrim(blank);
    if (!line.consume_front("include")) return false;
    line = line.ltrim(blank);
    return line.consume_front("<") && line.ltrim("abcdefghijklmnopqrstuvwxyz_").starts_with(">");
  }
  if (line.consume_front("struct ")) {
    line = line.drop_while([](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
    return line.ltrim(blank).starts_with(": ");
  }
  for (const llvm::StringRef word : {"namespace", "template", "class", "using", "constexpr",
                                     "enum class", "public:", "extern \"C++\""}) {
    if (line.consume_front(word))
      return line.empty() || llvm::StringRef(" \t\r<{").contains(line[0]);
  }
  return false;
}

bool looks_like_cxx(const SourceFile& source) {
  const llvm::StringRef content = source.content;
  return content.contains("std::") || llvm::any_of(llvm::split(content, '\n'), starts_like_cxx);
}

class BatchReader {
 public:
  BatchReader(const HeaderSet& set, const ReadOptions& options)
      : set_(set),
        options_(options),
        sources_(llvm::makeIntrusiveRefCnt<SourceCache>(set)),
        providers_(set, *sources_, outlines_) {}

  void read(llvm::ArrayRef<BatchItem> items,
            llvm::function_ref<void(std::size_t, const HeaderResult&)> on_done) {
    std::vector<Job> jobs;
    for (const BatchItem& item : items) {
      begin_item(item.number);
      if (const auto source = sources_->source(item.header->path)) {
        jobs.push_back(plan(item, **source));
      } else {
        on_done(item.number, {.failure = source.getError().message()});
      }
    }
    std::ranges::stable_sort(
        jobs, {}, [](const Job& job) { return std::tie(job.header->flags, job.leading.names); });
    for (Job& job : jobs) {
      if (&job != &jobs.back()) job.next = &job + 1;
      begin_item(job.item->number);
      on_done(job.item->number, read_every_command(job));
    }
  }

 private:
  Job plan(const BatchItem& item, const SourceFile& source) {
    Job job{{item.header, &source, scan_leading_includes(source.content)}, &item};
    Includes& names = job.leading.names;
    if (item.header->is_umbrella) names.clear();
    for (auto name = names.begin(); name != names.end(); ++name) {
      if (name->front() == '<') continue;
      // A layer has no folder of its own to search.
      const std::string path = join_path(llvm::sys::path::parent_path(item.header->path),
                                         llvm::StringRef(*name).trim('"'));
      if (!sources_->exists(path)) {
        names.erase(name, names.end());
        break;
      }
      *name = '"' + path + '"';
    }
    return job;
  }

  Parse parse(const Job& job, const Setup& setup, const Choices& reading = {}) {
    // Parses that start alike share a parser, so that each finds the last one's layers.
    const ParserKey key{setup.language, *setup.flags, setup.has_libc,
                        has_kind(reading, Choice::Kind::Time)};
    if (!readers_.contains(key) && readers_.size() == most_parsers) readers_.clear();
    auto reader = readers_.find(key);
    if (reader == readers_.end()) {
      auto invocation = make_invocation(set_, setup.language, *setup.flags);
      if (!invocation) fail_work(invocation.takeError());
      reader = readers_.try_emplace(key, *invocation, set_, *sources_, options_).first;
    }
    Includes prelude{"<linux/ioctl.h>"};
    if (setup.has_libc) prelude.push_back(text("\"{0}/libc_prelude.h\"", resource_folder));
    llvm::append_range(prelude, setup.providers);
    return reader->second.read(directives_for(joined(setup.compiler, reading)), prelude, job,
                               reading.empty() ? job.next : nullptr);
  }

  /// Keeps the best unit, and the first failure. Gives the name for whose lack this one failed.
  std::string attempt(const Job& job, Setup setup, Attempt& best) {
    Parse made = parse(job, setup);
    if (!made.unit) {
      if (!best.parse.unit && best.parse.failure.empty()) best = {std::move(setup), made};
      return made.missing;
    }
    if (!best.parse.unit || is_better(made, best.parse)) best = {std::move(setup), std::move(made)};
    return "";
  }

  /// Tries it after the header of its own tree that defines the name, and what that one lacks.
  void supply(const Job& job, Setup setup, std::string name, Attempt& best) {
    for (int depth = 0; depth < longest_chain_of_providers && !name.empty(); ++depth) {
      const std::string path = providers_.find(*job.header, name);
      const std::string quoted = '"' + path + '"';
      if (path.empty() || llvm::is_contained(setup.providers, quoted)) return;
      setup.providers.insert(setup.providers.begin(), quoted);
      name = attempt(job, setup, best);
    }
  }

  /// Gives the header more help, step by step, until it needs none.
  Attempt read_main(const Job& job, const Flags& flags) {
    const Setup plain{&flags, language_of(set_, job.header->path, flags)};
    const Setup with_libc{&flags, plain.language, /*has_libc=*/true};
    Attempt best;
    const std::string lacks_alone = attempt(job, plain, best);
    if (job.header->is_umbrella) return best;
    const bool needs_libc = !best.parse.unit || may_lack_libc(*best.parse.unit);
    const std::string lacks_with_libc = needs_libc ? attempt(job, with_libc, best) : "";
    if (!best.parse.unit && plain.language == Language::C && looks_like_cxx(*job.source)) {
      const Setup cxx{&flags, Language::Cxx};
      best = {};
      supply(job, cxx, attempt(job, cxx, best), best);
    } else {
      if (!best.parse.unit) supply(job, plain, lacks_alone, best);
      if (!best.parse.unit) supply(job, with_libc, lacks_with_libc, best);
    }
    if (best.parse.unit) supply_constants(job, /*may_add_libc=*/!needs_libc, best);
    return best;
  }

  void supply_constants(const Job& job, bool may_add_libc, Attempt& best) {
    std::set<std::string> unresolved;
    for (const Constant& constant : best.parse.unit->constants) {
      if (constant.validity == Validity::Unresolved) unresolved.insert(constant.name);
    }
    for (std::set<std::string> tried; best.parse.unit;) {
      const std::set<std::string> missing = missing_names(*best.parse.unit);
      const auto name = llvm::find_if(missing, [&](const auto& it) { return !tried.contains(it); });
      if (name != missing.end()) {
        supply(job, best.setup, *tried.insert(*name).first, best);
        continue;
      }
      if (missing.empty() || !may_add_libc) break;
      Setup last = best.setup;
      last.has_libc = true;
      attempt(job, std::move(last), best);
      break;
    }
    if (unresolved.empty() || !best.parse.unit) return;
    for (Constant& constant : best.parse.unit->constants) {
      constant.uses_known_macros |=
          constant.validity != Validity::Unresolved && unresolved.contains(constant.name);
    }
  }

  Location locate(const SourceFile& file, std::uint32_t offset) {
    const llvm::StringRef before = llvm::StringRef(file.content).take_front(offset);
    return {.source = *sources_->source(file.path),
            .line = static_cast<std::uint32_t>(before.count('\n') + 1),
            .column = static_cast<std::uint32_t>(offset - before.rfind('\n')),
            .offset = offset};
  }

  bool is_decided(const Job& job, const Setup& setup, const Fork& fork) {
    // A compile database says what the real build defines, and its sources the rest.
    if (fork.kind == Choice::Kind::Option && job.header->has_includer &&
        !set_.defined_by_sources.contains(fork.name)) {
      return true;
    }
    if (fork.kind == Choice::Kind::Compiler && !setup.compiler.empty()) return true;
    const auto [known, is_new] = decided_.try_emplace({setup.flags, fork.name});
    if (is_new) {
      known->second =
          decides(set_.flags, fork.kind, fork.name) || decides(*setup.flags, fork.kind, fork.name);
    }
    return known->second;
  }

  void add_variants(const Job& job, Attempt& main, std::vector<Choices> demanded) {
    const auto read = [&](const Choices& reading) { return parse(job, main.setup, reading); };
    const auto decided = [&](const Fork& fork) { return is_decided(job, main.setup, fork); };
    const auto is_read_itself = [&](const SourceFile& file) {
      return file.name != job.header->name &&
             std::ranges::binary_search(set_.headers, file.name, {}, &Header::name);
    };
    const auto place = [&](const Fork& fork) { return locate(*fork.file, fork.offset); };
    FoundVariants found =
        find_variants(main.parse, {read, decided, is_read_itself, place, outlines_,
                                   std::move(demanded), options_.with_symbols});
    Unit& unit = *main.parse.unit;
    unit.variants = std::move(found.variants);
    for (const SkippedRange& range : found.never_read)
      unit.skipped.push_back({locate(*range.file, range.begin), range.end});
  }

  /// Clang cannot parse all that GCC can. Its own branch is then read, and GCC's is reported.
  std::optional<Variant> fall_back_on_clang(const Job& job, const Flags& flags, Attempt& best) {
    if (decides(set_.flags, Choice::Kind::Compiler, "") || set_.abi->is_built_with_clang())
      return std::nullopt;
    const std::string failure = best.parse.failure;
    const bool is_refused = best.parse.is_refused;
    attempt(job,
            {.flags = &flags,
             .language = best.setup.language,
             .compiler = {Choice::compiler(Choice::clang)}},
            best);
    if (!best.parse.unit) return std::nullopt;
    Variant gcc{{Choice::compiler(Choice::gcc)}, locate(*job.source, 0), std::nullopt, failure};
    for (const Fork& fork : best.parse.forks) {
      if (fork.kind != Choice::Kind::Compiler || fork.file->foreign || is_refused) continue;
      llvm::append_range(gcc.at_stake, names_at_stake(fork, *best.parse.unit, true, outlines_));
    }
    return gcc;
  }

  /// With one command's flags. `command` is its choice, or empty for the first.
  HeaderResult read_command(const Job& job, const Flags& flags, const Choices& command) {
    Attempt best = read_main(job, flags);
    std::optional<Variant> unread = best.parse.unit || job.header->is_umbrella
                                        ? std::nullopt
                                        : fall_back_on_clang(job, flags, best);
    if (!best.parse.unit) return {std::nullopt, best.parse.failure, best.parse.failed_files};
    std::vector<Choices> demanded;
    for (Choices reading : job.item->demanded) {
      const bool is_this_command = command.empty() ? !has_kind(reading, Choice::Kind::Command)
                                                   : reading.front() == command.front();
      std::erase_if(reading, [](const Choice& it) { return it.kind == Choice::Kind::Command; });
      if (is_this_command && !reading.empty()) demanded.push_back(std::move(reading));
    }
    if (options_.with_variants) add_variants(job, best, std::move(demanded));
    for (const SourceFile* file : best.parse.own)
      best.parse.unit->files.push_back(*sources_->source(file->path));
    std::ranges::sort(best.parse.unit->files, {}, &SourceFile::name);
    if (unread) best.parse.unit->variants.push_back(std::move(*unread));
    return {std::move(best.parse.unit)};
  }

  HeaderResult read_every_command(const Job& job) {
    HeaderResult main = read_command(job, job.header->flags, {});
    if (!main.unit || !options_.with_variants) return main;
    Unit& unit = *main.unit;
    for (const HeaderCommand& command : job.header->other_commands) {
      const Choices choice{{Choice::Kind::Command, command.label}};
      HeaderResult other = read_command(job, command.flags, choice);
      Variant variant{choice, locate(*job.source, 0), std::move(other.unit), other.failure};
      std::vector<Variant> more;
      if (variant.unit) {
        more = std::exchange(variant.unit->variants, {});
        if (more.empty() && new_or_changed_names(unit, *variant.unit).empty()) continue;
      } else {
        variant.at_stake = {unit.header};
      }
      unit.variants.push_back(std::move(variant));
      for (Variant& further : more) {
        further.reading = joined(further.reading, choice);
        unit.variants.push_back(std::move(further));
      }
    }
    return main;
  }

  using ParserKey = std::tuple<Language, Flags, bool, bool>;

  const HeaderSet& set_;
  const ReadOptions& options_;
  llvm::IntrusiveRefCntPtr<SourceCache> sources_;
  Outlines outlines_;
  Providers providers_;
  std::map<ParserKey, LayeredReader> readers_;
  std::map<std::pair<const Flags*, std::string>, bool> decided_;
};

}  // namespace

void read_batch(const HeaderSet& set, llvm::ArrayRef<BatchItem> items, const ReadOptions& options,
                llvm::function_ref<void(std::size_t, const HeaderResult&)> on_done) {
  BatchReader(set, options).read(items, on_done);
}

}  // namespace abiparity
