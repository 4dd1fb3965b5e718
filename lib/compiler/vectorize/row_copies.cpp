#include "vectorize/row_copies.hpp"

#include "analysis/private_memory.hpp"
#include "ir/cloning.hpp"
#include "ir/prefetch.hpp"
#include "ir/structured_control.hpp"
#include "ir/vector_operations.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr StringLiteral granule_metadata = "cpudev.row-granule";
constexpr StringLiteral backward_metadata = "cpudev.row-backward";
constexpr StringLiteral any_lane_name = "cpudev.any.lane";
/// Rows that end within this many bytes need only a part of the transposition.
constexpr unsigned short_row_bytes = 16;

struct CopyKind {
  unsigned unit() const { return row_unit(granule); }
  unsigned tile_bytes() const { return tile_rows * unit(); }

  /// Whether masks have only whole words, so that the bytes after those go one by one.
  bool has_tails() const { return granule < mask_granule; }

  bool fills;
  bool is_backward;
  unsigned granule;
  unsigned mask_granule;
  unsigned tile_rows;
  unsigned address_space;
};

/// Builds `void (buffer, addresses, lengths, lanes)`.
class CopierBuilder {
public:
  CopierBuilder(Function &copier, const CopyKind &kind)
      : copier_(copier), kind_(kind),
        builder_(BasicBlock::Create(copier.getContext(), "", &copier)),
        units_(FixedVectorType::get(builder_.getIntNTy(8 * kind.unit()), kind.tile_rows)) {}

  void build() {
    build_count(builder_, copier_.getArg(3), builder_.getInt64(kind_.tile_rows), [&](Value *lane) {
      first_lane_ = lane;
      copy_rows();
      if (kind_.has_tails()) {
        copy_tails();
      }
    });
    builder_.CreateRetVoid();
    DominatorTree dominators(copier_);
    PromoteMemToReg(private_variables(copier_), dominators);
  }

private:
  Value *load_for_row(Type *type, unsigned parameter, unsigned row) {
    Type *element = type->getScalarType();
    Value *first = builder_.CreateGEP(element, copier_.getArg(parameter), first_lane_);
    return builder_.CreateAlignedLoad(type, builder_.CreateConstGEP1_32(element, first, row),
                                      Align(4));
  }

  void copy_rows() {
    lengths_ = load_for_row(FixedVectorType::get(builder_.getInt32Ty(), kind_.tile_rows), 2, 0);
    const auto any_is = [&](CmpInst::Predicate predicate, unsigned bytes) -> Value * {
      Value *end = builder_.CreateAdd(offset_, builder_.getInt32(bytes));
      return builder_.CreateOrReduce(builder_.CreateICmp(
          predicate, lengths_, builder_.CreateVectorSplat(kind_.tile_rows, end)));
    };
    const auto copy_partial_tile = [&] {
      const bool can_shorten = kind_.tile_bytes() > short_row_bytes;
      return build_choice(
          builder_, can_shorten ? any_is(CmpInst::ICMP_SGT, short_row_bytes) : builder_.getTrue(),
          Odds::Even, [&] { return copy_tile(kind_.tile_bytes(), true); },
          [&] { return copy_tile(short_row_bytes, true); });
    };
    AllocaInst *done = add_variable(builder_, builder_.getInt32Ty());
    offset_ = builder_.getInt32(0);
    builder_.CreateStore(offset_, done);
    build_if(builder_, any_is(CmpInst::ICMP_SGT, 0), [&] {
      build_repeat(builder_, [&] {
        offset_ = read(builder_, done);
        build_choice(builder_, any_is(CmpInst::ICMP_SLT, kind_.tile_bytes()), Odds::Even,
                     copy_partial_tile, [&] { return copy_tile(kind_.tile_bytes(), false); });
        builder_.CreateStore(builder_.CreateAdd(offset_, builder_.getInt32(kind_.tile_bytes())),
                             done);
        return any_is(CmpInst::ICMP_SGT, kind_.tile_bytes());
      });
    });
  }

