#include "cost/cycles.hpp"

#include "analysis/aliasing.hpp"
#include "analysis/loop_counts.hpp"
#include "cost/region_cost.hpp"
#include "cost/row_walks.hpp"
#include "ir/address_space.hpp"
#include "ir/facts.hpp"
#include "ir/intrinsics.hpp"
#include "ir/item.hpp"
#include "ir/permutation.hpp"
#include "ir/subroutine.hpp"
#include "ir/types.hpp"
#include "ir/vector_operations.hpp"
#include "vectorize/buffer_rows.hpp"
#include "vectorize/choose_gather_or_block.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr double scalar_operation_cycles = 0.3;
constexpr double vector_operation_cycles = 0.5;
constexpr double load_cycles = 0.5;
constexpr double store_cycles = 1;
/// For taking a lane's address out of a vector, and moving its value in or out.
constexpr double lane_cycles = 0.6;
/// A load waits this long for the narrower store that changed one of its elements.
constexpr double failed_forwarding_cycles = 15;
/// What a loop loses in each iteration to its branch and to the latency of what it carries.
constexpr double iteration_cycles = 2;
constexpr double divergent_branch_cycles = 2;
constexpr double row_walk_factor = 7;
constexpr double assumed_trip_count = 16;
/// The share of a sweep's distances that are shorter than a vector.
constexpr double sweep_failure_rate = 0.6;

/// How often each loop's body runs, for each time that the function does.
DenseMap<const Loop *, double> loop_weights(const Flow &flow) {
  LoopCounts counts(*flow.root().block->getParent(), flow.dominators(), flow.loops());
  DenseMap<const Loop *, double> weights{{nullptr, 1.0}};
  for (const Loop *loop : flow.loops().getLoopsInPreorder()) {
    const double exact = counts.exact(*loop);
    const double most = counts.most(*loop);
    const double count = exact != 0 ? exact : std::min(most != 0 ? most : 1e9, assumed_trip_count);
    weights[loop] = weights.lookup(loop->getParentLoop()) * count;
  }
  return weights;
}

Type *computed_type(const Instruction &instruction) {
  const bool of_operand = isa<StoreInst, CmpInst>(instruction);
  return of_operand ? instruction.getOperand(0)->getType() : instruction.getType();
}

/// The registers that the instruction fills for that many items.
double registers_filled(const Instruction &instruction, unsigned items, const VectorUnit &unit) {
  Type *type = computed_type(instruction);
  const uint64_t bits =
      type->isSized() ? instruction.getDataLayout().getTypeSizeInBits(type).getFixedValue() : 0;
  return std::max(1.0, static_cast<double>(bits * items) / unit.register_bits());
}

/// In plain operations.
double effort_of(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  if (const Function *callee = vectorizable_callee(instruction)) {
    return static_cast<double>(fact::work.of(*callee));
  }
  if (const std::optional<Permutation> permutation = Permutation::of(instruction)) {
    return 2 * static_cast<double>(permutation->sources.size());
  }
  if (instruction.isIntDivRem()) {
    return isa<Constant>(instruction.getOperand(1)) ? 4 : 16;
  }
  if (instruction.getOpcode() == Instruction::FDiv ||
      (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::sqrt)) {
    return 10;
  }
  return isa<CallInst>(instruction) && !intrinsic ? 40 : instruction.isAtomic() ? 10 : 1;
}

double access_cycles(const Instruction &access) {
  return isa<StoreInst>(access) ? store_cycles : load_cycles;
}

/// The registers that one item's vector fills, if the instruction reads it at a variable index.
double indexed_registers(const Instruction &instruction, const VectorUnit &unit) {
  const auto *extract = dyn_cast<ExtractElementInst>(&instruction);
  return extract && !isa<Constant>(extract->getIndexOperand())
             ? static_cast<double>(extract->getVectorOperandType()->getPrimitiveSizeInBits()) /
                   unit.register_bits()
             : 0;
}

