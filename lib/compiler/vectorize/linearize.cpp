#include "vectorize/linearize.hpp"

#include "analysis/rare_blocks.hpp"
#include "ir/structured_control.hpp"
#include "vectorize/stride_checks.hpp"
#include "vectorize/widen.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A block this short is quicker to run for nothing than to branch around unpredictably.
constexpr size_t longest_unguarded_block = 12;

class Linearizer {
public:
  Linearizer(LaneValues &values, BasicBlock *bail_out)
      : values_(values), builder_(values.builder()), flow_(values.shapes().flow()),
        bail_out_(bail_out) {}

  Value *run(Value *mask) {
    if (Type *type = flow_.root().block->getParent()->getReturnType(); !type->isVoidTy()) {
      result_ = reset(nullptr, builder_.widened(type));
    }
    masks_[&flow_.root()] = mask;
    emit(flow_.root());
    return result_ ? read(builder_, result_) : nullptr;
  }

private:
  struct PhiVariables {
    AllocaInst *base = nullptr;
    AllocaInst *holds = nullptr;
    AllocaInst *vector = nullptr;
  };

  struct LoopBlocks {
    BasicBlock *head = nullptr;
    BasicBlock *after = nullptr;
    /// Of a divergent loop: the lanes that take the back edge.
    AllocaInst *staying = nullptr;
    /// Whether this is the copy without masks, which runs until the first lane leaves.
    bool lockstep = false;
  };

  Value *mask_of(const FlowNode &node) const { return masks_.lookup(node.mask_owner); }
  Type *mask_type() const { return builder_.widened(builder_.getInt1Ty()); }

  void write(AllocaInst *variable, Value *value) {
    builder_.CreateAlignedStore(value, variable, variable->getAlign());
  }

  /// Resetting keeps a variable's old value from looking live around an enclosing loop.
  AllocaInst *reset(AllocaInst *variable, Type *type) {
    variable = variable ? variable : add_variable(builder_, type);
    write(variable, PoisonValue::get(type));
    return variable;
  }

  void reset_phis(BasicBlock &block) {
    for (const PHINode &phi : block.phis()) {
      const Shape shape = values_.shape(&phi);
      PhiVariables &variables = phis_[&phi];
      if (shape.is_strided()) {
        variables.base = reset(variables.base, phi.getType());
      }
      if (shape.conditional) {
        variables.holds = reset(variables.holds, builder_.getInt1Ty());
      }
      if (!shape.is_exact()) {
        variables.vector = reset(variables.vector, builder_.widened(phi.getType()));
      }
    }
  }

  void read_phis(BasicBlock &block) {
    const auto read_any = [this](AllocaInst *variable) {
      return variable ? read(builder_, variable) : nullptr;
    };
    for (const PHINode &phi : block.phis()) {
      const PhiVariables &variables = phis_[&phi];
      values_.define(&phi) = {
          read_any(variables.base), read_any(variables.holds), read_any(variables.vector), {}};
    }
  }

  void write_phis(const BasicBlock &from, BasicBlock &to, Value *mask) {
    const bool divergent_join =
        !flow_.loops().isLoopHeader(&to) && flow_.block_node(&to).divergent_join;
    for (const PHINode &phi : to.phis()) {
      Value *incoming = phi.getIncomingValueForBlock(&from);
      const PhiVariables variables = phis_[&phi];
      if (variables.base) {
        write(variables.base, values_.base(incoming));
      }
      if (variables.holds) {
        write(variables.holds, values_.holds(incoming));
      }
      if (variables.vector) {
        Value *vector = values_.vector(incoming);
        write(variables.vector, divergent_join
                                    ? builder_.blend(mask, vector, read(builder_, variables.vector))
                                    : vector);
      }
    }
  }

  /// Before the dominator of `node` runs.
  void prepare(const FlowNode &node) {
    reset_phis(*node.block);
    if (node.guard != Guard::None) {
      Type *type = node.guard == Guard::AnyLane ? mask_type() : builder_.getInt1Ty();
      arrivals_[&node] = add_variable(builder_, type);
      write(arrivals_[&node], Constant::getNullValue(type));
    }
  }

  void jump(BasicBlock *target) {
    builder_.CreateBr(target);
    builder_.SetInsertPoint(add_block(builder_, "dead"));
  }