  void copy_tails() {
    Value *tails = builder_.CreateAnd(builder_.CreateOrReduce(lengths_), kind_.unit() - 1);
    build_if(builder_, builder_.CreateIsNotNull(tails), [&] {
      build_count(builder_, builder_.getInt64(kind_.tile_rows), builder_.getInt64(1),
                  [&](Value *row) { copy_tail(builder_.CreateAdd(first_lane_, row)); });
    });
  }

  void copy_tail(Value *lane) {
    const auto own = [&](Type *type, unsigned parameter) {
      return builder_.CreateLoad(type, builder_.CreateGEP(type, copier_.getArg(parameter), lane));
    };
    Value *length = builder_.CreateZExt(own(builder_.getInt32Ty(), 2), builder_.getInt64Ty());
    Value *count = builder_.CreateAnd(length, kind_.unit() - 1);
    Value *start = builder_.CreateSub(length, count);
    Value *to = builder_.CreateGEP(
        units_->getElementType(),
        builder_.CreatePtrAdd(copier_.getArg(0), builder_.CreateMul(start, copier_.getArg(3))),
        lane);
    Value *from = builder_.CreatePtrAdd(own(builder_.getPtrTy(kind_.address_space), 1), start);
    if (!kind_.fills) {
      std::swap(to, from);
    }
    build_if(builder_, builder_.CreateIsNotNull(count), [&] {
      build_count(builder_, count, builder_.getInt64(1), [&](Value *byte) {
        builder_.CreateStore(
            builder_.CreateLoad(builder_.getInt8Ty(), builder_.CreatePtrAdd(from, byte)),
            builder_.CreatePtrAdd(to, byte));
      });
    });
  }

  Value *row_address(unsigned row) {
    return builder_.CreatePtrAdd(load_for_row(builder_.getPtrTy(kind_.address_space), 1, row),
                                 offset_);
  }

  Value *column_address(unsigned column) {
    Value *offset = builder_.CreateZExt(offset_, builder_.getInt64Ty());
    Value *tile = builder_.CreateGEP(
        units_->getElementType(),
        builder_.CreatePtrAdd(copier_.getArg(0), builder_.CreateMul(offset, copier_.getArg(3))),
        first_lane_);
    return builder_.CreatePtrAdd(
        tile,
        builder_.CreateMul(copier_.getArg(3), builder_.getInt64(uint64_t{column} * kind_.unit())));
  }

  /// The granules of `piece` that the row has.
  Value *row_mask(unsigned row, FixedVectorType &piece) {
    Type *element = piece.getElementType();
    Value *left = builder_.CreateSub(load_for_row(builder_.getInt32Ty(), 2, row), offset_);
    if (kind_.mask_granule < 4) {
      left = builder_.CreateBinaryIntrinsic(Intrinsic::smax, left, builder_.getInt32(0));
      left = lesser(builder_, left, builder_.getInt32(row_piece_bytes));
    }
    SmallVector<Constant *> ends;
    for (uint64_t index = 0; index < piece.getNumElements(); ++index) {
      ends.push_back(ConstantInt::get(element, (index + 1) * kind_.mask_granule - 1));
    }
    return builder_.CreateICmpSGT(
        builder_.CreateVectorSplat(ends.size(), builder_.CreateSExtOrTrunc(left, element)),
        ConstantVector::get(ends));
  }

  /// The rows are more streams than the hardware follows.
  void prefetch_after(Value *address) {
    const int64_t ahead = (kind_.is_backward ? -3 : 3) * row_piece_bytes;
    emit_prefetch(builder_, builder_.CreatePtrAdd(address, builder_.getInt64(ahead)));
  }

