// join-elements: where a kernel does the same to each element of an OpenCL vector, one by one, does
// it to the whole vector. scalarize-vectors can then keep the vector whole, and need not transpose.
//
//   c.x += a.x * b; ... c.w += a.w * b;       becomes   c += a * b;
//   a.s0 == b || ... || a.s7 == b             becomes   one comparison, and a test of its bits
//
// Terms. A bundle is a list of scalars, one for each element.
//
// How it works. It starts from the scalars that are put into a vector, and from the conditions of
// a long chain of `||` or `&&`. A bundle can be joined if it is one value repeated, constants, or
// elements of one vector. It can also be joined if it is one operation throughout, within one
// block, and the bundles of its operands can be. Nothing changes unless all of them can.
//
// Why it is correct. Each element of a joined operation computes what its scalar did, with the
// flags that all the scalars have. The operations neither trap nor touch memory. A chain of
// conditions ignores poison after the one that decides it, so the joined conditions are frozen.
//
// Cost. Linear in the function, as each bundle is looked at once, down to a fixed depth.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void join_elements(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