  void take_edge(const FlowNode &from, BasicBlock &to, Value *mask) {
    // Lanes that go the other way overwrite these values later, if they come to `to` at all. The
    // block's mask is known sooner than the edge's, and often is all lanes.
    write_phis(*from.block, to, mask_of(from));
    if (from.parent && from.parent->block == &to) {
      const LoopBlocks loop = loops_[from.parent];
      loop.staying ? write(loop.staying, builder_.or_all_lanes(mask)) : jump(loop.head);
      return;
    }
    const FlowNode &target = flow_.entered_node(&to);
    if (AllocaInst *arrival = arrivals_.lookup(&target)) {
      write(arrival, target.guard == Guard::Reached
                         ? builder_.getTrue()
                         : builder_.CreateOr(read(builder_, arrival), builder_.or_all_lanes(mask)));
    }
    // All lanes leave a uniform loop together, so nothing in it remains to be run.
    BasicBlock *after = nullptr;
    for (const FlowNode *left = from.parent; left && left != target.parent && !left->diverges;
         left = left->parent) {
      after = loops_[left].after;
    }
    if (after) {
      jump(after);
    }
  }

  bool may_run_unguarded(const FlowNode &node) const {
    if (node.loop || !node.children.empty() || node.block->size() > longest_unguarded_block ||
        (node.targets.size() > 1 && !node.diverges) || is_rarely_entered(*node.block)) {
      return false;
    }
    const bool stays_in_graph = all_of(node.targets, [&](const BasicBlock *target) {
      return !node.parent || node.parent->diverges ||
             flow_.entered_node(target).parent == node.parent;
    });
    return stays_in_graph && all_of(*node.block, [this](const Instruction &instruction) {
             return isa<PHINode>(instruction) || instruction.isTerminator() ||
                    needs_no_active_lane(instruction, values_);
           });
  }

  void emit_guarded(const FlowNode &node) {
    Value *runs = builder_.getTrue();
    if (node.guard == Guard::Reached) {
      runs = read(builder_, arrivals_[&node]);
    } else if (node.guard == Guard::AnyLane) {
      masks_[&node] = read(builder_, arrivals_[&node]);
      runs = may_run_unguarded(node) ? runs : builder_.any_lane(masks_[&node]);
    }
    if (runs == builder_.getTrue()) {
      emit(node);
      return;
    }
    build_choice(
        builder_, builder_.CreateNot(runs),
        is_rarely_entered(*node.block) ? Odds::Likely : Odds::Even, [] { return nullptr; },
        [&] { return emit(node), nullptr; });
  }

  void emit(const FlowNode &node) {
    for (const FlowNode *child : node.children) {
      prepare(*child);
    }
    SmallPtrSet<const FlowNode *, 2> arms;
    node.loop ? emit_loop(node) : emit_block(node, arms);
    for (const FlowNode *child : node.children) {
      if (!arms.contains(child)) {
        emit_guarded(*child);
      }
    }
  }

  void emit_block(const FlowNode &node, SmallPtrSetImpl<const FlowNode *> &arms) {
    BasicBlock &block = *node.block;
    read_phis(block);
    if (flow_.loops().isLoopHeader(&block)) {
      reset_phis(block);
    }
    Value *mask = mask_of(node);
    for (Instruction &instruction : make_range(block.getFirstNonPHIIt(), std::prev(block.end()))) {
      builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
      widen_instruction(values_, instruction, mask, bail_out_);
    }
    builder_.SetCurrentDebugLocation(block.getTerminator()->getDebugLoc());
    if (node.targets.size() == 1) {
      take_edge(node, *node.targets[0], mask);
    } else if (node.diverges) {
      if (node.parent && loops_[node.parent].lockstep &&
          &block == node.parent->loop->getLoopLatch()) {
        repeat_in_lockstep(node);
      }

      Value *condition = values_.vector(cast<BranchInst>(block.getTerminator())->getCondition());
      take_edge(node, *node.targets[0], builder_.both(mask, condition));
      take_edge(node, *node.targets[1], builder_.both(mask, builder_.CreateNot(condition)));
    } else if (!node.targets.empty()) {
      emit_uniform_branch(node, arms);
    } else if (const auto *exit = dyn_cast<ReturnInst>(block.getTerminator()); exit && result_) {
      Value *results = values_.vector(exit->getReturnValue());
      write(result_, builder_.blend(mask, results, read(builder_, result_)));
    }
  }

  /// Whether a divergent loop ends on a test of an index, as a grid-stride loop does. Its lanes
  /// then stay together until the last iteration, and a copy without masks can run all those
  /// before.
  bool stays_in_lockstep(const FlowNode &node) const {
    const FlowNode &latch = flow_.block_node(node.loop->getLoopLatch());
    return node.loop->isInnermost() && node.loop->getExitingBlock() == latch.block &&
           latch.mask_owner == node.body &&
           values_.shape(cast<BranchInst>(latch.block->getTerminator())->getCondition())
               .is_strided();
  }

