#include "audit/kernel/judge.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetOperations.h>

#include "audit/evaluate/memory.hpp"
#include "model/layout.hpp"

namespace abiparity::audit {
namespace {

using Cause = CallCause;
using Content = Write::Content;
using Need = Read::Need;

ByteSpan bytes_of(const Span& span) { return {span.offset, span.size}; }

bool agrees(const Span& span, const Spot& spot) {
  return span.offset == spot.bytes.offset && (span.size == spot.bytes.size || spot.is_union);
}

bool overlaps(const Span& span, const Spot& spot) {
  return span.overlaps(spot.bytes.offset, spot.bytes.size);
}

/// A part of the member, or a run of bytes that takes it along.
bool carries(const Span& span, const Spot& spot) {
  const bool is_inside =
      span.offset >= spot.bytes.offset && span.end() <= spot.bytes.offset + spot.bytes.size;
  return overlaps(span, spot) && (is_inside || span.is_bulk || spot.is_union);
}

bool have_one_name(const Span& left, const Span& right) {
  return left.field && right.field && left.field.name() == right.field.name();
}

const Gap* first_gap(const Trace& trace) {
  const auto gap = llvm::find_if(
      trace.gaps, [](const Gap& known) { return known.kind != Gap::Kind::Comparison; });
  return gap == trace.gaps.end() ? nullptr : &*gap;
}

class DataJudge {
 public:
  DataJudge(ProgramView& programs, AbiPair pair, const Trace& native, const Trace& compat,
            ArgumentLayout::Hints hints)
      : programs_(programs),
        native_(native),
        compat_(compat),
        layout_(programs, pair, native, compat, std::move(hints)) {
    for (const Read& read : compat.reads) compat_reads_[read.site].push_back(&read);
  }

  Judgement judge() {
    check_work();
    llvm::MapVector<Id, std::vector<const Read*>> by_span;
    for (const Read& read : native_.reads) {
      if (read.need != Need::Moved) by_span[read.span].push_back(&read);
    }
    for (const auto& [span, reads] : by_span) check_input(span, reads);
    for (const Write& write : native_.writes) {
      if (is_value(write)) check_output(write);
    }
    for (const Transfer& transfer : compat_.transfers) check_extent(transfer);
    for (const SizeTest& test : native_.size_tests) check_size_test(test);
    check_argument();
    if (compat_.unextended_argument && !native_.unextended_argument) {
      report({{.cause = Cause::UnextendedArgument}, *compat_.unextended_argument});
    }
    for (const Site site : compat_.argument_extensions)
      is_converted_ |= !native_.argument_extensions.contains(site);
    if (is_converted_) report({{.cause = Cause::Converted}});
    if (const Gap* gap = first_gap(compat_)) report(explain_gap(*gap));
    if (const Gap* gap = first_gap(native_)) {
      Judgement unknown = explain_gap(*gap);
      unknown.is_in_native_trace = true;
      report(unknown);
    }
    return std::move(worst_);
  }

 private:
  /// A fault outweighs a doubt, and a doubt outweighs success. Of equals, the first stands.
  void report(Judgement judgement) {
    const auto weight = [](Cause cause) {
      constexpr int of_verdict[] = {0, 1, 6, 5, 4};
      const bool is_warning =
          cause == Cause::AgreesIfZeroed || cause == Cause::ConvertedWithoutMember;
      return is_warning ? 2 : of_verdict[static_cast<int>(verdict_of(cause))];
    };
    CallFacts& facts = judgement.facts;
    const bool is_misplaced = facts.cause == Cause::Unconverted || facts.cause == Cause::WrongTwin;
    // The right bytes, but behind a pointer that the two runs reach in different ways.
    if (is_misplaced && facts.user_bytes == facts.kernel_bytes) facts.cause = Cause::UnprovenMember;
    if (weight(judgement.facts.cause) > weight(worst_.facts.cause)) worst_ = std::move(judgement);
  }