double one_item_cycles(const Instruction &instruction, const VectorUnit &unit) {
  if (const double registers = indexed_registers(instruction, unit); registers > 0) {
    return std::ceil(registers) * store_cycles + load_cycles;
  }
  if (isa<InsertElementInst>(instruction) && !isa<Constant>(instruction.getOperand(2)) &&
      !unit.has_mask_registers() && registers_filled(instruction, 1, unit) > 1) {
    return failed_forwarding_cycles;
  }
  const double registers = registers_filled(instruction, 1, unit);
  if (isa<LoadInst, StoreInst>(instruction)) {
    return registers * access_cycles(instruction);
  }
  if (isa<GetElementPtrInst, TruncInst, ZExtInst, SExtInst>(instruction) &&
      !instruction.getType()->isVectorTy()) {
    return 0;
  }
  const bool uses_vector_unit =
      computed_type(instruction)->isVectorTy() || computed_type(instruction)->isFloatingPointTy();
  return registers * effort_of(instruction) *
         (uses_vector_unit ? vector_operation_cycles : scalar_operation_cycles);
}

double block_cycles(const Instruction &access, const Shapes &shapes, unsigned lanes,
                    const VectorUnit &unit) {
  const Access kind = classify_access(access, shapes);
  if (kind == Access::Uniform) {
    return access_cycles(access);
  }
  const auto bits = static_cast<double>(
      std::abs(shapes.of(getLoadStorePointerOperand(&access)).stride) * 8 * lanes);
  return std::max(1.0, bits / unit.register_bits()) * access_cycles(access) *
         (kind == Access::Consecutive ? 2 : 4);
}

double all_lanes_cycles(const Instruction &instruction, const Shapes &shapes, unsigned lanes,
                        const VectorUnit &unit) {
  const Shape shape = shapes.of(&instruction);
  if (shape.is_strided()) {
    return one_item_cycles(instruction, unit) * (shape.conditional ? 3 : 1);
  }
  if (isa<LoadInst, StoreInst>(instruction)) {
    return block_cycles(instruction, shapes, lanes, unit);
  }
  if (const std::optional<MaskTest> test = MaskTest::of(instruction)) {
    // Each register of conditions is packed into bytes, and those are put in order.
    const auto *source = dyn_cast<Instruction>(test->mask);
    return 2 * vector_operation_cycles * (source ? registers_filled(*source, lanes, unit) : 1);
  }
  if (const double registers = indexed_registers(instruction, unit); registers > 0) {
    return lanes * (registers > 1 ? 2 * registers * store_cycles + load_cycles + lane_cycles
                                  : 2 * registers * vector_operation_cycles);
  }
  // scalarize-vectors splits a vector whose elements are moved about.
  if (isa<GetElementPtrInst, InsertElementInst, ExtractElementInst, ShuffleVectorInst>(
          instruction)) {
    return vector_operation_cycles;
  }
  return registers_filled(instruction, lanes, unit) * effort_of(instruction) *
         vector_operation_cycles;
}

/// For each strided value, the share of vectors in which its stride is likely to fail. Rows mostly
/// start at multiples of a power of two, so only other constant divisors count.
class FailureRates {
public:
  FailureRates(const Shapes &shapes, unsigned lanes) : shapes_(shapes), lanes_(lanes) {}

  double of(const Value *value) const { return rates_.lookup(value); }

  void add(const Instruction &instruction) {
    if (!shapes_.of(&instruction).is_strided() || instruction.mayReadFromMemory()) {
      return;
    }
    double rate = 0;
    for (const Value *operand : instruction.operand_values()) {
      rate = std::max(rate, of(operand));
    }
    const auto *divisor =
        instruction.isIntDivRem() ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
    if (divisor && !divisor->getValue().isPowerOf2()) {
      const int64_t span = std::abs(shapes_.of(instruction.getOperand(0)).stride) * (lanes_ - 1);
      rate += static_cast<double>(span) / std::max(1.0, divisor->getValue().roundToDouble());
    }
    rate += sweeps_distances(instruction) ? sweep_failure_rate : 0;
    if (rate > 0) {
      rates_[&instruction] = std::min(rate, 1.0);
    }
  }

private:
  /// As in `i ^ d` or `i / d`, where a loop of a sorting network or an FFT doubles or halves `d`.
  bool sweeps_distances(const Instruction &instruction) const {
    const Derivation &derivation = shapes_.derivation(instruction);
    if (derivation.check == Check::None ||
        !(instruction.isIntDivRem() || instruction.isBitwiseLogicOp())) {
      return false;
    }
    return changes_in_loop(instruction.getOperand(1 - derivation.operand));
  }

