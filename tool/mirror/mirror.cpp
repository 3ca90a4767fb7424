#include "mirror/mirror.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>

#include "compare/copied_members.hpp"
#include "mirror/copy_comparison.hpp"
#include "mirror/cure.hpp"
#include "mirror/record_index.hpp"
#include "mirror/source_finder.hpp"
#include "model/rule_ids.hpp"

namespace abiparity {
namespace {

using FaultKind = MirrorFault::Kind;

RuleId rule_for(FaultKind kind) {
  switch (kind) {
    case FaultKind::Offset:
      return RuleId::MirrorOffset;
    case FaultKind::Width:
    case FaultKind::ElementWidth:
    case FaultKind::Representation:
      return RuleId::MirrorType;
    case FaultKind::Size:
      return RuleId::MirrorSize;
    case FaultKind::WidthByLuck:
    case FaultKind::WordsByLuck:
    case FaultKind::OrderByLuck:
      return RuleId::MirrorLuck;
    case FaultKind::FitsKernelOnly:
      return RuleId::MirrorOneSide;
    case FaultKind::Missing:
      return RuleId::MirrorMissing;
    case FaultKind::Sign:
      return RuleId::MirrorSign;
    case FaultKind::OtherVersion:
    case FaultKind::PerhapsOtherVersion:
      return RuleId::MirrorVersion;
    case FaultKind::CopiesVariant:
    case FaultKind::CopiesLibrary:
    case FaultKind::Namesake:
    case FaultKind::LibraryNamesake:
      return RuleId::MirrorNamesake;
  }
  llvm_unreachable("every kind is handled");
}

/// Among more originals than this, such as a whole kernel's, a name is often shared by chance.
constexpr std::size_t few_originals = 200;

/// The kernel numbers the later forms of a record: termios2, rlimit64.
constexpr const char* variant_suffixes[] = {"64", "2", "3"};

bool holds_only_numbers(const std::vector<Member>& members) {
  return llvm::all_of(members, [](const Member& member) {
    const Type& type = member.type;
    return type.kind != TypeKind::Pointer && type.kind != TypeKind::Other &&
           holds_only_numbers(type.record ? type.record->members : member.members);
  });
}

class Mirror {
 public:
  Mirror(const Interface& program, const Interface& originals, const MirrorOptions& options)
      : sides_{program.side, originals.side},
        options_(options),
        copies_(&program),
        originals_(&originals),
        comparer_(program.abi().big_endian),
        sources_(program.abi()) {}

  Expected<Mirroring> run() {
    llvm::DenseSet<const Record*> mapped;
    for (const auto& [own, other] : options_.names) {
      const std::vector<RecordPtr> copies = copies_.find(own);
      if (copies.empty()) {
        return fail("--map: the program has no record '{0}'; compilers leave out unused ones", own);
      }
      if (originals_.find(other).empty()) return fail("--map: there is no original '{0}'", other);
      for (const RecordPtr& copy : copies) {
        mapped.insert(copy.get());
        add(*best_match(copy, originals_.find(other)), nullptr);
      }
    }
    for (const RecordPtr& copy : copies_.all()) {
      if (mapped.contains(copy.get())) continue;
      const CopyComparison* pair = best_match(copy, originals_.find(copy->name));
      if (pair && !has_closer_copy(*pair)) consider(*pair);
      if (!pair && !copy->location.source->foreign) consider_by_stem(copy);
    }
    for (const auto& [pair, holders] : compared_) report(*pair, holders);
    result_.compared = compared_.size();
    return std::move(result_);
  }

 private:
  using Holders = llvm::SmallSetVector<const CopyComparison*, 2>;

  /// Of several originals with one name, the one with whose members it has most in common.
  const CopyComparison* best_match(const RecordPtr& copy, const std::vector<RecordPtr>& originals) {
    const CopyComparison* best = nullptr;
    const auto merit = [](const CopyComparison& it) {
      return std::pair(it.named_alike, !it.is_broken);
    };
    for (const RecordPtr& original : originals) {
      const CopyComparison& next = comparer_.compare(copy, original);
      if (!best || merit(next) > merit(*best)) best = &next;
    }
    return best;
  }

