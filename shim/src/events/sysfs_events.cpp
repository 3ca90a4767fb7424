// The events that the kernel describes in files: PMUs' terms and aliases, and tracepoints.
#include <fnmatch.h>

#include <algorithm>

#include "event_names.hpp"
#include "pmu64/kernel.hpp"
#include "pmu64/target.hpp"
#include "system.hpp"
#include "text.hpp"

namespace pmu64 {
namespace {

std::string path_in(const std::string& folder, std::string_view name) {
  return (folder + '/').append(name);
}

// The name in `folder` that equals `name`, exactly or else in another letter case.
std::string spelled_as_in(const std::string& folder, std::string_view name) {
  std::string spelling(name);
  for (const std::string& entry : sys::list_folder(folder).value_or(std::vector<std::string>{})) {
    if (entry == name) return entry;
    if (lower_case(entry) == lower_case(name)) spelling = entry;
  }
  return spelling;
}

// Names come from users, and must not lead out of the folder.
std::optional<std::string> read_entry(const std::string& folder, std::string_view name,
                                      const char* suffix = "") {
  if (folder.empty() || name.empty() || name.starts_with('.')) return std::nullopt;
  if (auto line = sys::read_line(path_in(folder, name) + suffix); line || errno != ENOENT)
    return line;
  return sys::read_line(path_in(folder, spelled_as_in(folder, name)) + suffix);
}

std::string listed(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list.append(list.empty() ? "" : ", ").append(name);
  return list.empty() ? "none" : list;
}

std::uint64_t* config_word(wire::EventAttr& attr, std::string_view name) {
  if (name == "config") return &attr.config;
  if (name == "config1") return &attr.config1;
  if (name == "config2") return &attr.config2;
  return name == "config3" ? &attr.config3 : nullptr;
}

// Spreads `value` over the bits that a format such as "config:0-7,32-35" names.
Result<void> deposit(wire::EventAttr& attr, std::string_view term, std::string_view format,
                     std::uint64_t value) {
  const auto [word_name, ranges] = cut(format, ':');
  std::uint64_t* word = config_word(attr, word_name);
  const auto bits = parse_cpu_list(ranges.value_or(""));  // The two lists have one syntax.
  if (word == nullptr || !bits || bits->back() >= 64) {
    return Error{
        .code = Errc::not_supported,
        .cause = "term " + in_quotes(term) + " has the unknown format " + in_quotes(format)};
  }
  for (const std::int32_t bit : *bits) {
    *word = (*word & ~(std::uint64_t{1} << bit)) | (value & 1) << bit;
    value >>= 1;
  }
  if (value == 0) return {};
  return Error{.code = Errc::invalid_argument,
               .cause = "the value of term " + in_quotes(term) + " does not fit in its " +
                        std::to_string(bits->size()) + " bits"};
}

class TermReader {
 public:
  /// `pmu_folder` is empty for a generic event, which has only the common terms.
  TermReader(EventSpec& spec, const std::string& pmu_folder)
      : spec_(spec),
        formats_(pmu_folder.empty() ? "" : pmu_folder + "/format"),
        aliases_(pmu_folder.empty() ? "" : pmu_folder + "/events") {}

  Result<void> apply_all(std::string_view terms) {
    if (auto applied = apply_list(terms, true); !applied || required_.empty()) return applied;
    return Error{.code = Errc::invalid_argument,
                 .cause = "the event needs a value for " + listed(required_)};
  }

 private:
  Result<void> apply_list(std::string_view terms, bool from_user) {
    for (const std::string_view term : split(terms, ',')) {
      const auto [name, value] = cut(term, '=');
      const auto alias = from_user && !value ? read_entry(aliases_, name) : std::nullopt;
      if (!from_user && value == "?") {
        required_.push_back(lower_case(name));
      } else if (auto applied = alias ? apply_alias(name, *alias) : apply(name, value); !applied) {
        return applied;
      }
    }
    return {};
  }

  Result<void> apply_alias(std::string_view name, const std::string& terms) {
    spec_.unit = read_entry(aliases_, name, ".unit").value_or("");
    if (const auto text = read_entry(aliases_, name, ".scale")) {
      std::from_chars(text->data(), text->data() + text->size(), spec_.scale);
    }
    return apply_list(terms, false);
  }

  Result<void> apply(std::string_view spelling, std::optional<std::string_view> text) {
    const std::string name = lower_case(spelling);
    std::erase(required_, name);
    if (name == "name" && text && !text->empty()) {
      spec_.name = *text;
      return {};
    }
    wire::EventAttr& attr = spec_.attr;
    const auto format = read_entry(formats_, name);
    std::uint64_t* word =
        name == "period" || name == "freq" ? &attr.sample_period : config_word(attr, name);
    if (word == nullptr && !format) {
      const auto known = sys::list_folder(formats_).value_or(std::vector<std::string>{});
      return Error{
          .code = Errc::unknown_event,
          .cause = "there is no term or event " + in_quotes(name),
          .cure = "besides config, config1 to config3, period, freq and name, the terms are: " +
                  listed(known)};
    }
    const auto value = parse_integer<std::uint64_t>(text.value_or("1"));
    if (!value) {
      return Error{
          .code = Errc::invalid_argument,
          .cause = "term " + in_quotes(name) + " needs a 64-bit number, not " + in_quotes(*text)};
    }
    if (word == nullptr) return deposit(attr, name, *format, *value);
    *word = *value;
    if (name == "freq") attr.flags |= wire::attr_flag::freq;
    if (name == "period") attr.flags &= ~wire::attr_flag::freq;
    return {};
  }

