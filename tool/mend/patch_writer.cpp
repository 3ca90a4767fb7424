#include "mend/patch_writer.hpp"

#include <llvm/ADT/MapVector.h>

#include "mend/site_edits.hpp"

namespace abiparity::mend {
namespace {

/// The edits of one declaration, and the code that must stand above it.
struct Job {
  std::size_t token = 0;
  const code::File* unit = nullptr;
  std::vector<const BrokenCall*> calls;
  std::function<Expected<HandlerWriter::Written>(Conversions&)> write;
};

class PatchWriter {
 public:
  explicit PatchWriter(const PatchRequest& request) : request_(request) {}

  Patch write() && {
    std::map<std::pair<std::string, std::uint32_t>, Users> sites;
    llvm::MapVector<std::pair<const Entry*, int>, std::vector<const BrokenCall*>> routed;
    for (const BrokenCall& call : request_.calls) {
      if (call.is_treated_with(Treatment::Repair))
        add({&call}, {.edits = call.repairs.front().edits, .words = call.repairs.front().words});
      if (!call.converts()) continue;
      for (const Site& site : call.sites) {
        if (call.converts(site)) sites[{site.at.path(), site.at.offset}].emplace_back(&call, &site);
      }
      if (call.with_old_time) plan_native_case(call);
      if (!call.is_treated_with(Treatment::Convert))
        routed[{call.entry, call.is_treated_with(Treatment::AddCase)}].push_back(&call);
    }
    for (const auto& [key, calls] : routed) plan_handler(*key.first, calls, key.second);
    for (const Users& users : llvm::make_second_range(sites)) plan_site(users);
    for (auto& [source, jobs] : jobs_) write_file(*source, jobs);
    return std::move(patch_);
  }

 private:
  void add(const std::vector<const BrokenCall*>& calls, const HandlerWriter::Written& written) {
    const bool fits = patch_.edits.add(written.edits);
    for (const BrokenCall* call : calls) {
      if (!fits) patch_.failures.try_emplace(call, "its edits overlap those for another call");
      if (!written.words.empty()) patch_.words[call].push_back(written.words);
    }
  }

  void plan_site(const Users& users) {
    const Site& site = *users.front().second;
    const SourceText& source = request_.texts.of(site.at);
    Job job{source.tokens.index_at(site.at.offset), site.unit};
    llvm::append_range(job.calls, llvm::make_first_range(users));
    job.write = [&](Conversions& conversions) -> Expected<HandlerWriter::Written> {
      Expected<Splice> splice = convert_site(source, users, conversions);
      if (!splice) return splice.takeError();
      return HandlerWriter::Written{.edits = {source.edit(*splice)}};
    };
    for (const auto& [call, own] : users) {
      patch_.words[call].push_back(text(own->kind == Site::Kind::Size
                                            ? "take the caller's size of '{0}'"
                                            : "convert '{0}' where it is copied",
                                        own->type.name()));
    }
    jobs_[&source].push_back(std::move(job));
  }

  void plan_native_case(const BrokenCall& call) {
    const SourceText& source = request_.texts.of(call.native_case);
    const Tokens& tokens = source.tokens;
    const std::size_t label = tokens.index_at(tokens.line_start(call.native_case.offset));
    const auto write = [&, label](Conversions& conversions) -> Expected<HandlerWriter::Written> {
      if (tokens[label].text != "case")
        return fail(
            "its record changes with the size of time_t, so it needs a case for each number");
      std::string macros;
      const std::string name = conversions.name_of(call, *call.with_old_time, macros);
      if (!macros.empty()) conversions.add("\n" + macros);
      const std::size_t offset = tokens[label].offset;
      return HandlerWriter::Written{
          .edits = {source.edit({tokens.line_start(offset), 0,
                                 text("{0}case {1}:\n", tokens.indentation(offset), name)})},
          .words = text("take {0} for a 32-bit time_t", name)};
    };
    jobs_[&source].push_back({label, call.ioctl.where.file, {&call}, write});
  }