  /// Beside a `timeval`, a file's or package's `__timeval` is something else.
  bool has_closer_copy(const CopyComparison& pair) const {
    const Record& copy = *pair.records.left;
    const std::string exact = bare_name(pair.records.right->name);
    return bare_name(copy.name) != exact &&
           llvm::any_of(copies_.find(exact), [&](const RecordPtr& other) {
             return bare_name(other->name) == exact &&
                    other->location.file() == copy.location.file();
           });
  }

  /// `hit_t` and `Hit<Word>` are weaker signs than a name, so the members must bear them out.
  void consider_by_stem(const RecordPtr& copy) {
    const CopyComparison* pair = best_match(copy, originals_.find_by_stem(copy->name));
    if (!pair || pair->named_alike == 0 || 2 * pair->named_alike < pair->value_count.right) return;
    // A program may well have one such record for each kind of kernel.
    const auto is_faithful = [&](const RecordPtr& other) {
      return !comparer_.compare(other, pair->records.right).is_broken;
    };
    if (pair->is_broken && llvm::any_of(copies_.find_by_stem(copy->name), is_faithful)) {
      add_finding(*pair, {{FaultKind::Namesake}}, {});
    } else {
      consider(*pair);
    }
  }

  /// Whether a record that differs from its original shows no sign of being meant as its copy.
  bool is_namesake(const CopyComparison& pair) {
    const auto [own, other] = pair.value_count;
    const Record& copy = *pair.records.left;
    if (copy.size == 0) return true;
    if (pair.holds_managed_value) {
      return pair.named_alike < std::max(own, other) && sources_.repr_of(copy) != RustRepr::C;
    }
    const bool are_few = !options_.has_chosen_originals && originals_.all().size() <= few_originals;
    if (are_few && holds_only_numbers(copy.members)) return false;
    return own != other && copy.size != pair.records.right->size &&
           3 * pair.named_alike < std::min(own, other);
  }

  /// Whether the index has a record of this name that the copy is true to.
  bool is_true_to(const RecordIndex& index, const RecordPtr& copy, const std::string& name) {
    return is_true(best_match(copy, index.find(name)));
  }

  static bool is_true(const CopyComparison* pair) {
    return pair && !pair->is_broken && !pair->is_too_large && pair->unread_member.empty();
  }

  /// The copy against the original as the program's own ABI has it, if that is another reading.
  const CopyComparison* on_own_abi(const CopyComparison& pair) {
    if (!own_originals_) {
      const Interface* originals = options_.on_own_abi();
      if (originals) own_side_ = originals->side;
      own_originals_.emplace(originals, /*with_held=*/true);
    }
    return best_match(pair.records.left, own_originals_->find(pair.records.right->name));
  }

  bool is_true_on_own_abi(const CopyComparison& pair) { return is_true(on_own_abi(pair)); }

  bool has_one_layout(const CopyComparison& pair) {
    const CopyComparison* own = on_own_abi(pair);
    return !own || !comparer_.compare(own->records.right, pair.records.right).is_broken;
  }

  /// Whether the kernel converts a record cannot be known here. So a fault gets its cure only if it
  /// is the same fault on the program's own ABI.
  MirrorFault::Fit fit_of(const CopyComparison& pair, const CopyFault& fault,
                          const Holders& holders) {
    const CopyComparison* own = on_own_abi(pair);
    if (!own || fault.level() == Level::Note) return MirrorFault::Fit::OneLayout;
    const auto is_same = [&](const CopyFault& other) {
      const std::optional<Field>& one = fault.fields.right;
      const std::optional<Field>& two = other.fields.right;
      if (other.facts.kind != fault.facts.kind || one.has_value() != two.has_value()) return false;
      if (!one) return own->records.right->size == pair.records.right->size;
      return one->path == two->path && one->bits() == two->bits() &&
             (fault.facts.kind != FaultKind::Offset || one->begin == two->begin);
    };
    if (llvm::any_of(own->faults, is_same)) return MirrorFault::Fit::OneLayout;
    // A fault in here hides those that its holders have after it.
    const auto fits = [&](const CopyComparison* it) { return is_true_on_own_abi(*it); };
    return fits(&pair) && llvm::all_of(holders, fits) ? MirrorFault::Fit::OwnAbi
                                                      : MirrorFault::Fit::Neither;
  }

