// Gathers and scatters: loads and stores whose lanes have unrelated addresses. Those are written as
// a scalar base and a vector of indices, in 32 bits where those fit.
//
// An index is narrowed by its flags and known bits, or because it stays within a local or private
// array. Such facts hold only for the items that make the access. That is enough, because each is
// applied to a lane's own address, and inactive lanes touch nothing at theirs.
//
// A scatter of one value to a buffer first tests whether all lanes have one address. A plain store
// that repeats the previous one changes nothing, so only the first is made.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// `mask` has at least one lane.
llvm::Value *gather(LaneValues &values, llvm::LoadInst &load, llvm::Value *mask);
void scatter(LaneValues &values, llvm::StoreInst &store, llvm::Value *mask);

} // namespace cpudev::compiler
