// Chooses, from the shape of its address, whether a load or store becomes a block access, a gather
// or a loop over the lanes. The pass print-shapes shows the choice for each.
//
// loads_and_stores.cpp acts on the choice. Whether a gather then becomes one instruction or
// separate loads depends on the target: see codegen/expand_gathers.hpp.
//
// An atomic access runs lane by lane, except that one load serves all lanes at a uniform address,
// as if they had read at the same moment. A volatile access is vectorized as a plain one is: each
// lane still makes it, in its order, and no region that waits is vectorized. Programs make private
// variables volatile to keep rounding errors, so only blocks that can stay volatile serve for
// those.
#pragma once

#include "analysis/shapes.hpp"

namespace cpudev::compiler {

enum class Access : uint8_t {
  /// All lanes have one address, so one scalar load serves them.
  Uniform,
  // These three are block accesses.
  Consecutive,
  Reversed,
  /// A few elements apart, as the fields of an array of structs are.
  Spaced,
  /// A gather or a scatter.
  Scattered,
  /// Atomic, or of a type that has no vector layout. It becomes a loop over the lanes.
  LaneByLane,
};

inline bool accesses_each_lane(Access kind) {
  return kind == Access::Scattered || kind == Access::LaneByLane;
}

/// For a load or store, supposing that its address's stride holds.
Access classify_access(const llvm::Instruction &access, const Shapes &shapes);

} // namespace cpudev::compiler
