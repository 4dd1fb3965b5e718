// The vector forms of subroutines, and the calls of them.
//
// Terms. A pattern gives the shape of each argument of a call, and the granule of each that points
// to interleaved memory.
//
// How it works. A form is for one width and one pattern. It takes the base of each strided
// argument, a vector for each other, and last the mask. A call declares the form that it needs,
// with the pattern as attributes of the parameters, and vectorize.cpp builds it later. Once a
// subroutine has a few forms, a new one takes as varying whatever those disagree on.
//
// Why it is correct. A form is built as a region's masked form is, from shapes that hold at each of
// its calls: any value can be passed as varying. A call is made only if some lane is active, and
// the result is taken as varying.
//
// Cost. For each width and each choice of granules, a subroutine has at most `most_exact_forms`
// forms and one more for each parameter.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// Returns the results as a vector.
llvm::Value *call_vector_form(LaneValues &values, llvm::CallInst &call, llvm::Value *mask);

/// States the pattern of `form` on `copy`, a fresh copy of its subroutine.
void state_pattern(const llvm::Function &form, llvm::Function &copy);

/// Defines the parameters of `copy` as those of the form that is being built. Returns the mask.
llvm::Value *receive_arguments(LaneValues &values, const llvm::Function &copy);

} // namespace cpudev::compiler
