// mark-for-checks, drop-marks: keep what the checks need to know of the source, from the front end
// until calls are inlined. Only then can a pointer be followed to its object, but by then LLVM has
// put variables in registers, and a barrier may be one of a built-in's.
//
// How it works. An array is reached through a call that pins it: the call gives back its address,
// and names its object. For uninit, an array's shadow is filled where it comes to life, and any
// other variable gets the result of a call that stands for an undefined value. Global variables get
// their names, the program's own barriers get a mark, and its calls of sub-group functions are
// announced to the runtime. drop-marks removes the two kinds of call, and the debug information
// that only the checks wanted.
//
// Why it is correct. A pin gives its operand. Any value will do for a variable that has none.
//
// Cost. Linear in the module.
#pragma once

#include "ir/compilation.hpp"

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// Needs the front end's debug information, and comes before the built-ins are linked.
void mark_for_checks(llvm::Module &module, Compilation &compilation);
void drop_marks(llvm::Module &module, Compilation &compilation);

/// The object of the variable that `value` pins, or null if it is no pin.
llvm::Value *pinned_object(const llvm::Value &value);

/// The site that declares the variable, if `value` stands for its lack of a value. Otherwise null.
llvm::Value *undefined_since(const llvm::Value &value);

/// Nothing if it is not one of the program's.
std::optional<llvm::StringRef> marked_name(const llvm::GlobalVariable &variable);

/// Whether it leads to a built-in's slow path. The program's own branches have lost their weights.
bool is_for_rare_operands(const llvm::Instruction &branch);

bool is_programs_own(const llvm::Instruction &barrier);

} // namespace cpudev::compiler
