#include "read/headers/batch.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <cstring>
#include <map>

#include "input/paths.hpp"
#include "input/system_headers.hpp"
#include "read/headers/header_parser.hpp"
#include "read/headers/leading_includes.hpp"
#include "read/headers/open_conditions.hpp"
#include "support/workers.hpp"

namespace abiparity {
namespace {

using Includes = std::vector<std::string>;

/// One header, and the best that has been made of it so far.
struct Job {
  std::size_t number = 0;
  const Header* header = nullptr;
  const SourceFile* source = nullptr;
  LeadingIncludes leading;
  Language language = Language::C;
  HeaderResult result;
  bool is_done = false;
};

std::size_t common_length(const Includes& a, const Includes& b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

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

/// Parses headers that have the same flags. Most of a header's cost lies in the includes that it
/// starts with, so those are parsed first, as layers, and kept for the next header.
class LayeredReader {
 public:
  LayeredReader(InvocationPtr invocation, Includes prelude, const HeaderSet& set,
                SourceCache& sources, const ReadOptions& options)
      : invocation_(std::move(invocation)),
        prelude_(std::move(prelude)),
        set_(set),
        sources_(sources),
        options_(options) {}

  /// Keeps as layers what `job` shares with the header before it or with `next`.
  Expected<Unit> read_shared(const Job& job, const Job* next) {
    Includes layers = prelude_;
    llvm::append_range(layers, job.leading.names);
    const std::size_t with_next = next ? common_length(job.leading.names, next->leading.names) : 0;
    layers.resize(std::max(common_length(layers, layers_), prelude_.size() + with_next));
    for (;; layers.pop_back()) {
      stack(layers);
      if (!parser_->error().empty()) return read_alone(job);
      const std::size_t hoisted = layers.size() - prelude_.size();
      if (hoisted > 0 && layers_depend_on(job)) continue;
      if (Error error = enter(job)) return error;
      if (!parser_->error().empty())
        return is_first_ && hoisted == 0 ? finish(job) : read_alone(job);
      if (parser_->skipped_first_includes(hoisted)) return finish(job);
    }
  }

  Expected<Unit> read_alone(const Job& job) {
    parser_.reset();
    stack(prelude_);
    if (Error error = enter(job)) return error;
    return finish(job);
  }

  /// After either has succeeded.
  auto undefined_names() const { return parser_->undefined_names(); }
  const Includes& prelude() const { return prelude_; }

 private:
  void stack(const Includes& layers) {
    is_first_ =
        !parser_ || !parser_->rewind(common_length(layers, layers_)) || parser_->is_bloated();
    if (is_first_) {
      parser_.reset();
      parser_ = std::make_unique<HeaderParser>(*invocation_, set_, sources_, options_);
    }
    for (const auto& name : llvm::drop_begin(layers, parser_->depth())) parser_->include(name);
    layers_ = layers;
  }

  /// In their true place, the includes would find the header begun and its guard defined.
  bool layers_depend_on(const Job& job) const {
    const std::string& guard = job.leading.guard;
    for (std::size_t layer = prelude_.size(); layer < layers_.size(); ++layer) {
      for (const SourceFile* file : parser_->files_in(layer)) {
        if (file->path == job.source->path) return true;
        if (!guard.empty() && std::strstr(file->content.c_str(), guard.c_str())) return true;
      }
    }
    return false;
  }

  Error enter(const Job& job) {
    if (!parser_->error().empty()) return Error::success();
    const bool was_guarded = !job.leading.guard.empty() && parser_->defines(job.leading.guard);
    parser_->enter(*job.header);
    if (was_guarded && !parser_->files_in(layers_.size()).empty() && is_guard(job)) {
      return fail("its include guard, {0}, is already defined", job.leading.guard);
    }
    return Error::success();
  }

  /// `#ifndef __packed` and the like can open a header too.
  static bool is_guard(const Job& job) {
    return llvm::StringRef(job.leading.guard).rtrim('_').ends_with_insensitive("_H");
  }

  Expected<Unit> finish(const Job& job) { return parser_->unit_of(*job.header); }

  InvocationPtr invocation_;
  Includes prelude_;
  const HeaderSet& set_;
  SourceCache& sources_;
  const ReadOptions& options_;
  std::unique_ptr<HeaderParser> parser_;
  Includes layers_;
  /// No header has been through this parser yet.
  bool is_first_ = true;
};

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
    if (Error error = attempt(plain)) return error;
    if (Error error = attempt(with_libc)) return error;
    for (Job& job : jobs_) {
      if (job.is_done) continue;
      if (job.result.unit || job.language == Language::Cxx || !looks_like_cxx(*job.source)) {
        finish(job);
      } else {
        job.language = Language::Cxx;
        job.result.failure.clear();
      }
    }
    if (Error error = attempt(plain)) return error;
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
    Job job{.number = item.number, .header = &header, .language = language_of(set_, header)};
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

  /// Tries every header that is not done, after the includes of `prelude`.
  Error attempt(const Includes& prelude) {
    std::map<std::pair<Language, std::vector<std::string>>, std::vector<Job*>> groups;
    for (Job& job : jobs_) {
      if (!job.is_done) groups[{job.language, job.header->flags}].push_back(&job);
    }
    for (const auto& [key, jobs] : groups) {
      auto invocation = make_invocation(set_, key.first, key.second);
      if (!invocation) return invocation.takeError();
      LayeredReader reader(*invocation, prelude, set_, *sources_, options_);
      for (std::size_t i = 0; i < jobs.size(); ++i) {
        read_one(reader, *jobs[i], i + 1 < jobs.size() ? jobs[i + 1] : nullptr);
      }
    }
    return Error::success();
  }

  /// Keeps the best unit and the first failure.
  void read_one(LayeredReader& reader, Job& job, const Job* next) {
    begin_item(job.number);
    const bool alone = options_.isolated || job.language == Language::Cxx;
    Expected<Unit> unit = alone ? reader.read_alone(job) : reader.read_shared(job, next);
    HeaderResult& best = job.result;
    if (!unit) {
      const std::string reason = toString(unit.takeError());
      if (best.failure.empty()) best.failure = reason;
    } else if (!best.unit || count_unresolved(*unit) < count_unresolved(*best.unit)) {
      best.unit = std::move(*unit);
      if (options_.with_open_conditions) add_open_conditions(reader, job);
      if (count_unresolved(*best.unit) == 0) finish(job);
    }
  }

  void add_open_conditions(const LayeredReader& reader, Job& job) {
    const auto names = reader.undefined_names();
    if (names.empty()) return;
    const auto reread = [&](const std::string& flag) -> Expected<Unit> {
      std::vector<std::string> flags = job.header->flags;
      flags.push_back(flag);
      auto invocation = make_invocation(set_, job.language, flags);
      if (!invocation) return invocation.takeError();
      return LayeredReader(*invocation, reader.prelude(), set_, *sources_, options_)
          .read_alone(job);
    };
    std::vector<std::string> flags = set_.flags;
    llvm::append_range(flags, job.header->flags);
    job.result.unit->open_conditions = find_open_conditions(*job.result.unit, names, flags, reread);
  }

  const HeaderSet& set_;
  const ReadOptions& options_;
  const OnDone on_done_;
  llvm::IntrusiveRefCntPtr<SourceCache> sources_;
  std::vector<Job> jobs_;
};

}  // namespace

Error read_batch(const HeaderSet& set, llvm::ArrayRef<BatchItem> items, const ReadOptions& options,
                 llvm::function_ref<void(std::size_t, const HeaderResult&)> on_done) {
  return BatchReader(set, options, on_done).read(items);
}

}  // namespace abiparity
