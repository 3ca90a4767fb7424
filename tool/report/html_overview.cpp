#include "report/html_overview.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

#include "report/html_text.hpp"
#include "report/summary.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

struct FileRow {
  /// Its worst finding, to which the row links.
  const HtmlEntry* first = nullptr;
  /// By group.
  std::vector<std::size_t> counts;
};

std::vector<FileRow> file_rows(const std::vector<HtmlEntry>& entries,
                               llvm::ArrayRef<llvm::StringRef> groups) {
  std::map<std::string, FileRow> by_name;
  for (const HtmlEntry& entry : entries) {
    FileRow& row = by_name[entry.finding->location.file()];
    if (!row.first) row = {&entry, std::vector<std::size_t>(groups.size())};
    ++row.counts[llvm::find(groups, entry.group) - groups.begin()];
  }
  std::vector<FileRow> rows;
  rows.reserve(by_name.size());
  for (auto& [name, row] : by_name) rows.push_back(std::move(row));
  std::ranges::stable_sort(rows, std::greater(), &FileRow::counts);
  return rows;
}

llvm::SetVector<const HtmlEntry*> entries_about(
    const UncheckedHeader& header,
    const std::multimap<std::string_view, const HtmlEntry*>& by_subject) {
  llvm::SetVector<const HtmlEntry*> found;
  for (const std::string& subject : header.subjects) {
    for (const auto& [name, entry] : llvm::make_range(by_subject.equal_range(subject))) {
      if (entry->finding->location.file() == header.file && found.size() < most_listed)
        found.insert(entry);
    }
  }
  return found;
}

}  // namespace

void write_unchecked_panel(const Report& report, const std::vector<HtmlEntry>& entries,
                           llvm::raw_ostream& out) {
  if (report.unchecked.empty()) return;
  std::multimap<std::string_view, const HtmlEntry*> by_subject;
  for (const HtmlEntry& entry : entries) by_subject.emplace(entry.finding->subject, &entry);
  const std::vector<UncheckedHeader> headers = group_unchecked(report.unchecked);
  out << "<details id=\"unchecked\"" << (headers.size() <= most_unfolded ? " open" : "")
      << "><summary>" << llvm::join(count_unchecked(report), ", ") << "</summary><ul>\n";
  for (const UncheckedHeader& header : headers) {
    out << text(R"(<li data-file="{0}" data-abis="{1}"><code>{0}</code> <b>{2}</b> on {3}: {4})",
                html_escaped(header.file), html_escaped(llvm::join(header.abis, " ")),
                header.extent(), html_escaped(llvm::join(header.abis, ", ")),
                html_escaped(header.reason));
    const char* separator = ". See ";
    for (const HtmlEntry* entry : entries_about(header, by_subject)) {
      out << text(R"({0}<a href="#{1}">{2}</a> ({3}))", std::exchange(separator, ", "), entry->id,
                  html_escaped(entry->finding->subject), entry->group);
    }
    out << "</li>\n";
  }
  out << "</ul></details>\n";
}

void write_files_panel(const Report& report, const std::vector<HtmlEntry>& entries,
                       llvm::raw_ostream& out) {
  llvm::SetVector<llvm::StringRef> groups;
  for (const HtmlEntry& entry : entries) groups.insert(entry.group);
  const std::vector<FileRow> rows = file_rows(entries, groups.getArrayRef());
  if (rows.size() < 2) return;
  out << text(R"(<details id="files" open><summary>By {0}</summary><div><table>)"
              "\n<thead><tr><th>Name</th>",
              file_noun(report));
  for (const llvm::StringRef group : groups) out << text(R"(<th class="{0}">{0}</th>)", group);
  out << "</tr></thead><tbody>\n";
  for (const FileRow& row : rows) {
    out << text(R"(<tr><td><a href="#{0}">{1}</a></td>)", row.first->id,
                html_escaped(row.first->finding->location.file()));
    for (const std::size_t count : row.counts) {
      out << "<td>" << (count == 0 ? "" : std::to_string(count)) << "</td>";
    }
    out << "</tr>\n";
  }
  out << "</tbody></table></div></details>\n";
}

}  // namespace abiparity
