#include "lost_privileges.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>

#include <climits>

#include "messages.hpp"

namespace pmu64::monitor {
namespace {

const char* privileges_of(const std::string& file) {
  struct stat status{};
  struct statvfs mount{};
  if (stat(file.c_str(), &status) != 0 || statvfs(file.c_str(), &mount) != 0 ||
      !S_ISREG(status.st_mode) || (mount.f_flag & ST_NOSUID) != 0) {
    return nullptr;
  }
  if ((status.st_mode & S_ISUID) != 0 && status.st_uid != geteuid()) return "set-user-ID bit";
  if ((status.st_mode & S_ISGID) != 0 && status.st_gid != getegid()) return "set-group-ID bit";
  return getxattr(file.c_str(), "security.capability", nullptr, 0) > 0 ? "capabilities" : nullptr;
}

}  // namespace

std::string lost_privileges(const Caller& caller, int folder, std::uint64_t address) {
  std::string path(PATH_MAX, '\0');
  if (caller.read(address, std::as_writable_bytes(std::span(path))) == 0) return "";
  path.resize(std::min(path.find('\0'), path.size()));
  const std::string base = caller.path(path.starts_with('/') ? "root"
                                       : folder == AT_FDCWD  ? "cwd"
                                                             : "fd/" + std::to_string(folder));
  const char* lost = privileges_of(path.empty() ? base : base + '/' + path);
  if (lost == nullptr) return "";
  return "'" + printable(path) + "' runs without its " + lost +
         ", since the kernel allows a seccomp filter only with no_new_privs or CAP_SYS_ADMIN; "
         "start 'pmu64 run' as root";
}

}  // namespace pmu64::monitor
