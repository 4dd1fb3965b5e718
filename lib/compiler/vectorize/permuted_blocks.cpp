#include "vectorize/permuted_blocks.hpp"

#include "analysis/private_memory.hpp"
#include "ir/address_space.hpp"
#include "ir/structured_control.hpp"
#include "ir/vector_operations.hpp"

#include <llvm/IR/IntrinsicsX86.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned most_index_steps = 32;

enum class Origin : uint8_t { Strided, MaybePermuted, Other };

Origin origin_of(const Value *value, const Shapes &shapes, SmallPtrSetImpl<const Value *> &seen) {
  const Shape shape = shapes.of(value);
  const auto *step = dyn_cast<Instruction>(value);
  if (shape.is_exact()) {
    return shape.stride == 0 || shape.stride == 1 ? Origin::Strided : Origin::Other;
  }
  if (!seen.insert(value).second) {
    return Origin::Strided;
  }
  if (!step || seen.size() > most_index_steps) {
    return Origin::Other;
  }
  if (const auto *load = dyn_cast<LoadInst>(step)) {
    return reads_item_memory(*load) ? Origin::MaybePermuted : Origin::Other;
  }
  if (!is_contained<unsigned>({Instruction::GetElementPtr, Instruction::SExt, Instruction::ZExt,
                               Instruction::Trunc, Instruction::Add, Instruction::Sub,
                               Instruction::And, Instruction::Or, Instruction::Xor,
                               Instruction::PHI},
                              step->getOpcode())) {
    return shape.is_strided() && shape.stride == 0 ? Origin::Strided : Origin::Other;
  }
  Origin origin = step->getOpcode() == Instruction::Xor ? Origin::MaybePermuted : Origin::Strided;
  for (const Value *operand : step->operand_values()) {
    origin = std::max(origin, origin_of(operand, shapes, seen));
  }
  return origin;
}

/// One register of lanes.
struct Block {
  Value *address;
  /// Where each lane's element is in the block.
  Value *order;
};

class PermutedAccess {
public:
  PermutedAccess(LaneValues &values, Instruction &access, Value *mask)
      : values_(values), builder_(values.builder()), access_(access), mask_(mask),
        lanes_(builder_.unit().native_lanes()),
        words_(FixedVectorType::get(builder_.getInt32Ty(), lanes_)) {}

  /// Returns whether all the registers are blocks.
  Value *find_blocks(Value *base, Value *all_indices) {
    Type *pointer = getLoadStorePointerOperand(&access_)->getType();
    if (!base) {
      all_indices = builder_.CreateLShr(
          builder_.CreatePtrToInt(all_indices, builder_.widened(builder_.getInt64Ty())), 2);
    }
    all_indices = builder_.CreateFreeze(all_indices);
    Type *integer = all_indices->getType()->getScalarType();
    Value *numbers = slice(builder_, builder_.steps(integer, 1), 0, lanes_);
    SmallVector<Value *> tests{builder_.getTrue()};
    for (unsigned lane = 0; lane < builder_.lanes(); lane += lanes_) {
      Value *indices = slice(builder_, all_indices, lane, lanes_);
      Value *first = builder_.CreateExtractElement(indices, uint64_t{0});
      Value *firsts = builder_.CreateVectorSplat(lanes_, first);
      const auto all_are = [&](Value *expected) {
        return builder_.CreateAndReduce(builder_.CreateICmpEQ(indices, expected));
      };
      Value *is_flipped = all_are(builder_.CreateXor(firsts, numbers));
      Value *start = builder_.CreateSelect(
          is_flipped, builder_.CreateAnd(first, ConstantInt::getSigned(integer, -int64_t{lanes_})),
          first);
      Value *has_room = builder_.CreateICmpSLE(
          first, builder_.getInt(APInt::getSignedMaxValue(integer->getIntegerBitWidth()) - lanes_));
      tests.push_back(builder_.CreateAnd(
          builder_.CreateOr(is_flipped, all_are(builder_.CreateAdd(firsts, numbers))), has_room));
      Value *order = builder_.CreateSub(indices, builder_.CreateVectorSplat(lanes_, start));
      Value *address = base ? builder_.CreateGEP(builder_.getInt32Ty(), base, start)
                            : builder_.CreateIntToPtr(builder_.CreateShl(start, 2), pointer);
      blocks_.push_back({address, builder_.CreateTrunc(order, words_)});
    }
    return builder_.CreateAnd(tests);
  }

  Value *load() {
    SmallVector<Value *> pieces;
    for (const auto &[number, block] : enumerate(blocks_)) {
      Value *words = mask_
                         ? builder_.CreateMaskedLoad(words_, block.address, Align(1),
                                                     block_mask(number), zeros())
                         : cast<Value>(builder_.CreateAlignedLoad(words_, block.address, Align(1)));
      pieces.push_back(permute(words, block));
    }
    return builder_.CreateBitCast(builder_.concatenate(pieces),
                                  builder_.widened(access_.getType()));
  }

  void store() {
    Value *all =
        builder_.CreateBitCast(builder_.CreateFreeze(values_.vector(access_.getOperand(0))),
                               builder_.widened(builder_.getInt32Ty()));
    for (const auto &[number, block] : enumerate(blocks_)) {
      Value *words = permute(slice(builder_, all, number * lanes_, lanes_), block);
      if (mask_) {
        builder_.CreateMaskedStore(words, block.address, Align(1), block_mask(number));
      } else {
        builder_.CreateAlignedStore(words, block.address, Align(1));
      }
    }
  }

private:
  Value *zeros() const { return Constant::getNullValue(words_); }

  Value *permute(Value *words, const Block &block) {
    return builder_.CreateIntrinsic(
        words_, lanes_ == 16 ? Intrinsic::x86_avx512_permvar_si_512 : Intrinsic::x86_avx2_permd,
        {words, block.order});
  }

  Value *block_mask(unsigned number) {
    Value *active = builder_.CreateSExt(slice(builder_, mask_, number * lanes_, lanes_), words_);
    return builder_.CreateIsNeg(permute(active, blocks_[number]));
  }

  LaneValues &values_;
  LaneBuilder &builder_;
  Instruction &access_;
  Value *mask_;
  unsigned lanes_;
  FixedVectorType *words_;
  SmallVector<Block> blocks_;
};

} // namespace

bool may_be_permuted_block(const LaneValues &values, Instruction &access) {
  const LaneBuilder &builder = values.builder();
  SmallPtrSet<const Value *, 16> seen;
  const unsigned native = builder.unit().native_lanes();
  return builder.unit().has_x86_feature("+avx2") && native >= 8 && builder.lanes() >= native &&
         getLoadStoreType(&access)->getPrimitiveSizeInBits() == 32 &&
         getLoadStoreType(&access)->getScalarSizeInBits() >= 8 &&
         getLoadStoreAlignment(&access) >= 4 &&
         getLoadStoreAddressSpace(&access) != space::private_memory &&
         origin_of(getLoadStorePointerOperand(&access), values.shapes(), seen) ==
             Origin::MaybePermuted;
}

Value *access_permuted_block(LaneValues &values, Instruction &access, Value *base, Value *index,
                             Value *mask, function_ref<Value *()> otherwise) {
  PermutedAccess permuted(values, access, mask);
  return build_choice(
      values.builder(), permuted.find_blocks(base, index), Odds::Even,
      [&] { return isa<LoadInst>(access) ? permuted.load() : (permuted.store(), nullptr); },
      otherwise);
}

} // namespace cpudev::compiler
