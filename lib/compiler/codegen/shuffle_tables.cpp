#include "codegen/shuffle_tables.hpp"

#include "ir/types.hpp"
#include "ir/vector_operations.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// The least size of a page. Where one byte of it can be read, all can.
constexpr uint64_t page_bytes = 4096;
/// In one function. More would cost seconds of compile time.
constexpr uint64_t most_shuffles = 600;

/// An instruction that picks `lanes` units out of a piece of a table. A unit holds whole elements.
struct Shuffle {
  const char *feature;
  unsigned register_bits;
  unsigned unit_bytes;
  unsigned lanes;
  unsigned piece_bytes;
  /// Beyond this many pieces, separate loads are quicker.
  unsigned most_pieces;
  Intrinsic::ID intrinsic;
};

/// In order of preference.
constexpr Shuffle shuffles[] = {
    {"+avx512bw", 512, 1, 64, 16, 4, Intrinsic::x86_avx512_pshuf_b_512},
    {"+avx512f", 512, 4, 16, 128, 8, Intrinsic::x86_avx512_vpermi2var_d_512},
    {"+avx2", 256, 1, 32, 16, 16, Intrinsic::x86_avx2_pshuf_b},
    {"+avx2", 256, 4, 8, 32, 4, Intrinsic::x86_avx2_permd},
    {"+avx2", 256, 1, 16, 16, 16, Intrinsic::x86_ssse3_pshuf_b_128},
};

struct Lookup {
  IntrinsicInst *gather;
  Value *table;
  Value *index;
  unsigned element_bytes;
  const Shuffle *shuffle;
  uint64_t pieces;

  unsigned lanes() const { return element_count(gather->getType()); }
  uint64_t bytes_read() const { return pieces * shuffle->piece_bytes; }
};

/// A negative index counts as huge.
uint64_t highest_index(const Value *index, const DataLayout &layout) {
  const APInt by_bits = computeKnownBits(index, layout).getMaxValue();
  const APInt by_range = computeConstantRange(index, false).getUnsignedMax();
  const APInt highest = APIntOps::umin(by_bits, by_range);
  return highest.isNegative() ? page_bytes : highest.getLimitedValue(page_bytes);
}

std::optional<Lookup> as_lookup(Instruction &instruction, const VectorUnit &unit) {
  auto *gather = dyn_cast<IntrinsicInst>(&instruction);
  if (!gather || gather->getIntrinsicID() != Intrinsic::masked_gather) {
    return std::nullopt;
  }
  const DataLayout &layout = gather->getDataLayout();
  const unsigned bytes = gather->getType()->getScalarSizeInBits() / 8;
  auto *step = dyn_cast<GetElementPtrInst>(gather->getArgOperand(0));
  if (!step || step->getNumIndices() != 1 || step->getPointerOperandType()->isVectorTy() ||
      !isPowerOf2_32(bytes) || layout.getTypeAllocSize(step->getSourceElementType()) != bytes) {
    return std::nullopt;
  }
  Value *index = step->getOperandUse(1);
  if (isa<Constant>(index)) {
    // Loads at fixed distances are as fast.
    return std::nullopt;
  }
  const uint64_t table_bytes = (highest_index(index, layout) + 1) * bytes;
  for (const Shuffle &shuffle : shuffles) {
    const uint64_t pieces = divideCeil(table_bytes, shuffle.piece_bytes);
    if (unit.has_x86_feature(shuffle.feature) && shuffle.register_bits == unit.register_bits() &&
        bytes <= shuffle.unit_bytes && pieces <= shuffle.most_pieces &&
        element_count(gather->getType()) % shuffle.lanes == 0) {
      return Lookup{gather, step->getPointerOperand(), index, bytes, &shuffle, pieces};
    }
  }
  return std::nullopt;
}

class TableReader {
public:
  TableReader(IRBuilder<> &builder, const Lookup &lookup)
      : builder_(builder), lookup_(lookup), shuffle_(*lookup.shuffle),
        units_(FixedVectorType::get(builder.getIntNTy(8 * shuffle_.unit_bytes), shuffle_.lanes)),
        piece_units_(shuffle_.piece_bytes / shuffle_.unit_bytes) {}

  Value *read() {
    Value *index = lookup_.index;
    if (isa<ZExtInst, SExtInst>(index)) {
      index = cast<CastInst>(index)->getOperandUse(0);
    }
    SmallVector<Value *> results;
    for (unsigned first = 0; first < lookup_.lanes(); first += shuffle_.lanes) {
      results.push_back(elements_at(
          builder_.CreateZExtOrTrunc(slice(builder_, index, first, shuffle_.lanes), units_)));
    }
    Value *all = results.size() == 1 ? results[0] : concatenateVectors(builder_, results);
    return builder_.CreateBitCast(all, lookup_.gather->getType());
  }

private:
  /// An element that is smaller than a unit is shifted out of the one that holds it.
  Value *elements_at(Value *index) {
    const unsigned per_unit = shuffle_.unit_bytes / lookup_.element_bytes;
    if (per_unit == 1) {
      return units_at(index, 0, PowerOf2Ceil(lookup_.pieces));
    }
    const unsigned bits = 8 * lookup_.element_bytes;
    Value *units =
        units_at(builder_.CreateLShr(index, Log2_32(per_unit)), 0, PowerOf2Ceil(lookup_.pieces));
    Value *shift = builder_.CreateShl(builder_.CreateAnd(index, per_unit - 1), Log2_32(bits));
    return builder_.CreateTrunc(builder_.CreateLShr(units, shift),
                                units_->getWithNewBitWidth(bits));
  }

