// The bytes that a subroutine can access through each of its pointer parameters.
//
// How it works. It follows each parameter through constant offsets to loads, stores, fills, copies
// and calls of subroutines whose ranges are known. Any other use leaves the parameter without one.
//
// Why it is correct. A parameter with a range has no use that is not accounted for, so its value
// is not stored, compared or returned either.
//
// Cost. Linear in the uses of the parameters.
#pragma once

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// In bytes from the pointer. It is empty if `end` is not above `begin`.
struct AccessRange {
  int64_t begin = 0;
  int64_t end = 0;
  bool is_written = false;
};

class ArgumentRanges {
public:
  /// `body` is the subroutine, or a simplified copy of it. Its callees must have been added.
  void add(const llvm::Function &subroutine, const llvm::Function &body);

  /// For an argument of a call. Nothing if the callee is no subroutine, or the range is unknown.
  std::optional<AccessRange> of(const llvm::Use &argument) const;

private:
  std::optional<AccessRange> of_use(const llvm::Use &use) const;
  std::optional<AccessRange> of_pointer(const llvm::Value &pointer) const;

  llvm::DenseMap<const llvm::Argument *, AccessRange> ranges_;
};

} // namespace cpudev::compiler
