#include "workgroup/repeat_marks.hpp"

#include "ir/debug_marks.hpp"
#include "workgroup/shared_tails.hpp"

#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Null stands for the kernel itself.
SmallPtrSet<const DILocation *, 8> inlined_calls_in(ArrayRef<BasicBlock *> blocks) {
  SmallPtrSet<const DILocation *, 8> calls;
  for (const BasicBlock *block : blocks) {
    for (const Instruction &instruction : *block) {
      const DILocation *place =
          VariableMark::of(instruction) ? nullptr : instruction.getDebugLoc().get();
      for (; place; place = place->getInlinedAt()) {
        calls.insert(place->getInlinedAt());
      }
    }
  }
  return calls;
}

} // namespace

void repeat_marks(Function &item, const Barriers &barriers) {
  if (!fact::debuggable.of(item)) {
    return;
  }
  SmallVector<std::pair<VariableMark, DebugLoc>> marks;
  for (const Instruction &instruction : instructions(item)) {
    if (std::optional<VariableMark> mark = VariableMark::of(instruction)) {
      mark->address = mark->address->stripPointerCasts();
      const auto *source = dyn_cast<Instruction>(mark->address);
      if (!source || source->getParent()->isEntryBlock()) {
        marks.emplace_back(*mark, instruction.getDebugLoc());
      }
    }
  }
  for (BasicBlock *barrier : barriers) {
    BasicBlock *start = barrier->getSingleSuccessor();
    const auto calls = inlined_calls_in(region_blocks(start, barriers).getArrayRef());
    IRBuilder<> builder(start, start->getFirstInsertionPt());
    for (const auto &[mark, location] : marks) {
      if (calls.contains(location.getInlinedAt())) {
        mark.emit(builder)->setDebugLoc(location);
      }
    }
    // gdb cannot test a breakpoint's condition where a function starts within an inlined call.
    if (const DILocation *place = barrier->front().getDebugLoc(); place && place->getInlinedAt()) {
      while (place->getInlinedAt()) {
        place = place->getInlinedAt();
      }
      emit_line_mark(builder)->setDebugLoc(DILocation::get(item.getContext(), place->getLine(),
                                                           place->getColumn(), place->getScope()));
    }
  }
}

} // namespace cpudev::compiler
