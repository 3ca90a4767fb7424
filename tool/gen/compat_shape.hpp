// What the writers of twins and of converters share.

#pragma once

#include <map>
#include <set>

#include "gen/compat.hpp"

namespace abiparity {

/// A member on the user's side and on the kernel's. One of them may be null.
struct MemberSides {
  const Member* user = nullptr;
  const Member* native = nullptr;

  const Member& either() const { return native ? *native : *user; }
};

/// By name, and anonymous members in their order.
std::vector<MemberSides> pair_members(const std::vector<Member>& user,
                                      const std::vector<Member>& native);

/// Whether data may follow the record through this member, unlike a `[0]` that only marks a place.
bool is_open_ended(const Member& member, const Record& record);

/// What one pair's generated code knows of its records: which are alike, and what each is called.
class CompatShapes {
 public:
  CompatShapes(SidePair pair, const CompatOptions& options)
      : pair(std::move(pair)), options(options) {}

  const SidePair pair;
  const CompatOptions& options;

  /// The same bytes mean the same. A member's own offset does not count.
  bool alike(const Record& user, const Record& native);
  bool alike(const Member& user, const Member& native);
  bool alike(const std::vector<Member>& user, std::uint64_t user_start,
             const std::vector<Member>& native, std::uint64_t native_start);
  /// Alike, with no padding to clear and nothing after it: memcpy converts it.
  bool is_verbatim(const Record& user, const Record& native);

  bool can_name(const Record& native) const;
  /// "x", and no two records have the same.
  const std::string& stem(const Record& native);
  /// "struct compat_x".
  std::string twin_name(const Record& native);
  /// "x_from_compat" and "x_to_compat".
  std::string converter_name(const Record& native, bool from_compat);
  /// "uint32_t" or "u32".
  std::string integer(std::uint64_t bits, bool is_signed) const;

 private:
  bool is_solid(const Record& record);

  std::map<std::pair<const Record*, const Record*>, bool> alike_;
  std::map<const Record*, bool> solid_;
  std::map<std::pair<std::string, std::string>, std::string> stems_;
  std::set<std::string> used_stems_;
};

/// The user side's layout as a type of the kernel side, with assertions that hold it there.
/// Each record in it that is not verbatim must have its twin already.
std::string write_twin(const Record& user, const Record& native, CompatShapes& shapes);

struct Converters {
  std::string code;
  /// The records whose converters it calls.
  std::vector<MemberSides> calls;
};

enum class Ways : std::uint8_t { FromCompat, ToCompat, Both };

/// Fails with the reason, or the question for the spec.
Expected<Converters> write_converters(const Record& user, const Record& native,
                                      CompatShapes& shapes, Ways ways);

}  // namespace abiparity
