// lower-failures: makes a work-item that fails the launch leave its message and return.
//
// How it works. The intrinsic becomes a store through the parameter `failure`, and a return. When
// the entry has run its groups, it hands any message there to the runtime and returns nonzero.
//
// Why it is correct. The intrinsic is only for kernels, so a return ends the work-item. The others
// go on, as they do when one returns before a barrier. They could wait for it for ever, so the
// group ends at its next barrier or pause. Each call of an entry has its own message.
//
// Cost. Linear in the function.
#pragma once

#include "ir/facts.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

namespace fact {

inline constexpr Flag may_fail{"cpudev.may-fail"};

} // namespace fact

void lower_failures(llvm::Function &item);

/// Whether a work-item has left a message at `failure`, that parameter's value.
llvm::Value *has_failed(llvm::IRBuilderBase &builder, llvm::Value *failure);

} // namespace cpudev::compiler
