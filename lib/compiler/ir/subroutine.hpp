// Subroutines: the functions that stay calls, so that a kernel's code grows with its source and not
// with its call paths.
//
// Neither a subroutine nor what it calls has a barrier, inline assembly or a `__local` variable. It
// communicates if it or a callee has a fence, or an atomic or volatile access to memory that other
// work-items can reach. The analyses of waiting and of memory order assume the worst of such a
// call, which keeps it scalar. They take any other for a run of plain accesses.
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
inline constexpr Flag communicates{"cpudev.communicates"};
/// It runs a recursion: see transforms/remove_recursion.hpp.
inline constexpr Flag keeps_frames{"cpudev.keeps-frames"};
/// On a vector form that is declared but not yet built: its subroutine.
inline constexpr Link form_of{"cpudev.form-of"};

} // namespace fact

/// Null if `instruction` calls none.
llvm::Function *called_subroutine(const llvm::Instruction &instruction);

/// The same, but null too if the subroutine can have no vector form.
llvm::Function *vectorizable_callee(const llvm::Instruction &instruction);

bool is_communicating_call(const llvm::Instruction &instruction);

llvm::SmallVector<llvm::CallInst *> subroutine_calls(llvm::Function &function);

/// Those that `functions` call, directly or not. Each comes after all that it calls.
llvm::SmallVector<llvm::Function *> subroutines_below(llvm::ArrayRef<llvm::Function *> functions);

} // namespace cpudev::compiler
