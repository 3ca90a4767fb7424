#include "stat_table.hpp"

#include "json_text.hpp"
#include "messages.hpp"
#include "stat_metric.hpp"

namespace pmu64::monitor {
namespace {

std::string seconds(StatTable::Duration time) {
  const auto nanoseconds = static_cast<long long>(time.count());
  return printed("%lld.%09lld", nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000);
}

std::string value_text(const StatRow& row, bool for_json) {
  if (!row.supported) return "<not supported>";
  if (!row.was_counted()) return "<not counted>";
  // Whole counts never pass through a double, which would round those above 2^53.
  if (row.spec.scale == 1) return std::to_string(row.count.value) + (for_json ? ".000000" : "");
  return printed("%.*f", for_json ? 6 : 2, static_cast<double>(row.count.value) * row.spec.scale);
}

std::string share_text(const Count& count) {
  if (count.time_running == count.time_enabled) return "100.00";
  return printed("%.2f", 100 * static_cast<double>(count.time_running) /
                             static_cast<double>(count.time_enabled));
}

// `time` is empty outside an interval.
struct Line {
  const StatTable& table;
  const std::string& time;
  const StatRow& row;
  Metric metric;

  std::string label() const { return (table.labels_are_cpus ? "CPU" : "") + row.label; }

  std::string for_people() const {
    std::string text = time.empty() ? "" : printed("%16s ", time.c_str());
    if (!row.label.empty())
      text += printed(table.labels_are_cpus ? "%-10s" : "%24s ", label().c_str());
    text += printed("%18s %-4s %-32s", value_text(row, false).c_str(), row.spec.unit.c_str(),
                    row.spec.name.c_str());
    if (!table.cgroup.empty()) text += ' ' + printable(table.cgroup);
    text += printed(" %c %8s %-20s", metric.value.empty() ? ' ' : '#', metric.value.c_str(),
                    metric.unit.c_str());
    if (row.noise && row.was_counted()) text += printed("  ( +-%6.2f%% )", *row.noise);
    if (row.count.time_running != row.count.time_enabled)
      text += " (" + share_text(row.count) + "%)";
    return text.erase(text.find_last_not_of(' ') + 1);
  }

  std::string with_separators() const {
    std::string text;
    const auto add = [&](const std::string& column) {
      text.append(column).append(table.separator);
    };
    if (!time.empty()) add(printed("%16s", time.c_str()));
    if (!row.label.empty()) add(label());
    for (const std::string& column : {value_text(row, false), row.spec.unit, row.spec.name})
      add(column);
    if (!table.cgroup.empty()) add(table.cgroup);
    if (row.noise) add(printed("%.2f%%", *row.noise));
    for (const std::string& column :
         {std::to_string(row.count.time_running), share_text(row.count), metric.value})
      add(column);
    return text + metric.unit;
  }

  std::string as_json() const {
    std::string text;
    const auto add = [&](const char* key, const std::string& value) {
      text += (text.empty() ? "{" : ", ") + json_text(key) + " : " + value;
    };
    if (!time.empty()) add("interval", time);
    if (!row.label.empty()) add(table.labels_are_cpus ? "cpu" : "thread", json_text(row.label));
    add("counter-value", json_text(value_text(row, true)));
    add("unit", json_text(row.spec.unit));
    add("event", json_text(row.spec.name));
    if (!table.cgroup.empty()) add("cgroup", json_text(table.cgroup));
    if (row.noise) add("variance", printed("%.2f", *row.noise));
    add("event-runtime", std::to_string(row.count.time_running));
    add("pcnt-running", share_text(row.count));
    add("metric-value", metric.value.empty() ? "0.000000" : metric.value);
    add("metric-unit", json_text(metric.unit));
    return text + '}';
  }
};

std::string lines(const StatTable& table, const std::vector<StatRow>& rows, const std::string& time,
                  StatTable::Duration elapsed) {
  std::string text;
  for (const StatRow& row : rows) {
    const Line line{table, time, row, metric_of(row, rows, elapsed)};
    text += table.json              ? line.as_json()
            : table.is_for_people() ? line.for_people()
                                    : line.with_separators();
    text += '\n';
  }
  return text;
}

}  // namespace

std::string StatTable::totals(const StatTotals& totals) const {
  std::string counts = lines(*this, totals.rows, "", totals.elapsed);
  if (!is_for_people()) return counts;
  std::string text = "\n Performance counter stats for " + totals.subject +
                     (totals.runs > 1 ? " (" + counted(totals.runs, "run") + ")" : "") + ":\n\n" +
                     counts + printed("\n%18s", seconds(totals.elapsed).c_str());
  if (totals.runs > 1) {
    const double spread =
        std::chrono::duration<double>(totals.elapsed).count() * totals.elapsed_noise / 100;
    return text + printed(" +- %.9f seconds time elapsed  ( +-%6.2f%% )\n\n", spread,
                          totals.elapsed_noise);
  }
  text += " seconds time elapsed\n\n";
  if (!totals.cpu_times) return text;
  return text + printed("%18s seconds user\n%18s seconds sys\n\n",
                        seconds(totals.cpu_times->user).c_str(),
                        seconds(totals.cpu_times->system).c_str());
}

std::string StatTable::interval_heading() const {
  return is_for_people() ? "#           time             counts unit events\n" : "";
}

std::string StatTable::interval(const std::vector<StatRow>& rows, Duration since_start,
                                Duration length) const {
  return lines(*this, rows, seconds(since_start), length);
}

}  // namespace pmu64::monitor
