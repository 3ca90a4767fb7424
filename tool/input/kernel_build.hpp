// A configured Linux build tree, or a distribution's headers package. It says which source files
// its configuration builds and with which flags, in the tree and in modules outside it. Nothing is
// ever built in the user's folders.

#pragma once

#include <llvm/ADT/StringSet.h>

#include <list>
#include <map>

#include "input/ioctl_numbering.hpp"
#include "input/package_copy.hpp"
#include "model/abi.hpp"

namespace abiparity {

/// All paths are absolute.
class KernelBuild {
 public:
  static Expected<KernelBuild> open(const std::string& folder);

  /// Where the generated headers are, and where the rest is. They can be one folder.
  const std::string& build_folder() const { return build_folder_; }
  const std::string& source_folder() const { return source_folder_; }
  /// The kernel's ARCH, such as "x86" or "powerpc".
  const std::string& arch() const { return abi_->arch; }
  const IoctlNumbering& numbering() const { return numbering_; }
  /// False for a headers package.
  bool has_sources() const { return has_sources_; }
  bool is_set(llvm::StringRef option) const { return variables_.contains(option); }
  bool holds(llvm::StringRef path) const;

  /// The 32-bit ABIs that this configuration runs, as "USER:KERNEL".
  const std::vector<std::string>& configured_pairs() const { return pairs_; }

  struct ModuleOptions {
    /// The folder that the user named.
    std::string top;
    /// The user's VAR=value.
    Variables command_line;
    /// A DKMS package is built in a copy. For any other module Kbuild is asked in a dry run, which
    /// runs what the makefiles give to $(shell).
    bool may_run = false;
    unsigned jobs = 1;
  };
  /// Comes before the questions below. Fails if Kbuild was asked and gave no answer.
  Error read_modules(ModuleOptions options, std::vector<std::string> files);
  /// The copies that were built. The questions below are about the files in those.
  const std::vector<std::shared_ptr<PackageCopy>>& copies() const { return copies_; }
  /// From a path of the user's to that in a copy, and back. Any other stays as it is.
  std::string copy_of(const std::string& file) const;
  std::string original_of(const std::string& file) const;
  /// The sources that Kbuild was seen to compile.
  std::vector<std::string> answered_files() const;

  /// False only for a file that the build is known to leave out.
  bool builds(const std::string& file);
  /// Whether a makefile has it compiled.
  bool lists(const std::string& file);
  Flags flags_for(const std::string& file);
  /// What could not be worked out and may give the file other flags; empty if there is nothing.
  std::string doubt_about(const std::string& file);
  /// Each dkms.conf whose build has a step that may change the sources, and that was not taken.
  std::vector<std::string> configurations_with_undone_steps() const;
  /// What makes a source take the branches of the compiler that built the kernel.
  Flags compiler_flags() const;
  /// The sources that the same makefile lists, itself included.
  std::vector<std::string> files_beside(const std::string& file);
  /// Those of them that are linked into one module with it.
  std::vector<std::string> module_of(const std::string& file);
  /// Every source of the tree that is built.
  std::vector<std::string> all_files();

 private:
  /// One makefile.
  struct Folder {
    std::string path;
    /// The call that leads here, with what the makefiles above have exported.
    KbuildCall call;
    /// As make gives them to the shell: those handed down, and once it is read those of each file.
    std::string flags;
    /// A makefile names it only in a list that is switched off, or none names it.
    bool is_off = false;
    /// Some entry of its lists could not be worked out.
    bool may_list_more = false;
    std::vector<std::string> makefiles;
    std::vector<std::string> files;
  };
  struct Object {
    const Folder* folder = nullptr;
    std::string module;
    bool is_module = false;
    bool is_off = false;
    std::string flags;
    std::string removed_flags;
  };

  // kernel_build.cpp
  Error read_architecture();
  void add_kbuilds_variables();
  Flags work_out_flags(const std::string& file, std::string& doubt);
  std::optional<Flags> kbuilds_own_flags(const std::string& file);
  bool is_for_this_kernel(const Flags& flags) const;
  std::optional<std::string> undone_step_for(llvm::StringRef file) const;

  // kbuild_folders.cpp
  void add_folder(Folder folder);
  void read_folder(Folder& folder);
  void read_list(Makefile& makefile, llvm::StringRef list, const Folder& below, Folder& folder);
  /// Reads the known makefiles that pass the test, and those that they name in turn.
  void read_folders(llvm::function_ref<bool(const Folder&)> is_wanted);
  const Object* object_of(const std::string& file);
  /// That of the nearest makefile, for a file that none lists.
  const Folder* folder_above(llvm::StringRef file) const;
  bool is_in_tree(llvm::StringRef file) const { return has_sources_ && holds(file); }

  // module_folders.cpp
  ModuleSetting module_setting() const;
  std::string outermost_build(const std::vector<std::string>& files) const;
  Error read_folders_above(const std::string& file);
  Error start_build_in(const std::string& top);
  Error build_copy_of(const std::string& top);
  Error follow_build_in(const std::string& top, bool is_prepared);
  void add_kbuilds_answer(const KbuildCall& call, KbuildCommands commands);

  std::string build_folder_;
  std::string source_folder_;
  const Abi* abi_ = nullptr;
  IoctlNumbering numbering_;
  std::vector<std::string> pairs_;
  bool has_sources_ = false;
  /// Those of the architecture, and those that only some versions of Linux use.
  std::string common_flags_;
  /// The configuration, and what Kbuild sets for every makefile.
  Variables variables_;
  ModuleOptions options_;
  std::list<Folder> folders_;
  std::vector<Folder*> unread_;
  llvm::StringMap<Folder*> known_folders_;
  llvm::StringMap<Object> objects_;
  /// Where a module's build was looked for, where Kbuild answered, and where all of it is known.
  llvm::StringSet<> tried_folders_;
  std::vector<std::string> asked_folders_;
  std::vector<std::string> settled_folders_;
  /// By the folder of a package.
  std::map<std::string, std::string> undone_steps_;
  KbuildCommands commands_;
  std::vector<std::shared_ptr<PackageCopy>> copies_;
  /// Why the last folder that was merely tried gave none.
  std::string unanswered_;
};

}  // namespace abiparity
