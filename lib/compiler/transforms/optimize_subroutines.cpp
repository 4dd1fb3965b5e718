#include "transforms/optimize_subroutines.hpp"

#include "analysis/aliasing.hpp"
#include "analysis/vectorizable.hpp"
#include "ir/subroutine.hpp"
#include "transforms/lower_fences.hpp"
#include "transforms/optimize.hpp"
#include "transforms/strengthen_atomics.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned most_uses_to_follow = 10'000;

/// LLVM's own inference gives up on a pointer that a phi or a select has chosen.
class EffectFinder {
public:
  explicit EffectFinder(Function &subroutine) {
    for (const Instruction &instruction : instructions(subroutine)) {
      add_instruction(instruction);
    }
  }

  MemoryEffects effects() const { return effects_; }

  bool may_write_through(const Argument &parameter) const {
    return written_.contains(&parameter) || isModSet(effects_.getModRef(IRMemLocation::Other));
  }

private:
  void add_instruction(const Instruction &instruction) {
    const bool is_plain = !instruction.isVolatile();
    if (const Value *pointer = getLoadStorePointerOperand(&instruction); pointer && is_plain) {
      add_access(pointer, isa<LoadInst>(instruction) ? ModRefInfo::Ref : ModRefInfo::Mod);
    } else if (const auto *call = dyn_cast<CallBase>(&instruction); call && is_plain) {
      add_call(*call);
    } else if (instruction.mayReadOrWriteMemory()) {
      effects_ = MemoryEffects::unknown();
    }
  }

  void add_call(const CallBase &call) {
    // These only carry knowledge about the subroutine's own accesses.
    if (isa<NoAliasScopeDeclInst, AssumeInst>(call)) {
      return;
    }
    const MemoryEffects inner = call.getMemoryEffects();
    effects_ |= inner.getWithoutLoc(IRMemLocation::ArgMem);
    for (const Use &argument : call.args()) {
      const ModRefInfo allowed =
          call.onlyReadsMemory(argument.getOperandNo()) ? ModRefInfo::Ref : ModRefInfo::ModRef;
      if (argument->getType()->isPointerTy()) {
        add_access(argument, inner.getModRef(IRMemLocation::ArgMem) & allowed);
      }
    }
  }

  void add_access(const Value *pointer, ModRefInfo kind) {
    if (is_read_only(pointer)) {
      return;
    }
    SmallVector<const Value *> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    for (const Value *object : objects) {
      if (isa<Argument>(object)) {
        effects_ |= MemoryEffects::argMemOnly(kind);
      } else if (!isa<AllocaInst, UndefValue>(object)) {
        effects_ |= MemoryEffects(kind);
      }
      if (isModSet(kind)) {
        written_.insert(object);
      }
    }
  }

  MemoryEffects effects_ = MemoryEffects::none();
  DenseSet<const Value *> written_;
};

void annotate_parameter(Argument &parameter, const EffectFinder &finder) {
  if (parameter.use_empty()) {
    for (User *call : parameter.getParent()->users()) {
      call->setOperand(parameter.getArgNo(), PoisonValue::get(parameter.getType()));
    }
  } else if (parameter.getType()->isPointerTy() &&
             !PointerMayBeCaptured(&parameter, true, true, most_uses_to_follow)) {
    parameter.addAttr(Attribute::NoCapture);
    if (!finder.may_write_through(parameter)) {
      parameter.addAttr(Attribute::ReadOnly);
    }
  }
}

void describe_subroutine(Function &subroutine) {
  const EffectFinder finder(subroutine);
  subroutine.setMemoryEffects(finder.effects());
  for (Argument &parameter : subroutine.args()) {
    annotate_parameter(parameter, finder);
  }
  uint64_t work = subroutine.getInstructionCount();
  for (const CallInst *call : subroutine_calls(subroutine)) {
    work = SaturatingAdd(work, fact::work.of(*call->getCalledFunction()));
  }
  fact::work.set(subroutine, work);
  if (fact::keeps_frames.of(subroutine)) {
    fact::obstacle.set(subroutine, "it is recursive");
  } else {
    fact::obstacle.set(subroutine, is_too_long_to_vectorize(subroutine) ? "it is too long" : "");
  }
}

} // namespace

void optimize_subroutines(Module &module, Compilation &compilation) {
  for (Function *subroutine : subroutines_below(functions_at(Stage::Item, module))) {
    lower_fences(*subroutine);
    strengthen_atomics(*subroutine);
    optimize(*subroutine, Passes::Item, compilation);
    describe_subroutine(*subroutine);
  }
}

void optimize_subroutine_loops(Function &subroutine, Compilation &compilation) {
  if (has_loops(subroutine)) {
    optimize(subroutine, Passes::ScalarLoops, compilation);
  }
}

} // namespace cpudev::compiler
