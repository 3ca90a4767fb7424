// Rules about a spec's twins: twin-mismatch and unmatched-twin.

#include "rules/twins.hpp"

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "model/layout.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

/// The members that C reaches by one name, through any anonymous ones.
void add_named(const std::vector<Member>& members, std::vector<const Member*>& named) {
  for (const Member& member : members) {
    if (member.name.empty()) {
      add_named(member.members, named);
    } else {
      named.push_back(&member);
    }
  }
}

/// The inside of a record or of an aggregate member.
struct Inside {
  std::vector<const Member*> members;
  /// The offset that its members count from.
  std::uint64_t start = 0;

  Inside(const std::vector<Member>& all, std::uint64_t first_bit) : start(first_bit) {
    add_named(all, members);
  }
  explicit Inside(const Member& holder)
      : Inside(holder.type.record ? holder.type.record->members : holder.members,
               holder.type.record ? 0 : holder.bit_offset) {}

  const Member* find(llvm::StringRef name) const {
    const auto found = std::ranges::find(members, name, &Member::name);
    return found == members.end() ? nullptr : *found;
  }
  BitRange range_of(const Member& member) const {
    return {member.bit_offset - start, member.bit_end() - start};
  }
};

const char* kind_of(const Type& type) {
  if (type.is_aggregate()) return "a struct or union";
  return type.kind == TypeKind::Float ? "floating-point" : "an integer or pointer";
}

/// A value with the top bit set is widened in two ways. Text is not widened, and an enum's sign is
/// the compiler's choice.
bool differ_in_sign(const Type& copy, const Type& original) {
  const auto has_sign = [](const Type& type) {
    return type.kind == TypeKind::Pointer ||
           (type.kind == TypeKind::Integer && type.canonical != "char");
  };
  return has_sign(copy) && has_sign(original) && copy.is_signed != original.is_signed;
}

class TwinComparison {
 public:
  TwinComparison(const Twin& twin, RecordPtr copy, RecordPtr original, AbiPair abis)
      : twin_(twin), copy_(std::move(copy)), original_(std::move(original)), abis_(abis) {}

  std::vector<Finding> run() && {
    compare(Inside(copy_->members, 0), Inside(original_->members, 0), "");
    const bool is_longer = twin_.may_be_longer && copy_->size > original_->size;
    if (findings_.empty() && copy_->size != original_->size && !is_longer) {
      report("", copy_->location,
             text("'{0}' is {1} bytes on {2}, but '{3}' is {4} on {5}", copy_->name, copy_->size,
                  abis_.user->name, original_->name, original_->size, abis_.kernel->name));
    }
    for (const auto& [member, other] : twin_.members) {
      if (renamed_.contains(member)) continue;
      report(member, twin_.location, text("'{0}' has no member '{1}'", copy_->name, member));
    }
    return std::move(findings_);
  }

 private:
  void report(const std::string& member, const Location& location, std::string message) {
    findings_.push_back({.rule = "twin-mismatch",
                         .subject = copy_->name,
                         .member = member,
                         .location = location,
                         .subject_location = copy_->location,
                         .message = std::move(message),
                         .cause = text("{0}:{1} says that it equals '{2}'", twin_.location.file(),
                                       twin_.location.line, original_->name),
                         .layouts = {{abis_.user->name + " twin", abis_.kernel->name + " original",
                                      copy_, original_}}});
  }

  void contrast(const std::string& path, const Member& member, const std::string& in_copy,
                const std::string& in_original) {
    report(path, member.location,
           text("'{0}' {1} in '{2}' on {3}, but {4} in '{5}' on {6}", path, in_copy, copy_->name,
                abis_.user->name, in_original, original_->name, abis_.kernel->name));
  }

