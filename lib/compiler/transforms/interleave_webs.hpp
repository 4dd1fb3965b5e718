// interleave-webs: does for a subroutine, or a function that calls one, what interleave-arrays does
// for others. A private array or struct is then a block of whole vectors in the callee too. In
// others it takes the variables that interleave-arrays has left: those with accesses of several
// sizes, or whose address meets another in a phi, a select or a comparison.
//
//   byte b of item i is at   (b / granule * items + i) * granule + b % granule
//
// How it works. analysis/pointer_webs.hpp gives each web's granule. First every access is made one
// of exactly a granule: copies, fills and wider accesses are split, and a narrower one reads its
// whole granule, and writes that back. Then every offset is multiplied by the number of items. A
// call states the granule of each argument, and the callee's vector form is built for that.
//
// Why it is correct. A web holds all the accesses to its variables, and all the offsets to those
// are multiples of the granule. So the layout maps granules one to one, and keeps their order. A
// work-item alone touches its granules, so it may write back bytes that it has not changed. A
// parameter's granule comes from a caller whose web took in the parameter's, so it divides the
// granule of that.
//
// Cost. That of finding the webs, and then linear in the bytes of the accesses. A long copy becomes
// a loop.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// As an attribute of an argument or a parameter, it gives the granule. As metadata it marks a load
/// or store, which then has room for every lane.
inline constexpr llvm::StringLiteral interleaved_key = "cpudev.interleaved";

/// A subroutine must be an exact copy of the one that its callers saw.
void interleave_webs(llvm::Function &function, unsigned lanes);

/// For a function without subroutines. It leaves a web in which an access spans over two granules,
/// as each of those may become a gather.
void interleave_remaining_webs(llvm::Function &function, unsigned lanes);

} // namespace cpudev::compiler
