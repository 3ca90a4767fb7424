#include "firefox.hpp"

#include <filesystem>

#include "json_text.hpp"

namespace pmu64::monitor {
namespace {

using Sample = SampleTable::Sample;
using Members = std::initializer_list<std::pair<const char*, std::string>>;

constexpr int user_category = 1;
constexpr int kernel_category = 2;

std::string json_object(Members members) {
  std::string object = "{";
  for (const auto& [key, value] : members)
    object.append(object.size() > 1 ? ",\"" : "\"").append(key).append("\":").append(value);
  return object + '}';
}

std::string milliseconds(std::uint64_t nanoseconds) {
  const std::string fraction = std::to_string(1'000'000 + nanoseconds % 1'000'000);
  return std::to_string(nanoseconds / 1'000'000) + '.' + fraction.substr(1);
}

std::string file_name(std::string_view path) { return std::filesystem::path(path).filename(); }

// Gives each distinct key the next number.
template <class Key>
struct Numbered {
  std::uint32_t operator()(const Key& key) {
    const auto [known, is_new] = numbers.try_emplace(key, keys.size());
    if (is_new) keys.push_back(key);
    return known->second;
  }

  std::map<Key, std::uint32_t> numbers;
  std::vector<Key> keys;
};

// The format stores a table as an array for each column.
class Table {
 public:
  explicit Table(std::initializer_list<const char*> names)
      : names_(names), columns_(names.size()) {}

  std::uint32_t size() const { return size_; }

  std::uint32_t add(std::initializer_list<std::string> row) {
    auto column = columns_.begin();
    for (const std::string& value : row) column++->append(size_ == 0 ? "" : ",").append(value);
    return size_++;
  }

  std::string json(const std::string& further_members = "") const {
    std::string object = "{" + further_members;
    for (std::size_t index = 0; index < names_.size(); ++index)
      object.append("\"").append(names_[index]).append("\":[").append(columns_[index]).append("],");
    return object + "\"length\":" + std::to_string(size_) + '}';
  }

 private:
  std::vector<const char*> names_;
  std::vector<std::string> columns_;
  std::uint32_t size_ = 0;
};

// One thread's tables, which hold only what its samples refer to.
class Track {
 public:
  Track(const SampleTable& table, Numbered<std::string_view>& libraries)
      : table_(table), libraries_(libraries) {}

  std::uint32_t stack_of(std::uint32_t stack) {
    std::vector<std::uint32_t> missing;
    for (auto at = stack; at != SampleTable::no_stack && !stack_numbers_.contains(at);
         at = table_.stacks[at].caller) {
      missing.push_back(at);
    }
    std::ranges::reverse(missing);
    for (const std::uint32_t at : missing) {
      const auto [caller, place] = table_.stacks[at];
      std::string prefix =
          caller == SampleTable::no_stack ? "null" : std::to_string(stack_numbers_[caller]);
      const std::uint32_t first = frames_of(place);
      for (std::uint32_t depth = 0; depth < table_.places[place].lines.size(); ++depth) {
        prefix = std::to_string(stacks.add(
            {prefix, std::to_string(first + depth), category_of(table_.places[place]), "0"}));
      }
      stack_numbers_[at] = stacks.size() - 1;
    }
    return stack_numbers_[stack];
  }

  Numbered<std::string> strings;
  Table stacks{"prefix", "frame", "category", "subcategory"};
  Table frames{"func",         "address",       "inlineDepth",    "category", "subcategory",
               "nativeSymbol", "innerWindowID", "implementation", "line",     "column"};
  Table functions{"name",          "resource",   "fileName",    "isJS",
                  "relevantForJS", "lineNumber", "columnNumber"};
  Table resources{"lib", "name", "host", "type"};

 private:
  struct Function {
    std::uint32_t number;
    std::string_view path;
  };

  static std::string category_of(const SampleTable::Place& place) {
    return std::to_string(place.in_kernel ? kernel_category : user_category);
  }

  std::string string_of(std::string_view text) {
    return std::to_string(strings(std::string(text)));
  }

