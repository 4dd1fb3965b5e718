#include "vectorize/widen.hpp"

#include "analysis/private_memory.hpp"
#include "ir/structured_control.hpp"
#include "ir/subroutine.hpp"
#include "transforms/interleave_webs.hpp"
#include "transforms/stride_bases.hpp"
#include "vectorize/atomics.hpp"
#include "vectorize/lane_by_lane.hpp"
#include "vectorize/loads_and_stores.hpp"
#include "vectorize/operations.hpp"
#include "vectorize/retry_loops.hpp"
#include "vectorize/row_copies.hpp"
#include "vectorize/stride_checks.hpp"
#include "vectorize/sub_groups.hpp"
#include "vectorize/subroutine_forms.hpp"
#include "vectorize/widen_marks.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

void widen_variable(LaneValues &values, const AllocaInst &variable) {
  LaneBuilder &builder = values.builder();
  AllocaInst *copies = add_variable(
      builder, ArrayType::get(builder.getInt8Ty(), private_stride(variable) * builder.lanes()));
  copies->setAlignment(std::max(variable.getAlign(), Align(64)));
  values.define(&variable).base = copies;
}

void define_strided(LaneValues &values, Instruction &instruction, BasicBlock *bail_out) {
  LaneBuilder &builder = values.builder();
  const Derivation &derivation = values.shapes().derivation(instruction);
  SmallVector<Value *, 4> bases;
  Value *holds = builder.getTrue();
  for (Value *operand : instruction.operand_values()) {
    // Only the operand that a select does not take may be varying.
    bases.push_back(values.shape(operand).is_strided() ? values.base(operand) : nullptr);
    if (values.shape(operand).conditional) {
      holds = builder.CreateAnd(values.holds(operand), holds);
    }
  }
  if (derivation.check != Check::None) {
    // The check looks at the last lane, which only in the wide form is sure to have a work-item.
    const Shape operand = values.shape(instruction.getOperand(derivation.operand));
    const Shape checked = bail_out ? operand : Shape::strided(operand.stride);
    Value *passes = emit_check(builder, instruction, derivation, bases, checked, builder.lanes());
    holds = builder.CreateAnd(holds, builder.CreateFreeze(passes));
  }
  if (values.shapes().speculates_on(instruction)) {
    assert(bail_out && "only the wide form speculates");
    BasicBlock *onwards = add_block(builder);
    branch_on(builder, holds, onwards, bail_out, Odds::Likely);
    builder.SetInsertPoint(onwards);
  }
  Value *base = emit_base(builder, instruction, derivation, bases);
  Forms &forms = values.define(&instruction);
  forms.base = base;
  forms.holds = holds;
}

/// Whether every lane takes the same granule of its own copy of an interleaved variable.
bool accesses_one_vector(Instruction &access, const LaneValues &values) {
  if (!isa<LoadInst, StoreInst>(access) || !access.hasMetadata(interleaved_key)) {
    return false;
  }
  const Shape address = values.shape(getLoadStorePointerOperand(&access));
  return address.is_exact() &&
         address.stride == static_cast<int64_t>(getLoadStoreAlignment(&access).value());
}

/// All lanes have room in the variable, so inactive ones can load, and store what they loaded.
void access_one_vector(LaneValues &values, Instruction &access, Value *mask) {
  LaneBuilder &builder = values.builder();
  Value *address = values.base(getLoadStorePointerOperand(&access));
  const Align alignment = getLoadStoreAlignment(&access);
  Value *old =
      builder.CreateAlignedLoad(builder.widened(getLoadStoreType(&access)), address, alignment);
  if (isa<LoadInst>(access)) {
    values.define(&access).vector = old;
  } else {
    builder.CreateAlignedStore(builder.blend(mask, values.vector(access.getOperand(0)), old),
                               address, alignment);
  }
}

void define_vector(LaneValues &values, Instruction &instruction, Value *mask) {
  if (accesses_one_vector(instruction, values)) {
    access_one_vector(values, instruction, mask);
  } else if (vectorizable_callee(instruction)) {
    Value *results = call_vector_form(values, cast<CallInst>(instruction), mask);
    values.define(&instruction).vector = results;
  } else if (auto *load = dyn_cast<LoadInst>(&instruction)) {
    widen_load(values, *load, mask);
  } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
    widen_store(values, *store, mask);
  } else if (auto *atomic = dyn_cast<AtomicRMWInst>(&instruction)) {
    widen_atomic(values, *atomic, mask);
  } else if (is_retry(instruction)) {
    widen_retry(values, cast<CallInst>(instruction), mask);
  } else if (!widen_operation(values, instruction)) {
    // A cast may be in a block that runs with no lane active.
    Value *results =
        run_lane_by_lane(values, instruction, isa<CastInst>(instruction) ? nullptr : mask);
    values.define(&instruction).vector = results;
  }
}

} // namespace

void widen_instruction(LaneValues &values, Instruction &instruction, Value *mask,
                       BasicBlock *bail_out) {
  if (isInstructionTriviallyDead(&instruction) || isa<AssumeInst>(instruction) ||
      widen_debug_mark(values, instruction) || widen_row_operation(values, instruction, mask) ||
      widen_sub_group_operation(values, instruction, mask)) {
    return;
  }
  const Shape shape = values.shape(&instruction);
  assert(shape.kind != Shape::Kind::Unknown);
  const bool uniform_operands = all_of(instruction.operand_values(), [&](const Value *operand) {
    return values.shape(operand).is_uniform();
  });
  // A load with a known stride gets its base from the first lane's address.
  const bool scalar_suffices = shape.is_exact() && (uniform_operands || isa<LoadInst>(instruction));
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
    widen_variable(values, *variable);
  } else if (scalar_suffices || isa<FenceInst, NoAliasScopeDeclInst>(instruction)) {
    Instruction *base = values.copy_on_bases(instruction);
    if (mask && needs_no_active_lane(instruction, values)) {
      base->dropUBImplyingAttrsAndMetadata();
    }
    values.define(&instruction).base = base;
  } else {
    if (shape.is_strided()) {
      define_strided(values, instruction, bail_out);
    }
    if (!shape.is_exact()) {
      define_vector(values, instruction, mask);
    }
  }
}

bool needs_no_active_lane(const Instruction &instruction, const LaneValues &values) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const bool slow = instruction.isIntDivRem() || instruction.getType()->isVectorTy() ||
                    instruction.getOpcode() == Instruction::FDiv ||
                    (call && call->getIntrinsicID() == Intrinsic::sqrt);
  return !slow && !instruction.mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(&instruction) &&
         !values.shapes().speculates_on(instruction) &&
         (!call || has_vector_form(*call, values.shapes(), values.builder().unit()));
}

} // namespace cpudev::compiler
