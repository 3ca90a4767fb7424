#include "input/kernel_tree.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>

#include "input/makefile.hpp"
#include "input/paths.hpp"
#include "input/system_headers.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using Words = std::vector<std::string>;

Words words_of(StringRef line) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(line.split('#').first, words);
  return {words.begin(), words.end()};
}

/// A header of system call numbers, and the rows of the table that it is made from.
struct SyscallHeader {
  std::string arch;
  std::string name;
  /// Relative to the tree.
  std::string table;
  /// The values of the table's second column that count; none for all.
  Words abis;
  std::string base;
};

/// The architectures that make these headers by rules of their own.
const std::vector<SyscallHeader>& own_syscall_headers() {
  const auto table = [](const char* arch, const char* suffix = "") {
    return text("arch/{0}/kernel/syscalls/syscall{1}.tbl", arch, suffix);
  };
  constexpr const char* x86_64_table = "arch/x86/entry/syscalls/syscall_64.tbl";
  constexpr const char* arm_table = "arch/arm/tools/syscall.tbl";
  static const std::vector<SyscallHeader> headers = {
      {"x86", "unistd_32.h", "arch/x86/entry/syscalls/syscall_32.tbl", {"i386"}, ""},
      {"x86", "unistd_64.h", x86_64_table, {"common", "64"}, ""},
      {"x86", "unistd_x32.h", x86_64_table, {"common", "x32"}, "__X32_SYSCALL_BIT"},
      {"arm", "unistd-oabi.h", arm_table, {"common", "oabi"}, "__NR_SYSCALL_BASE"},
      {"arm", "unistd-eabi.h", arm_table, {"common", "eabi"}, "__NR_SYSCALL_BASE"},
      {"powerpc", "unistd_32.h", table("powerpc"), {"common", "nospu", "32"}, ""},
      {"powerpc", "unistd_64.h", table("powerpc"), {"common", "nospu", "64"}, ""},
      {"mips", "unistd_o32.h", table("mips", "_o32"), {}, "__NR_Linux"},
      {"mips", "unistd_n32.h", table("mips", "_n32"), {}, "__NR_Linux"},
      {"mips", "unistd_n64.h", table("mips", "_n64"), {}, "__NR_Linux"},
      {"sparc", "unistd_32.h", table("sparc"), {"common", "32"}, ""},
      {"sparc", "unistd_64.h", table("sparc"), {"common", "64"}, ""},
      {"s390", "unistd_32.h", table("s390"), {"common", "32"}, ""},
      {"s390", "unistd_64.h", table("s390"), {"common", "64"}, ""},
  };
  return headers;
}

/// Makes in memory the headers that a kernel build generates for one architecture.
class Generator {
 public:
  Generator(llvm::vfs::FileSystem& files, const std::string& tree, const std::string& arch)
      : files_(files), tree_(tree), arch_(arch), asm_("arch/" + arch + "/include/uapi/asm/") {}

  const std::string folder = join_path(resource_folder, "kernel/generated");
  /// Holds the internal headers whose #include lines an export drops.
  const std::string stub_folder = join_path(resource_folder, "kernel/stubs");

  FileSystemPtr generate() {
    Makefile lists = makefile({asm_ + "Kbuild", "include/uapi/asm-generic/Kbuild",
                               "include/uapi/asm-generic/Kbuild.asm"});
    add_syscall_headers(lists);
    add_generic_wrappers(lists);
    add_version_header();
    add(stub_folder + "/linux/compiler.h", "");
    add(stub_folder + "/linux/compiler_types.h", "");
    return made_;
  }

  bool has_asm_header(const std::string& name) const {
    return exists(asm_ + name) || made_->exists(folder + "/asm/" + name);
  }

 private:
  bool exists(const std::string& name) const { return files_.exists(join_path(tree_, name)); }

  std::string read(const std::string& name) const {
    const auto file = files_.getBufferForFile(join_path(tree_, name));
    return file ? (*file)->getBuffer().str() : "";
  }

  Makefile makefile(const Words& names) const {
    Makefile made({.folder = tree_, .files = &files_});
    for (const std::string& name : names) made.read(join_path(tree_, name));
    return made;
  }