  // The first of its frames, which run from the outermost inwards.
  std::uint32_t frames_of(std::uint32_t place_number) {
    const auto [known, is_new] = first_frames_.try_emplace(place_number, frames.size());
    if (!is_new) return known->second;
    const SampleTable::Place& place = table_.places[place_number];
    for (std::size_t depth = 0; depth < place.lines.size(); ++depth) {
      const SampleTable::Line& line = place.lines[place.lines.size() - 1 - depth];
      const Function function = function_of(line, place.object);
      // A function has one file here, so a line of another would mislead.
      const bool has_line = line.source.line != 0 && line.source.path == function.path;
      frames.add({std::to_string(function.number), "-1", std::to_string(depth), category_of(place),
                  "0", "null", "0", "null", has_line ? std::to_string(line.source.line) : "null",
                  "null"});
    }
    return known->second;
  }

  Function function_of(const SampleTable::Line& line, std::string_view object) {
    const std::string_view path = line.source.path;
    const auto [known, is_new] =
        function_numbers_.try_emplace({object, line.function}, Function{functions.size(), path});
    if (is_new) {
      functions.add({string_of(line.function), object.empty() ? "-1" : resource_of(object),
                     path.empty() ? "null" : string_of(path), "false", "false", "null", "null"});
    }
    return known->second;
  }

  std::string resource_of(std::string_view object) {
    const auto [known, is_new] = resource_numbers_.try_emplace(object, resources.size());
    const char* library_type = "1";
    if (is_new) {
      resources.add(
          {std::to_string(libraries_(object)), string_of(file_name(object)), "null", library_type});
    }
    return std::to_string(known->second);
  }

