// check-uninit: reports a value that comes from memory which nothing wrote, once it matters: when
// it decides a branch, forms an address, is printed, goes into a collective, or is stored to global
// memory or an image.
//
// How it works. shadow_values.hpp follows such bits through registers, and the runtime keeps those
// of memory. Two stores to global memory are no use: a copy that is only partly undefined, as a
// struct with padding is, and the last element of a vector of four, which often only pads.
// Nor is a built-in's test for rare operands, since the result inherits their shadow.
// Subroutines take their parameters to be defined, and so do their callers with the results.
//
// Why it is correct. It only adds calls and branches to them. Every variable's shadow is filled
// before it is used, so none inherits what an earlier work-item left at its address.
//
// Cost. Linear in the function. At run time, a call for each word that is loaded or stored.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void check_uninit(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
