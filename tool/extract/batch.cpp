#include "extract/batch.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/Path.h>

#include <cstring>
#include <map>

#include "extract/leading_includes.hpp"
#include "extract/session.hpp"
#include "input/paths.hpp"
#include "input/system_headers.hpp"

namespace abiparity {
namespace {

using Includes = std::vector<std::string>;

struct Job {
  const Header* header = nullptr;
  const SourceFile* source = nullptr;
  LeadingIncludes leading;
  Language language = Language::C;
  std::optional<Unit> unit;
  std::string failure;
  /// Past a limit or crashed: another try would end alike.
  bool is_hopeless = false;
};

std::size_t common_length(const Includes& a, const Includes& b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

std::size_t count_unresolved(const Unit& unit) {
  return std::ranges::count(unit.constants, Validity::Unresolved, &Constant::validity);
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
                SourceCache& sources)
      : invocation_(std::move(invocation)),
        prelude_(std::move(prelude)),
        set_(set),
        sources_(sources) {}

  /// Keeps as layers what `job` shares with the header before it or with `next`.
  Expected<Unit> read_shared(const Job& job, const Job* next) {
    Includes layers = prelude_;
    llvm::append_range(layers, job.leading.names);
    const std::size_t with_next = next ? common_length(job.leading.names, next->leading.names) : 0;
    layers.resize(std::max(common_length(layers, layers_), prelude_.size() + with_next));
    for (;; layers.pop_back()) {
      stack(layers);
      if (!session_->error().empty()) return read_alone(job);
      const std::size_t hoisted = layers.size() - prelude_.size();
      if (hoisted > 0 && layers_depend_on(job)) continue;
      if (Error error = enter(job)) return error;
      if (!session_->error().empty())
        return is_first_ && hoisted == 0 ? finish(job) : read_alone(job);
      if (session_->skipped_first_includes(hoisted)) return finish(job);
    }
  }

  Expected<Unit> read_alone(const Job& job) {
    session_.reset();
    stack(prelude_);
    if (Error error = enter(job)) return error;
    return finish(job);
  }

  /// After a jump out of it, the session cannot even be destroyed.
  void abandon() { llvm::BuryPointer(std::move(session_)); }

 private:
  void stack(const Includes& layers) {
    is_first_ =
        !session_ || !session_->rewind(common_length(layers, layers_)) || session_->is_worn();
    if (is_first_) {
      session_.reset();
      session_ = std::make_unique<Session>(*invocation_, set_, sources_);
    }
    for (const auto& name : llvm::drop_begin(layers, session_->depth())) session_->include(name);
    layers_ = layers;
  }

  /// In their true place, the includes would find the header begun and its guard defined.
  bool layers_depend_on(const Job& job) const {
    const std::string& guard = job.leading.guard;
    for (std::size_t layer = prelude_.size(); layer < layers_.size(); ++layer) {
      for (const SourceFile* file : session_->files_in(layer)) {
        if (file->path == job.source->path) return true;
        if (!guard.empty() && std::strstr(file->content.c_str(), guard.c_str())) return true;
      }
    }
    return false;
  }

  Error enter(const Job& job) {
    if (!session_->error().empty()) return Error::success();
    const bool was_guarded = !job.leading.guard.empty() && session_->defines(job.leading.guard);
    session_->enter(*job.header);
    if (was_guarded && !session_->files_in(layers_.size()).empty() && is_guard(job)) {
      return fail("its include guard, {0}, is already defined", job.leading.guard);
    }
    return Error::success();
  }

  /// `#ifndef __packed` and the like can open a header too.
  static bool is_guard(const Job& job) {
    return llvm::StringRef(job.leading.guard).rtrim('_').ends_with_insensitive("_H");
  }

  Expected<Unit> finish(const Job& job) { return session_->unit_of(*job.header); }

  InvocationPtr invocation_;
  Includes prelude_;
  const HeaderSet& set_;
  SourceCache& sources_;
  std::unique_ptr<Session> session_;
  Includes layers_;
  /// No header has been through this session yet.
  bool is_first_ = true;
};

class Batch {
 public:
  Batch(const HeaderSet& set, const BatchOptions& options, Guard& guard)
      : set_(set),
        options_(options),
        guard_(guard),
        sources_(llvm::makeIntrusiveRefCnt<SourceCache>(set)) {}

