#include "waiting.hpp"

#include "address_space.hpp"
#include "memory_order.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::cc {
using namespace llvm;

namespace {

/// How far the operands of a loop's test are followed.
constexpr unsigned deepest_operand = 8;

auto pointer_operands(const Instruction &instruction) {
  return make_filter_range(instruction.operand_values(),
                           [](const Value *operand) { return operand->getType()->isPointerTy(); });
}

const Value *object_of(const Value *pointer) { return getUnderlyingObject(pointer, 0); }

/// For results of object_of(), on any two turns of a loop.
bool objects_may_overlap(const Value *one, const Value *other) {
  if (one->getType() != other->getType()) {
    return false;
  }
  return one == other || !isa<Argument, AllocaInst>(one) || !isa<Argument, AllocaInst>(other) ||
         !(isIdentifiedObject(one) || isIdentifiedObject(other));
}

/// Whether the atomic or volatile `write` may change the word that `counter` updates.
bool may_change(const Instruction &write, const AtomicRMWInst &counter) {
  const DataLayout &layout = counter.getDataLayout();
  const MemoryLocation own = MemoryLocation::get(&counter);
  const std::optional<MemoryLocation> other = MemoryLocation::getOrNone(&write);
  if (!other) {
    return true;
  }
  if (!objects_may_overlap(object_of(own.Ptr), object_of(other->Ptr))) {
    return false;
  }
  const std::optional<int64_t> distance = other->Ptr->getPointerOffsetFrom(own.Ptr, layout);
  return !distance || (*distance < static_cast<int64_t>(own.Size.getValue()) &&
                       -*distance < static_cast<int64_t>(other->Size.getValue()));
}

bool is_positive(const Value *value, const Instruction &user) {
  return isKnownPositive(value, SimplifyQuery(user.getDataLayout(), &user));
}

bool counts_upwards(const Instruction &instruction) {
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  return update && update->getOperation() == AtomicRMWInst::Add &&
         is_positive(update->getValOperand(), *update);
}

/// What in a loop depends on some of its instructions, on this turn or a later one.
class Dependents {
public:
  Dependents(const Cycle &loop, const PostDominatorTree &post_dominators)
      : loop_(loop), post_dominators_(post_dominators) {
    for (const BasicBlock *block : loop.blocks()) {
      for (const Instruction &instruction : *block) {
        if (instruction.mayReadFromMemory()) {
          for (const Value *pointer : pointer_operands(instruction)) {
            readers_[object_of(pointer)].push_back(&instruction);
          }
        }
      }
    }
  }

  void exempt(const Instruction &instruction) { found_.insert(&instruction); }

  void add(const Instruction &instruction) {
    if (loop_.contains(instruction.getParent()) && found_.insert(&instruction).second) {
      pending_.push_back(&instruction);
    }
  }

  bool include_an_exit() {
    while (!pending_.empty()) {
      const Instruction &instruction = *pending_.pop_back_val();
      for (const User *user : instruction.users()) {
        add(*cast<Instruction>(user));
      }
      if (instruction.mayWriteToMemory() && !isa<LoadInst>(instruction)) {
        add_readers(instruction);
      }
      if (!instruction.isTerminator() || instruction.getNumSuccessors() < 2) {
        continue;
      }
      if (any_of(successors(&instruction),
                 [&](const BasicBlock *next) { return !loop_.contains(next); })) {
        return true;
      }
      add_controlled(*instruction.getParent());
    }
    return false;
  }

private:
  void add_readers(const Instruction &write) {
    for (const Value *pointer : pointer_operands(write)) {
      const Value *written = object_of(pointer);
      if (!written_.insert(written).second) {
        continue;
      }
      for (auto &[object, readers] : readers_) {
        if (objects_may_overlap(written, object)) {
          for_each(std::exchange(readers, {}), [&](const Instruction *reader) { add(*reader); });
        }
      }
    }
  }

  /// The blocks that a branch decides on, and the phis where its ways meet.
  void add_controlled(const BasicBlock &branching) {
    const DomTreeNode *meeting = post_dominators_[&branching]->getIDom();
    for (const BasicBlock *next : successors(&branching)) {
      for (const DomTreeNode *node = post_dominators_[next]; node != meeting;
           node = node->getIDom()) {
        if (controlled_.insert(node).second) {
          for_each(*node->getBlock(), [&](const Instruction &instruction) { add(instruction); });
        }
      }
    }
    if (const BasicBlock *block = meeting->getBlock()) {
      for_each(block->phis(), [&](const PHINode &phi) { add(phi); });
    }
  }

