// lower-permutations: replaces each permutation of ir/permutation.hpp by the target's instructions
// that shuffle a register by a vector of indices, such as vpermd, pshufb and tbl.
//
// Terms. An instruction moves units, which may be smaller than the elements. Its reach is the block
// of a register within which an index picks. A part is as much of a segment as fits that reach.
//
// How it works. The result is built a register at a time, with the instruction that needs the
// fewest steps. Where segments are shorter than the reach, one instruction serves several, and each
// index gets the offset of its segment. Where there are several parts to pick from, each is
// shuffled by the indices' low bits, and the higher bits select among the results. A target without
// such an instruction has parts of one element, and so only selects.
//
// Why it is correct. The low bits of an index give its place in a part, and the next bits the part.
// The rest are masked off or never tested. The indices are frozen, as LLVM does not say that poison
// stays in its lane of a target's intrinsic.
//
// Cost. Linear in the registers of each result, times the parts.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

void lower_permutations(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
