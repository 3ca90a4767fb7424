// Says what lies at an offset in a code object: its function, its source line and the calls that
// were inlined there. It takes what the recording keeps, and else asks the object's files.
#pragma once

#include <unordered_set>

#include "object_store.hpp"

namespace pmu64 {

/// Names last as long as the namer and the store, are printable, and are followed by a NUL.
class Namer {
 public:
  struct Function {
    std::string_view name;  ///< Empty if it is not known.
    std::uint64_t offset = 0;
    /// It has no symbol, so `name` is its object's and where in that it starts.
    bool is_made_up = false;
  };

  explicit Namer(ObjectStore& objects) : objects_(objects) {}

  Function function_at(CodeObject& object, std::uint64_t file_offset);
  /// Empty without debug information.
  std::span<const SourceFrame> source_at(CodeObject& object, std::uint64_t file_offset);
  /// The same straight from the files, whose names these are.
  std::vector<SourceFrame> stored_source_at(CodeObject& object, std::uint64_t file_offset);

 private:
  struct Recent {
    const CodeObject* object = nullptr;
    std::uint64_t file_offset = 0;
    Function function;
    std::optional<std::span<const SourceFrame>> source;
  };

  Recent& recent_at(CodeObject& object, std::uint64_t file_offset);
  Function find_function(CodeObject& object, std::uint64_t file_offset);
  std::span<const SourceFrame> find_source(CodeObject& object, std::uint64_t file_offset);
  Function by_symbol(CodeObject& object, std::uint64_t file_offset);
  Function by_bounds(CodeObject& object, std::uint64_t file_offset);
  const KeptPlace* kept_place(CodeObject& object, std::uint64_t file_offset);
  std::string_view shown(std::string_view stored, bool is_function);
  void show(std::vector<SourceFrame>& frames);

  ObjectStore& objects_;
  std::vector<Recent> recent_{4096};  // By a hash of the offset: stacks repeat the same few.
  std::unordered_map<std::string_view, std::string> shown_;  // By the stored name.
  std::unordered_set<std::string> made_up_;
};

}  // namespace pmu64