  void note_if_kernels_only(const CopyComparison& pair, const Holders& holders) {
    const auto fits_only_kernel = [&](const CopyComparison* it) {
      const CopyComparison* own = on_own_abi(*it);
      return !it->is_broken && own && own->is_broken;
    };
    if (!fits_only_kernel(&pair) || llvm::any_of(pair.inner, fits_only_kernel)) return;
    // A 32-bit program's rlimit64 is the 64-bit kernel's rlimit.
    for (const char* suffix : variant_suffixes) {
      const std::string name = pair.records.right->name + suffix;
      if (is_true_to(*own_originals_, pair.records.left, name)) return;
    }
    const CopyComparison& own = *on_own_abi(pair);
    const auto first = std::ranges::find(own.faults, Level::Error, &CopyFault::level);
    CopyFault fault{{.kind = FaultKind::FitsKernelOnly, .other = sides_.right->abi->name}};
    if (first != own.faults.end()) fault.fields = first->fields;
    add_finding(own, std::move(fault), {});
    Occurrence& occurrence = result_.findings.back().only_occurrence();
    occurrence.sides.right = own_side_;
    for (const CopyComparison* holder : holders)
      occurrence.affects.push_back({holder->records.left->name});
  }

  /// What a record that differs from the original of its name may be instead of a faulty copy.
  std::optional<MirrorFault> other_reading(const CopyComparison& pair) {
    const auto& [copy, original] = pair.records;
    if (is_library(pair)) return {{FaultKind::LibraryNamesake}};
    if (is_namesake(pair)) return {{FaultKind::Namesake}};
    if (is_true_on_own_abi(pair)) return {};
    for (const char* suffix : variant_suffixes) {
      const std::string name = original->name + suffix;
      if (is_true_to(originals_, copy, name))
        return {{.kind = FaultKind::CopiesVariant, .other = name}};
    }
    if (!c_library_) c_library_.emplace(options_.c_library());
    for (const char* suffix : {"", "64"}) {
      const std::string name = original->name + suffix;
      if (is_true_to(*c_library_, copy, name))
        return {{.kind = FaultKind::CopiesLibrary, .other = name}};
    }
    return {};
  }

  /// A library's record is no copy that the user made, unless its very header is the original.
  static bool is_library(const CopyComparison& pair) {
    const Location& own = pair.records.left->location;
    const std::string& other = pair.records.right->location.file();
    return own.source->foreign && own.file() != other && !own.file().ends_with("/" + other);
  }

  void consider(const CopyComparison& pair) {
    if (!pair.is_broken) {
      if (!is_library(pair)) add(pair, nullptr);
    } else if (std::optional<MirrorFault> reading = other_reading(pair)) {
      add_finding(pair, {std::move(*reading)}, {});
    } else {
      add(pair, nullptr);
    }
  }

  void add(const CopyComparison& pair, const CopyComparison* holder) {
    const bool is_new =
        holder ? compared_[&pair].insert(holder) : compared_.insert({&pair, {}}).second;
    if (!is_new) return;
    for (const CopyComparison* inner : pair.inner) add(*inner, holder ? holder : &pair);
  }

