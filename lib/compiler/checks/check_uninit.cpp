#include "checks/check_uninit.hpp"

#include "analysis/aliasing.hpp"
#include "checks/accesses.hpp"
#include "checks/marks.hpp"
#include "checks/provenance.hpp"
#include "checks/shadow_values.hpp"
#include "ir/address_space.hpp"
#include "ir/image.hpp"
#include "ir/sub_group.hpp"
#include "ir/subroutine.hpp"
#include "ir/types.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

class UninitChecker {
public:
  UninitChecker(Function &function, CheckCalls &calls, const Compilation &compilation)
      : function_(function), layout_(function.getDataLayout()), calls_(calls),
        provenance_(function, calls, compilation), shadows_(function),
        builder_(function.getContext()) {}

  void run() {
    EliminateUnreachableBlocks(function_);
    SmallVector<Instruction *> in_order;
    for (BasicBlock *block : ReversePostOrderTraversal(&function_)) {
      append_range(in_order, make_pointer_range(*block));
    }
    define_variables();
    for (Instruction *instruction : in_order) {
      builder_.SetInsertPoint(instruction);
      visit(*instruction);
    }
    shadows_.close_phis();
    // Splitting a block moves what follows, so going backwards moves little.
    for (const Use &use : reverse(uses_)) {
      report_if_undefined(use);
    }
  }

private:
  struct Use {
    Instruction *user;
    Value *is_undefined;
    Value *origin;
    uint32_t flags;
    /// If not null, the value only moves to these bytes, and its origin goes with it.
    Value *destination = nullptr;
    uint64_t size = 0;
  };

  void fill(Value *pointer, Value *size) {
    calls_.call(builder_, CheckService::FillShadow, {pointer, size, builder_.getInt8(0)});
  }

  void define_variable(Value *variable) {
    const auto *own = dyn_cast<AllocaInst>(variable);
    const auto *parameter = dyn_cast<Argument>(variable);
    if (own && own->isStaticAlloca()) {
      fill(variable,
           builder_.getInt64(own->getAllocationSize(layout_).value_or(TypeSize::getZero())));
    } else if (parameter && parameter->hasByValAttr()) {
      fill(variable, builder_.getInt64(parameter->getPassPointeeByValueCopySize(layout_)));
    }
  }

  /// The program's own variables become undefined later, where they are declared.
  void define_variables() {
    SmallVector<Value *> variables(make_pointer_range(function_.args()));
    for (Instruction &instruction : function_.getEntryBlock()) {
      if (isa<AllocaInst>(instruction) &&
          none_of(instruction.users(), [](const User *user) { return pinned_object(*user); })) {
        variables.push_back(&instruction);
      }
    }
    for (Value *variable : variables) {
      auto *own = dyn_cast<Instruction>(variable);
      Instruction *first = &*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
      builder_.SetInsertPoint(own && first->comesBefore(own) ? own->getNextNode() : first);
      define_variable(variable);
    }
  }

  void add_use(Instruction &user, Value *value, uint32_t flags) {
    const Shadow shadow = shadows_.of(value);
    uses_.push_back({&user, has_undefined_bit(builder_, shadow.bits), shadow.origin, flags});
  }

  void report_if_undefined(const Use &use) {
    builder_.SetInsertPoint(use.user);
    build_rarely(builder_, use.is_undefined, [&] {
      Value *index = ask_item(builder_, ItemIntrinsic::LocalLinearId);
      if (use.destination) {
        calls_.call(builder_, CheckService::StoreUndefined,
                    {use.destination, builder_.getInt64(use.size), index, use.origin});
      } else {
        calls_.call(builder_, CheckService::UseUndefined,
                    {calls_.site(use.user->getDebugLoc(), use.flags), index, use.origin});
      }
    });
  }

  Value *plus(Value *base, uint64_t distance) {
    return builder_.CreateAdd(builder_.CreateBitOrPointerCast(base, builder_.getInt64Ty()),
                              builder_.getInt64(distance));
  }

  uint64_t member_offset(Type *aggregate, unsigned index) {
    return layout_.getIndexedOffsetInType(aggregate,
                                          {builder_.getInt32(0), builder_.getInt32(index)});
  }

