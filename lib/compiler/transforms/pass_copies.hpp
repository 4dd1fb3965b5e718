// Passes a subroutine a copy of the part of a private variable that it uses. The variable itself
// can then become values, so that its other fields stay constant or uniform across the call.
//
//   compress(&hash.words);   becomes   copy.words = hash.words; compress(&copy.words);
//                                      hash.words = copy.words;
//
// How it works. It takes a small variable if some call uses only a part of it, and the range of
// each call is known (analysis/argument_ranges.hpp) and short. All the calls share one copy.
//
// Why it is correct. The variable's address goes only into accesses and these calls, so a callee
// cannot reach it except by its arguments. Those keep their offsets in the copy, and so overlap as
// they did. All that the callee may read is copied in, and all that it may write is copied back.
//
// Cost. Linear in the uses of the variables.
#pragma once

#include "analysis/argument_ranges.hpp"

namespace cpudev::compiler {

/// `most_bytes` gives the longest range that is worth copying for a subroutine. Returns whether
/// it changed the function.
bool pass_copies(llvm::Function &function, const ArgumentRanges &ranges,
                 llvm::function_ref<double(const llvm::Function &)> most_bytes);

} // namespace cpudev::compiler
