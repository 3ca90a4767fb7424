// Chooses, for one address in one program, the source of unwind information to believe, and keeps
// the resulting rule: the same few addresses come up in most stacks.
#pragma once

#include <array>
#include <set>
#include <unordered_map>

#include "object_store.hpp"

namespace pmu64 {

/// An instruction set, with DWARF's numbers for its registers.
struct UnwindMachine {
  std::uint16_t elf_machine;
  bool is_64_bit;
  std::uint32_t register_count;
  std::uint32_t stack_pointer;
  std::uint32_t frame_pointer;
  std::uint32_t program_counter;
};

/// On 32-bit Arm, a signal frame's rule restores the status register under this number.
inline constexpr std::uint32_t arm_status_register = 16;

struct FramePlace {
  std::uint64_t file_offset = 0;
  /// Whether that is a return address. Otherwise the thread was interrupted there.
  bool after_call = false;
  /// On 32-bit Arm, if it is known.
  std::optional<bool> is_thumb;
  /// The table's rule led nowhere. Those of glibc's i386 string functions are often wrong.
  bool distrusts_table = false;

  std::uint64_t key() const {
    return file_offset * 4 + (distrusts_table ? 2 : 0) + (after_call ? 1 : 0);
  }
};

class FrameRules {
 public:
  explicit FrameRules(ObjectStore& objects) : objects_(objects) {}

  /// Null if nothing says how to leave that frame.
  const FrameRule* find(CodeObject& object, const UnwindMachine& machine, const FramePlace& place);
  /// Adds the rules that have been found in `object`.
  void pack(const CodeObject& object, KeptCodePacker& packer) const;

 private:
  struct Key {
    const CodeObject* object;
    const UnwindMachine* machine;
    std::uint64_t offset_and_kind;
    bool operator==(const Key&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return static_cast<std::size_t>(key.offset_and_kind) ^
             reinterpret_cast<std::uintptr_t>(key.object);
    }
  };
  struct Recent {
    Key key;
    const FrameRule* rule;
  };

  ObjectStore& objects_;
  std::array<Recent, 1024> recent_{};  // By hash. It spares most frames the map's division.
  std::unordered_map<Key, const FrameRule*, Hash> rules_;
  std::set<FrameRule> distinct_;  // Many addresses share each.
};

/// Whether the code at a file's `address` is T32.
bool is_thumb_code(const ElfFile& file, SymbolTable& symbols, std::uint64_t address);

}  // namespace pmu64
