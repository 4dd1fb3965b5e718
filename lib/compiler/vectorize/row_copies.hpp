// Copies between each work-item's row and its interleaved buffer, for buffer_rows.hpp: how an
// analysis copy states them, and their vector code.
//
// Terms. A unit is what a buffer interleaves: 4 or 8 bytes of a row. A tile is one register of
// units from each of as many rows. A copy's granule is a power of two that divides its length.
//
// How it works. The vector code puts the lanes' addresses and lengths on the stack, and calls a
// function that the whole module shares. That loads a tile, transposes it, and stores it. On a
// target that cannot mask single bytes, those after a row's last whole word go one by one.
//
// Why it is correct. Masks keep the accesses to a row within its length, which is zero for an
// inactive lane. The buffer has room for whole tiles, and a fill leaves an inactive lane's part as
// it was.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// A cache line. A buffer's size is a multiple of it.
inline constexpr int64_t row_piece_bytes = 64;

inline unsigned row_unit(unsigned granule) { return std::max(granule, 4U); }

bool can_copy_rows(const VectorUnit &unit);

/// One of `to` and `from` is the buffer's variable. `bytes` has 32 bits. `is_backward` is a hint
/// that the next copy will be from lower addresses.
void emit_row_copy(llvm::IRBuilderBase &builder, llvm::Value *to, llvm::Value *from,
                   llvm::Value *bytes, unsigned granule, bool is_backward);
/// A uniform value: whether `condition` holds in any active lane.
llvm::Value *emit_any_lane(llvm::IRBuilderBase &builder, llvm::Value *condition);

bool is_row_copy(const llvm::Instruction &instruction);

/// Returns false if `instruction` is from neither of the two functions above.
bool widen_row_operation(LaneValues &values, llvm::Instruction &instruction, llvm::Value *mask);

} // namespace cpudev::compiler