  /// A region sees the counter of a loop around a barrier as a slot.
  bool changes_in_loop(const Value *value) const {
    if (const auto *parameter = dyn_cast<Argument>(value)) {
      return parameter->getArgNo() >=
             field::count + fact::argument_offsets.of(*parameter->getParent()).size();
    }
    const auto *instruction = dyn_cast<Instruction>(value);
    return instruction && (shapes_.flow().loops().getLoopFor(instruction->getParent()) ||
                           (isa<BinaryOperator, CastInst>(instruction) &&
                            any_of(instruction->operand_values(), [&](const Value *operand) {
                              return isa<Argument>(operand) && changes_in_loop(operand);
                            })));
  }

  const Shapes &shapes_;
  unsigned lanes_;
  DenseMap<const Value *, double> rates_;
};

/// How many times slower a lane's access is than one that hits the first cache. Lanes that are a
/// multiple of 1 KiB apart compete for a few of its sets, and those in other pages miss the TLB.
double distance_factor(const Instruction &access, const Shapes &shapes, unsigned lanes) {
  const Value *address = getLoadStorePointerOperand(&access);
  if (!address || !may_point_to(address, space::global_memory)) {
    return 1;
  }
  const Shape shape = shapes.of(address);
  const uint64_t distance = std::abs(shape.stride);
  if (!shape.is_strided() && lanes >= 8 && walks_own_row(access, shapes)) {
    return row_walk_factor;
  }
  if (!shape.is_strided() || distance < 1024) {
    return shape.is_strided() && distance <= 64 ? 1 : 1.3;
  }
  return lanes < 8 ? 1.5 : distance % 1024 == 0 ? 3.5 : 2;
}

bool is_free(const Instruction &instruction) {
  return isa<PHINode, BitCastInst, FreezeInst, AllocaInst>(instruction) ||
         instruction.isTerminator() || is_barrier(instruction) ||
         isAssumeLikeIntrinsic(&instruction);
}

} // namespace

Cycles estimate_cycles(const Shapes &shapes, unsigned lanes, const VectorUnit &unit) {
  const Flow &flow = shapes.flow();
  const DenseMap<const Loop *, double> weights = loop_weights(flow);
  Cycles cycles{lanes};
  FailureRates failures(shapes, lanes);
  for (const BasicBlock *block : flow.blocks()) {
    const double weight =
        weights.lookup(flow.loops().getLoopFor(block)) * share_of_iterations(*block);
    const double control = (flow.loops().isLoopHeader(block) ? iteration_cycles : 0) +
                           (flow.block_node(block).diverges ? divergent_branch_cycles : 0);
    cycles.vector += weight * control;
    cycles.scalar += weight * control;
    for (const Instruction &instruction : *block) {
      failures.add(instruction);
      cycles.barriers += is_barrier(instruction) ? weight : 0;
      if (is_free(instruction)) {
        continue;
      }
      const double alone = one_item_cycles(instruction, unit);
      cycles.scalar += weight * alone;
      const double scattered_share = is_scattered(instruction, shapes, unit)
                                         ? 1
                                         : failures.of(getLoadStorePointerOperand(&instruction));
      const double elements = element_count(computed_type(instruction));
      cycles.scattered += weight * scattered_share * lanes *
                          distance_factor(instruction, shapes, lanes) *
                          (alone + lane_cycles * std::sqrt(elements));
      if (scattered_share < 1) {
        cycles.vector += weight * all_lanes_cycles(instruction, shapes, lanes, unit);
      }
    }
  }
  cycles.vector += cycles.scattered;
  return cycles;
}

} // namespace cpudev::compiler
