// Pairs each entry of a 32-bit table of system calls with the native one, and says which register
// each of its parameters gets.

#pragma once

#include <set>

#include "kernel_audit/entries/entry.hpp"
#include "kernel_audit/entries/program_view.hpp"

namespace abiparity::audit {

struct CallingConvention;

/// From the text alone.
bool may_hold_system_call(llvm::StringRef source);

/// "compat_sys_open", for the function that has its body.
llvm::StringRef name_in_tables(llvm::StringRef function);

/// The records that a 32-bit entry for large files, or for a time of 32 bits, is defined to take.
StandIns records_of_entry(code::SymbolRef entry);

/// Whether a call, or the last sub-command in `when`, moves a processor's registers or words.
bool moves_machine_state(llvm::StringRef call, llvm::StringRef when);

class SystemCalls {
 public:
  SystemCalls(KernelBuild& build, Linker& linker, std::vector<std::string> callers,
              bool is_big_endian)
      : build_(build),
        linker_(linker),
        callers_(std::move(callers)),
        is_big_endian_(is_big_endian) {}

  /// Those whose 32-bit entry the file defines, or whose native one if the other's file is not
  /// audited.
  Expected<std::vector<Entry>> entries_in(const code::File& file, const IsAudited& is_audited);

 private:
  /// Functions go by the names in the tables: "sys_read", "compat_sys_open".
  struct Tables {
    std::set<std::string> native;
    /// The native function of each entry that has one.
    std::map<std::string, std::string> partners;
    std::set<std::string> all;
  };

  const Tables& tables_of(const CallingConvention& convention);
  /// Empty if the tree has none.
  std::string file_defining(const std::string& function);
  code::SymbolRef definition(const std::string& function, const code::File& home);

  KernelBuild& build_;
  Linker& linker_;
  std::vector<std::string> callers_;
  bool is_big_endian_;
  std::map<std::string, Tables> tables_;
  std::optional<std::map<std::string, std::string>> files_;
};

}  // namespace abiparity::audit