  void report(const CopyComparison& pair, const Holders& holders) {
    const Record& copy = *pair.records.left;
    const auto leave_unchecked = [&](const std::string& reason) {
      result_.unchecked.push_back({sources_.of(copy).file(),
                                   sides_.left->abi->name,
                                   reason,
                                   /*is_partial=*/true,
                                   {copy.name}});
    };
    if (!pair.unread_member.empty()) {
      return leave_unchecked(
          text("the debug information does not lay out '{0}' of '{1}'; it is a virtual base, or "
               "its class is described in another object",
               pair.unread_member, copy.name));
    }
    if (pair.is_too_large) {
      leave_unchecked(text("'{0}' holds too many members to compare them all", copy.name));
    }
    const bool lacks_repr = copy.members.size() > 1 && sources_.repr_of(copy) == RustRepr::Default;
    if (lacks_repr && !pair.is_broken) add_finding(pair, {{FaultKind::OrderByLuck}}, holders);
    const std::size_t first = result_.findings.size();
    // A faulty record inside will change its size.
    const bool has_cure = pair.is_broken &&
                          llvm::none_of(pair.inner, [](auto* it) { return it->is_broken; }) &&
                          has_one_layout(pair);
    for (CopyFault fault : pair.faults) {
      if (lacks_repr && fault.facts.kind == FaultKind::Offset)
        fault.facts.cause = MirrorFault::Cause::RustOrder;
      if (fault.facts.cause != MirrorFault::Cause::RustOrder)
        fault.facts.fit = fit_of(pair, fault, holders);
      add_finding(pair, std::move(fault), holders);
    }
    if (has_cure) {
      const std::vector<Edit> edits = edits_for_copy(pair.records, sources_);
      for (Finding& finding : llvm::drop_begin(result_.findings, first)) {
        if (finding.level == Level::Error) finding.cure.edits = edits;
      }
    }
    note_if_kernels_only(pair, holders);
  }

  void add_finding(const CopyComparison& pair, CopyFault fault, const Holders& holders) {
    const Record& copy = *pair.records.left;
    const bool is_likely_converted =
        fault.facts.fit == MirrorFault::Fit::OwnAbi && options_.are_installed;
    const Level level = is_likely_converted ? Level::Warning : fault.level();
    const RuleId rule = rule_for(fault.facts.kind);
    Occurrence occurrence{.scope = SidePair{sides_.left, sides_.right}.name(),
                          .sides = sides_,
                          .facts = facts_of(fault.facts),
                          .records = pair.records,
                          .fields = fault.fields};
    for (const CopyComparison* holder : fault.level() == Level::Error ? holders : Holders()) {
      occurrence.affects.push_back(
          {holder->records.left->name, Affected::How::Holds, holder->records});
    }
    Finding finding =
        finding_about(rule, level, copy.name, sources_.of(copy), std::move(occurrence));
    if (fault.fields.left) finding.location = sources_.of(copy, *fault.fields.left);
    if (const auto& field = fault.fields.left ? fault.fields.left : fault.fields.right) {
      finding.member = field->path;
    }
    result_.findings.push_back(std::move(finding));
  }

  Both<SidePtr> sides_;
  const MirrorOptions& options_;
  RecordIndex copies_;
  RecordIndex originals_;
  SidePtr own_side_;
  std::optional<RecordIndex> own_originals_;
  std::optional<RecordIndex> c_library_;
  CopyComparer comparer_;
  SourceFinder sources_;
  /// Each pair that counts as a copy and its original, with the outermost pairs that hold it.
  llvm::MapVector<const CopyComparison*, Holders> compared_;
  Mirroring result_;
};

}  // namespace

std::function<bool(llvm::StringRef)> names_of_originals(const Interface& program,
                                                        const MirrorOptions& options) {
  llvm::StringSet<> names;
  const auto add = [&](llvm::StringRef name) {
    for (const std::string& key : {loose_record_name(name), name_stem(name)}) {
      names.insert(key);
      for (const char* suffix : variant_suffixes) names.insert(key + suffix);
    }
  };
  for (const Both<std::string>& mapped : options.names) add(mapped.right);
  for (const Unit& unit : program.units) {
    for (const RecordPtr& record : unit.records) add(record->name);
  }
  return [names = std::move(names)](llvm::StringRef name) {
    return names.contains(loose_record_name(name)) || names.contains(name_stem(name));
  };
}

Expected<Mirroring> mirror(const Interface& program, const Interface& originals,
                           const MirrorOptions& options) {
  assert(program.abi().big_endian == originals.abi().big_endian);
  return Mirror(program, originals, options).run();
}

}  // namespace abiparity
