#include "codegen/lower_permutations.hpp"

#include "ir/permutation.hpp"
#include "ir/types.hpp"
#include "ir/vector_operations.hpp"
#include "transforms/fold_permutations.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct PermuteInstruction {
  /// Null for AArch64.
  const char *x86_feature;
  unsigned register_bits;
  unsigned unit_bits;
  unsigned reach_bits;
  Intrinsic::ID intrinsic;
};

/// Among equals the first wins, so those with a short reach, which are quicker, come first.
constexpr PermuteInstruction permute_instructions[] = {
    {"+avx", 128, 32, 128, Intrinsic::x86_avx_vpermilvar_ps},
    {"+avx", 256, 32, 128, Intrinsic::x86_avx_vpermilvar_ps_256},
    {"+avx512f", 512, 32, 128, Intrinsic::x86_avx512_vpermilvar_ps_512},
    {"+ssse3", 128, 8, 128, Intrinsic::x86_ssse3_pshuf_b_128},
    {"+avx2", 256, 8, 128, Intrinsic::x86_avx2_pshuf_b},
    {"+avx512bw", 512, 8, 128, Intrinsic::x86_avx512_pshuf_b_512},
    {"+avx2", 256, 32, 256, Intrinsic::x86_avx2_permd},
    {"+avx512f", 512, 32, 512, Intrinsic::x86_avx512_permvar_si_512},
    {"+avx512vl", 256, 64, 256, Intrinsic::x86_avx512_permvar_di_256},
    {"+avx512f", 512, 64, 512, Intrinsic::x86_avx512_permvar_di_512},
    {"+avx512bw,+avx512vl", 128, 16, 128, Intrinsic::x86_avx512_permvar_hi_128},
    {"+avx512bw,+avx512vl", 256, 16, 256, Intrinsic::x86_avx512_permvar_hi_256},
    {"+avx512bw", 512, 16, 512, Intrinsic::x86_avx512_permvar_hi_512},
    {nullptr, 128, 8, 128, Intrinsic::aarch64_neon_tbl1},
};

class PermutationLowering {
public:
  PermutationLowering(Instruction &call, const Permutation &permutation, const VectorUnit &unit)
      : builder_(&call), permutation_(permutation), length_(element_count(call.getType())),
        element_bits_(call.getType()->getScalarSizeInBits()) {
    for (const PermuteInstruction &candidate : permute_instructions) {
      const bool exists = candidate.x86_feature ? unit.has_x86_feature(candidate.x86_feature)
                                                : unit.machine().getTargetTriple().isAArch64();
      if (exists && candidate.unit_bits <= element_bits_ &&
          candidate.register_bits <= std::max(length_ * element_bits_, 128U) &&
          (!instruction_ || steps_with(candidate) < steps_with(*instruction_))) {
        instruction_ = &candidate;
      }
    }
    reach_ = instruction_ ? instruction_->reach_bits / element_bits_ : 1;
    width_ = instruction_ ? instruction_->register_bits / element_bits_ : length_;
    part_ = std::min(reach_, permutation.segment);
  }

  Value *lower() {
    Value *all_indices = builder_.CreateFreeze(permutation_.indices);
    SmallVector<Value *> results;
    for (unsigned first = 0; first < length_; first += width_) {
      Value *indices = builder_.CreateShuffleVector(
          all_indices, order_for(first, [](unsigned position) { return position; }));
      results.push_back(pick(first, indices, instruction_ ? unit_indices(indices) : nullptr, 0,
                             permutation_.choices()));
    }
    return slice(builder_, results.size() == 1 ? results[0] : concatenateVectors(builder_, results),
                 0, length_);
  }

private:
  unsigned steps_with(const PermuteInstruction &instruction) const {
    const unsigned reach = instruction.reach_bits / element_bits_;
    const unsigned parts = permutation_.choices() / std::min(reach, permutation_.segment);
    return divideCeil(length_ * element_bits_, instruction.register_bits) *
           (3 * parts + (instruction.unit_bits < element_bits_ ? 2 : 0));
  }

  /// The shuffle mask for the register that starts at `first`. A short vector repeats to fill it.
  SmallVector<int> order_for(unsigned first, function_ref<int(unsigned)> origin) const {
    SmallVector<int> order;
    for (unsigned position = first; position < first + width_; ++position) {
      order.push_back(origin(position % length_));
    }
    return order;
  }

  /// For each unit of a register, the one within its reach that it takes.
  Value *unit_indices(Value *indices) {
    const unsigned units = element_bits_ / instruction_->unit_bits;
    Type *unit = builder_.getIntNTy(instruction_->unit_bits);
    Value *starts = builder_.CreateShl(builder_.CreateAnd(indices, part_ - 1), Log2_32(units));
    SmallVector<int> lowest_units;
    SmallVector<Constant *> offsets;
    for (unsigned index = 0; index < width_ * units; ++index) {
      lowest_units.push_back(static_cast<int>(alignDown(index, units)));
      offsets.push_back(
          ConstantInt::get(unit, alignDown(index / units % reach_, part_) * units + index % units));
    }
    starts = builder_.CreateBitCast(starts, FixedVectorType::get(unit, width_ * units));
    return builder_.CreateOr(builder_.CreateShuffleVector(starts, lowest_units),
                             ConstantVector::get(offsets));
  }

  /// The register that starts at `first`, for indices among the `count` choices from `lowest` on.
  Value *pick(unsigned first, Value *indices, Value *units, unsigned lowest, unsigned count) {
    if (count > part_) {
      Value *low = pick(first, indices, units, lowest, count / 2);
      Value *high = pick(first, indices, units, lowest + count / 2, count / 2);
      return builder_.CreateSelect(builder_.CreateIsNull(builder_.CreateAnd(indices, count / 2)),
                                   low, high);
    }
    Value *parts = builder_.CreateShuffleVector(
        permutation_.sources.front(), permutation_.sources.back(),
        order_for(first, [&](unsigned position) {
          return permutation_.origin(position, lowest + position % part_);
        }));
    if (!instruction_) {
      return parts;
    }
    Function *intrinsic = Intrinsic::getDeclaration(
        builder_.GetInsertBlock()->getModule(), instruction_->intrinsic,
        SmallVector<Type *, 1>(Intrinsic::isOverloaded(instruction_->intrinsic) ? 1 : 0,
                               units->getType()));
    Value *table = builder_.CreateBitCast(parts, intrinsic->getReturnType());
    return builder_.CreateBitCast(builder_.CreateCall(intrinsic, {table, units}), parts->getType());
  }

  IRBuilder<> builder_;
  const Permutation &permutation_;
  unsigned length_;
  unsigned element_bits_;
  const PermuteInstruction *instruction_ = nullptr;
  // These count elements.
  unsigned reach_;
  unsigned width_;
  unsigned part_;
};

} // namespace

void lower_permutations(Function &function, const VectorUnit &unit) {
  // Indices that come from the lanes' own numbers are constant only in the vector form.
  fold_permutations(function);
  for (Instruction &call : make_early_inc_range(instructions(function))) {
    if (const std::optional<Permutation> permutation = Permutation::of(call)) {
      call.replaceAllUsesWith(PermutationLowering(call, *permutation, unit).lower());
      call.eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