  /// `taken` is what the compat run made of the member, if anything.
  Judgement about(Cause cause, const Spot& spot, const Span* taken, const Where& where,
                  bool is_outward) {
    Judgement judgement{{.cause = cause,
                         .member = spot.path,
                         .user_bytes = spot.bytes,
                         .is_outward = is_outward,
                         .is_signed = spot.is_signed},
                        where};
    CallFacts& facts = judgement.facts;
    if (taken) facts.kernel_bytes = bytes_of(*taken);
    if (!spot.shape) return judgement;
    facts.type = spot.shape->kernel.type.record ? spot.shape->kernel.type.record->name
                                                : spot.shape->kernel.type.spelling;
    facts.user_record = spot.shape->user.type.record;
    facts.kernel_record = spot.shape->kernel.type.record;
    if (cause == Cause::Unconverted || !taken) return judgement;
    const code::TypeRef twin = taken->copied.type && taken->copied.type->is_record()
                                   ? taken->copied.type
                                   : taken->accessed.type;
    const bool is_natives_too = llvm::any_of(native_.transfers, [&](const Transfer& own) {
      return twin && own.span.copied.type == twin;
    });
    if (const RecordPtr record = programs_.kernel_record(twin);
        record && record->name != facts.type && !is_natives_too) {
      facts.twin = record->name;
      facts.kernel_record = record;
    } else if (cause == Cause::WrongTwin) {
      facts.cause = Cause::Unconverted;
    }
    return judgement;
  }

  /// The region of the compat run that is this one of the native run.
  std::optional<Id> partner_of(Id region) {
    const Region& wanted = native_.regions[region];
    if (wanted.kind <= Region::Kind::Argument) return region;
    if (const auto known = partners_.find(region); known != partners_.end()) return known->second;
    const auto is_partner = [&](const Region& other) {
      if (other.kind != wanted.kind) return false;
      if (wanted.kind == Region::Kind::Kept) return other.key == wanted.key;
      if (wanted.kind == Region::Kind::Tail) return partner_of(wanted.key) == other.key;
      const Span& pointer = native_.spans[wanted.key];
      return partner_of(pointer.region) == compat_.spans[other.key].region &&
             layout_.find(pointer).front().bytes.offset == compat_.spans[other.key].offset;
    };
    const Id found = llvm::find_if(compat_.regions, is_partner) - compat_.regions.begin();
    return partners_[region] = found < compat_.regions.size() ? std::optional(found) : std::nullopt;
  }

  /// No header has the record, and no copy has its size: the bytes only land near one.
  bool is_guessed(const Span& span, const Spot& spot) const {
    if (!spot.shape || spot.shape->is_from_header || spot.shape->kernel_size() == 0) return false;
    return llvm::none_of(native_.transfers, [&](const Transfer& transfer) {
      const Span& copy = transfer.span;
      return copy.region == span.region && copy.size != 0 &&
             (copy.field || copy.size % spot.shape->kernel_size() == 0 ||
              copy.copied.type == span.accessed.type);
    });
  }

  /// The compat run handles the member just as the native one does, though it lies elsewhere.
  void report_unconverted(const Span& span, const Spot& spot, const Where& where, bool is_outward) {
    if (is_guessed(span, spot))
      return report(about(Cause::UnprovenMember, spot, &span, where, is_outward));
    const bool starts_alike = spot.bytes.offset == span.offset;
    if (starts_alike && spot.has_room && is_outward) return;
    const bool is_lucky = starts_alike && spot.has_room && spot.in_union && !spot.is_signed;
    report(about(is_lucky ? Cause::AgreesIfZeroed : Cause::Unconverted, spot, &span, where,
                 is_outward));
  }

