// Chooses which accesses of a loop go through buffers. buffer_rows.hpp has the terms, and says why
// the choice is safe.
#pragma once

#include "analysis/shapes.hpp"
#include "analysis/walks.hpp"

namespace cpudev::compiler {

/// A shorter loop does not repay a transposition.
inline constexpr unsigned least_strip_iterations = 12;

struct RowStream {
  struct Member {
    llvm::Instruction *access;
    int64_t offset;
  };

  llvm::Instruction &first() const { return *members.front().access; }
  bool has_walk() const { return walk.base != nullptr; }
  bool stores() const { return llvm::isa<llvm::StoreInst>(first()); }
  bool is_backward() const { return walk.advance() < 0; }
  /// The bytes from one iteration's address to the next's, in either direction.
  int64_t pace() const { return std::abs(walk.advance()); }
  /// The bytes from the walk's address to the end of the last member.
  int64_t extent() const;
  /// A power of two that divides the advance, and all offsets and sizes. It is eight only for
  /// elements of 64 bits.
  unsigned granule() const;
  /// The bytes that it spans in so many iterations.
  int64_t span(int64_t iterations) const;

  /// Of the member at offset zero.
  Walk walk;
  /// In the order in which they run.
  llvm::SmallVector<Member, 2> members;
  bool is_buffered = false;
};

/// Two streams, by their numbers, that must not meet within a strip. `later` stores.
struct Hazard {
  size_t earlier;
  size_t later;
};

/// The distances from the earlier stream's address to the later one's at which they meet within a
/// strip. Neither end is among them.
std::pair<int64_t, int64_t> meeting_distances(const RowStream &earlier, const RowStream &later,
                                              int64_t strip_iterations);

struct RowPlan {
  /// In the order of their first members.
  std::vector<RowStream> streams;
  llvm::SmallVector<Hazard> hazards;
  int64_t strip_iterations = 0;
  /// The enclosing loop, if all its iterations read the same rows and leave them unchanged.
  const llvm::Loop *rereading = nullptr;
  /// Whether to keep the loop as it is too, for when it has under `least_strip_iterations`.
  bool keeps_short_version = false;
  /// The number of iterations, less one.
  const llvm::SCEV *last_iteration = nullptr;
};

/// The loop must be innermost, and leave only at its end. Nothing if no stream is to be buffered.
std::optional<RowPlan> plan_row_buffers(llvm::Loop &loop, const llvm::LoopInfo &loops,
                                        llvm::ScalarEvolution &evolution,
                                        const llvm::DominatorTree &dominators,
                                        llvm::function_ref<const Shapes &()> shapes);

} // namespace cpudev::compiler