  const SampleTable& table_;
  Numbered<std::string_view>& libraries_;
  std::unordered_map<std::uint32_t, std::uint32_t> stack_numbers_;
  std::unordered_map<std::uint32_t, std::uint32_t> first_frames_;
  std::map<std::pair<std::string_view, std::string_view>, Function> function_numbers_;
  std::map<std::string_view, std::uint32_t> resource_numbers_;
};

// Where periods differ, samples are weighed by them.
std::string samples_json(const std::vector<const Sample*>& samples, Track& track,
                         std::uint64_t start, bool is_weighed, const RecordedEvent& event) {
  const bool is_time = counts_time(event);
  const bool is_cpu_time = is_time && !is_off_cpu(event);
  Table table{"stack", "time", "weight", "threadCPUDelta"};
  for (const Sample* sample : samples) {
    table.add({std::to_string(track.stack_of(sample->stack)), milliseconds(sample->time - start),
               !is_weighed ? "1"
               : is_time   ? milliseconds(sample->period)
                           : std::to_string(sample->period),
               is_cpu_time ? std::to_string(sample->period) : "null"});
  }
  return table.json(is_weighed && is_time ? R"("weightType":"tracing-ms",)"
                                          : R"("weightType":"samples",)");
}

std::string library_json(std::string_view object) {
  const std::string name = json_text(file_name(object));
  return json_object({{"name", name},
                      {"path", json_text(object)},
                      {"debugName", name},
                      {"debugPath", json_text(object)},
                      {"breakpadId", "\"\""},
                      {"codeId", "null"},
                      {"arch", "null"}});
}

std::string meta_json(const RecordingInfo& info, const RecordedEvent& event,
                      std::uint64_t first_period) {
  const bool has_frequency = (event.attr.flags & wire::attr_flag::freq) != 0;
  std::uint64_t interval = 1'000'000;
  if (has_frequency && event.attr.sample_period != 0) {
    interval = 1'000'000'000 / event.attr.sample_period;
  } else if (counts_time(event) && event.attr.sample_period == first_period) {
    interval = first_period;
  }
  return json_object(
      {{"version", "27"},
       {"preprocessedProfileVersion", "47"},
       {"product", json_text(event.name + (info.hostname.empty() ? "" : " on " + info.hostname))},
       {"importedFrom", "\"pmu64\""},
       {"oscpu", json_text("Linux " + info.os_release + ' ' + info.architecture)},
       {"interval", milliseconds(std::max<std::uint64_t>(interval, 1000))},
       {"startTime", "0"},
       {"processType", "0"},
       {"stackwalk", "1"},
       {"symbolicated", "true"},
       {"symbolicationNotSupported", "true"},
       {"usesOnlyOneStackType", "true"},
       {"sourceCodeIsNotOnSearchfox", "true"},
       {"sampleUnits", R"({"time":"ms","eventDelay":"ms","threadCPUDelta":"ns"})"},
       {"markerSchema", "[]"},
       {"categories", R"([{"name":"Other","color":"grey","subcategories":["Other"]},)"
                      R"({"name":"User","color":"yellow","subcategories":["Other"]},)"
                      R"({"name":"Kernel","color":"orange","subcategories":["Other"]}])"}});
}

}  // namespace

std::string FirefoxExport::bytes() const {
  struct Periods {
    std::uint64_t first;
    bool differ = false;
  };
  std::map<std::uint32_t, Periods> periods;                                   // By event.
  std::map<std::uint32_t, std::string_view> process_names;                    // By pid.
  std::map<std::array<std::uint32_t, 3>, std::vector<const Sample*>> tracks;  // By pid, tid, event.
  std::uint64_t start = UINT64_MAX;
  for (const Sample& sample : samples_) {
    const SampleTable::Thread& thread = table_.threads[sample.thread];
    tracks[{thread.pid, thread.tid, sample.event}].push_back(&sample);
    Periods& known = periods.try_emplace(sample.event, Periods{sample.period}).first->second;
    known.differ = known.differ || known.first != sample.period;
    if (thread.pid == thread.tid || !process_names.contains(thread.pid))
      process_names[thread.pid] = thread.command;
    start = std::min(start, sample.time);
  }
  if (periods.empty()) periods[0] = {};
  const std::uint32_t first_event = periods.begin()->first;

  Numbered<std::string_view> libraries;
  std::string threads;
  for (auto& [key, samples] : tracks) {
    const auto [pid, tid, event_number] = key;
    const RecordedEvent& event = reader_.events()[event_number];
    std::ranges::sort(samples, {}, &Sample::time);
    const bool is_first = event_number == first_event;
    const std::string command(table_.threads[samples.back()->thread].command);
    Track track(table_, libraries);
    const std::string sample_table =
        samples_json(samples, track, start, periods[event_number].differ || !is_first, event);
    const std::string born = milliseconds(samples.front()->time - start);
    threads += threads.empty() ? "" : ",\n";
    threads += json_object(
        {{"name", json_text(is_first ? command : command + " (" + event.name + ')')},
         {"processName", json_text(process_names[pid])},
         {"pid", json_text(std::to_string(pid))},
         {"tid", is_first ? std::to_string(tid)
                          : json_text(std::to_string(tid) + '.' + std::to_string(event_number))},
         {"isMainThread", is_first && pid == tid ? "true" : "false"},
         {"processType", "\"default\""},
         {"processStartupTime", "0"},
         {"processShutdownTime", "null"},
         {"registerTime", born},
         {"unregisterTime", "null"},
         {"pausedRanges", "[]"},
         {"samples", sample_table},
         {"markers", Table{"data", "name", "startTime", "endTime", "phase", "category"}.json()},
         {"stackTable", track.stacks.json()},
         {"frameTable", track.frames.json()},
         {"funcTable", track.functions.json()},
         {"resourceTable", track.resources.json()},
         {"nativeSymbols", Table{"libIndex", "address", "name", "functionSize"}.json()},
         {"stringArray", json_array(track.strings.keys, json_text)}});
  }
  return json_object({{"meta", meta_json(reader_.info(), reader_.events()[first_event],
                                         periods[first_event].first)},
                      {"libs", json_array(libraries.keys, library_json)},
                      {"pages", "[]"},
                      {"counters", "[]"},
                      {"threads", '[' + threads + ']'}}) +
         '\n';
}

}  // namespace pmu64::monitor
