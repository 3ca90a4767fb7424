#include "pmu64/result.hpp"

#include <cerrno>
#include <system_error>

namespace pmu64 {
namespace {

Errc classify(std::int32_t system_error) {
  switch (system_error) {
    case EACCES:
    case EPERM:
      return Errc::permission_denied;
    case EMFILE:
    case ENFILE:
    case ENOMEM:
    case ENOSPC:
      return Errc::limit_reached;
    case ESRCH:
      return Errc::no_such_target;
    case ENOSYS:
    case EOPNOTSUPP:
      return Errc::not_supported;
    default:
      return Errc::system;
  }
}

}  // namespace

Error Error::from_errno(const std::string& action, std::int32_t system_error) {
  return {.code = classify(system_error),
          .cause = action + ": " + std::generic_category().message(system_error),
          .system_error = system_error};
}

std::string Error::message() const { return cure.empty() ? cause : cause + "; " + cure; }

void Error::raise() const { throw Exception(*this); }

Exception::Exception(Error error) : std::runtime_error(error.message()), error_(std::move(error)) {}

Exception::~Exception() = default;

}  // namespace pmu64
