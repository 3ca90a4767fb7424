#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include "policy/baseline.hpp"
#include "policy/matching.hpp"
#include "policy/user_file.hpp"
#include "support/parse_json.hpp"

namespace abiparity {

namespace json = llvm::json;

// Found by argument-dependent lookup, so not in the unnamed namespace.
static bool fromJSON(const json::Value& value, Level& level, json::Path path) {
  const auto named = level_named(value.getAsString().value_or(""));
  if (!named) path.report("expected a severity or a verdict");
  level = named.value_or(Level::Note);
  return named.has_value();
}

static bool fromJSON(const json::Value& value, BaselineEntry& entry, json::Path path) {
  json::ObjectMapper keys(value, path);
  return keys && keys.map("file", entry.file) && keys.map("subject", entry.subject) &&
         keys.mapOptional("member", entry.member) && keys.map("rule", entry.rule) &&
         keys.mapOptional("change", entry.change) && keys.map("level", entry.level) &&
         keys.map("on", entry.scopes) && keys.mapOptional("affects", entry.affects);
}

namespace {

const char* command_of(ReportKind kind) { return kind == ReportKind::Check ? "check" : "drift"; }

void write_entry(const BaselineEntry& entry, ReportKind kind, llvm::raw_ostream& out) {
  json::OStream line(out);
  line.object([&] {
    line.attribute("file", entry.file);
    line.attribute("subject", entry.subject);
    if (!entry.member.empty()) line.attribute("member", entry.member);
    line.attribute("rule", entry.rule);
    if (!entry.change.empty()) line.attribute("change", entry.change);
    line.attribute("level", llvm::StringRef(level_name(entry.level, kind)));
    line.attribute("on", entry.scopes);
    if (!entry.affects.empty()) line.attribute("affects", entry.affects);
  });
}

}  // namespace

Expected<Baseline> read_baseline(const std::string& path, ReportKind kind) {
  auto file = read_user_file(path, "baseline");
  if (!file) return file.takeError();
  const llvm::StringRef content = (*file)->content;
  if (content.contains("\n<<<<<<<")) {
    return fail("{0}: the baseline holds a merge conflict; write it again", path);
  }
  auto parsed = parse_json(content);
  if (!parsed) {
    return fail("{0}: the baseline is truncated or is not JSON: {1}", path,
                toString(parsed.takeError()));
  }

  const json::Object* top = parsed->getAsObject();
  if (!top || !top->get("baseline")) {
    return fail("{0} is not a baseline; make one with --write-baseline", path);
  }
  if (Error error = check_schema(path, "baseline", top->getInteger("schema").value_or(0))) {
    return error;
  }
  if (top->getString("baseline") != llvm::StringRef(command_of(kind))) {
    return fail("{0} is not a baseline of '{1}'", path, command_of(kind));
  }
  Baseline baseline{.path = path, .kind = kind};
  json::Path::Root root("baseline");
  if (!json::ObjectMapper(*parsed, root).map("accepted", baseline.entries)) {
    return fail("{0}: {1}", path, toString(root.getError()));
  }
  return baseline;
}

void write_baseline(const Baseline& baseline, llvm::raw_ostream& out) {
  out << R"({"schema":)" << kPolicySchema << R"(,"baseline":")" << command_of(baseline.kind)
      << R"(","accepted":[)";
  const char* separator = "\n";
  for (const BaselineEntry& entry : baseline.entries) {
    out << std::exchange(separator, ",\n");
    write_entry(entry, baseline.kind, out);
  }
  out << "\n]}\n";
}

Error check_replaceable(const std::string& path) {
  if (!llvm::sys::fs::is_regular_file(path)) return Error::success();
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) return fail("cannot read {0}: {1}", path, buffer.getError().message());
  const llvm::StringRef content = (*buffer)->getBuffer().trim();
  if (content.empty() || content.contains(R"("baseline":)")) return Error::success();
  return fail("{0} is not a baseline, so --write-baseline leaves it alone", path);
}

}  // namespace abiparity