  /// The member does not get across.
  void report_lost(const Span& span, const Spot& spot, const Where& native_place, bool is_certain,
                   bool is_outward) {
    if (first_gap(compat_)) return;
    const Transfer* carrier = nullptr;
    for (const Transfer& transfer : compat_.transfers) {
      if (transfer.span.region != partner_of(span.region) || transfer.is_outward != is_outward)
        continue;
      if (!carrier || overlaps(transfer.span, spot)) carrier = &transfer;
    }
    // Which member of a union is in use is not followed, and an overlap may carry this one.
    is_certain &= !(spot.in_union && is_outward);
    Cause cause = is_certain ? Cause::LostMember : Cause::UnprovenMember;
    if (const RecordPtr twin =
            carrier && !is_certain ? programs_.kernel_record(carrier->span.copied.type) : nullptr) {
      const std::uint64_t bit = (spot.bytes.offset - carrier->span.copied.start) * 8;
      const auto pads_it = [&](const Field& field) {
        return field.is_padding && field.begin <= bit && bit < field.end();
      };
      if (llvm::any_of(flatten(*twin), pads_it)) cause = Cause::ConvertedWithoutMember;
    }
    Judgement judgement = about(cause, spot, carrier ? &carrier->span : nullptr,
                                carrier ? carrier->where : native_place, is_outward);
    judgement.is_in_native_trace = !carrier;
    report(std::move(judgement));
  }

  void check_input(Id span_id, const std::vector<const Read*>& reads) {
    const Span& span = native_.spans[span_id];
    const std::vector<Spot> spots = layout_.find(span);
    const Spot& spot = spots.front();
    const std::optional<Id> region = partner_of(span.region);
    const Need need = (*std::ranges::max_element(reads, {}, &Read::need))->need;
    // A handler may insist that padding is zero.
    const bool is_padding = spot.is_padding && !native_.data_spans.contains(span_id);
    if (is_padding && need != Need::Certain) return;
    const auto is_right = [&](const Read* read) {
      const Span& taken = compat_.spans[read->span];
      return taken.region == region &&
             llvm::any_of(spots, [&](const Spot& one) { return agrees(taken, one); });
    };

    // Where both runs use a value in the same code, it must be the same member.
    bool is_shared = false;
    bool is_right_there = false;
    bool is_computed = false;
    const Read* wrong = nullptr;
    for (const Read* read : reads) {
      const auto site = compat_.sites.find(read->site);
      if (site == compat_.sites.end()) continue;
      is_shared = true;
      is_computed |= site->second;
      const std::vector<const Read*>& there = compat_reads_[read->site];
      if (span.is_bulk && !spot.shape && !there.empty()) {
        const auto moved = layout_.first_difference(span);
        if (moved && compat_.spans[there.front()->span].size > moved->first.bytes.offset) {
          const Span taken{.offset = moved->second.offset, .size = moved->second.size};
          report(about(Cause::Unconverted, moved->first, &taken, there.front()->where, false));
        }
        return;
      }
      if (llvm::any_of(there, is_right)) {
        is_right_there = true;
        continue;
      }
      for (const Read* other : there) {
        const Span& taken = compat_.spans[other->span];
        if (taken.region == region && bytes_of(taken) == bytes_of(span) &&
            have_one_name(taken, span) == bool(span.field)) {
          return report_unconverted(taken, spot, other->where, /*is_outward=*/false);
        }
        if (!wrong || have_one_name(taken, span)) wrong = other;
      }
    }
    is_converted_ |= spot.bytes != bytes_of(span) && !spot.is_union;
    if (need == Need::Kept || is_padding || spot.is_far || (span.is_bulk && !spot.shape)) return;

    std::vector<const Read*> right;
    bool is_carried = false;
    bool is_used = false;
    const Read* misplaced = nullptr;
    for (const Read& read : compat_.reads) {
      const Span& taken = compat_.spans[read.span];
      if (taken.region != region || are_other_bits(taken.field, span.field)) continue;
      if (is_right(&read)) right.push_back(&read);
      is_used |= read.need != Need::Moved && overlaps(taken, spot);
      const bool is_half =
          !taken.is_bulk && !span.is_bulk && have_one_name(taken, span) && !is_right(&read);
      is_carried |= carries(taken, spot) && !is_half;
      if (!taken.is_bulk && !spot.in_union &&
          (is_half || (!misplaced && overlaps(taken, spot) && !carries(taken, spot))))
        misplaced = &read;
    }
    // It is converted, and then goes nowhere.
    if (!is_right_there && !right.empty() && !is_used && !wrong && need == Need::Certain &&
        !is_shared) {
      return report_lost(span, spot, reads.front()->where, /*is_certain=*/true,
                         /*is_outward=*/false);
    }
    if (is_right_there || (!right.empty() && (!is_shared || is_computed))) {
      check_widening(span, spot, reads, right);
      return check_echo(span, spot, need);
    }
    if (is_carried && (!is_shared || is_computed) &&
        !(misplaced && have_one_name(compat_.spans[misplaced->span], span)))
      return;
    if (wrong && !span.is_bulk) {
      const Span& taken = compat_.spans[wrong->span];
      const bool is_crossed = taken.field && span.field && !have_one_name(taken, span) &&
                              !overlaps(taken, spot) && (!right.empty() || !misplaced);
      Judgement judgement = about(is_crossed ? Cause::CrossedMember : Cause::WrongTwin, spot,
                                  &taken, wrong->where, false);
      if (is_crossed) judgement.facts.other = taken.field.name();
      return report(std::move(judgement));
    }
    if (misplaced && right.empty()) {
      return report(
          about(Cause::WrongTwin, spot, &compat_.spans[misplaced->span], misplaced->where, false));
    }
    const bool is_result = llvm::any_of(native_.writes, [&](const Write& write) {
      return write.content == Content::Value && write.span.region == span.region &&
             write.span.offset == span.offset;
    });
    if (spot.is_union && need != Need::Certain) return;
    if (need == Need::Certain || !is_result)
      report_lost(span, spot, reads.front()->where, need == Need::Certain, false);
  }

