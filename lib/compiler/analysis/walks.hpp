// Walks: addresses that advance by a constant in each iteration of a loop.
//
// How it works. It takes apart the address that LLVM's scalar evolution gives. That analysis does
// not see through the extension of an index that may wrap, as `a[row * n + i]` may with `uint`. A
// walk keeps one such index as a term of its own, so that its user can test it at run time.
//
// Why it is correct. The parts add up to the address by wrapping arithmetic, in every iteration.
//
// Cost. Linear in the address's expression.
#pragma once

#include <llvm/Analysis/ScalarEvolution.h>

namespace cpudev::compiler {

/// In iteration k, the address is `base + step * k + scale * extend(index + index_step * k)`.
struct Walk {
  /// From one iteration to the next, unless the index wraps.
  int64_t advance() const { return step + scale * index_step; }

  const llvm::SCEV *base = nullptr;
  int64_t step = 0;
  /// Of 32 bits, or null.
  const llvm::SCEV *index = nullptr;
  int64_t index_step = 0;
  int64_t scale = 0;
  bool is_signed = false;
};

std::optional<Walk> find_walk(llvm::Value &address, const llvm::Loop &loop,
                              llvm::ScalarEvolution &evolution);

/// How many bytes `to` is ahead of `from`, if that is a constant while neither index wraps.
std::optional<int64_t> distance_between(const Walk &from, const Walk &to,
                                        llvm::ScalarEvolution &evolution);

} // namespace cpudev::compiler
