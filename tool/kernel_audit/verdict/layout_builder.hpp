// Lays out one region for lay_out(). layout.cpp chooses the types that lie in it, and cells.cpp
// pairs their members on the two sides.

#pragma once

#include <set>

#include "kernel_audit/verdict/layout.hpp"

namespace abiparity::audit {

inline constexpr std::size_t max_cells = 6000;

class LayoutBuilder {
 public:
  LayoutBuilder(const LayoutRequest& request, Choices& choices, Layout& layout,
                symbolic::ObjectId region, const RegionUse& use)
      : request_(request), choices_(choices), layout_(layout), region_(region), use_(use) {}

  void build();

 private:
  /// In bytes.
  struct At {
    std::int64_t native = 0;
    std::int64_t compat = 0;
  };
  struct Option {
    Shape shape;
    std::vector<std::string> names;
    symbolic::Term copied = nullptr;
  };
  struct Naming {
    std::string path;
    std::string holder;
    std::string member;
    bool is_padding = false;
    bool is_in_union = false;
  };

  struct Flexible {
    Shape element;
    At at;
    Naming naming;
  };

  // layout.cpp
  std::optional<Shape> shape_of(code::TypeRef type);
  void add_payload();
  void check_shifted();
  std::vector<Option> options_among(llvm::ArrayRef<const Sighting*> sightings, bool records_only);
  Option& choose(std::vector<Option>& options, std::int64_t offset);
  void add_records(std::int64_t offset, llvm::ArrayRef<const Sighting*> sightings);
  void add_open_bitmap(std::int64_t offset, llvm::ArrayRef<const Sighting*> sightings);
  void add_repeated(const Option& option, std::int64_t offset);
  void add_room(const Naming& naming, At at, std::int64_t size);

  // cells.cpp
  void add_flexible();
  Cell& add_cell(const Naming& naming, ByteSpan native, ByteSpan compat);
  void add_bytes(const Naming& naming, At at, std::int64_t size);
  bool swaps_words(const Member& user, const Member& kernel) const;
  bool means_alike(const Member& user, const Member& kernel) const;
  void add_bitmap(std::uint64_t words, At at, const Naming& naming);
  void add(const Member& user, const Member& kernel, At at, const Naming& naming);
  void add_member(const Member& user, const Member& kernel, const Member& own, const Member& other,
                  At at, Naming naming);
  void add_struct(const Member& user, const Member& kernel, At at, const Naming& naming);
  void add_union(const Member& user, const Member& kernel, At at, const Naming& naming);

  const LayoutRequest& request_;
  Choices& choices_;
  Layout& layout_;
  symbolic::ObjectId region_;
  const RegionUse& use_;
  RegionLayout result_;
  std::int64_t touched_ = 0;
  At end_;
  std::string type_;
  std::optional<Flexible> flexible_;
  std::int64_t union_end_ = 0;
  std::vector<std::string> open_;
  std::set<std::string> placed_;
  std::map<std::string, std::size_t> arms_;
};

}  // namespace abiparity::audit