  /// Moves the first `bytes` of each row.
  Value *copy_tile(unsigned bytes, bool is_masked) {
    const unsigned columns = bytes / kind_.unit();
    auto *piece = FixedVectorType::get(builder_.getIntNTy(8 * kind_.mask_granule),
                                       bytes / kind_.mask_granule);
    SmallVector<Value *> tile(kind_.tile_rows, PoisonValue::get(units_));
    if (kind_.fills) {
      for (const auto &[row, units] : enumerate(tile)) {
        Value *address = row_address(row);
        if (!is_masked) {
          prefetch_after(address);
        }
        Value *loaded =
            is_masked ? builder_.CreateMaskedLoad(piece, address, Align(1), row_mask(row, *piece),
                                                  Constant::getNullValue(piece))
                      : cast<Value>(builder_.CreateAlignedLoad(piece, address, Align(1)));
        units = builder_.CreateShuffleVector(
            builder_.CreateBitCast(loaded, FixedVectorType::get(units_->getElementType(), columns)),
            createSequentialMask(0, columns, kind_.tile_rows - columns));
      }
      transpose(tile);
      for (unsigned column = 0; column < columns; ++column) {
        Value *address = column_address(column);
        if (is_masked) {
          tile[column] = builder_.CreateSelect(
              builder_.CreateIsNotNull(lengths_), tile[column],
              builder_.CreateAlignedLoad(units_, address, Align(kind_.unit())));
        }
        builder_.CreateAlignedStore(tile[column], address, Align(kind_.unit()));
      }
      return nullptr;
    }
    for (unsigned column = 0; column < columns; ++column) {
      tile[column] =
          builder_.CreateAlignedLoad(units_, column_address(column), Align(kind_.unit()));
    }
    transpose(tile);
    for (const auto &[row, units] : enumerate(tile)) {
      Value *stored = builder_.CreateBitCast(slice(builder_, units, 0, columns), piece);
      Value *address = row_address(row);
      if (is_masked) {
        builder_.CreateMaskedStore(stored, address, Align(1), row_mask(row, *piece));
      } else {
        builder_.CreateAlignedStore(stored, address, Align(1));
      }
    }
    return nullptr;
  }

  /// Each stage swaps one bit of the row's number with that bit of the column's, so any order of
  /// them will do. This one leaves short rows the fewest shuffles.
  void transpose(MutableArrayRef<Value *> tile) {
    const int size = static_cast<int>(tile.size());
    for (int stage = 1; stage < size; stage *= 2) {
      const int bit = kind_.fills ? size / 2 / stage : stage;
      SmallVector<int> lower;
      SmallVector<int> upper;
      for (int column = 0; column < size; ++column) {
        lower.push_back((column & bit) == 0 ? column : size + column - bit);
        upper.push_back(lower.back() + bit);
      }
      for (int row = 0; row < size; ++row) {
        if ((row & bit) == 0) {
          Value *first = tile[row];
          tile[row] = builder_.CreateShuffleVector(first, tile[row + bit], lower);
          tile[row + bit] = builder_.CreateShuffleVector(first, tile[row + bit], upper);
        }
      }
    }
  }

  Function &copier_;
  CopyKind kind_;
  IRBuilder<> builder_;
  FixedVectorType *units_;
  /// Of the tile that is being built: its first row, its rows' lengths, and where in them it
  /// starts.
  Value *first_lane_ = nullptr;
  Value *lengths_ = nullptr;
  Value *offset_ = nullptr;
};

