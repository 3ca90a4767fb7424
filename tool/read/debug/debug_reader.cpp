#include "read/debug/debug_reader.hpp"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>
#include <llvm/Support/Path.h>

#include "input/paths.hpp"
#include "read/debug/btf.hpp"
#include "read/debug/dwarf.hpp"
#include "read/debug/elf_exports.hpp"
#include "read/debug/go_types.hpp"
#include "read/debug/library_reader.hpp"

namespace abiparity {
namespace {

using llvm::file_magic;
using llvm::MemoryBuffer;
using llvm::MemoryBufferRef;
using llvm::StringRef;

/// Calls `visit` with each member's name and bytes, for as long as it returns true.
Error for_each_member(MemoryBufferRef file,
                      llvm::function_ref<bool(StringRef, MemoryBufferRef)> visit) {
  const auto damaged = [](Error error) {
    return fail("it is cut short or damaged: {0}", toString(std::move(error)));
  };
  auto archive = llvm::object::Archive::create(file);
  if (!archive) return damaged(archive.takeError());
  Error walk = Error::success();
  for (const llvm::object::Archive::Child& child : (*archive)->children(walk)) {
    Expected<MemoryBufferRef> member = child.getMemoryBufferRef();
    if (!member) return damaged(joinErrors(std::move(walk), member.takeError()));
    // LLVM takes a member's size from its header, even if the archive ends sooner.
    if (!(*archive)->isThin() &&
        member->getBufferSize() > file.getBuffer().substr(child.getDataOffset()).size()) {
      return damaged(joinErrors(
          std::move(walk), fail("it ends inside its member '{0}'", member->getBufferIdentifier())));
    }
    // A Rust library also holds the compiler's own notes.
    if (member->getBufferIdentifier() == "lib.rmeta") continue;
    if (!visit(member->getBufferIdentifier(), *member)) break;
  }
  return walk ? damaged(std::move(walk)) : Error::success();
}

bool is_archive(MemoryBufferRef file) {
  return llvm::identify_magic(file.getBuffer()) == file_magic::archive;
}

Expected<OpenObject> open_bytes(StringRef path, MemoryBufferRef bytes, bool is_member) {
  if (llvm::identify_magic(bytes.getBuffer()) == file_magic::bitcode) {
    return fail("it is LLVM bitcode, with no DWARF yet; name the linked program, or drop -flto");
  }
  if (!is_compiled(bytes.getBuffer())) {
    return fail("it is not an object file, an archive, a program, a library or BTF");
  }
  // An archive aligns its members to two bytes only.
  return open_object(path.str(), is_member ? MemoryBuffer::getMemBufferCopy(bytes.getBuffer(), path)
                                           : MemoryBuffer::getMemBuffer(bytes, false));
}

class DebugReader {
 public:
  DebugReader(StringRef path, const Abi& abi, llvm::function_ref<bool(StringRef)> is_wanted)
      : path_(path),
        abi_(abi),
        is_wanted_(is_wanted),
        where_{.source = std::make_shared<const SourceFile>(llvm::sys::path::filename(path).str(),
                                                            path.str())},
        sources_(where_.source),
        builder_(abi) {}

  DebugTypes read(MemoryBufferRef file) {
    DebugTypes types;
    const auto report = [&](const std::string& name, Error error) {
      if (error) types.unchecked.push_back({name, abi_.name, toString(std::move(error))});
    };
    if (is_archive(file)) {
      report(path_, for_each_member(file, [&](StringRef name, MemoryBufferRef member) {
               report(text("{0}({1})", path_, name), read_object(member, /*is_member=*/true));
               return true;
             }));
    } else {
      report(path_, is_raw_btf(file.getBuffer()) ? read_btf_with_base(file.getBuffer(), "")
                                                 : read_object(file, /*is_member=*/false));
    }
    if (types.unchecked.empty() && builder_.is_empty() && !is_wanted_) {
      report(path_, fail("its debug information describes no record; compile it with -g, not -g1"));
    }
    // What was made from damaged bytes may be wrong anywhere.
    if (!is_tainted_) types.units = builder_.take_units();
    return types;
  }

