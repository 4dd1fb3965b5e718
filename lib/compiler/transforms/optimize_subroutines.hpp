// optimize-subroutines: simplifies each subroutine once, and records what its callers need to know
// of it.
//
// How it works. It visits callees before their callers. Each gets lower-fences, strengthen-atomics
// and optimize-items. Its attributes then say which memory it touches and which pointers it does
// not retain or write through, and a fact says how long it is. Its calls pass poison for the
// parameters that it does not use, so that a kernel seems to ask for an id only if it does.
//
// Why it is correct. An access counts for each object that its pointer may come from, and for all
// memory if one is neither a parameter nor a variable. No later pass gives a subroutine a new
// effect or a new use of a parameter. No parameter of one is `noundef`.
//
// Cost. That of LLVM's passes, once for each subroutine.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void optimize_subroutines(llvm::Module &module, Compilation &compilation);

/// optimize-subroutine-loops: gives a subroutine that is still called as scalar code the passes on
/// loops that a scalar entry gets. They would hinder the vectorizer, so this comes after it.
void optimize_subroutine_loops(llvm::Function &subroutine, Compilation &compilation);

} // namespace cpudev::compiler