  const Cycle &loop_;
  const PostDominatorTree &post_dominators_;
  /// By the object that they read.
  MapVector<const Value *, SmallVector<const Instruction *>> readers_;
  DenseSet<const Value *> written_;
  DenseSet<const DomTreeNode *> controlled_;
  DenseSet<const Instruction *> found_;
  SmallVector<const Instruction *> pending_;
};

class LoopInspector {
public:
  LoopInspector(const Cycle &loop, const DominatorTree &dominators)
      : loop_(loop), dominators_(dominators) {
    bool has_fence = false;
    SmallVector<const Instruction *> loads;
    for (const BasicBlock *block : loop.blocks()) {
      for (const Instruction &instruction : *block) {
        has_fence |= isa<FenceInst>(instruction);
        if (signals_others(instruction)) {
          signals_.push_back(&instruction);
        }
        if (observes_others(instruction)) {
          observations_.push_back(&instruction);
        } else if (const auto *load = dyn_cast<LoadInst>(&instruction);
                   load && is_contained({space::global_memory, space::local_memory},
                                        load->getPointerAddressSpace())) {
          loads.push_back(load);
        }
      }
    }
    // In OpenCL C 1.2 a fence makes a plain load look again.
    if (has_fence) {
      append_range(observations_, loads);
    }
  }

  bool may_wait(const PostDominatorTree &post_dominators) const {
    if (observations_.empty()) {
      return false;
    }
    Dependents dependents(loop_, post_dominators);
    for (const BasicBlock *block : loop_.blocks()) {
      if (const std::optional<Exit> exit = exit_on_every_turn(*block)) {
        if (is_successful_retry(*exit)) {
          return false;
        }
        if (const AtomicRMWInst *ticket = bounded_ticket(*exit)) {
          dependents.exempt(*ticket);
        }
      }
    }
    for_each(observations_, [&](const Instruction *observation) { dependents.add(*observation); });
    return dependents.include_an_exit();
  }

private:
  /// The loop ends when `condition` is `taken_if`.
  struct Exit {
    const Value *condition;
    bool taken_if;
  };

  std::optional<Exit> exit_on_every_turn(const BasicBlock &block) const {
    const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!loop_.isReducible() || !branch || !branch->isConditional() ||
        loop_.contains(branch->getSuccessor(0)) == loop_.contains(branch->getSuccessor(1)) ||
        any_of(predecessors(loop_.getHeader()), [&](const BasicBlock *latch) {
          return loop_.contains(latch) && !dominators_.dominates(&block, latch);
        })) {
      return std::nullopt;
    }
    return Exit{branch->getCondition(), !loop_.contains(branch->getSuccessor(0))};
  }