  void check_widening(const Span& span, const Spot& spot, const std::vector<const Read*>& native,
                      const std::vector<const Read*>& right) {
    if (span.is_bulk || right.empty()) return;
    const std::uint8_t used = (*std::ranges::max_element(native, {}, &Read::width))->width;
    std::uint8_t kept = 0;
    for (const Read* read : right) {
      const bool is_shared = llvm::any_of(
          native, [&](const Read* own) { return own->site == read->site && own->width == used; });
      if (is_shared) kept = std::max(kept, read->width);
    }
    const Span& taken = compat_.spans[right.front()->span];
    // A 32-bit program's address has no upper half to lose.
    const bool is_address = llvm::any_of(native_.regions, [&](const Region& region) {
      return region.kind == Region::Kind::Nested &&
             native_.spans[region.key].region == span.region &&
             native_.spans[region.key].offset == span.offset;
    });
    if (kept && kept < std::min<std::int64_t>(used, is_address ? 4 : spot.bytes.size) &&
        !spot.in_union) {
      return report(about(Cause::TruncatedMember, spot, &taken, right.front()->where, false));
    }
    if (used <= spot.bytes.size || span.size == spot.bytes.size) return;
    // A length is refused long before its top bit counts, and the kernel may see no sign at all.
    if (spot.is_length ||
        (span.field && span.field.type(span.field->type)->is_signed != spot.is_signed))
      return;
    const Extension due = spot.is_signed ? Extension::Sign : Extension::Zero;
    const Read* wrong = nullptr;
    const bool is_widened_for_use = !spot.in_union && llvm::any_of(right, [](const Read* read) {
      return read->need != Need::Moved && read->extension != Extension::None;
    });
    for (const Read* read : right) {
      if (is_widened_for_use && read->need == Need::Moved) continue;
      if (read->extension == due) return;
      if (read->extension != Extension::None && !wrong) wrong = read;
    }
    if (wrong) report(about(Cause::WrongSign, spot, &taken, wrong->where, false));
  }