  void plan_handler(const Entry& entry, const std::vector<const BrokenCall*>& calls,
                    bool adds_cases) {
    const std::optional<OpeningSwitch> place =
        adds_cases ? request_.switch_of(entry) : std::nullopt;
    const SourceText& source = place ? *place->source : request_.texts.of(entry.slots.front());
    for (const BrokenCall* call : calls) {
      if (call->extends_sign) patch_.words[call].emplace_back("widen the argument by its sign");
      if (call->copied_by_core) {
        patch_.words[call].push_back(
            text("convert '{0}' for drm_ioctl_kernel()", call->copied_by_core->name()));
      }
    }
    jobs_[&source].push_back(
        {place ? place->brace : source.tokens.index_at(entry.slots.front().offset),
         entry.table.file, calls, [this, &entry, &calls, place](Conversions& conversions) {
           HandlerWriter writer(entry, calls, conversions);
           return place ? writer.add_cases(*place)
                        : writer.add_handler(request_.texts, request_.is_all_treated(entry));
         }});
  }

  void write_file(const SourceText& source, std::vector<Job>& jobs) {
    std::ranges::stable_sort(jobs, {}, &Job::token);
    const code::File& unit = *jobs.front().unit;
    Conversions conversions(
        [&](const std::string& name) {
          return source.mentions(name) || llvm::is_contained(unit.strings, name);
        },
        request_.choices);
    std::size_t first_place = source.file->content.size();
    const auto insert = [&](std::size_t offset, const std::string& code) {
      if (code.empty()) return;
      first_place = std::min(first_place, offset);
      patch_.edits.add({source.edit({offset, 0, code.substr(1) + "\n"})});
    };
    bool needs_headers = false;
    for (const Job& job : jobs) {
      Expected<HandlerWriter::Written> written = job.write(conversions);
      if (!written) {
        const std::string reason = toString(written.takeError());
        for (const BrokenCall* call : job.calls) patch_.failures.try_emplace(call, reason);
        continue;
      }
      const TokenRange declaration = source.declaration_at(job.token);
      const TokenRange condition = source.condition_at(declaration.begin);
      // What later code shares must not stand under an #if that it is not under.
      const bool is_hoisted = condition.end && jobs.back().token >= condition.end;
      if (written->without_compat) {
        const std::string own = &job == &jobs.back() ? conversions.take_code() : "";
        written->code = text("\n#ifdef CONFIG_COMPAT{0}{1}{2}#endif\n", own, written->code,
                             *written->without_compat);
      }
      insert(source.place_before(is_hoisted ? condition : declaration), conversions.take_code());
      insert(source.place_before(declaration), written->code);
      if (llvm::any_of(written->edits,
                       [](const Edit& it) {
                         const llvm::StringRef words = it.replacement;
                         return words.contains("compat_ptr(") ||
                                words.contains("in_compat_syscall");
                       }) ||
          first_place < source.file->content.size()) {
        needs_headers = true;
        first_place = std::min(first_place, source.place_before(declaration));
      }
      add(job.calls, *written);
    }
    for (const std::string& header :
         needs_headers ? conversions.headers : std::set<std::string>()) {
      if (const std::optional<Edit> edit = source.include(header, first_place))
        includes_.push_back(*edit);
    }
    // An include that has no other place goes above the code that needs it.
    PendingEdits ordered = patch_.edits.emptied();
    ordered.add(std::exchange(includes_, {}));
    for (const auto& [path, file] : patch_.edits.changed()) {
      for (const Splice& splice : file.splices) ordered.add({edit_of(file.original, splice)});
    }
    patch_.edits = std::move(ordered);
  }

  const PatchRequest& request_;
  Patch patch_;
  llvm::MapVector<const SourceText*, std::vector<Job>> jobs_;
  std::vector<Edit> includes_;
};

}  // namespace

Patch write_patch(const PatchRequest& request) { return PatchWriter(request).write(); }

}  // namespace abiparity::mend
