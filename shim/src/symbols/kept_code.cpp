// The format is a zstd stream of entries, each a tag and its fields. Numbers are LEB128. A text is
// its number in the order of first use, and that first use is followed by its length and bytes.
#include "kept_code.hpp"

#include "compression.hpp"
#include "pmu64/profile.hpp"

namespace pmu64 {
namespace {

enum KeptTag : std::uint8_t { named_place = 1, made_up_place = 2, kept_rule = 3 };

constexpr std::size_t largest_kept_code = std::size_t{64} << 20;
// The unwinder has room for no more.
constexpr std::uint64_t kept_register_count = 33;

// Yields zeros once the bytes have run out or are wrong.
class KeptReader {
 public:
  explicit KeptReader(Bytes bytes) : rest_(bytes) {}

  bool is_whole() const { return is_whole_; }
  bool has_more() const { return is_whole_ && !rest_.empty(); }

  std::uint64_t number(std::uint64_t limit = ~std::uint64_t{0}) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && has_more(); shift += 7) {
      const auto byte = std::to_integer<std::uint64_t>(rest_.front());
      rest_ = rest_.subspan(1);
      value |= (byte & 0x7f) << shift;
      if (byte >= 0x80) continue;
      if (value <= limit) return value;
      break;
    }
    is_whole_ = false;
    return 0;
  }
  std::uint32_t small(std::uint64_t limit) { return static_cast<std::uint32_t>(number(limit)); }

  std::string_view text() {
    const std::uint32_t index = small(texts_.size());
    if (index < texts_.size()) return texts_[index];
    const std::size_t size = small(largest_kept_code);
    is_whole_ = is_whole_ && size <= rest_.size();
    if (!is_whole_) return {};
    texts_.emplace_back(reinterpret_cast<const char*>(rest_.data()), size);
    rest_ = rest_.subspan(size);
    return texts_.back();
  }

  std::vector<DwarfOperation> expression() {
    std::vector<DwarfOperation> steps(small(255));
    for (DwarfOperation& step : steps)
      step = {static_cast<std::uint8_t>(number()), number(), number()};
    return steps;
  }

  FrameRule rule() {
    const std::uint64_t flags = number();
    FrameRule rule{.cfa_register = small(kept_register_count - 1),
                   .cfa_offset = static_cast<std::int64_t>(number()),
                   .cfa_expression = expression(),
                   .saved = std::vector<SavedRegister>(small(kept_register_count)),
                   .return_register = small(kept_register_count - 1),
                   .is_signal_frame = (flags & 1) != 0,
                   .is_outermost = (flags & 2) != 0,
                   .is_from_table = (flags & 4) != 0,
                   .is_frame_pointer_chain = (flags & 8) != 0,
                   .is_no_frame = (flags & 16) != 0};
    for (SavedRegister& saved : rule.saved) {
      saved = {small(kept_register_count - 1), static_cast<SavedRegister::Place>(number(3)),
               static_cast<std::int64_t>(number()), expression()};
    }
    return rule;
  }

 private:
  Bytes rest_;
  std::vector<std::string_view> texts_;
  bool is_whole_ = true;
};

}  // namespace

std::optional<KeptCode> KeptCode::unpack(Bytes packed) {
  KeptCode kept;
  bool fits = true;
  const auto expanded = zstd_decompressor()(packed, [&](Bytes piece) {
    fits = fits && kept.storage.size() < largest_kept_code;
    if (fits) kept.storage.insert(kept.storage.end(), piece.begin(), piece.end());
  });
  if (!expanded || !fits) return std::nullopt;
  KeptReader in(kept.storage);
  std::uint64_t offset = 0;
  std::uint64_t symbol_start = 0;
  while (in.has_more()) {
    const std::uint64_t tag = in.number(kept_rule);
    if (tag == kept_rule) {
      const std::uint64_t key = in.number();
      kept.rules[key] = in.rule();
      continue;
    }
    offset += in.number();
    symbol_start += in.number();
    KeptPlace& place =
        kept.places[offset] = {in.text(), offset - symbol_start, tag == made_up_place};
    place.source.resize(in.small(255));
    for (SourceFrame& frame : place.source) frame = {in.text(), in.text(), in.small(~0U)};
    kept.has_source = kept.has_source || !place.source.empty();
  }
  return in.is_whole() ? std::optional(std::move(kept)) : std::nullopt;
}

void KeptCodePacker::put(std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes_.push_back(static_cast<std::byte>(number | 0x80));
  bytes_.push_back(static_cast<std::byte>(number));
}

void KeptCodePacker::put_text(std::string_view text) {
  const auto [known, is_new] = texts_.try_emplace(text, texts_.size());
  put(known->second);
  if (!is_new) return;
  put(text.size());
  const Bytes letters = std::as_bytes(std::span(text));
  bytes_.insert(bytes_.end(), letters.begin(), letters.end());
}

void KeptCodePacker::put_expression(const std::vector<DwarfOperation>& steps) {
  put(steps.size());
  for (const DwarfOperation& step : steps) {
    put(step.code);
    put(step.operand);
    put(step.second_operand);
  }
}

void KeptCodePacker::add(std::uint64_t file_offset, const KeptPlace& place) {
  const std::uint64_t symbol_start = file_offset - place.symbol_offset;
  put(place.is_made_up ? made_up_place : named_place);
  put(file_offset - std::exchange(last_offset_, file_offset));
  put(symbol_start - std::exchange(last_symbol_start_, symbol_start));
  put_text(place.symbol);
  put(place.source.size());
  for (const SourceFrame& frame : place.source) {
    put_text(frame.inlined_function);
    put_text(frame.file);
    put(frame.line);
  }
}

void KeptCodePacker::add(std::uint64_t key, const FrameRule& rule) {
  put(kept_rule);
  put(key);
  put((rule.is_signal_frame ? 1 : 0) | (rule.is_outermost ? 2 : 0) | (rule.is_from_table ? 4 : 0) |
      (rule.is_frame_pointer_chain ? 8 : 0) | (rule.is_no_frame ? 16 : 0));
  put(rule.cfa_register);
  put(rule.cfa_offset);
  put_expression(rule.cfa_expression);
  put(rule.saved.size());
  put(rule.return_register);
  for (const SavedRegister& saved : rule.saved) {
    put(saved.number);
    put(static_cast<std::uint64_t>(saved.place));
    put(saved.operand);
    put_expression(saved.expression);
  }
}

std::vector<std::byte> KeptCodePacker::pack() const {
  if (bytes_.empty() || !has_profile_libraries()) return {};
  const PerfDataWriter::Compressor compress = zstd_compressor(3).value();
  const Bytes packed = compress(bytes_);
  return {packed.begin(), packed.end()};
}

}  // namespace pmu64
