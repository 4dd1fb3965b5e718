#include "transforms/anchor_loops.hpp"

#include "ir/facts.hpp"
#include "ir/sub_group.hpp"
#include "transforms/optimize.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

Value *add_anchor(BasicBlock &block) {
  IRBuilder<> builder(block.getTerminator());
  return SubGroupOperation{SubGroupOperation::Kind::Anchor}.emit(builder, {});
}

class LoopAnchorer {
public:
  /// `callees` are the operations, and the functions that reach one.
  LoopAnchorer(Function &function, const SetVector<Function *> &callees)
      : function_(function), callees_(callees) {}

  void run() {
    close_ways_out();
    DominatorTree dominators(function_);
    LoopInfo loops(dominators);
    for (Loop *loop : loops.getLoopsInPreorder()) {
      if (none_of(loop->blocks(), [this](BasicBlock *block) { return has_operation(block); })) {
        continue;
      }
      // All paths back then pass one latch.
      simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
      for (BasicBlock *block : loop->blocks()) {
        // A convergent call in the header would keep LLVM from rotating the loop.
        if (loop->isLoopLatch(block) ||
            (loop->isLoopExiting(block) && block != loop->getHeader())) {
          add_anchor(*block);
        }
      }
    }
  }

private:
  bool has_operation(const BasicBlock *block) const {
    return any_of(*block, [this](const Instruction &any) {
      return isa<CallInst>(any) && callees_.contains(cast<CallInst>(any).getCalledFunction());
    });
  }

  /// The ways out by which a work-item leaves the text after an operation on its way out.
  SmallVector<BasicBlock *> last_ways_out(const Loop &loop, const DominatorTree &dominators) const {
    SmallSetVector<BasicBlock *, 8> ways_out;
    unsigned latches = loop.getNumBackEdges();
    for (BasicBlock *block = loop.getHeader(); block && latches != 0;
         block = block->getNextNode()) {
      if (loop.contains(block)) {
        latches -= count(successors(block), loop.getHeader());
      } else if (dominators.isReachableFromEntry(block) &&
                 dominators.dominates(loop.getHeader(), block)) {
        ways_out.insert(block);
      }
    }
    SmallSetVector<BasicBlock *, 8> reached;
    for (BasicBlock *block : ways_out) {
      if (latches == 0 && has_operation(block)) {
        reached.insert(block);
      }
    }
    SmallVector<BasicBlock *> last;
    for (size_t index = 0; index < reached.size(); ++index) {
      BasicBlock *block = reached[index];
      bool leaves = succ_empty(block);
      for (BasicBlock *next : successors(block)) {
        leaves |= !ways_out.contains(next);
        if (ways_out.contains(next)) {
          reached.insert(next);
        }
      }
      if (leaves) {
        last.push_back(block);
      }
    }
    return last;
  }

  void close_ways_out() {
    const DominatorTree dominators(function_);
    const LoopInfo loops(dominators);
    SmallVector<std::pair<Instruction *, BasicBlock *>> edges;
    for (const Loop *loop : loops.getLoopsInPreorder()) {
      for (BasicBlock *block : last_ways_out(*loop, dominators)) {
        edges.emplace_back(block->getTerminator(), loop->getHeader());
      }
    }
    for (const auto &[end, header] : edges) {
      BasicBlock *block = end->getParent();
      Value *never = add_anchor(*block);
      BasicBlock *rest = block->splitBasicBlock(end);
      block->getTerminator()->eraseFromParent();
      IRBuilder<>(block).CreateCondBr(never, header, rest);
      for (PHINode &phi : header->phis()) {
        phi.addIncoming(&phi, block);
      }
    }
  }

  Function &function_;
  const SetVector<Function *> &callees_;
};

} // namespace

void anchor_loops(Module &module) {
  SetVector<Function *> reaching;
  for (Function &function : module) {
    const auto *call = function.use_empty() ? nullptr : dyn_cast<CallInst>(function.user_back());
    if (call && is_sub_group_operation(*call)) {
      reaching.insert(&function);
    }
  }
  for (size_t next = 0; next < reaching.size(); ++next) {
    for (User *user : reaching[next]->users()) {
      if (auto *call = dyn_cast<CallInst>(user)) {
        reaching.insert(call->getFunction());
      }
    }
  }
  for (Function *function : reaching) {
    if (!function->isDeclaration() && has_loops(*function)) {
      LoopAnchorer(*function, reaching).run();
    }
  }
}

void drop_anchors(Function &region, Compilation &compilation) {
  if (fact::sub_group_size.of(region) == 0 || runs_in_lockstep(region) ||
      none_of(instructions(region), is_anchor)) {
    return;
  }
  for (Instruction &any : make_early_inc_range(instructions(region))) {
    if (is_anchor(any)) {
      any.replaceAllUsesWith(ConstantInt::getFalse(any.getType()));
      any.eraseFromParent();
    }
  }
  optimize(region, Passes::Region, compilation);
}

} // namespace cpudev::compiler