  /// An input that the native handler hands back as it came must not be cleared.
  void check_echo(const Span& span, const Spot& spot, Need need) {
    bool is_echoed = false;
    for (const Write& write : native_.writes) {
      if (write.span.region != span.region || !write.span.overlaps(span.offset, span.size))
        continue;
      if (write.content != Content::Echo) return;
      is_echoed = true;
    }
    const std::optional<Id> region = partner_of(span.region);
    const bool is_overwritten = llvm::any_of(compat_.transfers, [&](const Transfer& transfer) {
      return transfer.is_outward && transfer.span.region == region && overlaps(transfer.span, spot);
    });
    const bool is_kept = llvm::any_of(compat_.writes, [&](const Write& write) {
      return write.span.region == region && overlaps(write.span, spot) &&
             write.content != Content::Zero;
    });
    if (is_echoed && is_overwritten && !is_kept && need == Need::Certain)
      report_lost(span, spot, {}, true, true);
  }

  void check_output(const Write& write) {
    const Span& span = write.span;
    const std::vector<Spot> spots = layout_.find(span);
    const Spot& spot = spots.front();
    const std::optional<Id> region = partner_of(span.region);
    if (spot.is_padding && !write.is_variable) return;

    const Write* right = nullptr;
    const Write* unconverted = nullptr;
    const Write* misplaced = nullptr;
    const Write* strayed = nullptr;
    bool is_proven = false;
    bool is_carried = false;
    for (const Write& other : compat_.writes) {
      if (other.span.region != region || !is_value(other) ||
          are_other_bits(other.span.field, span.field))
        continue;
      const bool has_its_value = write.source && other.source == write.source;
      // Little-endian, a wider number that only spills into a hole is still the number.
      const bool fills_hole = spot.has_room && !span.is_bulk && other.site != write.site &&
                              other.span.offset == spot.bytes.offset &&
                              other.span.size > spot.bytes.size && other.span.size <= span.size;
      if (fills_hole ||
          llvm::any_of(spots, [&](const Spot& one) { return agrees(other.span, one); })) {
        right = &other;
        is_proven |= other.source == write.source && other.span.is_bulk == span.is_bulk;
        continue;
      }
      if (other.site == write.site && other.source == write.source &&
          other.span.offset == span.offset && (other.span.size == span.size || span.is_bulk)) {
        unconverted = &other;
      }
      const bool is_namesake = have_one_name(other.span, span) && !spot.in_union && !span.is_bulk;
      is_carried |= carries(other.span, spot) && !is_namesake;
      if (is_namesake || (!misplaced && overlaps(other.span, spot) && !carries(other.span, spot)))
        misplaced = &other;
      if (has_its_value && !is_namesake) strayed = &other;
    }

    if (span.is_bulk && !spot.shape) {
      const auto moved = unconverted || right ? layout_.first_difference(span) : std::nullopt;
      const Write* same = unconverted ? unconverted : right;
      if (moved && same->site == write.site) {
        const Span taken{.offset = moved->second.offset, .size = moved->second.size};
        report(about(Cause::Unconverted, moved->first, &taken, same->where, true));
      }
      return;
    }
    if (unconverted && !is_proven)
      return report_unconverted(unconverted->span, spot, unconverted->where, true);
    is_converted_ |= spot.bytes != bytes_of(span) && !spot.is_union;
    if (write.content == Content::Value && !spot.is_far && !spot.in_union && !spot.is_union)
      check_whole(write, spot);
    if (is_proven || spot.is_far ||
        (!right && is_carried && !(misplaced && have_one_name(misplaced->span, span))))
      return;
    if (right) return check_crossing(write, spot, *right, strayed);
    if (misplaced)
      return report(about(Cause::WrongTwin, spot, &misplaced->span, misplaced->where, true));
    if (spot.is_union && write.content != Content::Value) return;
    report_lost(span, spot, write.where, write.content == Content::Value, true);
  }