  void add(const std::string& path, const std::string& content) {
    made_->addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(content));
  }

  void add_generic_wrappers(Makefile& lists) {
    for (const char* variable : {"generic-y", "mandatory-y"}) {
      for (const std::string& name : lists.words(variable)) {
        if (has_asm_header(name) || !exists("include/uapi/asm-generic/" + name)) continue;
        add(folder + "/asm/" + name, text("#include <asm-generic/{0}>\n", name));
      }
    }
  }

  void add_syscall_headers(Makefile& lists) {
    // Since Linux 6.11, an architecture can leave these headers to shared rules.
    Makefile settings = makefile({text("arch/{0}/kernel/Makefile.syscalls", arch_)});
    for (const std::string& name : lists.words("syscall-y")) {
      const std::string bits = StringRef(name).split('_').second.split('.').first.str();
      const Words tables = settings.words("syscalltbl");
      std::string table = tables.empty() ? "scripts/syscall.tbl" : tables.back();
      if (const auto at = table.find('%'); at != std::string::npos) table.replace(at, 1, bits);
      Words abis = settings.words("syscall_abis_" + bits);
      abis.insert(abis.end(), {"common", bits});
      add_syscall_header({arch_, name, table, abis, ""});
    }
    for (const SyscallHeader& header : own_syscall_headers()) {
      if (header.arch == arch_) add_syscall_header(header);
    }
  }

  void add_syscall_header(const SyscallHeader& header) {
    if (has_asm_header(header.name) || !exists(header.table)) return;
    const std::string table = read(header.table);
    std::string content = text("/* Made from {0}. */\n#pragma once\n", header.table);
    for (const StringRef line : llvm::split(table, '\n')) {
      const Words row = words_of(line);
      if (row.size() < 3 || !(header.abis.empty() || llvm::is_contained(header.abis, row[1]))) {
        continue;
      }
      const std::string number =
          header.base.empty() ? row[0] : "(" + header.base + " + " + row[0] + ")";
      content += "#define __NR_" + row[2] + " " + number + "\n";
    }
    add(folder + "/asm/" + header.name, content);
  }

  void add_version_header() {
    Makefile head = makefile({});
    head.run(StringRef(read("Makefile")).split("\nNAME").first);
    std::vector<unsigned> parts;
    for (const char* variable : {"VERSION", "PATCHLEVEL", "SUBLEVEL"}) {
      const Words value = head.words(variable);
      if (value.empty() || !llvm::to_integer(value.front(), parts.emplace_back(), 10)) return;
    }
    add(folder + "/linux/version.h",
        text(
            "#define LINUX_VERSION_CODE {0}\n"
            "#define LINUX_VERSION_MAJOR {1}\n"
            "#define LINUX_VERSION_PATCHLEVEL {2}\n"
            "#define LINUX_VERSION_SUBLEVEL {3}\n"
            "#define KERNEL_VERSION(x, y, z) ((x) * 65536 + (y) * 256 + ((z) < 255 ? (z) : 255))\n",
            parts[0] * 65536 + parts[1] * 256 + std::min(parts[2], 255U), parts[0], parts[1],
            parts[2]));
  }

  llvm::vfs::FileSystem& files_;
  const std::string& tree_;
  const std::string& arch_;
  const std::string asm_;
  llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> made_ =
      llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
};

}  // namespace

std::string kernel_tree_of(llvm::vfs::FileSystem& files, StringRef target) {
  namespace path = llvm::sys::path;
  const auto is_tree = [&](StringRef folder) {
    return is_folder(files, join_path(folder, "include/uapi/linux")) &&
           is_folder(files, join_path(folder, "arch"));
  };
  if (is_tree(target)) return target.str();
  const auto uapi = (target + "/").str().rfind("/include/uapi/");
  if (uapi == std::string::npos) return "";
  StringRef tree = target.take_front(uapi);
  if (!is_tree(tree) && path::filename(path::parent_path(tree)) == "arch") {
    tree = path::parent_path(path::parent_path(tree));
  }
  return is_tree(tree) ? tree.str() : "";
}

Expected<KernelExport> mount_kernel_tree(const std::string& tree, const Words& system_folders,
                                         HeaderSet& set) {
  const FileSystemPtr files = set.files;
  const std::string common = join_path(tree, "include/uapi");
  const std::string own = join_path(tree, text("arch/{0}/include/uapi", set.abi->arch));
  // A partial copy, such as the one in tools/, leans on the installed headers.
  const bool is_whole = files->exists(common + "/asm-generic/Kbuild") ||
                        files->exists(common + "/asm-generic/Kbuild.asm");
  if (is_whole && !is_folder(*files, own)) {
    return fail("the Linux tree has no arch/{0}/include/uapi", set.abi->arch);
  }

  Generator generator(*files, tree, set.abi->arch);
  auto overlay = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(files);
  overlay->pushOverlay(generator.generate());
  set.files = overlay;
  set.flags.insert(set.flags.begin(), {"-D__EXPORTED_HEADERS__", "-D__attribute_const__="});

  KernelExport exported{.tree = tree};
  for (const std::string& folder : {common, own, generator.folder}) {
    if (!is_folder(*set.files, folder)) continue;
    exported.folders.push_back(folder);
    set.roots.push_back({folder, Root::Kind::IncludeRoot});
  }
  set.roots.push_back({generator.stub_folder, Root::Kind::System});
  if (!is_whole) return exported;

  for (const char* name : {"a.out.h", "kvm.h", "kvm_para.h"}) {
    if (!generator.has_asm_header(name)) exported.withheld.push_back(common + "/linux/" + name);
  }
  // Another release's header must not stand in for one that this tree lacks.
  for (const std::string& folder : system_folders) {
    for (const char* part : {"linux", "asm", "asm-generic"}) {
      set.hidden.push_back(join_path(folder, part));
    }
  }
  return exported;
}

}  // namespace abiparity
