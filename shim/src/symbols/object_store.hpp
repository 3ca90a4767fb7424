// The programs, libraries and other code that a recording mentions. Each is looked for and read
// only when an address in it is first needed, and what cannot be trusted is named in a warning.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "code_object.hpp"
#include "pmu64/profile.hpp"
#include "symbol_lists.hpp"

namespace pmu64 {

class ObjectStore {
 public:
  using Key = std::tuple<CodeObject::Kind, std::string, std::vector<std::byte>>;

  /// All must outlive the store. While recording there is no reader, and files are found by
  /// CodeObject::local.
  ObjectStore(const PerfDataReader* reader, const RecordingInfo& info,
              const ProfileOptions& options)
      : reader_(reader), info_(info), options_(options) {}

  /// Fails if the options name a folder or a file that cannot be used.
  Result<void> check_options();

  /// The object lasts as long as the store.
  CodeObject& object_of(const MappingRecord& mapping, CpuMode mode);
  std::map<Key, CodeObject>& objects() { return objects_; }

  /// Looks for its files, and warns if they cannot be used.
  CodeObject::Contents& loaded(CodeObject& object);
  CodeObject::Contents& quietly_loaded(CodeObject& object);
  /// Of an object that is loaded. Reading them is slow, and unwinding seldom needs them.
  SymbolTable& symbols(CodeObject& object);
  KeptCode& kept(CodeObject& object) {
    if (!object.has_read_kept) read_kept(object);
    return object.kept;
  }

  const std::vector<std::string>& warnings() const { return warnings_; }
  const ProfileOptions& options() const { return options_; }
  /// What to add to a recorded address of the kernel's for its symbols().
  std::uint64_t kernel_shift() const { return kernel_.shift; }

 private:
  void read_kept(CodeObject& object);
  void load_file(CodeObject& object);
  Result<std::unique_ptr<ElfFile>> find_file(const CodeObject& object) const;
  void load_vdso(CodeObject& object);
  void load_generated(CodeObject& object);
  void load_kernel(CodeObject& object);
  void load_module(CodeObject& object);
  Result<void> use_kallsyms(const std::string& path);
  std::vector<Symbol> elf_symbols(CodeObject& object);
  void note_bad_lines(const std::string& path, const SymbolList& list);

  const PerfDataReader* reader_;
  const RecordingInfo& info_;
  const ProfileOptions& options_;
  std::map<Key, CodeObject> objects_;
  std::vector<std::string> warnings_;

  struct Kernel {
    // One symbol's address during the recording, which shows how far the kernel has moved since.
    std::string anchor_name;
    std::uint64_t anchor_address = 0;
    std::optional<SymbolList> list;
    bool is_loaded = false;
    std::uint64_t shift = 0;
    SymbolTable image;
  } kernel_;
};

}  // namespace pmu64