  /// A result that the compat run writes must fill its member, with all of a value that can vary.
  void check_whole(const Write& write, const Spot& spot) {
    const std::optional<Id> region = partner_of(write.span.region);
    std::vector<const Write*> parts;
    for (const Write& other : compat_.writes) {
      if (other.span.region == region && overlaps(other.span, spot) &&
          other.content != Content::Echo)
        parts.push_back(&other);
    }
    const auto first = llvm::find_if(parts, [](const Write* part) { return is_value(*part); });
    if (first == parts.end() || first_gap(compat_)) return;
    const Write& written = **first;
    const auto fault = [&](Cause cause) {
      report(about(cause, spot, &written.span, written.where, true));
    };
    if (write.is_variable && llvm::all_of(parts, [](const Write* part) {
          return part->is_constant || !is_value(*part);
        })) {
      return fault(Cause::LostMember);
    }
    const auto is_cut = [&](const Write* part) {
      return !is_value(*part) ||
             (part->source == write.source && agrees(part->span, spot) &&
              part->narrowest < std::min<std::int64_t>(write.narrowest, spot.bytes.size));
    };
    if (write.is_variable && write.source && llvm::all_of(parts, is_cut))
      return fault(Cause::TruncatedMember);

    // A loop over an array is only sampled.
    if (write.span.is_bulk &&
        llvm::any_of(parts, [](const Write* part) { return !part->span.is_bulk; }))
      return;
    std::ranges::sort(parts, {}, [](const Write* part) { return part->span.offset; });
    std::int64_t filled = spot.bytes.offset;
    for (const Write* part : parts) {
      if (part->span.offset <= filled) filled = std::max(filled, part->span.end());
    }
    const bool is_alone = written.span.offset == spot.bytes.offset && spot.shape;
    if (is_alone && filled < spot.bytes.offset + spot.bytes.size) fault(Cause::WrongTwin);
  }

  /// The member is written, but with a value from elsewhere than in the native run.
  void check_crossing(const Write& write, const Spot& spot, const Write& written,
                      const Write* strayed) {
    if (!written.source || !write.source || spot.in_union) return;
    const auto owner = llvm::find_if(native_.writes, [&](const Write& other) {
      return other.source == written.source && other.span.region == write.span.region &&
             other.span.field;
    });
    if (owner == native_.writes.end() || owner->span.offset == write.span.offset) return;
    const bool is_shifted = have_one_name(owner->span, written.span);
    if (!strayed && write.content != Content::Value) return;
    Judgement judgement =
        about(is_shifted ? Cause::WrongTwin : Cause::CrossedMember, spot,
              is_shifted && strayed ? &strayed->span : &written.span, written.where, true);
    judgement.facts.other = owner->span.field.name();
    report(std::move(judgement));
  }

  void check_extent(const Transfer& transfer) {
    std::optional<Spot> limit;
    std::optional<Spot> limit_at_site;
    bool is_natives_copy = false;
    for (const Transfer& own : native_.transfers) {
      if (partner_of(own.span.region) != transfer.span.region) continue;
      const Spot end = layout_.end_of(own.span);
      if (!limit || end.bytes.size > limit->bytes.size) limit = end;
      if (own.site != transfer.site) continue;
      if (!limit_at_site || end.bytes.size > limit_at_site->bytes.size) limit_at_site = end;
      if (own.span.offset != transfer.span.offset) continue;
      is_natives_copy = true;
      is_converted_ |= own.span.size != transfer.span.size && own.span.region == argument_region;
    }
    if (!is_natives_copy) limit_at_site.reset();
    // One pointer can lead to several kinds of record, each with a copy of its own.
    if (limit_at_site && limit_at_site->shape && limit_at_site->shape->is_from_header)
      limit = limit_at_site;
    if (!limit || !limit->shape || transfer.span.size == 0 ||
        transfer.span.end() <= limit->bytes.size)
      return;
    Span whole = transfer.span;
    whole.size = whole.end();
    whole.offset = 0;
    report(about(limit_at_site ? Cause::Unconverted : Cause::WrongTwin, *limit, &whole,
                 transfer.where, transfer.is_outward));
  }

