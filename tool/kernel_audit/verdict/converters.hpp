// Runs the code that may convert a record in a control message or in netlink. The drivers in
// abi-specs/kernel/messages.c hand it one message, and the Prover holds its two runs together.

#pragma once

#include "kernel_audit/entries/carried.hpp"
#include "kernel_audit/verdict/prover.hpp"

namespace abiparity::audit {

struct ConverterQuestion {
  KernelBuild& build;
  Linker& linker;
  ProgramView& programs;
  Locator& locator;
  const Carried& record;
  Program program;
  bool shows_runs = false;
};

/// That the record is converted, or how its converter is wrong. Any other outcome has the cause
/// UnprovenConverter.
Proof prove_converter(const ConverterQuestion& question);

}  // namespace abiparity::audit