  void compare(const Inside& copy, const Inside& original, const std::string& prefix) {
    std::vector<BitRange> matched;
    std::set<const Member*> partners;
    // One mistake shifts all that follows it; only the first of them is news.
    std::uint64_t shift = 0;
    for (const Member* member : copy.members) {
      const std::string path = prefix + member->name;
      const BitRange own = copy.range_of(*member);
      llvm::StringRef other_name = member->name;
      if (const auto entry = twin_.members.find(path); entry != twin_.members.end()) {
        renamed_.insert(path);
        other_name = entry->second;
      }
      const auto [first_name, last_name] = other_name.split("..");
      const Member* first = original.find(first_name);
      const Member* last = last_name.empty() ? first : original.find(last_name);
      if (!first || !last) {
        const bool is_later =
            twin_.may_be_longer && prefix.empty() && own.begin >= original_->size * 8;
        if (is_later || (is_padding_name(path) && !renamed_.contains(path))) continue;
        report(
            path, member->location,
            text("'{0}' in '{1}' has no counterpart: '{2}' has no '{3}' on {4}", path, copy_->name,
                 original_->name, first ? last_name : first_name, abis_.kernel->name));
        continue;
      }
      const BitRange other{original.range_of(*first).begin, original.range_of(*last).end};
      partners.insert({first, last});
      matched.push_back(other);
      const bool is_moved = own.begin != other.begin && own.begin - other.begin != shift;
      shift = own.end - other.end;
      const std::size_t known = findings_.size();
      if (first == last) compare_shapes(path, *member, *first);
      if (findings_.size() == known &&
          (is_moved || own.end - own.begin != other.end - other.begin)) {
        contrast(path, *member, "takes bytes " + describe_range(own), describe_range(other));
      }
    }
    for (const Member* member : original.members) {
      const BitRange range = original.range_of(*member);
      // Another view of a union, or one of a run of bit-fields.
      const bool is_covered = member->bit_size > 0 && llvm::any_of(matched, [&](BitRange other) {
                                return other.begin <= range.begin && range.end <= other.end;
                              });
      const bool is_empty = member->bit_size == 0 && !member->type.is_flexible();
      if (partners.contains(member) || is_covered || is_empty || is_padding_name(member->name))
        continue;
      report(prefix + member->name, copy_->location,
             text("'{0}' lacks '{1}{2}', which '{3}' has on {4}", copy_->name, prefix, member->name,
                  original_->name, abis_.kernel->name));
    }
  }

  void compare_shapes(const std::string& path, const Member& copy, const Member& original) {
    const Type& own = copy.type;
    const Type& other = original.type;
    if (is_padding_name(path)) return;
    if (std::string_view(kind_of(own)) != kind_of(other)) {
      contrast(path, copy, text("is {0}", kind_of(own)), kind_of(other));
      return;
    }
    const std::size_t known = findings_.size();
    if (own.is_aggregate()) {
      // Renames go by path, so a record that has been seen may still have some to use.
      const bool is_new = !own.record || !other.record || !twin_.members.empty() ||
                          compared_.emplace(own.record.get(), other.record.get()).second;
      if (is_new) compare(Inside(copy), Inside(original), path + ".");
    }
    if (findings_.size() != known) return;
    if (!copy.is_bit_field && !original.is_bit_field && own.element_bits != other.element_bits) {
      contrast(
          path, copy,
          text("{0} {1} bytes", own.is_array() ? "has elements of" : "is", own.element_bits / 8),
          std::to_string(other.element_bits / 8));
    } else if (own.extents != other.extents && own.is_array() && other.is_array()) {
      contrast(path, copy, text("is '{0}'", own.spelling), text("'{0}'", other.spelling));
    } else if (differ_in_sign(own, other)) {
      contrast(path, copy, own.is_signed ? "is signed" : "is unsigned",
               other.is_signed ? "signed" : "unsigned");
    }
  }

  const Twin& twin_;
  const RecordPtr copy_;
  const RecordPtr original_;
  /// The copy's ABI, then the original's.
  const AbiPair abis_;
  std::set<std::string> renamed_;
  std::set<std::pair<const Record*, const Record*>> compared_;
  std::vector<Finding> findings_;
};

const Interface* interface_of(const std::vector<Interface>& interfaces, const Abi* abi) {
  const auto found = std::ranges::find(interfaces, abi, &Interface::abi);
  return found == interfaces.end() ? nullptr : &*found;
}

