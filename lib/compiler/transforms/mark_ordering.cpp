#include "transforms/mark_ordering.hpp"

#include "analysis/memory_order.hpp"
#include "analysis/waiting.hpp"
#include "ir/facts.hpp"

namespace cpudev::compiler {
using namespace llvm;

void mark_ordering(Function &item) {
  fact::may_wait.set(item, may_wait_for_others(item));
  fact::fences_at_barriers.set(item, needs_fence_at_barriers(item));
}

} // namespace cpudev::compiler
