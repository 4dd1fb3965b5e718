#include "analysis/termination.hpp"

#include "analysis/aliasing.hpp"
#include "analysis/memory_order.hpp"
#include "ir/item.hpp"
#include "ir/subroutine.hpp"

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// How far the operands of a loop's test are followed.
constexpr unsigned deepest_operand = 8;

/// Whether `write` may change the word that `counter` updates.
bool may_change(const Instruction &write, const AtomicRMWInst &counter) {
  const DataLayout &layout = counter.getDataLayout();
  const MemoryLocation own = MemoryLocation::get(&counter);
  const std::optional<MemoryLocation> other = MemoryLocation::getOrNone(&write);
  if (!other) {
    return true;
  }
  if (!may_alias(own.Ptr, other->Ptr)) {
    return false;
  }
  const std::optional<int64_t> distance = other->Ptr->getPointerOffsetFrom(own.Ptr, layout);
  return !distance || (*distance < static_cast<int64_t>(own.Size.getValue()) &&
                       -*distance < static_cast<int64_t>(other->Size.getValue()));
}

/// As may_alias(), but it takes different parameters for different memory.
bool may_share_object(const Value *one, const Value *other) {
  if (!may_alias(one, other)) {
    return false;
  }
  const auto objects_of = [](const Value *pointer) {
    SmallVector<const Value *, 2> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    return objects;
  };
  const auto ones = objects_of(one);
  const auto others = objects_of(other);
  return !all_of(llvm::concat<const Value *const>(ones, others),
                 IsaPred<Argument, AllocaInst, GlobalValue>) ||
         any_of(ones, [&](const Value *object) { return is_contained(others, object); });
}

const Value *without_casts(const Value *value) {
  return isa<CastInst>(value) ? without_casts(cast<CastInst>(value)->getOperand(0)) : value;
}

bool is_positive(const Value *value, const Instruction &user) {
  const auto *parameter = dyn_cast<Argument>(without_casts(value));
  const bool is_size = parameter && parameter->getArgNo() >= field::local_size &&
                       parameter->getArgNo() < field::global_offset &&
                       value->getType()->getIntegerBitWidth() >= 32;
  return is_size || isKnownPositive(value, SimplifyQuery(user.getDataLayout(), &user));
}

/// What `instruction` atomically adds, or null.
const Value *amount_added(const Instruction &instruction) {
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  return update && update->getOperation() == AtomicRMWInst::Add ? update->getValOperand() : nullptr;
}

bool counts_upwards(const Instruction &instruction) {
  const Value *amount = amount_added(instruction);
  return amount && is_positive(amount, instruction);
}

class ExitInspector {
public:
  ExitInspector(const Cycle &loop, const DominatorTree &dominators)
      : loop_(loop), dominators_(dominators) {
    for (const BasicBlock *block : loop.blocks()) {
      for (const Instruction &instruction : *block) {
        if (signals_others(instruction)) {
          signals_.push_back(&instruction);
        }
        if (instruction.mayWriteToMemory() && !isa<LoadInst>(instruction)) {
          append_range(written_, pointer_operands(instruction));
        }
      }
    }
  }

  Termination inspect() const {
    Termination termination;
    for (const BasicBlock *block : loop_.blocks()) {
      const std::optional<Exit> exit = exit_of_every_iteration(*block);
      if (!exit) {
        continue;
      }
      termination.is_lock_free |= is_successful_retry(*exit) || is_successful_return(*exit);
      const auto *test = dyn_cast<ICmpInst>(exit->condition);
      if (!test || test->isEquality()) {
        continue;
      }
      const CmpInst::Predicate ends =
          exit->taken_if ? test->getPredicate() : test->getInversePredicate();
      const unsigned greater = ICmpInst::isGT(ends) || ICmpInst::isGE(ends) ? 0 : 1;
      const Value *rising = test->getOperand(greater);
      const Value *bound = test->getOperand(1 - greater);
      if (!is_invariant(bound)) {
        continue;
      }
      const AtomicRMWInst *ticket = ticket_behind(rising);
      const bool draws_tickets = ticket && needs_no_help(*ticket);
      if (draws_tickets) {
        termination.harmless_reads.push_back(ticket);
      }
      const auto *load = dyn_cast<LoadInst>(without_casts(bound));
      if (load && (draws_tickets || is_rising_index(rising)) &&
          none_of(written_, [&](const Value *pointer) {
            return may_share_object(pointer, load->getPointerOperand());
          })) {
        termination.harmless_reads.push_back(load);
      }
    }
    return termination;
  }

private:
  /// The loop ends when `condition` is `taken_if`.
  struct Exit {
    const Value *condition;
    bool taken_if;
  };

  std::optional<Exit> exit_of_every_iteration(const BasicBlock &block) const {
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

  bool is_invariant(const Value *value, unsigned depth = 0) const {
    const auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop_.contains(instruction->getParent())) {
      return true;
    }
    return depth < deepest_operand && !isa<PHINode>(instruction) &&
           !instruction->mayWriteToMemory() &&
           all_of(
               instruction->operand_values(),
               [&](auto *part) { return is_invariant(part, depth + 1); });
  }

