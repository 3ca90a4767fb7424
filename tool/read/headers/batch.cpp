#include "read/headers/batch.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <map>

#include "input/paths.hpp"
#include "input/system_headers.hpp"
#include "read/headers/layered_reader.hpp"
#include "read/headers/open_conditions.hpp"
#include "support/workers.hpp"

namespace abiparity {
namespace {

/// One header, and the best that has been made of it so far.
struct Job : ScannedHeader {
  std::size_t number = 0;
  Language language = Language::C;
  HeaderResult result;
  bool is_done = false;
};

/// The constants that the C library's types might give a value.
std::size_t count_unresolved(const Unit& unit) {
  return llvm::count_if(unit.constants, [](const Constant& constant) {
    const llvm::StringRef definition = constant.definition;
    return constant.validity == Validity::Unresolved &&
           (constant.is_ioctl || definition.contains("sizeof") || definition.contains("_t)"));
  });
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
  using OnDone = llvm::function_ref<void(std::size_t, const HeaderResult&)>;

  BatchReader(const HeaderSet& set, const ReadOptions& options, OnDone on_done)
      : set_(set),
        options_(options),
        on_done_(on_done),
        sources_(llvm::makeIntrusiveRefCnt<SourceCache>(set)) {}

  Error read(llvm::ArrayRef<BatchItem> items) {
    for (const BatchItem& item : items) jobs_.push_back(plan(item));
    std::ranges::stable_sort(jobs_, {}, [](const Job& job) -> auto& { return job.leading.names; });

    const Includes plain{"<linux/ioctl.h>"};
    const Includes with_libc{plain[0], text("\"{0}/libc_prelude.h\"", resource_folder)};
    if (Error error = attempt({plain, with_libc})) return error;
    for (Job& job : jobs_) {
      if (job.is_done) continue;
      if (job.result.unit || job.language == Language::Cxx || !looks_like_cxx(*job.source)) {
        finish(job);
      } else {
        job.language = Language::Cxx;
        job.result.failure.clear();
      }
    }
    if (Error error = attempt({plain})) return error;
    for (Job& job : jobs_) {
      if (!job.is_done) finish(job);
    }
    return Error::success();
  }

 private:
  void finish(Job& job) {
    on_done_(job.number, std::exchange(job.result, {}));
    job.is_done = true;
  }

  Job plan(const BatchItem& item) {
    begin_item(item.number);
    const Header& header = *item.header;
    Job job{{.header = &header}, item.number, language_of(set_, header)};
    const auto source = sources_->source(header.path);
    if (!source) {
      job.result.failure = source.getError().message();
      finish(job);
      return job;
    }
    job.source = source->get();
    job.leading = scan_leading_includes(job.source->content);
    Includes& names = job.leading.names;
    for (auto name = names.begin(); name != names.end(); ++name) {
      if (name->front() == '<') continue;
      // A layer has no folder of its own to search.
      const std::string path =
          join_path(llvm::sys::path::parent_path(header.path), llvm::StringRef(*name).trim('"'));
      if (!sources_->exists(path)) {
        names.erase(name, names.end());
        break;
      }
      *name = '"' + path + '"';
    }
    return job;
  }

  /// Tries every header that is not done, after each of the preludes in turn.
  Error attempt(llvm::ArrayRef<Includes> preludes) {
    std::map<std::pair<Language, std::vector<std::string>>, std::vector<Job*>> groups;
    for (Job& job : jobs_) {
      if (!job.is_done) groups[{job.language, job.header->flags}].push_back(&job);
    }
    for (auto& [key, jobs] : groups) {
      auto invocation = make_invocation(set_, key.first, key.second);
      if (!invocation) return invocation.takeError();
      LayeredReader reader(*invocation, set_, *sources_, options_);
      for (const Includes& prelude : preludes) {
        std::erase_if(jobs, [](const Job* job) { return job->is_done; });
        for (std::size_t i = 0; i < jobs.size(); ++i)
          read_one(reader, prelude, *jobs[i], i + 1 < jobs.size() ? jobs[i + 1] : nullptr);
      }
    }
    return Error::success();
  }

  /// Keeps the best unit and the first failure.
  void read_one(LayeredReader& reader, const Includes& prelude, Job& job, const Job* next) {
    begin_item(job.number);
    const bool alone = options_.isolated || job.language == Language::Cxx;
    Expected<Unit> unit =
        alone ? reader.read_alone(prelude, job) : reader.read_shared(prelude, job, next);
    HeaderResult& best = job.result;
    if (!unit) {
      const std::string reason = toString(unit.takeError());
      if (best.failure.empty()) best.failure = reason;
    } else if (!best.unit || count_unresolved(*unit) < count_unresolved(*best.unit)) {
      best.unit = std::move(*unit);
      if (options_.with_open_conditions) add_open_conditions(reader.parser(), prelude, job);
      if (count_unresolved(*best.unit) == 0) finish(job);
    }
  }

  /// Reads the header alone, with one more flag if that is not empty.
  Expected<Unit> reread(const Job& job, const Includes& prelude, const std::string& flag,
                        bool with_includes) {
    std::vector<std::string> flags = job.header->flags;
    if (!flag.empty()) flags.push_back(flag);
    auto invocation = make_invocation(set_, job.language, flags);
    if (!invocation) return invocation.takeError();
    ReadOptions options = options_;
    options.with_symbols = with_includes;
    return LayeredReader(*invocation, set_, *sources_, options)
        .read_alone(prelude, job, with_includes);
  }

  /// A test in a header that many include is judged once, in that header.
  bool matters_to_includers(const Job& includer, const Includes& prelude,
                            const HeaderParser::UndefinedName& name) {
    const SourceFile& source = *name.places.front().source;
    const auto [known, is_new] = tests_that_matter_.try_emplace(
        {source.path, name.name, name.values, includer.header->flags, prelude, includer.language});
    if (!is_new) return known->second;
    const Header header{source.name, absolute_path(*set_.files, source.path),
                        includer.header->flags};
    const Job job{{.header = &header, .source = &source}, includer.number, includer.language};
    const auto with_flag = [&](const std::string& flag) {
      return reread(job, prelude, flag, true);
    };
    const auto unit = llvm::expectedToStdOptional(with_flag(""));
    if (!unit) return known->second = true;
    const Bearing bearing = bearing_of(*unit, name, with_flag);
    const bool is_checked_itself =
        std::ranges::binary_search(set_.headers, source.name, {}, &Header::name);
    return known->second = bearing == Bearing::OnIncluders ||
                           (bearing == Bearing::OnItself && !is_checked_itself);
  }

  void add_open_conditions(const HeaderParser& parser, const Includes& prelude, Job& job) {
    const auto names = parser.undefined_names(
        *job.header, [&](const auto& name) { return matters_to_includers(job, prelude, name); });
    if (names.empty()) return;
    std::vector<std::string> flags = set_.flags;
    llvm::append_range(flags, job.header->flags);
    job.result.unit->open_conditions = find_open_conditions(
        *job.result.unit, names, flags,
        [&](const std::string& flag) { return reread(job, prelude, flag, false); });
  }

  const HeaderSet& set_;
  const ReadOptions& options_;
  const OnDone on_done_;
  llvm::IntrusiveRefCntPtr<SourceCache> sources_;
  std::vector<Job> jobs_;
  std::map<std::tuple<std::string, std::string, std::set<std::string>, std::vector<std::string>,
                      Includes, Language>,
           bool>
      tests_that_matter_;
};

}  // namespace

Error read_batch(const HeaderSet& set, llvm::ArrayRef<BatchItem> items, const ReadOptions& options,
                 llvm::function_ref<void(std::size_t, const HeaderResult&)> on_done) {
  return BatchReader(set, options, on_done).read(items);
}

}  // namespace abiparity
