// retype-images: gives images and samplers the types that ir/image.hpp says.
//
// How it works. Clang gives them opaque types, which no back end takes. Each becomes a pointer,
// also within structs, arrays and the types of functions. The SPIR-V translator has already done
// that. Both make a constant sampler by a call, which becomes a cast of its bits.
//
//   call target("spirv.Sampler") @__translate_sampler_initializer(i32 20)
//   becomes   inttoptr (i64 20 to ptr addrspace(2))
//
// Why it is correct. The opaque types have the size and alignment of a pointer, and a program can
// only copy their values.
//
// Cost. Linear in the module. One without such a type is only read.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void retype_images(llvm::Module &module);

} // namespace cpudev::compiler