  /// For a phi of the header, its value from the previous iteration. Otherwise `value`.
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
    if (amount_added(*step)) {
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
      if (rises && is_invariant(other)) {
        return ticket_behind(step->getOperand(side), depth + 1);
      }
    }
    return nullptr;
  }

  /// Whether the loop's own additions take the counter as far as any other item could.
  bool needs_no_help(const AtomicRMWInst &ticket) const {
    if (!is_invariant(ticket.getPointerOperand())) {
      return false;
    }
    if (counts_upwards(ticket)) {
      return all_of(signals_, [&](const Instruction *signal) {
        return counts_upwards(*signal) || !may_change(*signal, ticket);
      });
    }
    // The counter must be the same for all items. Otherwise a word that one item writes beside its
    // own counter could be the next item's counter.
    const Value *counter = ticket.getPointerOperand()->stripInBoundsConstantOffsets();
    const auto *amount = dyn_cast<Argument>(ticket.getValOperand());
    return amount && amount->getArgNo() >= field::count && isa<Argument>(counter) &&
           all_of(instructions(ticket.getFunction()), [&](const Instruction &other) {
             const auto *store = dyn_cast<StoreInst>(&other);
             const auto may_be_counter = [&](const Value *pointer) {
               return may_share_object(pointer, counter);
             };
             const bool may_release = signals_others(other) ||
                                      (store && may_be_counter(store->getPointerOperand())) ||
                                      (called_subroutine(other) && other.mayWriteToMemory() &&
                                       any_of(pointer_operands(other), may_be_counter));
             return !may_release || amount_added(other) == amount || !may_change(other, ticket);
           });
  }

  /// Whether each iteration adds a positive step to `value`.
  bool is_rising_index(const Value *value) const {
    const auto *next = dyn_cast<BinaryOperator>(without_casts(carried_by(without_casts(value))));
    if (!next || next->getOpcode() != Instruction::Add) {
      return false;
    }
    return any_of(next->operands(), [&](const Use &use) {
      const Value *index = without_casts(use);
      return isa<PHINode>(index) && without_casts(carried_by(index)) == next &&
             is_positive(next->getOperand(1 - use.getOperandNo()), *next);
    });
  }

  /// Whether `value` is what the loop last found at the address of `exchange`.
  bool is_last_seen(const Value *value, const AtomicCmpXchgInst &exchange) const {
    using namespace PatternMatch;
    const auto bits_of = [](const Value *any) {
      return isa<BitCastInst>(any) ? cast<BitCastInst>(any)->getOperand(0) : any;
    };
    value = bits_of(value);
    // A union with a vector keeps the word in one of its elements.
    if (const auto *extract = dyn_cast<ExtractElementInst>(value)) {
      const auto *insert = dyn_cast<InsertElementInst>(carried_by(extract->getVectorOperand()));
      if (insert && isa<ConstantInt>(extract->getIndexOperand()) &&
          insert->getOperand(2) == extract->getIndexOperand()) {
        value = insert->getOperand(1);
      }
    } else {
      value = carried_by(value);
    }
    // Only a failure leads to another iteration.
    if (match(value, m_Select(m_ExtractValue<1>(m_Specific(&exchange)), m_Value(), m_Value()))) {
      value = cast<SelectInst>(value)->getFalseValue();
    }
    value = bits_of(value);
    const auto *load = dyn_cast<LoadInst>(value);
    return load ? loop_.contains(load->getParent()) &&
                      load->getPointerOperand() == exchange.getPointerOperand()
                : match(value, m_ExtractValue<0>(m_Specific(&exchange)));
  }

  /// Whether the exit is taken when the loop's only signal, a compare-exchange, finds the value
  /// that the loop last saw.
  bool is_successful_retry(Exit exit) const {
    using namespace PatternMatch;
    const auto *exchange =
        signals_.size() == 1 ? dyn_cast<AtomicCmpXchgInst>(signals_[0]) : nullptr;
    if (!exchange || !is_invariant(exchange->getPointerOperand()) ||
        !is_last_seen(exchange->getCompareOperand(), *exchange)) {
      return false;
    }
    return exit.taken_if && match(exit.condition, m_ExtractValue<1>(m_Specific(exchange)));
  }

  /// Whether the loop's only signals take a word's value and put one back, and the exit is taken if
  /// the word was still as the first had left it.
  bool is_successful_return(Exit exit) const {
    const auto *test = dyn_cast<CmpInst>(exit.condition);
    if (signals_.size() != 2 || !test) {
      return false;
    }
    const auto *take = dyn_cast<AtomicRMWInst>(signals_[0]);
    const auto *put = dyn_cast<AtomicRMWInst>(signals_[1]);
    const auto swaps = [&](const AtomicRMWInst *update) {
      return update && update->getOperation() == AtomicRMWInst::Xchg &&
             update->getPointerOperand() == take->getPointerOperand() &&
             update->getParent() == test->getParent() && update->getType() == take->getType();
    };
    if (!swaps(take) || !swaps(put) || !is_invariant(take->getPointerOperand()) ||
        test->getOperand(0) != put || test->getOperand(1) != take->getValOperand()) {
      return false;
    }
    const auto *empty = dyn_cast<Constant>(take->getValOperand());
    const CmpInst::Predicate ends =
        exit.taken_if ? test->getPredicate() : test->getInversePredicate();
    return empty && empty->isNullValue() && CmpInst::isEquality(ends) &&
           (ends == CmpInst::FCMP_OEQ || CmpInst::isTrueWhenEqual(ends));
  }

  const Cycle &loop_;
  const DominatorTree &dominators_;
  SmallVector<const Instruction *> signals_;
  /// The pointers that the loop may write through.
  SmallVector<const Value *> written_;
};

} // namespace

Termination find_termination(const Cycle &loop, const DominatorTree &dominators) {
  return ExitInspector(loop, dominators).inspect();
}

} // namespace cpudev::compiler
