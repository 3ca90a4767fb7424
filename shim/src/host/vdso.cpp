#include "vdso.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "running_tasks.hpp"
#include "system.hpp"

namespace pmu64 {
namespace {

#if defined(__i386__) || defined(__x86_64__)
constexpr std::array<std::uint16_t, 2> machines_by_width{EM_386, EM_X86_64};
#elif defined(__arm__) || defined(__aarch64__)
constexpr std::array<std::uint16_t, 2> machines_by_width{EM_ARM, EM_AARCH64};
#else
constexpr std::array<std::uint16_t, 2> machines_by_width{EM_NONE, EM_NONE};
#endif

std::vector<std::byte> vdso_of_process(std::int32_t pid) {
  std::vector<std::byte> image;
  for_each_mapping(pid, [&](const MappingRecord& mapping) {
    if (mapping.filename != "[vdso]") return;
    image.resize(static_cast<std::size_t>(mapping.range.len));
    if (pid == getpid()) {
      const auto address = static_cast<std::uintptr_t>(mapping.range.addr);
      std::memcpy(image.data(), reinterpret_cast<const void*>(address), image.size());
      return;
    }
    const std::string path = "/proc/" + std::to_string(pid) + "/mem";
    const sys::Descriptor memory(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    const auto got =
        pread(memory.get(), image.data(), image.size(), static_cast<off_t>(mapping.range.addr));
    if (got != std::ssize(image)) image.clear();
  });
  return image;
}

// The least that the kernel accepts as a program. It has no code, since it is never let run.
template <class Header, class Segment>
bool write_empty_program(int file, bool is_64_bit) {
  constexpr std::uint32_t address = 0x40'0000;
  struct {
    Header header;
    Segment segment;
  } program{};
  std::memcpy(program.header.e_ident, ELFMAG, SELFMAG);
  program.header.e_ident[EI_CLASS] = is_64_bit ? ELFCLASS64 : ELFCLASS32;
  program.header.e_ident[EI_DATA] =
      std::endian::native == std::endian::big ? ELFDATA2MSB : ELFDATA2LSB;
  program.header.e_type = ET_EXEC;
  program.header.e_machine = machines_by_width[is_64_bit ? 1 : 0];
  program.header.e_flags = program.header.e_machine == EM_ARM ? EF_ARM_EABI_VER5 : 0;
  program.header.e_entry = program.segment.p_vaddr = address;
  program.header.e_phoff = sizeof(Header);
  program.header.e_phentsize = sizeof(Segment);
  program.header.e_phnum = 1;
  program.segment.p_type = PT_LOAD;
  program.segment.p_flags = PF_R;
  program.segment.p_filesz = program.segment.p_memsz = sizeof program;
  return write(file, &program, sizeof program) == sizeof program;
}

// Only a process of the other word size has that vDSO, and the recorded ones may be gone. So this
// starts one, which as a traced child stops at its exec, and kills it once it has been read.
std::vector<std::byte> vdso_of_other_width(bool is_64_bit) {
  const sys::Descriptor program(memfd_create("pmu64-vdso", MFD_CLOEXEC));
  if (!(is_64_bit ? write_empty_program<Elf64_Ehdr, Elf64_Phdr>
                  : write_empty_program<Elf32_Ehdr, Elf32_Phdr>)(program.get(), is_64_bit)) {
    return {};
  }
  const pid_t child = fork();
  if (child < 0) return {};
  if (child == 0) {
    sigset_t trap{};
    sigaddset(&trap, SIGTRAP);
    sigprocmask(SIG_UNBLOCK, &trap, nullptr);
    std::array<char*, 2> arguments{const_cast<char*>("pmu64-vdso")};
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0)
      fexecve(program.get(), arguments.data(), &arguments[1]);
    _exit(1);
  }
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child || !WIFSTOPPED(status)) return {};
  std::vector<std::byte> image;
  if (WSTOPSIG(status) == SIGTRAP) image = vdso_of_process(child);
  kill(child, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return image;
}

}  // namespace

std::vector<std::byte> copy_vdso(bool is_64_bit) {
  return is_64_bit == (sizeof(void*) == 8) ? vdso_of_process(getpid())
                                           : vdso_of_other_width(is_64_bit);
}

}  // namespace pmu64
