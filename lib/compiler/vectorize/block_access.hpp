// Vector loads and stores.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

enum class Access : uint8_t {
  /// All lanes have one address.
  Shared,
  Consecutive,
  Reversed,
  /// A few elements apart, as the fields of an array of structs are.
  Spaced,
  Scattered,
  /// Volatile, atomic, or of a type that has no vector layout.
  LaneByLane,
};

inline bool goes_apart(Access kind) {
  return kind == Access::Scattered || kind == Access::LaneByLane;
}

/// For a load or store, supposing that its address's stride holds.
Access classify_access(const llvm::Instruction &access, const Shapes &shapes);

/// `mask` has at least one lane.
void widen_load(LaneValues &values, llvm::LoadInst &load, llvm::Value *mask);
void widen_store(LaneValues &values, llvm::StoreInst &store, llvm::Value *mask);

} // namespace cpudev::compiler
