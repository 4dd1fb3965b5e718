// lower-failures: makes a work-item that fails the launch leave its message and return.
//
// How it works. The intrinsic becomes a store through the parameter `failure`, and a return. When
// the entry has run its groups, it hands any message there to the runtime and returns nonzero.
//
// Why it is correct. The intrinsic is only for kernels, so a return ends the work-item. The others
// go on, as they do when one returns before a barrier. Each call of an entry has its own message.
//
// Cost. Linear in the function.
#pragma once

#include "ir/facts.hpp"

namespace cpudev::compiler {

namespace fact {

inline constexpr Flag may_fail{"cpudev.may-fail"};

} // namespace fact

void lower_failures(llvm::Function &item);

} // namespace cpudev::compiler
