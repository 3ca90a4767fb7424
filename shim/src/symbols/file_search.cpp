#include "file_search.hpp"

#include <elf.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "file_identity.hpp"

namespace pmu64 {
namespace {

// "/.build-id/12/3456" for the id 123456.
std::string build_id_path(Bytes id) { return "/.build-id/" + hexadecimal(id).insert(2, "/"); }

// An old perf pads a build id with zeros.
bool is_same_build(Bytes recorded, Bytes found) {
  return !found.empty() && found.size() <= recorded.size() &&
         std::ranges::equal(found, recorded.first(found.size())) &&
         std::ranges::all_of(recorded.subspan(found.size()),
                             [](std::byte byte) { return byte == std::byte{0}; });
}

bool can_run_on(std::string_view architecture, std::uint16_t machine) {
  if (architecture.starts_with("x86") || architecture.ends_with("86"))
    return machine == EM_386 || machine == EM_X86_64;
  if (architecture.starts_with("arm") || architecture.starts_with("aarch64"))
    return machine == EM_ARM || machine == EM_AARCH64;
  return architecture.empty() ||
         (machine != EM_386 && machine != EM_X86_64 && machine != EM_ARM && machine != EM_AARCH64);
}

Result<std::unique_ptr<ElfFile>> open_if_wanted(const std::string& path, const WantedFile& wanted) {
  auto file = ElfFile::open(path);
  if (!file) return file;
  const auto other = [](const std::string& how) {
    return Error{Errc::malformed_data, "is not the build that was recorded (" + how + ")"};
  };
  const Bytes id = (*file)->build_id();
  if (!wanted.build_id.empty() && !is_same_build(wanted.build_id, id)) {
    return other("its build id is " + (id.empty() ? "missing" : hexadecimal(id)) + ", not " +
                 hexadecimal(wanted.build_id));
  }
  if (wanted.build_id.empty() && !wanted.checksum.empty() &&
      wanted.checksum != checksum_text(**file)) {
    return other("its code differs");
  }
  if (!can_run_on(wanted.architecture, (*file)->header().machine))
    return other("it is for another kind of CPU");
  return file;
}

}  // namespace

Result<std::unique_ptr<ElfFile>> find_program(const WantedFile& wanted, const std::string& symfs) {
  const std::string path = symfs + wanted.path;
  if (is_stand_in(wanted.build_id)) {
    return Error{Errc::malformed_data,
                 path + " was gone or replaced before the recorder could identify it"};
  }
  auto file = open_if_wanted(path, wanted);
  if (file) return file;

  // Elsewhere a name means little, so only a file that can be checked is taken.
  std::vector<std::string> others;
  if (!symfs.empty() && !(wanted.build_id.empty() && wanted.checksum.empty())) {
    others.push_back(symfs + wanted.path.substr(wanted.path.rfind('/')));
  }
  if (const char* home = std::getenv("HOME");
      home != nullptr && symfs.empty() && !wanted.build_id.empty()) {
    others.push_back(home + ("/.debug" + build_id_path(wanted.build_id)) + "/elf");
  }
  for (const std::string& other : others) {
    if (auto copy = open_if_wanted(other, wanted)) return copy;
  }
  Error error = file.error();
  error.cause = path + " " + error.cause;
  return error;
}

std::unique_ptr<ElfFile> find_debug_file(const ElfFile& program, const std::string& path,
                                         const std::string& symfs,
                                         std::vector<std::string>& refusals) {
  const std::string root = symfs + "/usr/lib/debug";
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  const Bytes id = program.build_id();
  const auto link = program.debug_link();
  std::vector<std::string> candidates;
  if (!id.empty())
    candidates = {root + build_id_path(id) + ".debug", root + path + ".debug", root + path};
  if (link) {
    for (const std::string& place : {symfs + folder, symfs + folder + ".debug/", root + folder}) {
      if (place + link->name != symfs + path) candidates.push_back(place + link->name);
    }
    if (!symfs.empty()) candidates.push_back(symfs + '/' + link->name);
  }
  std::vector<std::string> refused;
  for (const std::string& candidate : candidates) {
    auto file = ElfFile::open(candidate);
    if (!file && (file.error().system_error == ENOENT || file.error().system_error == ENOTDIR))
      continue;
    if (file && (id.empty() ? (*file)->file_checksum() == link->checksum
                            : is_same_build(id, (*file)->build_id()))) {
      return std::move(*file);
    }
    refused.push_back("the debug file " + candidate + " " +
                      (file ? "is of another build" : file.error().cause) + ", and was not used");
  }
  refusals.insert(refusals.end(), refused.begin(), refused.end());
  return nullptr;
}

}  // namespace pmu64
