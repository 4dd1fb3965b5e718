#include "codegen/split_long_blocks.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Far more than a CPU looks ahead, so that scheduling loses little at the cuts.
constexpr size_t instructions_in_a_piece = 512;

void split_if_long(BasicBlock &block) {
  SmallVector<Instruction *> cuts;
  size_t length = 0;
  // From the end, so that each cut moves one piece.
  for (Instruction &instruction : reverse(block)) {
    if (isa<PHINode, AllocaInst>(instruction)) {
      break;
    }
    if (++length % instructions_in_a_piece == 0) {
      cuts.push_back(&instruction);
    }
  }
  // The first piece takes the remainder, and so is not short.
  for (size_t index = 0; index + 1 < cuts.size(); ++index) {
    BlockAddress::get(block.splitBasicBlock(cuts[index]));
  }
}

} // namespace

void split_long_blocks(Function &function) {
  for (BasicBlock *block : to_vector(make_pointer_range(function))) {
    split_if_long(*block);
  }
}

} // namespace cpudev::compiler