  /// Chooses among `count` pieces from `first` on, by one bit of the index at each level.
  Value *units_at(Value *index, uint64_t first, uint64_t count) {
    if (count == 1) {
      return shuffle_piece(index, first);
    }
    const uint64_t half = count / 2;
    Value *lower = units_at(index, first, half);
    if (first + half >= lookup_.pieces) {
      return lower;
    }
    Value *upper = units_at(index, first + half, half);
    const unsigned to_sign = units_->getScalarSizeInBits() - 1 - Log2_64(half * piece_units_);
    return builder_.CreateSelect(builder_.CreateIsNeg(builder_.CreateShl(index, to_sign)), upper,
                                 lower);
  }

  Value *shuffle_piece(Value *index, uint64_t piece) {
    const auto load = [&](Type *type, uint64_t offset) {
      return builder_.CreateAlignedLoad(
          type,
          builder_.CreatePtrAdd(lookup_.table,
                                builder_.getInt64(piece * shuffle_.piece_bytes + offset)),
          Align(1));
    };
    SmallVector<Value *, 3> operands;
    if (piece_units_ > shuffle_.lanes) {
      operands = {load(units_, 0), index, load(units_, shuffle_.piece_bytes / 2)};
    } else if (shuffle_.unit_bytes > 1) {
      operands = {load(units_, 0), index};
    } else {
      // A byte shuffle stays within each 16 bytes, and gives zero for an index with its top bit.
      Value *bytes = load(FixedVectorType::get(units_->getElementType(), piece_units_), 0);
      const SmallVector<Value *, 4> copies(shuffle_.lanes / piece_units_, bytes);
      operands = {copies.size() == 1 ? bytes : concatenateVectors(builder_, copies),
                  builder_.CreateAnd(index, piece_units_ - 1)};
    }
    return builder_.CreateIntrinsic(units_, shuffle_.intrinsic, operands);
  }

  IRBuilder<> &builder_;
  const Lookup &lookup_;
  const Shuffle &shuffle_;
  FixedVectorType *units_;
  unsigned piece_units_;
};

/// An active lane reads the table, so the shuffles may read all that is on the same page.
Value *can_read_whole(IRBuilder<> &builder, const Lookup &lookup) {
  Value *mask = lookup.gather->getArgOperand(2);
  Value *offset =
      builder.CreateAnd(builder.CreatePtrToInt(lookup.table, builder.getInt64Ty()), page_bytes - 1);
  return builder.CreateAnd(
      builder.CreateICmpULE(offset, builder.getInt64(page_bytes - lookup.bytes_read())),
      builder.CreateIsNotNull(builder.CreateBitCast(mask, builder.getIntNTy(lookup.lanes()))));
}

void keep_within_a_page(Value &table) {
  if (auto *constant = dyn_cast<GlobalVariable>(getUnderlyingObject(&table))) {
    const uint64_t bytes = constant->getDataLayout().getTypeAllocSize(constant->getValueType());
    const Align whole(PowerOf2Ceil(std::clamp<uint64_t>(bytes, 128, page_bytes)));
    constant->setAlignment(std::max(constant->getAlign().valueOrOne(), whole));
  }
}

void add_fast_path(const Lookup &lookup) {
  IntrinsicInst &gather = *lookup.gather;
  IRBuilder<> builder(&gather);
  Instruction *fast = nullptr;
  Instruction *slow = nullptr;
  SplitBlockAndInsertIfThenElse(can_read_whole(builder, lookup), &gather, &fast, &slow,
                                MDBuilder(gather.getContext()).createLikelyBranchWeights());
  builder.SetInsertPoint(fast);
  Value *shuffled = TableReader(builder, lookup).read();
  if (Value *otherwise = gather.getArgOperand(3); !isa<UndefValue>(otherwise)) {
    shuffled = builder.CreateSelect(gather.getArgOperand(2), shuffled, otherwise);
  }
  builder.SetInsertPoint(&gather);
  PHINode *result = builder.CreatePHI(gather.getType(), 2);
  gather.replaceAllUsesWith(result);
  gather.moveBefore(slow);
  result->addIncoming(shuffled, fast->getParent());
  result->addIncoming(&gather, slow->getParent());
  keep_within_a_page(*lookup.table);
}

} // namespace

void shuffle_tables(Function &function, const VectorUnit &unit) {
  uint64_t emitted = 0;
  for (Instruction *instruction : to_vector(make_pointer_range(instructions(function)))) {
    const std::optional<Lookup> lookup = as_lookup(*instruction, unit);
    if (lookup && emitted < most_shuffles) {
      emitted += lookup->pieces * (lookup->lanes() / lookup->shuffle->lanes);
      add_fast_path(*lookup);
    }
  }
}

} // namespace cpudev::compiler