/// Two headers may each declare a record of the name; the claim is then about all of them.
std::vector<RecordPtr> records_named(const Interface& interface, const std::string& name) {
  std::vector<RecordPtr> records;
  std::set<std::string> files;
  for (const Unit& unit : interface.units) {
    for (const RecordPtr& record : unit.records) {
      if (record->name == name && files.insert(record->location.file()).second) {
        records.push_back(record);
      }
    }
  }
  return records;
}

/// The ABIs of the copy and the original that one pair of the run stands for.
std::vector<AbiPair> sides_on(AbiPair pair, const Twin& twin,
                              const std::vector<Interface>& interfaces) {
  if (twin.abi.empty()) return {{pair.user, pair.user}, {pair.kernel, pair.kernel}};
  const auto resolve = [&](const std::string& name) -> const Abi* {
    if (name == "user" || name == "kernel") return name == "user" ? pair.user : pair.kernel;
    const auto named =
        llvm::find_if(interfaces, [&](const auto& i) { return i.abi->name == name; });
    return named == interfaces.end() ? nullptr : named->abi;
  };
  const AbiPair sides{resolve(twin.abi), resolve(twin.equals_abi)};
  const auto is_in_pair = [&](const Abi* abi) { return abi == pair.user || abi == pair.kernel; };
  // A named ABI ties the claim to its own pairs; one beside "user" or "kernel" must be in the pair.
  const bool both_named = !llvm::is_contained({"user", "kernel"}, twin.abi) &&
                          !llvm::is_contained({"user", "kernel"}, twin.equals_abi);
  if (!sides.user || !sides.kernel || !is_in_pair(sides.user)) return {};
  if (!both_named && !is_in_pair(sides.kernel)) return {};
  return {sides};
}

Finding unmatched(const Twin& twin, std::vector<std::string> scopes, std::string message) {
  return {.rule = "unmatched-twin",
          .scopes = std::move(scopes),
          .subject = twin.record,
          .location = twin.location,
          .subject_location = twin.location,
          .message = std::move(message),
          .advice = "give the present names, and list the headers and pairs that the twin needs"};
}

}  // namespace

std::vector<Finding> check_twins(const std::vector<Twin>& twins,
                                 const std::vector<Interface>& interfaces,
                                 const std::vector<Interface>& installed,
                                 const std::vector<AbiPair>& pairs, bool covers_spec) {
  std::vector<Finding> findings;
  for (const Twin& twin : twins) {
    bool has_pair = false;
    for (const AbiPair& pair : pairs) {
      for (const AbiPair& sides : sides_on(pair, twin, interfaces)) {
        has_pair = true;
        const Interface& own = *interface_of(interfaces, sides.user);
        const Interface& other =
            *interface_of(twin.system_header.empty() ? interfaces : installed, sides.kernel);
        const std::vector<RecordPtr> copies = records_named(own, twin.record);
        const std::vector<RecordPtr> originals = records_named(other, twin.equals);
        // A header that could not be read is in the report already.
        const bool lacks_copy = copies.empty() && own.unchecked.empty() && covers_spec;
        const bool lacks_original =
            originals.empty() && other.unchecked.empty() && (covers_spec || !copies.empty());
        if (lacks_copy || lacks_original) {
          findings.push_back(unmatched(
              twin, {pair.name()},
              text("no header declares '{0}' on {1}", lacks_copy ? twin.record : twin.equals,
                   (lacks_copy ? sides.user : sides.kernel)->name)));
        }
        for (const RecordPtr& copy : copies) {
          for (const RecordPtr& original : originals) {
            for (Finding& finding : TwinComparison(twin, copy, original, sides).run()) {
              finding.scopes = {pair.name()};
              findings.push_back(std::move(finding));
            }
          }
        }
      }
    }
    if (has_pair || !covers_spec) continue;
    findings.push_back(unmatched(twin, {pairs.front().name()},
                                 text("no pair has {0} and {1}, so '{2}' is not checked", twin.abi,
                                      twin.equals_abi, twin.record)));
  }
  return merge_scopes(std::move(findings));
}

}  // namespace abiparity
