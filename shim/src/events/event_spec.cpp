// The grammar of event lists: commas, braces and modifiers.
#include "pmu64/event_spec.hpp"

#include <algorithm>

#include "event_names.hpp"
#include "text.hpp"

namespace pmu64 {
namespace {

namespace flag = wire::attr_flag;
using Specs = std::vector<EventSpec>;

// Far above any real list; they keep wildcards from multiplying without end.
constexpr std::size_t longest_list = 1U << 16;
constexpr std::size_t most_events = 1U << 14;
constexpr std::string_view modifier_letters = "ukhIGHpPDeS";

Error syntax_error(std::string_view text, const std::string& what, const char* cure = "") {
  return {.code = Errc::invalid_argument, .cause = in_quotes(text) + " " + what, .cure = cure};
}

// Chosen levels count and the others do not; a group's modifiers add to what a member chose.
void choose_levels(std::uint64_t& flags, std::uint64_t all_exclusions, std::uint64_t chosen) {
  if (chosen == 0) return;
  if ((flags & all_exclusions) == 0) flags |= all_exclusions;
  flags &= ~chosen;
}

// As in perf, guests are left out of an event with no modifier, or with u or p. That holds where
// the PMU can tell them apart, whereas G and H must hold: see EventSpec::may_count_guests.
void choose_sides(EventSpec& spec, std::string_view modifiers) {
  wire::EventAttr& attr = spec.attr;
  const auto has = [&](const char* any) { return modifiers.find_first_of(any) != modifiers.npos; };
  const bool was_chosen = !spec.may_count_guests;
  if (has("GH")) {
    if (!was_chosen) attr.flags |= flag::exclude_guest | flag::exclude_host;
    if (has("G")) attr.flags &= ~flag::exclude_guest;
    if (has("H")) attr.flags &= ~flag::exclude_host;
    spec.may_count_guests = false;
  } else if (!was_chosen && (modifiers.empty() || has("up"))) {
    attr.flags |= flag::exclude_guest;
  }
}

Result<void> apply_modifiers(EventSpec& spec, std::string_view modifiers, bool leads = true) {
  const auto if_given = [&](char letter, std::uint64_t bits) {
    return modifiers.find(letter) != std::string_view::npos ? bits : 0;
  };
  std::uint64_t& flags = spec.attr.flags;
  auto precision = std::ranges::count(modifiers, 'p') +
                   ((flags & flag::precise_ip) >> std::countr_zero(flag::precise_ip));
  if (modifiers.find_first_not_of(modifier_letters) != std::string_view::npos || precision > 3) {
    return syntax_error(modifiers, "is not a list of modifiers",
                        "they are u, k, h, I, G, H, p (up to ppp), P, D, e and S");
  }
  if (modifiers.find('P') != std::string_view::npos) {
    spec.may_lower_precision = true;
    precision = 3;
  }
  const std::uint64_t levels = if_given('u', flag::exclude_user) |
                               if_given('k', flag::exclude_kernel) |
                               if_given('h', flag::exclude_hv);
  if (levels != 0 && !spec.may_exclude_kernel) {
    flags &= ~levels;
  } else {
    choose_levels(flags, flag::exclude_user | flag::exclude_kernel | flag::exclude_hv, levels);
  }
  if (levels != 0) spec.may_exclude_kernel = false;
  choose_sides(spec, modifiers);
  flags =
      (flags & ~flag::precise_ip) | wire::precise_ip_flags(static_cast<std::uint32_t>(precision));
  flags |= if_given('I', flag::exclude_idle);
  if (leads) flags |= if_given('D', flag::pinned) | if_given('e', flag::exclusive);
  spec.attr.sample_type |= if_given('S', wire::sample_field::read);
  return {};
}

struct Unmodified {
  Specs specs;
  std::string_view modifiers;
};

// mem:ADDRESS[/LENGTH][:ACCESS][:MODIFIERS]
Result<Unmodified> parse_breakpoint(std::string_view text) {
  auto [place, rest] = cut(text.substr(4), ':');
  const auto [address_text, length_text] = cut(place, '/');
  const auto address = parse_integer<std::uint64_t>(address_text);
  const auto length = parse_integer<std::uint64_t>(length_text.value_or("0"));
  if (!address || !length) {
    return syntax_error(text, "is not a breakpoint", "write mem:ADDRESS[/LENGTH][:rwx]");
  }
  std::uint32_t access = wire::breakpoint_type::read | wire::breakpoint_type::write;
  const auto [letters, modifiers] = cut(rest.value_or(""), ':');
  if (!letters.empty() && letters.find_first_not_of("rwx") == std::string_view::npos) {
    access = 0;
    for (const char letter : letters) access |= 1U << std::string_view("rwx").find(letter);
    rest = modifiers;
  }
  EventSpec spec = breakpoint(*address, access, *length);
  spec.name = text;
  return Unmodified{{spec}, rest.value_or("")};
}

// PMU/TERMS/MODIFIERS
Result<Unmodified> parse_terms(std::string_view text, const EventSources& sources) {
  const auto [pmu, rest] = cut(text, '/');
  auto [terms, modifiers] = cut(*rest, '/');
  if (!modifiers) return syntax_error(text, "lacks its closing '/'");
  if (modifiers->starts_with(':')) modifiers->remove_prefix(1);
  auto spec = event_with_terms(pmu, terms, sources);
  if (!spec) return spec.error();
  if (spec->name.empty()) spec->name = text;
  return Unmodified{{*spec}, *modifiers};
}

// A vendor's name may hold colons of its own, so only what follows the last can be modifiers.
std::optional<Unmodified> look_up(std::string_view text, const EventLookup& lookup) {
  const std::size_t colon = text.rfind(':');
  const bool has_modifiers =
      colon != std::string_view::npos &&
      text.find_first_not_of(modifier_letters, colon + 1) == std::string_view::npos;
  auto spec = lookup(has_modifiers ? text.substr(0, colon) : text);
  if (!spec) return std::nullopt;
  const std::string_view modifiers = has_modifiers ? text.substr(colon + 1) : "";
  // PMU/NAME/ says that it counts on one kind of core alone.
  spec->name = spec->name.ends_with('/') ? spec->name.append(modifiers) : std::string(text);
  return Unmodified{{*spec}, modifiers};
}

// NAME[:MODIFIERS] or SYSTEM:TRACEPOINT[:MODIFIERS]
Result<Unmodified> parse_named(std::string_view text, const EventSources& sources,
                               const EventLookup& lookup) {
  const auto [name, rest] = cut(text, ':');
  if (const auto spec = generic_event(name)) {
    Unmodified result{{*spec}, rest.value_or("")};
    result.specs[0].name = text;
    return result;
  }
  if (const auto pmus = pmus_with_alias(name, sources); !pmus.empty()) {
    Unmodified result{{}, rest.value_or("")};
    for (const std::string& pmu : pmus) {
      auto spec = event_with_terms(pmu, name, sources);
      if (!spec) return spec.error();
      spec->name = text;
      if (pmus.size() > 1)
        spec->name = (pmu + '/').append(name).append("/").append(result.modifiers);
      result.specs.push_back(std::move(*spec));
    }
    return result;
  }
  if (auto found = lookup ? look_up(text, lookup) : std::nullopt) return *found;
  if (!rest || rest->find_first_not_of(modifier_letters) == std::string_view::npos) {
    return Error{.code = Errc::unknown_event,
                 .cause = "there is no event " + in_quotes(name),
                 .cure = "'pmu64 list' shows this machine's events"};
  }
  const auto [tracepoint, modifiers] = cut(*rest, ':');
  auto specs = tracepoints(name, tracepoint, sources);
  if (!specs) return specs.error();
  for (EventSpec& spec : *specs) {
    if (modifiers) spec.name.append(":").append(*modifiers);
  }
  return Unmodified{*specs, modifiers.value_or("")};
}

// More than one for tracepoints with wildcards, and for a name that several PMUs have.
Result<Specs> parse_item(std::string_view text, const EventSources& sources,
                         const EventLookup& lookup) {
  auto parsed = text.starts_with("mem:")                   ? parse_breakpoint(text)
                : text.find('/') != std::string_view::npos ? parse_terms(text, sources)
                                                           : parse_named(text, sources, lookup);
  if (!parsed) return parsed.error();
  for (EventSpec& spec : parsed->specs) {
    if (auto applied = apply_modifiers(spec, parsed->modifiers); !applied) return applied.error();
  }
  return parsed->specs;
}

// Splits at the commas that are outside braces and outside a PMU's slashes.
std::vector<std::string_view> split_items(std::string_view list) {
  std::vector<std::string_view> items;
  bool in_braces = false;
  bool in_terms = false;
  std::size_t start = 0;
  std::size_t event_start = 0;
  for (std::size_t at = 0; at <= list.size(); ++at) {
    const char letter = at < list.size() ? list[at] : ',';
    if (letter == ' ' && at == event_start) ++event_start;
    // A breakpoint's one slash comes before its length.
    if (letter == '/' && !list.substr(event_start).starts_with("mem:")) in_terms = !in_terms;
    if (in_terms && at < list.size()) continue;
    if (letter == '{' || letter == '}') in_braces = letter == '{';
    if (letter == '{' || letter == ',') event_start = at + 1;
    if (letter != ',' || (in_braces && at < list.size())) continue;
    std::string_view item = list.substr(start, at - start);
    while (item.starts_with(' ')) item.remove_prefix(1);
    while (item.ends_with(' ')) item.remove_suffix(1);
    items.push_back(item);
    start = at + 1;
  }
  return items;
}

// {EVENT,...}[:MODIFIERS]
Result<EventGroup> parse_group(std::string_view text, const EventSources& sources,
                               const EventLookup& lookup) {
  const auto [members, rest] = cut(text.substr(1), '}');
  if (!rest || members.find('{') != std::string_view::npos ||
      (!rest->empty() && !rest->starts_with(':'))) {
    return syntax_error(text, "is not a group", "write {EVENT,EVENT}:MODIFIERS, without nesting");
  }
  const auto singles = parse_events(members, sources, lookup);
  if (!singles) return singles.error();
  EventGroup group;
  for (const EventGroup& single : *singles) {
    group.push_back(single.front());
    if (rest->size() <= 1) continue;
    auto applied = apply_modifiers(group.back(), rest->substr(1), group.size() == 1);
    if (!applied) return applied.error();
  }
  return group;
}

}  // namespace

Result<std::vector<EventGroup>> parse_events(std::string_view list, const EventSources& sources) {
  return parse_events(list, sources, {});
}

Result<std::vector<EventGroup>> parse_events(std::string_view list, const EventSources& sources,
                                             const EventLookup& lookup) {
  const Error too_long{.code = Errc::invalid_argument,
                       .cause = "an event list may have 65536 characters and 16384 events"};
  if (list.size() > longest_list) return too_long;
  if (list.find('\0') != std::string_view::npos) {
    return Error{.code = Errc::invalid_argument, .cause = "an event list holds a NUL character"};
  }
  std::vector<EventGroup> groups;
  std::size_t events = 0;
  for (const std::string_view item : split_items(list)) {
    if (item.empty()) return syntax_error(list, "lacks an event's name");
    const bool grouped = item.starts_with('{');
    const auto specs =
        grouped ? parse_group(item, sources, lookup) : parse_item(item, sources, lookup);
    if (!specs) return specs.error();
    events += specs->size();
    if (events > most_events) return too_long;
    if (grouped) {
      groups.push_back(*specs);
      continue;
    }
    for (const EventSpec& spec : *specs) groups.push_back({spec});
  }
  return groups;
}

Result<EventSpec> parse_event(std::string_view name, const EventSources& sources) {
  const auto groups = parse_events(name, sources);
  if (!groups) return groups.error();
  if (groups->size() != 1 || groups->front().size() != 1) {
    return syntax_error(name, "names more than one event");
  }
  return groups->front().front();
}

EventSpec breakpoint(std::uint64_t address, std::uint32_t access, std::uint64_t length) {
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr;
  const bool code = (access & wire::breakpoint_type::execute) != 0;
  return {.name = std::string("mem:0x").append(digits.data(), end),
          .attr = {.type = wire::event_type::breakpoint,
                   .bp_type = access,
                   .config1 = address,
                   .config2 = length != 0 || code ? length : 4}};
}

}  // namespace pmu64
