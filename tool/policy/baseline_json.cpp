// A baseline's file format, which docs/specs.md describes.

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include "policy/baseline.hpp"
#include "policy/matching.hpp"
#include "policy/stated_figures.hpp"
#include "policy/user_file.hpp"
#include "support/encoding.hpp"
#include "support/json_node.hpp"

namespace abiparity {

namespace {

namespace json = llvm::json;

/// Schema 2 knows a change by its figures, and so is only for `drift`.
int schema_of(ReportKind kind) { return kind == ReportKind::Check ? 1 : 2; }

const char* command_of(ReportKind kind) { return kind == ReportKind::Check ? "check" : "drift"; }

std::vector<std::string> read_strings(const JsonNode& list) {
  std::vector<std::string> strings;
  for (const JsonNode& item : list.items()) strings.push_back(item.string().str());
  return strings;
}

BaselineEntry read_entry(const JsonNode& node) {
  BaselineEntry entry{.file = node["file"].string().str(),
                      .subject = node["subject"].string().str(),
                      .member = node["member"].string_or("").str(),
                      .rule = node["rule"].string().str(),
                      .sentence = node["change"].string_or("").str(),
                      .scopes = read_strings(node["on"]),
                      .affects = read_strings(node["affects"])};
  if (!node["on"].exists()) node["on"].refuse("is missing");
  const auto level = level_named(node["level"].string());
  if (!level) node["level"].refuse("must be a severity or a verdict");
  entry.level = *level;
  if (!entry.sentence.empty()) entry.figures = figures_stated_in(entry.sentence);
  if (const JsonNode figures = node["figures"]; figures.exists()) {
    for (const llvm::StringRef key : figures.keys()) {
      const std::vector<std::string> values = read_strings(figures[key]);
      if (values.size() != 2) figures[key].refuse("must hold the old and the new value");
      entry.figures[key.str()] = {values[0], values[1]};
    }
  }
  return entry;
}

Expected<Baseline> read_document(const JsonNode& root, const std::string& path, ReportKind kind) {
  if (!root.is_object() || !root["baseline"].exists()) {
    return fail("{0} is not a baseline; make one with --write-baseline", path);
  }
  const auto schema = root["schema"].exists() ? root["schema"].number(0, INT32_MAX) : 0;
  if (root["baseline"].string() != command_of(kind)) {
    return fail("{0} is not a baseline of '{1}'", path, command_of(kind));
  }
  if (Error error = check_schema(path, "baseline", static_cast<int>(schema), schema_of(kind)))
    return error;
  const JsonNode accepted = root["accepted"];
  if (!accepted.exists()) accepted.refuse("is missing");
  Baseline baseline{.path = path, .kind = kind, .covers_readings = root["readings"].flag()};
  for (const JsonNode& node : accepted.items()) baseline.entries.push_back(read_entry(node));
  return baseline;
}

void write_entry(const BaselineEntry& entry, ReportKind kind, llvm::raw_ostream& out) {
  json::OStream line(out);
  line.object([&] {
    line.attribute("file", entry.file);
    line.attribute("subject", entry.subject);
    if (!entry.member.empty()) line.attribute("member", entry.member);
    line.attribute("rule", entry.rule);
    if (!entry.sentence.empty()) line.attribute("change", entry.sentence);
    if (entry.sentence.empty() && !entry.figures.empty()) {
      line.attributeObject("figures", [&] {
        for (const auto& [key, values] : entry.figures)
          line.attribute(key, json::Array{values.first, values.second});
      });
    }
    line.attribute("level", llvm::StringRef(level_name(entry.level, kind)));
    line.attribute("on", entry.scopes);
    if (!entry.affects.empty()) line.attribute("affects", entry.affects);
  });
}

}  // namespace

Expected<Baseline> read_baseline(const std::string& path, ReportKind kind) {
  auto file = read_user_file(path, "baseline", *llvm::vfs::getRealFileSystem());
  if (!file) return file.takeError();
  const llvm::StringRef content = (*file)->content;
  if (content.contains("\n<<<<<<<")) {
    return fail("{0}: the baseline holds a merge conflict; write it again", path);
  }
  try {
    const auto document = parse_document(content);
    return read_document(JsonNode(document.get()), path, kind);
  } catch (const JsonFault& fault) {
    return fail("{0}: cannot read the baseline: {1}", path, fault.what());
  }
}

void write_baseline(const Baseline& baseline, llvm::raw_ostream& out) {
  out << R"({"schema":)" << schema_of(baseline.kind) << R"(,"baseline":")"
      << command_of(baseline.kind) << R"(","readings":true,"accepted":[)";
  const char* separator = "\n";
  for (const BaselineEntry& entry : baseline.entries) {
    out << std::exchange(separator, ",\n");
    write_entry(entry, baseline.kind, out);
  }
  out << "\n]}\n";
}

Expected<std::optional<Baseline>> read_old_baseline(const std::string& path) {
  if (!llvm::sys::fs::is_regular_file(path)) return std::nullopt;
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) return fail("cannot read {0}: {1}", path, buffer.getError().message());
  try {
    const auto document = parse_document(as_text((*buffer)->getBuffer()));
    const JsonNode root(document.get());
    const bool is_drift = root["baseline"].string() == command_of(ReportKind::Drift);
    return read_document(root, path, is_drift ? ReportKind::Drift : ReportKind::Check);
  } catch (const JsonFault&) {
    return std::nullopt;
  }
}

}  // namespace abiparity
