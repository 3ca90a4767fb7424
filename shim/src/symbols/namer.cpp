#include "namer.hpp"

#include <elf.h>

#include <algorithm>
#include <charconv>

namespace pmu64 {
namespace {

std::optional<std::uint64_t> start_of_unnamed_function(CodeObject::Contents& contents,
                                                       std::uint64_t address) {
  if (!contents.unwind_entries) {
    contents.unwind_entries = contents.elf->unwind_entries();
    std::ranges::sort(*contents.unwind_entries, {}, &AddressRange::start);
  }
  const std::vector<AddressRange>& entries = *contents.unwind_entries;
  const auto above = std::ranges::upper_bound(entries, address, {}, &AddressRange::start);
  if (above != entries.begin() && address < std::prev(above)->end) return std::prev(above)->start;
  if (contents.elf->header().machine != EM_ARM) return std::nullopt;
  const ArmFunction* function = contents.arm_functions->around(static_cast<std::uint32_t>(address));
  if (function == nullptr) return std::nullopt;
  return function->bounds().function_start;
}

}  // namespace

Namer::Recent& Namer::recent_at(CodeObject& object, std::uint64_t file_offset) {
  const auto low = static_cast<std::uint32_t>(file_offset);
  Recent& recent = recent_[(low ^ low >> 12) % 4096];
  if (recent.object != &object || recent.file_offset != file_offset)
    recent = {&object, file_offset};
  return recent;
}

Namer::Function Namer::function_at(CodeObject& object, std::uint64_t file_offset) {
  Recent& recent = recent_at(object, file_offset);
  if (recent.function.name.empty()) recent.function = find_function(object, file_offset);
  return recent.function;
}

std::span<const SourceFrame> Namer::source_at(CodeObject& object, std::uint64_t file_offset) {
  if (object.kind != CodeObject::Kind::file) return {};
  Recent& recent = recent_at(object, file_offset);
  if (!recent.source) recent.source = find_source(object, file_offset);
  return *recent.source;
}

// Files that the user points to, or that have a name where the recorded machine had none, come
// first.
Namer::Function Namer::find_function(CodeObject& object, std::uint64_t file_offset) {
  const KeptPlace* kept = kept_place(object, file_offset);
  if (kept == nullptr) {
    objects_.loaded(object);
    const Function function = by_symbol(object, file_offset);
    return function.name.empty() ? by_bounds(object, file_offset) : function;
  }
  const bool in_kernel =
      object.kind == CodeObject::Kind::kernel || object.kind == CodeObject::Kind::module;
  const ProfileOptions& options = objects_.options();
  if (!(in_kernel ? options.kallsyms : options.symfs).empty() || kept->is_made_up ||
      kept->symbol.empty()) {
    objects_.quietly_loaded(object);
    if (const Function function = by_symbol(object, file_offset); !function.name.empty())
      return function;
  }
  return {kept->symbol, kept->symbol_offset, kept->is_made_up};
}

Namer::Function Namer::by_symbol(CodeObject& object, std::uint64_t file_offset) {
  std::optional<std::uint64_t> address = file_offset;
  if (object.contents.elf) address = object.contents.elf->address_of(file_offset);
  if (object.kind == CodeObject::Kind::kernel) *address += objects_.kernel_shift();
  SymbolTable& table = objects_.symbols(object);
  const Symbol* symbol = address && !table.empty() ? table.find(*address) : nullptr;
  return symbol != nullptr ? Function{symbol->name, *address - symbol->start} : Function{};
}

Namer::Function Namer::by_bounds(CodeObject& object, std::uint64_t file_offset) {
  const auto address =
      object.contents.elf ? object.contents.elf->address_of(file_offset) : std::nullopt;
  const auto start = address ? start_of_unnamed_function(object.contents, *address) : std::nullopt;
  if (!start) return {};
  const std::uint64_t offset = *address - *start;
  std::array<char, 16> digits{};
  char* end =
      std::to_chars(digits.data(), digits.data() + digits.size(), file_offset - offset, 16).ptr;
  std::string name = object.name.substr(object.name.rfind('/') + 1) + "+0x";
  return {*made_up_.insert(name.append(digits.data(), end)).first, offset, true};
}

std::span<const SourceFrame> Namer::find_source(CodeObject& object, std::uint64_t file_offset) {
  const KeptPlace* kept = kept_place(object, file_offset);
  if (kept != nullptr && object.kept.has_source) return kept->source;
  if (kept == nullptr) objects_.loaded(object);
  if (objects_.quietly_loaded(object).with_source == nullptr) return {};
  const auto [entry, is_new] = object.contents.sources.try_emplace(file_offset);
  if (is_new) show(entry->second = stored_source_at(object, file_offset));
  return entry->second;
}

std::vector<SourceFrame> Namer::stored_source_at(CodeObject& object, std::uint64_t file_offset) {
  CodeObject::Contents& contents = objects_.quietly_loaded(object);
  const auto address =
      contents.with_source != nullptr ? contents.elf->address_of(file_offset) : std::nullopt;
  return address ? contents.with_source->source_frames(*address) : std::vector<SourceFrame>{};
}

const KeptPlace* Namer::kept_place(CodeObject& object, std::uint64_t file_offset) {
  auto& places = objects_.kept(object).places;
  const auto found = places.find(file_offset);
  if (found == places.end()) return nullptr;
  KeptPlace& place = found->second;
  if (!std::exchange(place.is_prepared, true)) {
    place.symbol = shown(place.symbol, true);
    show(place.source);
  }
  return &place;
}

std::string_view Namer::shown(std::string_view stored, bool is_function) {
  const auto [entry, is_new] = shown_.try_emplace(stored);
  if (is_new) entry->second = shown_name(stored, is_function && objects_.options().demangle);
  return entry->second;
}

void Namer::show(std::vector<SourceFrame>& frames) {
  for (SourceFrame& frame : frames)
    frame = {shown(frame.inlined_function, true), shown(frame.file, false), frame.line};
}

}  // namespace pmu64
