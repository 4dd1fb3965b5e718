// Debug marks: calls that tell a debugger's needs to the passes, in a build with -g and no
// optimisation. LLVM's own records of variables are not instructions, so they would be lost where a
// function is cut into regions or vectorized. A mark is copied and kept alive as any call is.
//
// A variable's mark takes its address, which therefore escapes: the variable stays whole and in
// memory. A line's mark takes nothing, and keeps a place for a breakpoint.
//
// transforms/mark_variables.hpp makes marks, and codegen/describe_variables.hpp replaces them.
#pragma once

#include "ir/facts.hpp"
#include "target/build_options.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

namespace fact {

/// It has marks, or runs the regions of a kernel that has. It keeps a stack frame where it can.
inline constexpr Flag debuggable{"cpudev.debuggable"};

} // namespace fact

/// Checks must follow pointers and undefined values, which a variable in memory would hide.
inline bool shows_variables(const target::BuildOptions &options) {
  return options.has_debug_info && !options.optimize && options.checks == 0;
}

struct VariableMark {
  /// Nothing for a line's mark, or any other instruction.
  static std::optional<VariableMark> of(const llvm::Instruction &instruction);

  /// The caller gives the call a location, which tells the frame that the variable belongs to.
  llvm::CallInst *emit(llvm::IRBuilderBase &builder) const;

  llvm::Value *address;
  llvm::DILocalVariable *variable;
  /// Leads from the address to the variable.
  llvm::DIExpression *expression;
};

/// At the builder's location.
llvm::CallInst *emit_line_mark(llvm::IRBuilderBase &builder);

bool is_debug_mark(const llvm::Instruction &instruction);

} // namespace cpudev::compiler