  Expected<Interface> read(std::span<const Header> headers) {
    for (const Header& header : headers) jobs_.push_back(plan(header));
    std::ranges::stable_sort(jobs_, {}, [](const Job& job) -> auto& { return job.leading.names; });

    const Includes plain{"<linux/ioctl.h>"};
    const Includes with_libc{plain[0], text("\"{0}/libc_prelude.h\"", resource_folder)};
    const auto is_cxx_in_disguise = [](Job& job) {
      if (job.unit || job.language == Language::Cxx || !looks_like_cxx(*job.source)) return false;
      job.language = Language::Cxx;
      job.failure.clear();
      return true;
    };
    const auto needs_more = [](Job& job) { return !job.unit || count_unresolved(*job.unit) > 0; };
    if (Error error = attempt(plain, [](Job&) { return true; }, options_.on_header_done))
      return error;
    if (Error error = attempt(with_libc, needs_more)) return error;
    if (Error error = attempt(plain, is_cxx_in_disguise)) return error;

    Interface interface{.abi = set_.abi};
    for (Job& job : jobs_) {
      if (job.unit) {
        interface.units.push_back(std::move(*job.unit));
      } else {
        interface.unchecked.push_back({job.header->name, set_.abi->name, job.failure});
      }
    }
    return interface;
  }

 private:
  Job plan(const Header& header) {
    Job job{.header = &header, .language = language_of(set_, header)};
    const auto source = sources_->source(header.path);
    if (!source) {
      job.failure = source.getError().message();
      job.is_hopeless = true;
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

  Error attempt(const Includes& prelude, llvm::function_ref<bool(Job&)> wanted,
                const std::function<void()>& on_done = {}) {
    std::map<std::pair<Language, std::vector<std::string>>, std::vector<Job*>> groups;
    for (Job& job : jobs_) {
      if (!job.is_hopeless && wanted(job))
        groups[{job.language, job.header->flags}].push_back(&job);
    }
    for (const auto& [key, jobs] : groups) {
      auto invocation = make_invocation(set_, key.first, key.second);
      if (!invocation) return invocation.takeError();
      LayeredReader reader(*invocation, prelude, set_, *sources_);
      for (std::size_t i = 0; i < jobs.size(); ++i) {
        read_one(reader, *jobs[i], i + 1 < jobs.size() ? jobs[i + 1] : nullptr);
        if (on_done) on_done();
      }
    }
    return Error::success();
  }

  /// Keeps the best unit and the first failure.
  void read_one(LayeredReader& reader, Job& job, const Job* next) {
    const auto stopped = guard_.run([&] {
      const bool alone = options_.isolated || job.language == Language::Cxx;
      Expected<Unit> unit = alone ? reader.read_alone(job) : reader.read_shared(job, next);
      if (!unit) {
        const std::string reason = toString(unit.takeError());
        if (job.failure.empty()) job.failure = reason;
      } else if (!job.unit || count_unresolved(*unit) < count_unresolved(*job.unit)) {
        job.unit = std::move(*unit);
      }
    });
    if (!stopped) return;
    reader.abandon();
    job.failure = *stopped;
    job.is_hopeless = true;
  }

  const HeaderSet& set_;
  const BatchOptions& options_;
  Guard& guard_;
  llvm::IntrusiveRefCntPtr<SourceCache> sources_;
  std::vector<Job> jobs_;
};

}  // namespace

Expected<Interface> read_batch(const HeaderSet& set, std::span<const Header> headers,
                               const BatchOptions& options, Guard& guard) {
  return Batch(set, options, guard).read(headers);
}

}  // namespace abiparity
