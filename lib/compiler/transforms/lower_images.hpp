// lower-images: replaces the operations of ir/image.hpp with arithmetic, loads and stores, which
// are then vectorized as those of a buffer are.
//
// How it works. Each image parameter of a kernel becomes one parameter for each member of its
// descriptor, and its uses get a constant that stands for it. A launch's shape makes the formats
// and the samplers constants. An operation whose format and sampler are known is built in place
// (image_access.hpp). Any other calls a function that the kernel's operations share, and that
// branches on them. Inlining has brought every operation into a kernel, so an image is nearly
// always known. If it is not, each member is selected from those of all the kernel's images.
//
// Why it is correct. The members are laid out as the descriptor is, so no argument moves. A form
// runs only launches of its shape. An image can come only from a parameter.
//
// Cost. Linear in the operations. One with a linear filter has up to eight loads.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void lower_images(llvm::Function &kernel, Compilation &compilation);

} // namespace cpudev::compiler