  EventSpec& spec_;
  std::string formats_;
  std::string aliases_;
  std::vector<std::string> required_;
};

std::vector<std::string> matching(const std::string& folder, std::string_view pattern) {
  auto names = sys::list_folder(folder).value_or(std::vector<std::string>{});
  std::erase_if(names, [glob = std::string(pattern)](const std::string& name) {
    return fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) != 0;
  });
  return names;
}

}  // namespace

std::vector<std::string> pmu_names(const EventSources& sources) {
  return matching(sources.pmus, "*");
}

std::vector<std::string> pmus_with_alias(std::string_view name, const EventSources& sources) {
  std::vector<std::string> pmus = pmu_names(sources);
  std::erase_if(pmus, [&](const std::string& pmu) {
    return !read_entry(path_in(sources.pmus, pmu) + "/events", name);
  });
  return pmus;
}

std::vector<ListedEvent> list_events(const EventSources& sources) {
  std::vector<ListedEvent> events = list_generic_events();
  for (const std::string& pmu : pmu_names(sources)) {
    for (const std::string& name : matching(path_in(sources.pmus, pmu) + "/events", "*")) {
      // A name with a dot is an event's unit or scale.
      if (name.find('.') != std::string::npos) continue;
      events.push_back({ListedEvent::Kind::pmu, name, path_in(pmu, name) + '/'});
    }
  }
  if (const auto specs = tracepoints("*", "*", sources)) {
    for (const EventSpec& spec : *specs)
      events.push_back({ListedEvent::Kind::tracepoint, spec.name});
  }
  return events;
}

bool pmu_has_term(std::uint32_t type, std::string_view term, const EventSources& sources) {
  return std::ranges::any_of(pmu_names(sources), [&](const std::string& pmu) {
    return read_entry(sources.pmus, pmu, "/type") == std::to_string(type) &&
           read_entry(path_in(sources.pmus, pmu) + "/format", term);
  });
}

Result<EventSpec> event_with_terms(std::string_view pmu, std::string_view terms,
                                   const EventSources& sources) {
  std::optional<EventSpec> spec;
  std::string folder;
  if (const auto type =
          parse_integer<std::uint32_t>(read_entry(sources.pmus, pmu, "/type").value_or(""))) {
    folder = path_in(sources.pmus, spelled_as_in(sources.pmus, pmu));
    spec = EventSpec{.attr = {.type = *type}};
    if (auto cpus = parse_cpu_list(read_entry(folder, "cpumask").value_or(""))) spec->cpus = *cpus;
  } else {
    spec = generic_event(pmu);
  }
  if (!spec) {
    return Error{.code = Errc::unknown_event,
                 .cause = "there is no PMU " + in_quotes(pmu),
                 .cure = "this machine has: " + listed(pmu_names(sources))};
  }
  spec->name.clear();
  if (auto applied = TermReader(*spec, folder).apply_all(terms); !applied) return applied.error();
  return *spec;
}

Result<std::vector<EventSpec>> tracepoints(std::string_view system, std::string_view name,
                                           const EventSources& sources) {
  const std::string quoted = in_quotes(std::string(system).append(":").append(name));
  if (!sys::list_folder(sources.tracepoints)) {
    const int failure = errno;
    Error error = Error::from_errno(
        "cannot look for tracepoint " + quoted + " in " + sources.tracepoints, failure);
    if (failure == ENOENT) error.code = Errc::unknown_event;
    error.cure = failure == ENOENT ? "mount it with 'mount -t tracefs nodev /sys/kernel/tracing'"
                                   : "run as root, or remount tracefs with '-o mode=755'";
    return error;
  }
  std::vector<EventSpec> specs;
  for (const std::string& folder_name : matching(sources.tracepoints, system)) {
    const std::string folder = path_in(sources.tracepoints, folder_name);
    for (const std::string& event : matching(folder, name)) {
      const auto text = read_entry(folder, event, "/id");
      if (!text && errno == EACCES)
        return Error::from_errno("cannot read tracepoint " + quoted, EACCES);
      const auto id = parse_integer<std::uint64_t>(text.value_or(""));
      if (!id) continue;  // A control file, such as "enable".
      specs.push_back({.name = std::string(folder_name).append(":").append(event),
                       .attr = {.type = wire::event_type::tracepoint, .config = *id}});
    }
  }
  if (!specs.empty()) return specs;
  return Error{.code = Errc::unknown_event,
               .cause = "there is no event or tracepoint " + quoted,
               .cure = "the tracepoints are the folders in " + sources.tracepoints};
}

}  // namespace pmu64
