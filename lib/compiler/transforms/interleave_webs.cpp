#include "transforms/interleave_webs.hpp"

#include "analysis/pointer_webs.hpp"
#include "analysis/private_memory.hpp"
#include "analysis/shapes.hpp"
#include "ir/subroutine.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A longer copy or fill becomes a loop.
constexpr uint64_t most_unrolled_granules = 16;

/// Zero for a parameter that is not interleaved.
uint64_t stated_granule(const Argument &parameter) {
  uint64_t granule = 0;
  const AttributeList attributes = parameter.getParent()->getAttributes();
  to_integer(attributes.getParamAttr(parameter.getArgNo(), interleaved_key).getValueAsString(),
             granule);
  return granule;
}

class WebInterleaver {
public:
  WebInterleaver(Function &function, unsigned lanes, bool splits_wide_accesses)
      : function_(function), layout_(function.getDataLayout()), builder_(function.getContext()),
        lanes_(lanes), splits_wide_accesses_(splits_wide_accesses) {}

  void run() {
    choose_granules();
    if (granules_.empty()) {
      return;
    }
    for (Instruction *bulk : instructions_of<MemIntrinsic>()) {
      expand_bulk_access(*cast<MemIntrinsic>(bulk));
    }
    for (Instruction *access : instructions_of<LoadInst, StoreInst>()) {
      if (const uint64_t granule = granules_.lookup(getLoadStorePointerOperand(access))) {
        fit_to_granules(*access, granule);
      }
    }
    for (CallInst *call : subroutine_calls(function_)) {
      state_granules(*call);
    }
    for (Instruction *step : instructions_of<GetElementPtrInst>()) {
      if (granules_.lookup(step) != 0) {
        scale_offset(*cast<GetElementPtrInst>(step));
      }
    }
  }

private:
  template <class... Kinds> SmallVector<Instruction *> instructions_of() const {
    return to_vector_of<Instruction *>(
        make_pointer_range(make_filter_range(instructions(function_), IsaPred<Kinds...>)));
  }

  bool has_wide_access(const PointerWeb &web) const {
    return web.granule != 0 && any_of(web.pointers, [&](Value *pointer) {
             return any_of(pointer->users(), [&](User *user) {
               return isa<LoadInst, StoreInst>(user) &&
                      layout_.getTypeStoreSize(getLoadStoreType(user)) > 2 * web.granule;
             });
           });
  }

  void choose_granules() {
    PointerWebs webs;
    const auto assign = [this](const PointerWeb &web, uint64_t granule) {
      for_each(web.pointers, [&](Value *pointer) { granules_[pointer] = granule; });
    };
    for (Argument &parameter : function_.args()) {
      if (const uint64_t granule = stated_granule(parameter); granule != 0) {
        assign(webs.web_of(parameter), granule);
      }
    }
    for (AllocaInst *variable : private_variables(function_)) {
      if (variable->hasMetadata(stride_metadata)) {
        continue;
      }
      if (!granules_.contains(variable)) {
        const PointerWeb web = webs.web_of(*variable);
        const bool stays = any_of(web.pointers, IsaPred<Argument>) ||
                           (!splits_wide_accesses_ && has_wide_access(web));
        assign(web, stays ? 0 : web.granule);
      }
      if (const uint64_t granule = granules_[variable]; granule != 0) {
        variable->setMetadata(stride_metadata,
                              stride_hint(function_.getContext(), static_cast<int64_t>(granule)));
      }
    }
  }

  /// The result is in the web of `pointer`, if that is in one.
  Value *offset_by(Value *pointer, Value *offset) {
    if (offset == builder_.getInt64(0)) {
      return pointer;
    }
    Value *result = builder_.CreatePtrAdd(pointer, offset);
    const uint64_t granule = granules_.lookup(pointer);
    granules_[result] = granule;
    return result;
  }

  void expand_bulk_access(MemIntrinsic &bulk) {
    auto *copy = dyn_cast<MemCpyInst>(&bulk);
    const uint64_t unit = std::max(granules_.lookup(bulk.getRawDest()),
                                   copy ? granules_.lookup(copy->getRawSource()) : 0);
    if (unit == 0) {
      return;
    }
    Type *type = builder_.getIntNTy(unit * 8);
    const auto move = [&](Value *offset) {
      Value *value =
          copy ? builder_.CreateAlignedLoad(
                     type, offset_by(copy->getRawSource(), offset),
                     commonAlignment(copy->getSourceAlign().valueOrOne(), unit))
               : builder_.CreateMul(builder_.CreateZExt(cast<MemSetInst>(bulk).getValue(), type),
                                    builder_.getInt(APInt::getSplat(unit * 8, APInt(8, 1))));
      builder_.CreateAlignedStore(value, offset_by(bulk.getRawDest(), offset),
                                  commonAlignment(bulk.getDestAlign().valueOrOne(), unit));
    };
    const uint64_t count = cast<ConstantInt>(bulk.getLength())->getZExtValue() / unit;
    if (count <= most_unrolled_granules) {
      builder_.SetInsertPoint(&bulk);
      for (uint64_t index = 0; index < count; ++index) {
        move(builder_.getInt64(index * unit));
      }
    } else {
      const auto [inside, index] =
          SplitBlockAndInsertSimpleForLoop(builder_.getInt64(count), &bulk);
      builder_.SetInsertPoint(inside);
      move(builder_.CreateMul(index, builder_.getInt64(unit)));
    }
    bulk.eraseFromParent();
  }

