// How a probe makes each kind of call, and gets to each of Linux's handlers. The data is in
// abi-specs/kernel/probes.yaml, which explains each key.

#pragma once

#include <map>

#include "model/call.hpp"

namespace abiparity::probe {

struct Reach {
  std::string kind;
  std::string name;
  std::string with;
  std::string call;
  bool needs_socket = false;

  std::string file;
  std::vector<std::string> tables;
  std::string path;
  std::string socket;
  std::string open;
  std::string then;
  /// By the call's name.
  std::map<std::string, std::string> before;
  std::vector<std::string> headers;
  /// By "CALL.member".
  std::map<std::string, std::uint64_t> values;
  std::vector<std::string> modules;
  std::string prepare;
};

/// The two entries for a call, as one. Its `call` is empty if no probe can make it.
Reach reach_of(const AuditedCall& call);

}  // namespace abiparity::probe