  /// Whether the loop only works `value` out again, from operands and addresses that stay the same.
  bool is_steady(const Value *value, unsigned depth = 0) const {
    const auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop_.contains(instruction->getParent())) {
      return true;
    }
    return depth < deepest_operand && !isa<PHINode>(instruction) &&
           !instruction->mayWriteToMemory() &&
           all_of(
               instruction->operand_values(),
               [&](auto *part) { return is_steady(part, depth + 1); });
  }

  /// For a phi of the header, what the turn before left in it. Otherwise `value`.
  const Value *carried_by(const Value *value) const {
    const auto *phi = dyn_cast<PHINode>(value);
    if (!phi || phi->getParent() != loop_.getHeader()) {
      return value;
    }
    SmallPtrSet<const Value *, 2> carried;
    for (const Use &incoming : phi->incoming_values()) {
      if (loop_.contains(phi->getIncomingBlock(incoming))) {
        carried.insert(incoming);
      }
    }
    return carried.size() == 1 ? *carried.begin() : value;
  }

  /// The addition in this loop with whose result `value` rises, or null.
  const AtomicRMWInst *ticket_behind(const Value *value, unsigned depth = 0) const {
    const auto *step = dyn_cast<Instruction>(carried_by(value));
    if (!step || !loop_.contains(step->getParent()) || depth == deepest_operand) {
      return nullptr;
    }
    if (counts_upwards(*step)) {
      return cast<AtomicRMWInst>(step);
    }
    if (isa<ZExtInst, SExtInst>(step)) {
      return ticket_behind(step->getOperand(0), depth + 1);
    }
    for (unsigned side = 0; isa<BinaryOperator>(step) && side < 2; ++side) {
      const Value *other = step->getOperand(1 - side);
      const unsigned opcode = step->getOpcode();
      const bool rises = opcode == Instruction::Add ||
                         (opcode == Instruction::Mul && is_positive(other, *step)) ||
                         (opcode == Instruction::Shl && side == 0);
      if (rises && is_steady(other)) {
        return ticket_behind(step->getOperand(side), depth + 1);
      }
    }
    return nullptr;
  }

  /// As in a work queue: the exit is taken once a counter has risen to a bound, each turn raises
  /// the counter, and nothing in the loop can lower it. Returns the addition, or null.
  const AtomicRMWInst *bounded_ticket(Exit exit) const {
    const auto *test = dyn_cast<ICmpInst>(exit.condition);
    if (!test || test->isEquality()) {
      return nullptr;
    }
    const CmpInst::Predicate ends =
        exit.taken_if ? test->getPredicate() : test->getInversePredicate();
    const unsigned greater = ICmpInst::isGT(ends) || ICmpInst::isGE(ends) ? 0 : 1;
    const AtomicRMWInst *ticket = ticket_behind(test->getOperand(greater));
    const auto may_lower = [&](const Instruction *signal) {
      return !counts_upwards(*signal) && may_change(*signal, *ticket);
    };
    return ticket && is_steady(test->getOperand(1 - greater)) &&
                   is_steady(ticket->getPointerOperand()) && none_of(signals_, may_lower)
               ? ticket
               : nullptr;
  }

  /// Whether `value` is what the loop last found at the address of `exchange`.
  bool is_last_seen(const Value *value, const AtomicCmpXchgInst &exchange) const {
    using namespace PatternMatch;
    const auto bits_of = [](const Value *any) {
      return isa<BitCastInst>(any) ? cast<BitCastInst>(any)->getOperand(0) : any;
    };
    value = carried_by(bits_of(value));
    // Only a failure leads to another turn.
    if (match(value, m_Select(m_ExtractValue<1>(m_Specific(&exchange)), m_Value(), m_Value()))) {
      value = cast<SelectInst>(value)->getFalseValue();
    }
    value = bits_of(value);
    const auto *load = dyn_cast<LoadInst>(value);
    return load ? loop_.contains(load->getParent()) &&
                      load->getPointerOperand() == exchange.getPointerOperand()
                : match(value, m_ExtractValue<0>(m_Specific(&exchange)));
  }

  /// As in an atomic addition of floats: the exit is taken when the loop's one write, a
  /// compare-exchange, finds the value that it last saw. It fails only where another succeeded.
  bool is_successful_retry(Exit exit) const {
    using namespace PatternMatch;
    const auto *exchange =
        signals_.size() == 1 ? dyn_cast<AtomicCmpXchgInst>(signals_[0]) : nullptr;
    if (!exchange || !is_steady(exchange->getPointerOperand()) ||
        !is_last_seen(exchange->getCompareOperand(), *exchange)) {
      return false;
    }
    return exit.taken_if && match(exit.condition, m_ExtractValue<1>(m_Specific(exchange)));
  }

  const Cycle &loop_;
  const DominatorTree &dominators_;
  SmallVector<const Instruction *> observations_;
  SmallVector<const Instruction *> signals_;
};

} // namespace

bool may_wait_for_others(Function &function) {
  if (none_of(instructions(function),
              [](const Instruction &any) { return observes_others(any) || isa<FenceInst>(any); })) {
    return false;
  }
  // Unlike LoopInfo, this also has the loops that `goto` enters in the middle.
  CycleInfo loops;
  loops.compute(function);
  const DominatorTree dominators(function);
  const PostDominatorTree post_dominators(function);
  return any_of(loops.toplevel_cycles(), [&](const Cycle *outermost) {
    return any_of(depth_first(outermost), [&](const Cycle *loop) {
      return LoopInspector(*loop, dominators).may_wait(post_dominators);
    });
  });
}

bool must_run_in_order(Function &region) {
  return (any_of(instructions(region), observes_others) &&
          any_of(instructions(region), signals_others)) ||
         may_wait_for_others(region);
}

} // namespace cpudev::cc
