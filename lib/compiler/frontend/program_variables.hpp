// lay-out-variables: gives each program-scope and static variable an offset in one block, of which
// the runtime makes an instance for each loaded program. So all forms of all its kernels share the
// variables, though each is in a library of its own.
//
// How it works. The block holds the variables that can be written, and every constant that an
// initialiser links to one of them, in either direction. They lie in the module's order, with those
// that start as zero last. The pass writes out their initial bytes. A pointer among those is an
// offset in the block, and is listed for the runtime to add the block's address.
//
// Why it is correct. The layout depends only on the module's variables, which close-program keeps
// whichever kernels remain. So every part and form of a program agrees on it. A stored manifest
// relies on that too: a change of the layout needs a new version of the manifest.
//
// Cost. Linear in the variables, their initialisers and their uses.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

/// Those that belong in the block, in the module's order.
llvm::SmallVector<llvm::GlobalVariable *> program_variables(llvm::Module &module);

void lay_out_variables(llvm::Module &module);

} // namespace cpudev::compiler
