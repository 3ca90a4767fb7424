// What is taken for granted of a valid call, beyond the reading of its input. Each premise narrows
// what a verdict is about, so each is listed in docs/audit.md.

#pragma once

#include "kernel_audit/verdict/reading.hpp"

namespace abiparity::audit {

symbolic::Term premises(symbolic::World& world, const Linker& linker, const Reading& reading,
                        const symbolic::Trace& native, const symbolic::Trace& compat);

}  // namespace abiparity::audit