  /// An argument that is passed by value must reach the places that it reaches natively.
  void check_argument() {
    const std::pair<std::uint8_t, Where>* loss = nullptr;
    for (const auto& [site, bytes] : native_.argument_bytes) {
      const auto got = compat_.varying_bytes.find(site);
      if (got == compat_.varying_bytes.end() ||
          got->second.first >= std::min<std::uint8_t>(bytes, 4))
        continue;
      // The sites come in no order.
      if (!loss || got->second.second.place.line < loss->second.place.line) loss = &got->second;
    }
    if (loss)
      report({{.cause = loss->first ? Cause::TruncatedMember : Cause::LostMember}, loss->second});
  }

  /// The compat handler may change the number, but not into that of a call which does other work.
  void check_work() {
    if (llvm::set_is_subset(native_.work, compat_.work)) return;
    for (const TakenCase& own : native_.cases) {
      const TakenCase* other = nullptr;
      bool is_taken_too = false;
      for (const TakenCase& taken : compat_.cases) {
        if (taken.function != own.function) continue;
        // Both runs may make calls of their own, and a 32-bit program may have another ordinal.
        const auto is_same_case = [&](const TakenCase& it) {
          return it.constant == taken.constant;
        };
        if (llvm::none_of(native_.cases, is_same_case) &&
            (taken.constant->value ^ compat_.command) & ordinal_bits)
          other = &taken;
        is_taken_too |= !((taken.constant->value ^ own.constant->value) & ordinal_bits);
      }
      // After copies of its own, a handler makes calls of its own.
      if (!other || is_taken_too || other->transfers_before > own.transfers_before) continue;
      report({{.cause = Cause::WrongNumber,
               .other = other->constant.name(),
               .other_number = static_cast<std::uint32_t>(other->constant->value)},
              other->where});
    }
  }

  void check_size_test(const SizeTest& test) {
    const Span& span = native_.spans[test.span];
    const auto same = llvm::find_if(compat_.size_tests, [&](const SizeTest& other) {
      return other.site == test.site && other.size == test.size;
    });
    if (same == compat_.size_tests.end()) return;
    // A size is often fetched by itself, before the record that holds it.
    Span in_record = span;
    for (const Transfer& transfer : native_.transfers) {
      const View& view = transfer.span.copied;
      if (!span.field && transfer.span.region == span.region && view.holds(span.offset) &&
          view.type->is_record())
        in_record.copied = view;
    }
    const Spot spot = layout_.find(in_record).front();
    const llvm::StringRef name = span.field ? span.field.name() : spot.path;
    if (!name.contains("size") && !name.contains("sz") && !name.contains("len")) return;
    if (!spot.shape || spot.shape->kernel_size() != test.size ||
        spot.shape->user_size() == test.size)
      return;
    Judgement judgement = about(Cause::SizeRefused, spot, nullptr, same->where, false);
    judgement.facts.user_bytes = {0, spot.shape->user_size()};
    judgement.facts.kernel_bytes = {0, test.size};
    report(std::move(judgement));
  }

  ProgramView& programs_;
  const Trace& native_;
  const Trace& compat_;
  ArgumentLayout layout_;
  std::map<Site, std::vector<const Read*>> compat_reads_;
  std::map<Id, std::optional<Id>> partners_;
  bool is_converted_ = false;
  Judgement worst_;
};

}  // namespace

Judgement judge_data(ProgramView& programs, AbiPair pair, const Trace& native, const Trace& compat,
                     ArgumentLayout::Hints hints) {
  return DataJudge(programs, pair, native, compat, std::move(hints)).judge();
}

Judgement explain_gap(const Gap& gap) {
  constexpr Cause causes[] = {Cause::NoSource, Cause::UnknownPointer, Cause::TooDeep,
                              Cause::TooLong, Cause::UnknownComparison};
  return {{.cause = causes[static_cast<int>(gap.kind)], .other = gap.name}, gap.where};
}

}  // namespace abiparity::audit