  /// Of the `type` that lies `start` bytes after `pointer`.
  Value *load_bits(Value *site, Value *pointer, uint64_t start, Type *type) {
    Value *bits = Constant::getNullValue(shadows_.type_of(type));
    if (type->isAggregateType()) {
      for (unsigned index = 0; index < member_count(type); ++index) {
        Value *member = load_bits(site, pointer, start + member_offset(type, index),
                                  GetElementPtrInst::getTypeAtIndex(type, index));
        bits = builder_.CreateInsertValue(bits, member, index);
      }
      return bits;
    }
    Type *words = words_type(type, layout_);
    if (!words) {
      return bits;
    }
    const Provenance::Origin origin = provenance_.of(pointer);
    const uint64_t size = words->getScalarSizeInBits() / 8;
    Value *all = PoisonValue::get(words);
    for (unsigned index = 0; index < element_count(words); ++index, start += size) {
      Value *word = builder_.CreateTrunc(
          calls_.call(builder_, CheckService::LoadShadow,
                      {site, ask_item(builder_, ItemIntrinsic::LocalLinearId), origin.object,
                       plus(origin.offset, start), plus(pointer, start), builder_.getInt64(size)}),
          words->getScalarType());
      all = words->isVectorTy() ? builder_.CreateInsertElement(all, word, index) : word;
    }
    return builder_.CreateBitCast(all, bits->getType());
  }

  Shadow load_shadow(Instruction &access, Value *pointer, Type *type) {
    Value *site = calls_.site(access.getDebugLoc(), CheckSite::reads);
    return {load_bits(site, pointer, 0, type), site};
  }

  /// Returns whether the memory is global, as an i1.
  Value *store_bits(Value *pointer, uint64_t start, Type *type, Value *bits) {
    Value *is_global = builder_.getFalse();
    if (type->isAggregateType()) {
      for (unsigned index = 0; index < member_count(type); ++index) {
        store_bits(pointer, start + member_offset(type, index),
                   GetElementPtrInst::getTypeAtIndex(type, index),
                   builder_.CreateExtractValue(bits, index));
      }
    } else if (!words_type(type, layout_)) {
      fill(plus(pointer, start), builder_.getInt64(layout_.getTypeStoreSize(type)));
    } else {
      for (Value *word : split_into_words(builder_, bits)) {
        const uint64_t size = word->getType()->getIntegerBitWidth() / 8;
        is_global = builder_.CreateIsNotNull(
            calls_.call(builder_, CheckService::StoreShadow,
                        {plus(pointer, start), builder_.getInt64(size), word}));
        start += size;
      }
    }
    return is_global;
  }

  /// Whether storing `value` to global memory would be a use.
  Value *matters_if_stored(Value *value, Value *bits) {
    if (element_count(bits->getType()) == 4) {
      bits = builder_.CreateShuffleVector(bits, {0, 1, 2});
    }
    const auto *guarded = dyn_cast<PHINode>(value);
    if (isa<LoadInst>(guarded ? guarded->getIncomingValue(0) : value) &&
        !bits->getType()->isAggregateType()) {
      bits = builder_.CreateICmpEQ(bits, all_undefined(bits->getType()));
    }
    return has_undefined_bit(builder_, bits);
  }

  void store_shadow(Instruction &access, Value *pointer, Value *value, Shadow shadow) {
    Value *is_global = store_bits(pointer, 0, value->getType(), shadow.bits);
    if (may_point_to(pointer, space::local_memory) ||
        may_point_to(pointer, space::private_memory)) {
      uses_.push_back({&access, has_undefined_bit(builder_, shadow.bits), shadow.origin, 0, pointer,
                       layout_.getTypeStoreSize(value->getType())});
    }
    Value *matters = matters_if_stored(value, shadow.bits);
    if (matters != builder_.getFalse() && may_point_to(pointer, space::global_memory)) {
      uses_.push_back({&access, builder_.CreateAnd(is_global, matters), shadow.origin, 0});
    }
  }

  void visit_update(Instruction &update, Value *pointer, Value *operand) {
    const Shadow old = load_shadow(update, pointer, operand->getType());
    const Shadow given = shadows_.of(operand);
    Value *was_undefined = builder_.CreateIsNotNull(old.bits);
    const auto *plain = dyn_cast<AtomicRMWInst>(&update);
    const bool replaces = plain && plain->getOperation() == AtomicRMWInst::Xchg;
    store_shadow(update, pointer, operand,
                 replaces
                     ? given
                     : Shadow{builder_.CreateSelect(was_undefined,
                                                    all_undefined(old.bits->getType()), given.bits),
                              builder_.CreateSelect(was_undefined, old.origin, given.origin)});
    Value *bits = old.bits;
    if (!plain) {
      bits =
          builder_.CreateInsertValue(PoisonValue::get(shadows_.type_of(update.getType())), bits, 0);
      bits = builder_.CreateInsertValue(bits, was_undefined, 1);
    }
    shadows_.set(update, {bits, old.origin});
  }