  template <class Access> Access *marked(Access *access, uint64_t granule) const {
    access->setAlignment(Align(granule));
    access->setMetadata(interleaved_key, MDNode::get(function_.getContext(), {}));
    return access;
  }

  Value *load_granule(Value *pointer, uint64_t granule) {
    return marked(builder_.CreateLoad(builder_.getIntNTy(granule * 8), pointer), granule);
  }

  /// Between a value and integers that are as long as it is in memory.
  Value *convert(Value *value, Type *type) {
    const auto as_integer = [&](Type *other) {
      return builder_.getIntNTy(layout_.getTypeStoreSizeInBits(other));
    };
    Type *from = value->getType();
    if (from->isIntOrPtrTy()) {
      value = from->isPointerTy() ? builder_.CreatePtrToInt(value, as_integer(from))
                                  : builder_.CreateZExt(value, as_integer(from));
    }
    if (!type->isIntOrPtrTy()) {
      return builder_.CreateBitCast(value, type);
    }
    value = builder_.CreateBitCast(value, as_integer(type));
    return type->isPointerTy() ? builder_.CreateIntToPtr(value, type)
                               : builder_.CreateTrunc(value, type);
  }

  void fit_to_granules(Instruction &access, uint64_t granule) {
    Type *type = getLoadStoreType(&access);
    auto *store = dyn_cast<StoreInst>(&access);
    if (layout_.getTypeSizeInBits(type) == granule * 8) {
      store ? (void)marked(store, granule) : (void)marked(cast<LoadInst>(&access), granule);
      return;
    }
    builder_.SetInsertPoint(&access);
    Value *pointer = getLoadStorePointerOperand(&access);
    // Poison in one part of a granule must not spread to the rest.
    Value *stored = store ? builder_.CreateFreeze(store->getValueOperand()) : nullptr;
    const uint64_t size = layout_.getTypeStoreSize(type);
    Value *loaded = size < granule ? access_within_granule(pointer, stored, size, granule)
                                   : access_granules(pointer, stored, size / granule, granule);
    if (!store) {
      access.replaceAllUsesWith(convert(loaded, type));
    }
    access.eraseFromParent();
  }

  /// Stores `stored`, or if that is null returns what it loads.
  Value *access_granules(Value *pointer, Value *stored, unsigned count, uint64_t granule) {
    Type *type = FixedVectorType::get(builder_.getIntNTy(granule * 8), count);
    Value *whole = stored ? convert(stored, type) : PoisonValue::get(type);
    for (unsigned index = 0; index < count; ++index) {
      Value *address = offset_by(pointer, builder_.getInt64(index * granule));
      if (stored) {
        marked(builder_.CreateStore(builder_.CreateExtractElement(whole, index), address), granule);
      } else {
        whole = builder_.CreateInsertElement(whole, load_granule(address, granule), index);
      }
    }
    return whole;
  }

  /// The same, for `size` bytes. Every target is little-endian.
  Value *access_within_granule(Value *pointer, Value *stored, uint64_t size, uint64_t granule) {
    Value *offset = builder_.getInt64(0);
    for (; is_loose_offset(*pointer); pointer = cast<User>(pointer)->getOperand(0)) {
      offset =
          builder_.CreateAdd(emitGEPOffset(&builder_, layout_, cast<User>(pointer), true), offset);
    }
    Value *address = offset_by(pointer, builder_.CreateAnd(offset, -granule));
    Value *whole = load_granule(address, granule);
    Type *part = builder_.getIntNTy(size * 8);
    Value *shift = builder_.CreateShl(
        builder_.CreateAnd(builder_.CreateTrunc(offset, whole->getType()), granule - 1), 3);
    if (!stored) {
      return builder_.CreateTrunc(builder_.CreateLShr(whole, shift), part);
    }
    const auto placed = [&](Value *bits) {
      return builder_.CreateShl(builder_.CreateZExt(bits, whole->getType()), shift);
    };
    Value *others = builder_.CreateAnd(builder_.CreateFreeze(whole),
                                       builder_.CreateNot(placed(Constant::getAllOnesValue(part))));
    return marked(
        builder_.CreateStore(builder_.CreateOr(others, placed(convert(stored, part))), address),
        granule);
  }

  void state_granules(CallInst &call) const {
    for (const Use &argument : call.args()) {
      if (const uint64_t granule = granules_.lookup(argument.get()); granule != 0) {
        call.addParamAttr(argument.getOperandNo(),
                          Attribute::get(call.getContext(), interleaved_key, utostr(granule)));
      }
    }
  }

  /// The result is not `inbounds`, as LLVM sees only one item's share of the variable.
  void scale_offset(GetElementPtrInst &step) {
    builder_.SetInsertPoint(&step);
    Value *offset = emitGEPOffset(&builder_, layout_, &step, true);
    step.replaceAllUsesWith(builder_.CreatePtrAdd(
        step.getPointerOperand(), builder_.CreateMul(offset, builder_.getInt64(lanes_))));
    step.eraseFromParent();
  }

  Function &function_;
  const DataLayout &layout_;
  IRBuilder<> builder_;
  unsigned lanes_;
  bool splits_wide_accesses_;
  /// Of each pointer's web. Zero for one that keeps its layout.
  DenseMap<const Value *, uint64_t> granules_;
};

} // namespace

void interleave_webs(Function &function, unsigned lanes) {
  WebInterleaver(function, lanes, true).run();
}

void interleave_remaining_webs(Function &function, unsigned lanes) {
  WebInterleaver(function, lanes, false).run();
}

} // namespace cpudev::compiler
