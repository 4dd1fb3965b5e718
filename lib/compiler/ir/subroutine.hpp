// Subroutines: the functions that stay calls, so that a kernel's code grows with its source and not
// with its call paths.
//
// A subroutine concerns only the work-item that calls it. Neither it nor what it calls has a
// barrier, a fence, inline assembly, a `__local` variable, or an atomic or volatile access to
// memory that other work-items can reach. So the analyses of waiting and of memory order find all
// such instructions in the item function, and can take a call for a run of plain accesses.
//
// From make-items on, it has an item function's fields before its own parameters. A call passes
// poison for each that the subroutine does not use.
#pragma once

#include "ir/facts.hpp"

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

namespace fact {

/// The instructions of a subroutine, counting those of its callees once for each call.
inline constexpr Number work{"cpudev.work"};
/// On a vector form that is declared but not yet built: its subroutine.
inline constexpr Link form_of{"cpudev.form-of"};

} // namespace fact

/// Null if `instruction` calls none.
llvm::Function *called_subroutine(const llvm::Instruction &instruction);

/// The same, but null too if the subroutine can have no vector form.
llvm::Function *vectorizable_callee(const llvm::Instruction &instruction);

llvm::SmallVector<llvm::CallInst *> subroutine_calls(llvm::Function &function);

/// Those that `functions` call, directly or not. Each comes after all that it calls.
llvm::SmallVector<llvm::Function *> subroutines_below(llvm::ArrayRef<llvm::Function *> functions);

} // namespace cpudev::compiler