 private:
  Error read_object(MemoryBufferRef bytes, bool is_member) {
    Expected<OpenObject> object = open_bytes(path_, bytes, is_member);
    if (!object) return object.takeError();
    if (const std::string own = abi_name_of(*object->file); own != abi_.name) {
      return fail("it was built for {0}, not for {1}", own, abi_.name);
    }
    if (has_dwarf(*object)) return read_program(*object, *object);
    if (const StringRef btf = object->section(".BTF"); !btf.empty()) {
      return read_btf_with_base(btf, object->section(".BTF.base"));
    }
    Expected<std::optional<OpenObject>> separate = open_separate_debug_file(*object);
    if (!separate) return separate.takeError();
    if (*separate && has_dwarf(**separate)) {
      return read_program(*object, **separate);
    }
    if (!object->section(".gnu.debuglto_.debug_info").empty()) {
      return fail("its DWARF is for the linker alone; name the linked program, or drop -flto");
    }
    return fail("it has no debug information (DWARF or BTF); compile with -g, and do not strip it");
  }

  Error read_program(const OpenObject& program, const OpenObject& dwarf) {
    if (Error error = read_dwarf(dwarf, sources_, builder_)) return taint_on(std::move(error));
    return taint_on(read_go_types(program, sources_, builder_));
  }

  Error read_btf_with_base(StringRef btf, StringRef base) {
    std::unique_ptr<MemoryBuffer> kernel;
    if (base.empty() && is_split_btf(btf)) {
      // As in /sys/kernel/btf, where the modules lie beside the kernel.
      auto beside =
          MemoryBuffer::getFileAsStream(join_path(llvm::sys::path::parent_path(path_), "vmlinux"));
      if (!beside || !is_raw_btf((*beside)->getBuffer())) {
        return fail("its BTF only adds to a kernel's, which must lie beside it as 'vmlinux'");
      }
      kernel = std::move(*beside);
      base = kernel->getBuffer();
    }
    return taint_on(read_btf(btf, base, abi_, where_, is_wanted_, builder_));
  }

  Error taint_on(Error error) {
    is_tainted_ |= static_cast<bool>(error);
    return error;
  }

  std::string path_;
  const Abi& abi_;
  llvm::function_ref<bool(StringRef)> is_wanted_;
  Location where_;
  SourceNames sources_;
  UnitBuilder builder_;
  bool is_tainted_ = false;
};

}  // namespace

bool is_compiled(StringRef bytes) {
  // An ELF file that is cut inside its header has no magic for LLVM.
  if (is_raw_btf(bytes) || bytes.starts_with(llvm::ELF::ElfMagic)) return true;
  const file_magic magic = llvm::identify_magic(bytes);
  // COFF is told by two bytes alone, which text may well start with.
  if (magic == file_magic::coff_object) return bytes.take_front(20).contains('\0');
  return magic == file_magic::archive || magic == file_magic::pecoff_executable ||
         magic == file_magic::wasm_object || magic == file_magic::bitcode;
}

Expected<CompiledFor> compiled_for(MemoryBufferRef file) {
  if (const StringRef bytes = file.getBuffer(); is_raw_btf(bytes)) {
    return CompiledFor{.big_endian = is_big_endian_btf(bytes),
                       .long_bits = long_bits_in_btf(bytes)};
  }
  CompiledFor result;
  std::string refusal = "it is an empty archive";
  const auto identify = [&](MemoryBufferRef bytes, bool is_member) {
    Expected<OpenObject> object = open_bytes(file.getBufferIdentifier(), bytes, is_member);
    if (object) {
      result.abi_name = abi_name_of(*object->file);
    } else {
      refusal = toString(object.takeError());
    }
    return result.abi_name.empty();
  };
  if (!is_archive(file)) {
    identify(file, /*is_member=*/false);
  } else if (Error error = for_each_member(file, [&](StringRef, MemoryBufferRef member) {
               return identify(member, /*is_member=*/true);
             })) {
    return error;
  }
  if (result.abi_name.empty()) return fail("{0}", refusal);
  return result;
}

bool is_shared_library(MemoryBufferRef file) {
  if (llvm::identify_magic(file.getBuffer()) != file_magic::elf_shared_object) return false;
  const auto object = llvm::expectedToOptional(open_bytes(file.getBufferIdentifier(), file, false));
  return object && is_shared_library(*object);
}

DebugTypes read_shared_library(MemoryBufferRef file, const Abi& abi) {
  DebugTypes types;
  const OpenObject object = llvm::cantFail(open_bytes(file.getBufferIdentifier(), file, false));
  if (const std::string own = abi_name_of(*object.file); own == abi.name) {
    read_library(object, abi, types);
  } else {
    types.unchecked = {
        {object.path, abi.name, text("it was built for {0}, not for {1}", own, abi.name)}};
  }
  return types;
}

DebugTypes read_debug_types(MemoryBufferRef file, const Abi& abi,
                            llvm::function_ref<bool(StringRef)> is_wanted) {
  return DebugReader(file.getBufferIdentifier(), abi, is_wanted).read(file);
}

}  // namespace abiparity
