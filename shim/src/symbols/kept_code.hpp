// What a recording keeps of one program, library or kernel: the names and source lines of the
// addresses that its samples hold and, if they are to be unwound, those addresses' frame rules.
// With it the recording outlives a rebuild, and reads on any machine.
#pragma once

#include <map>
#include <unordered_map>

#include "elf_file.hpp"

namespace pmu64 {

struct KeptPlace {
  std::string_view symbol;  ///< Not demangled.
  std::uint64_t symbol_offset = 0;
  /// The function had no symbol, and was named by its offset.
  bool is_made_up = false;
  std::vector<SourceFrame> source;
  /// Whether ObjectStore has put the printable names in the place of the stored ones.
  bool is_prepared = false;
};

struct KeptCode {
  std::unordered_map<std::uint64_t, KeptPlace> places;  ///< By file offset.
  std::map<std::uint64_t, FrameRule> rules;             ///< By FramePlace::key().
  bool has_source = false;
  std::vector<std::byte> storage;  ///< Of the names.

  /// Nothing if the bytes are damaged, or of a later format.
  static std::optional<KeptCode> unpack(Bytes packed);
};

/// Makes the bytes that KeptCode::unpack() takes. They are the same in either byte order.
class KeptCodePacker {
 public:
  /// Offsets must ascend.
  void add(std::uint64_t file_offset, const KeptPlace& place);
  void add(std::uint64_t key, const FrameRule& rule);
  /// Empty if nothing was added.
  std::vector<std::byte> pack() const;

 private:
  void put(std::uint64_t number);
  void put_text(std::string_view text);
  void put_expression(const std::vector<DwarfOperation>& steps);

  std::vector<std::byte> bytes_;
  std::unordered_map<std::string_view, std::size_t> texts_;
  std::uint64_t last_offset_ = 0;
  std::uint64_t last_symbol_start_ = 0;
};

}  // namespace pmu64
