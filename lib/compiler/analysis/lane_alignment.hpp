// Lane alignment: the checks of strides that cannot fail, because a vector starts at a local id
// that is a multiple of its lanes. In 16 lanes, `id % 32` is consecutive, and `id / 32` and `id <
// 64` are uniform.
//
// Terms. A value is aligned if it has an exact stride of one, and a base that is such a multiple.
//
// How it works. The local id on axis 0 is aligned. So are casts of an aligned value, masks and
// remainders that keep its stride, and its sums with uniform multiples of the lanes.
//
// Why it is correct. The item loops start each row at 0 and step by powers of two, of which the
// wide form's is the greater. Only generic code in rows ever steps by one, and is left out. The
// lanes of an aligned value differ in exactly their low bits, so they never wrap, and never lie on
// both sides of a multiple of the lanes. An aligned vector's halves are aligned too. Shifted left,
// its lanes still differ in no bit above their span, which is all that a mask's check asks.
//
// Cost. A search of at most `deepest_alignment` operands for each check.
#pragma once

#include "analysis/strides.hpp"

namespace cpudev::compiler {

/// For an instruction of an item function or a region, whose derivation has a check.
bool passes_by_alignment(const llvm::Instruction &instruction, const Derivation &derived,
                         ShapeLookup shape_of, unsigned lanes);

} // namespace cpudev::compiler