Function *find_copier(LaneBuilder &builder, const CopyKind &kind) {
  Function &caller = *builder.GetInsertBlock()->getParent();
  const std::string name =
      formatv("cpudev.{0}.rows{1}.i{2}.p{3}{4}", kind.fills ? "fill" : "drain", kind.tile_rows,
              8 * kind.granule, kind.address_space, kind.is_backward ? ".backward" : "");
  if (Function *existing = caller.getParent()->getFunction(name)) {
    return existing;
  }
  Type *pointer = builder.getPtrTy();
  Function *copier =
      create_sibling(caller,
                     FunctionType::get(builder.getVoidTy(),
                                       {pointer, pointer, pointer, builder.getInt64Ty()}, false),
                     name);
  copier->addFnAttr(Attribute::NoInline);
  for (unsigned parameter = 0; parameter < 3; ++parameter) {
    copier->addParamAttr(parameter, Attribute::NoAlias);
    copier->addParamAttr(parameter, Attribute::NoCapture);
  }
  if (kind.fills) {
    copier->setMemoryEffects(MemoryEffects::readOnly() | MemoryEffects::argMemOnly());
  }
  CopierBuilder(*copier, kind).build();
  return copier;
}

void widen_row_copy(LaneValues &values, MemCpyInst &copy, Value *mask) {
  LaneBuilder &builder = values.builder();
  const bool fills = isa<AllocaInst>(copy.getRawDest());
  Value *row = fills ? copy.getRawSource() : copy.getRawDest();
  const unsigned granule =
      mdconst::extract<ConstantInt>(copy.getMetadata(granule_metadata)->getOperand(0))
          ->getZExtValue();
  const CopyKind kind{
      fills,
      fills && copy.hasMetadata(backward_metadata),
      granule,
      builder.unit().has_x86_feature("+avx512bw") ? granule : row_unit(granule),
      std::min(builder.lanes(), builder.unit().register_bits() / 8 / row_unit(granule)),
      row->getType()->getPointerAddressSpace()};
  const auto on_stack = [&](Value *vector) {
    AllocaInst *variable = add_variable(builder, vector->getType());
    builder.CreateAlignedStore(vector, variable, variable->getAlign());
    return variable;
  };
  // A masked access at a bad address does not fault, but is slow.
  Value *addresses = values.vector(row);
  addresses = on_stack(mask ? redirect_inactive(builder, addresses, mask) : addresses);
  Value *lengths = values.vector(copy.getLength());
  lengths = on_stack(builder.blend(mask, lengths, Constant::getNullValue(lengths->getType())));
  builder.CreateCall(find_copier(builder, kind),
                     {values.base(fills ? copy.getRawDest() : copy.getRawSource()), addresses,
                      lengths, builder.getInt64(builder.lanes())});
}

} // namespace

bool can_copy_rows(const VectorUnit &unit) { return unit.has_x86_feature("+avx2"); }

void emit_row_copy(IRBuilderBase &builder, Value *to, Value *from, Value *bytes, unsigned granule,
                   bool is_backward) {
  CallInst *copy = builder.CreateMemCpy(to, Align(1), from, Align(1), bytes);
  copy->setMetadata(
      granule_metadata,
      MDNode::get(builder.getContext(), ConstantAsMetadata::get(builder.getInt32(granule))));
  if (is_backward) {
    copy->setMetadata(backward_metadata, MDNode::get(builder.getContext(), {}));
  }
}

Value *emit_any_lane(IRBuilderBase &builder, Value *condition) {
  CallInst *call = builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                                          any_lane_name, builder.getInt1Ty(), builder.getInt1Ty()),
                                      condition);
  call->setDoesNotAccessMemory();
  call->setMetadata(stride_metadata, stride_hint(builder.getContext(), 0));
  return call;
}

bool is_row_copy(const Instruction &instruction) {
  return isa<MemCpyInst>(instruction) && instruction.hasMetadata(granule_metadata);
}

bool widen_row_operation(LaneValues &values, Instruction &instruction, Value *mask) {
  if (is_row_copy(instruction)) {
    widen_row_copy(values, cast<MemCpyInst>(instruction), mask);
    return true;
  }
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || call->getCalledOperand()->getName() != any_lane_name) {
    return false;
  }
  LaneBuilder &builder = values.builder();
  Value *any = builder.any_lane(builder.both(mask, values.vector(call->getArgOperand(0))));
  values.define(call).base = any;
  return true;
}

} // namespace cpudev::compiler