  void visit_access(Instruction &access, ArrayRef<CheckedAccess> parts) {
    const BasicBlock *guard = access.getParent()->getSinglePredecessor();
    if (!guard || !is_check(*guard->getTerminator())) {
      for (const CheckedAccess &part : parts) {
        add_use(access, part.pointer, CheckSite::forms_address);
      }
    }
    Value *pointer = parts.back().pointer;
    const auto *table = dyn_cast<GlobalVariable>(object_of(pointer));
    if (is_in_group_column(pointer)) {
      if (isa<StoreInst>(access)) {
        add_use(access, access.getOperand(0), CheckSite::is_collective);
      }
    } else if (isa<LoadInst>(access)) {
      if (!table || !table->isConstant()) {
        shadows_.set(access, load_shadow(access, pointer, access.getType()));
      }
    } else if (isa<StoreInst>(access)) {
      store_shadow(access, pointer, access.getOperand(0), shadows_.of(access.getOperand(0)));
    } else if (isa<MemTransferInst>(access)) {
      calls_.call(builder_, CheckService::CopyShadow, {pointer, parts[0].pointer, parts[0].size});
    } else if (isa<MemIntrinsic>(access)) {
      fill(pointer, parts[0].size);
    } else {
      visit_update(access, pointer, access.getOperand(access.getNumOperands() - 1));
    }
  }

  void visit_image_operation(CallInst &call, ImageOperation operation) {
    if (operation != ImageOperation::Field) {
      // The last coordinate of a 3-D image is unused, and so are most channels of most formats.
      const Shadow place = shadows_.of(call.getArgOperand(2));
      uses_.push_back(
          {&call, matters_if_stored(&call, place.bits), place.origin, CheckSite::forms_address});
    }
    if (operation == ImageOperation::Write) {
      const Shadow colour = shadows_.of(call.getArgOperand(3));
      uses_.push_back(
          {&call, builder_.CreateIsNotNull(builder_.CreateExtractElement(colour.bits, uint64_t{0})),
           colour.origin, CheckSite::accesses_image});
    }
  }

  void visit_call(CallInst &call) {
    const auto use_arguments = [&](uint32_t flags) {
      for (Value *argument : call.args()) {
        add_use(call, argument, flags);
      }
    };
    const std::optional<SubGroupOperation> collective = SubGroupOperation::of(call);
    if (Value *declaration = undefined_since(call)) {
      shadows_.set(call, {all_undefined(shadows_.type_of(call.getType())), declaration});
    } else if (const std::optional<ImageOperation> operation = image_operation(call)) {
      visit_image_operation(call, *operation);
    } else if (collective && collective->kind != SubGroupOperation::Kind::Shuffle) {
      use_arguments(CheckSite::is_collective);
    } else if (call.getCalledOperand()->getName().starts_with("cpudev_pack_printf")) {
      use_arguments(CheckSite::is_printed);
    } else if (!called_subroutine(call) && !isa<AssumeInst>(call) && !call.isLifetimeStartOrEnd() &&
               !pinned_object(call)) {
      // A built-in that is not inlined may write its results through pointers.
      for (Value *argument : call.args()) {
        if (argument->getType()->isPointerTy() && !call.onlyReadsMemory()) {
          define_variable(const_cast<Value *>(object_of(argument)));
        }
      }
      if (!call.getType()->isVoidTy()) {
        shadows_.derive(call);
      }
    }
  }

  void visit(Instruction &instruction) {
    const auto *branch = dyn_cast<BranchInst>(&instruction);
    if ((branch && branch->isConditional()) || isa<SwitchInst>(instruction)) {
      if (!is_for_rare_operands(instruction)) {
        add_use(instruction, instruction.getOperand(0),
                is_check(instruction) ? CheckSite::forms_address : CheckSite::decides_branch);
      }
    } else if (is_check(instruction)) {
      return;
    } else if (const auto parts = accesses_of(instruction); !parts.empty()) {
      visit_access(instruction, parts);
    } else if (auto *call = dyn_cast<CallInst>(&instruction)) {
      visit_call(*call);
    } else if (!instruction.getType()->isVoidTy() && !instruction.isTerminator()) {
      shadows_.derive(instruction);
    }
  }

  Function &function_;
  const DataLayout &layout_;
  CheckCalls &calls_;
  Provenance provenance_;
  ShadowValues shadows_;
  IRBuilder<> builder_;
  /// Their reports are added last, since those split blocks.
  SmallVector<Use> uses_;
};

} // namespace

void check_uninit(Module &module, Compilation &compilation) {
  CheckCalls calls(module);
  for (Function *function : functions_to_check(module, compilation, target::check_uninit)) {
    UninitChecker(*function, calls, compilation).run();
  }
}

} // namespace cpudev::compiler