  /// Whether a strided condition is known to be `result` in every lane.
  Value *all_lanes_give(Value *condition, bool result) {
    auto *compare = dyn_cast<ICmpInst>(condition);
    if (!compare || values_.shapes().derivation(*compare).check != Check::SameResult) {
      Value *first = builder_.CreateFreeze(values_.base(condition));
      return builder_.CreateAnd(values_.holds(condition),
                                result ? first : builder_.CreateNot(first));
    }
    const Derivation &derivation = values_.shapes().derivation(*compare);
    Value *left = compare->getOperand(0);
    Value *right = compare->getOperand(1);
    const int64_t stride = values_.shape(compare->getOperand(derivation.operand)).stride;
    Value *all = builder_.CreateFreeze(emit_all_give(builder_, *compare, result, derivation,
                                                     {values_.base(left), values_.base(right)},
                                                     stride * (builder_.lanes() - 1)));
    return builder_.CreateAnd({all, values_.holds(left), values_.holds(right)});
  }

  void repeat_in_lockstep(const FlowNode &latch) {
    Value *condition = cast<BranchInst>(latch.block->getTerminator())->getCondition();
    Value *stay = all_lanes_give(condition, latch.targets[0] == latch.parent->block);
    BasicBlock *again = add_block(builder_);
    BasicBlock *diverged = add_block(builder_);
    branch_on(builder_, stay, again, diverged, Odds::Likely);
    builder_.SetInsertPoint(again);
    write_phis(*latch.block, *latch.parent->block, nullptr);
    builder_.CreateBr(loops_[latch.parent].head);
    builder_.SetInsertPoint(diverged);
  }

  void emit_uniform_branch(const FlowNode &node, SmallPtrSetImpl<const FlowNode *> &arms) {
    const auto &branch = *cast<BranchInst>(node.block->getTerminator());
    const auto arm = [&](BasicBlock *target) -> Value * {
      take_edge(node, *target, mask_of(node));
      const FlowNode &next = flow_.entered_node(target);
      if (next.dominator == &node && next.predecessors.size() == 1) {
        arms.insert(&next);
        emit(next);
      }
      return nullptr;
    };
    BasicBlock *before = builder_.GetInsertBlock();
    build_choice(
        builder_, builder_.CreateFreeze(values_.base(branch.getCondition())), Odds::Even,
        [&] { return arm(node.targets[0]); }, [&] { return arm(node.targets[1]); });
    before->getTerminator()->copyMetadata(branch, {LLVMContext::MD_prof});
  }

  void emit_loop(const FlowNode &node) {
    const LoopBlocks loop{add_block(builder_, "loop"), add_block(builder_, "loop.end"),
                          node.diverges ? add_variable(builder_, mask_type()) : nullptr};
    const auto start = [this](BasicBlock *head) {
      builder_.CreateBr(head);
      builder_.SetInsertPoint(head);
    };
    const auto emit_body = [&](const LoopBlocks &blocks, Value *mask) {
      loops_[&node] = blocks;
      masks_[node.body] = mask;
      if (!loop.staying) {
        emit(*node.body);
        builder_.CreateUnreachable();
        return;
      }
      write(loop.staying, Constant::getNullValue(mask_type()));
      emit(*node.body);
      builder_.CreateCondBr(builder_.any_lane(read(builder_, loop.staying)), loop.head, loop.after);
    };
    Value *mask = mask_of(node);
    if (loop.staying && !mask && stays_in_lockstep(node)) {
      const LoopBlocks lockstep{add_block(builder_, "loop.lockstep"), loop.after, loop.staying,
                                true};
      start(lockstep.head);
      emit_body(lockstep, nullptr);
      builder_.SetInsertPoint(loop.head);
    } else {
      if (loop.staying) {
        write(loop.staying, builder_.or_all_lanes(mask));
      }
      start(loop.head);
    }
    emit_body(loop, loop.staying ? read(builder_, loop.staying) : mask);
    builder_.SetInsertPoint(loop.after);
  }

  LaneValues &values_;
  LaneBuilder &builder_;
  const Flow &flow_;
  BasicBlock *bail_out_;
  AllocaInst *result_ = nullptr;
  DenseMap<const FlowNode *, Value *> masks_;
  /// A flag or a mask, as the node's guard needs.
  DenseMap<const FlowNode *, AllocaInst *> arrivals_;
  DenseMap<const FlowNode *, LoopBlocks> loops_;
  DenseMap<const PHINode *, PhiVariables> phis_;
};

} // namespace

Value *linearize(LaneValues &values, Value *mask, BasicBlock *bail_out) {
  return Linearizer(values, bail_out).run(mask);
}

} // namespace cpudev::compiler
