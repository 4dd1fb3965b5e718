#include "ir/item.hpp"

#include "analysis/memory_order.hpp"
#include "ir/address_space.hpp"
#include "ir/cloning.hpp"
#include "transforms/inline_calls.hpp"

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// The format's limit on the items of a group.
constexpr uint64_t largest_group = 8192;
constexpr uint64_t local_alignment = 128;

struct AxisQuery {
  const char *name;
  unsigned first_field;
  /// The answer for an axis that does not exist.
  unsigned beyond;
};

constexpr AxisQuery axis_queries[] = {
    {"_Z13get_global_idj", field::global_id, 0},
    {"_Z12get_local_idj", field::local_id, 0},
    {"_Z12get_group_idj", field::group_id, 0},
    {"_Z14get_local_sizej", field::local_size, 1},
    {"_Z23get_enqueued_local_sizej", field::whole_local_size, 1},
    {"_Z15get_global_sizej", field::global_size, 1},
    {"_Z17get_global_offsetj", field::global_offset, 0},
    {"_Z14get_num_groupsj", field::group_count, 1},
};

Type *field_type(unsigned index, LLVMContext &context) {
  const auto within = [index](unsigned first) { return index >= first && index < first + axes; };
  if (index == field::local_memory) {
    return PointerType::get(context, space::local_memory);
  }
  if (is_contained<unsigned>(
          {field::services, field::item_memory, field::group_slots, field::deferred_adds}, index)) {
    return PointerType::get(context, space::private_memory);
  }
  const bool narrow = within(field::narrow_global_id) || within(field::local_id) ||
                      within(field::local_size) || within(field::whole_local_size) ||
                      index == field::rank || index == field::item_index;
  return Type::getIntNTy(context, narrow ? 32 : 64);
}

void describe_fields(Function &item, const SourceKernel &kernel) {
  const auto limit = [&](unsigned index, uint64_t least, uint64_t most) {
    item.addParamAttr(index, Attribute::get(item.getContext(), Attribute::Range,
                                            ConstantRange(APInt(32, least), APInt(32, most + 1))));
  };
  for (unsigned axis = 0; axis < axes; ++axis) {
    const uint64_t required = kernel.required_group_size[axis];
    const uint64_t most = required != 0 ? std::min(required, largest_group) : largest_group;
    limit(field::local_id + axis, 0, most - 1);
    limit(field::local_size + axis, 1, most);
    limit(field::whole_local_size + axis, required != 0 ? most : 1, most);
  }
  limit(field::item_index, 0, largest_group - 1);
  for (unsigned index = 0; index < field::count; ++index) {
    item.addParamAttr(index, Attribute::NoUndef);
  }
}

/// A struct arrives as a pointer into the launch's arguments, which all items share.
Value *private_copy(Argument &source, Argument &shared, IRBuilder<> &builder) {
  Type *type = source.getParamByValType();
  const uint64_t size = source.getParent()->getDataLayout().getTypeAllocSize(type);
  AllocaInst *copy = builder.CreateAlloca(type);
  copy->setAlignment(std::max(copy->getAlign(), source.getParamAlign().valueOrOne()));
  builder.CreateMemCpy(copy, copy->getAlign(), &shared, source.getParamAlign(), size);
  // With these, LLVM drops a copy that is only read.
  AttrBuilder attributes(builder.getContext());
  attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  attributes.addAlignmentAttr(source.getParamAlign()).addDereferenceableAttr(size);
  shared.addAttrs(attributes);
  return copy;
}

void adopt_parameters(Function &source, Function &item) {
  IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
  for (Argument &old : source.args()) {
    Argument &parameter = *item.getArg(field::count + old.getArgNo());
    parameter.takeName(&old);
    if (old.hasNoAliasAttr()) {
      parameter.addAttr(Attribute::NoAlias);
    }
    old.replaceAllUsesWith(old.hasByValAttr() ? private_copy(old, parameter, builder) : &parameter);
  }
}

using FoldingBuilder = IRBuilder<InstSimplifyFolder>;

Value *wide_field(FoldingBuilder &builder, unsigned index) {
  return builder.CreateZExt(builder.GetInsertBlock()->getParent()->getArg(index),
                            builder.getInt64Ty());
}

Value *linear_id(FoldingBuilder &builder, bool global) {
  Value *linear = builder.getInt64(0);
  for (unsigned axis = axes; axis-- > 0;) {
    Value *id = wide_field(builder, (global ? field::global_id : field::local_id) + axis);
    if (global) {
      id = builder.CreateSub(id, wide_field(builder, field::global_offset + axis));
    }
    Value *size = wide_field(builder, (global ? field::global_size : field::local_size) + axis);
    linear = builder.CreateAdd(builder.CreateMul(linear, size), id);
  }
  return linear;
}

/// Null if `call` is not to a work-item function.
Value *answer_query(CallInst &call, StringRef name) {
  Function &item = *call.getFunction();
  FoldingBuilder builder(call.getContext(), InstSimplifyFolder(item.getDataLayout()));
  builder.SetInsertPoint(&call);
  const auto *query = find_if(axis_queries, [&](const AxisQuery &row) { return name == row.name; });
  if (query != std::end(axis_queries)) {
    Value *answer = builder.getInt64(query->beyond);
    for (unsigned axis = 0; axis < axes; ++axis) {
      Value *asked = builder.CreateICmpEQ(call.getArgOperand(0), builder.getInt32(axis));
      if (asked != builder.getFalse()) {
        answer =
            builder.CreateSelect(asked, wide_field(builder, query->first_field + axis), answer);
      }
    }
    return answer;
  }
  if (name == "_Z20get_global_linear_idv" || name == "_Z19get_local_linear_idv") {
    return linear_id(builder, name.contains("global"));
  }
  if (name == "_Z12get_work_dimv") {
    return item.getArg(field::rank);
  }
  return name == "__cpudev_services" ? item.getArg(field::services) : nullptr;
}

void resolve_calls(Function &item) {
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    if (!callee || !callee->isDeclaration()) {
      continue;
    }
    const StringRef name = callee->getName();
    if (is_barrier(*call)) {
      call->setCannotDuplicate();
      call->setConvergent();
    } else if (is_fence_call(*call)) {
      lower_fence_call(*call);
    } else if (Value *answer = answer_query(*call, name)) {
      call->replaceAllUsesWith(answer);
      call->eraseFromParent();
    }
  }
}

/// Before LLVM turns `(long)(int)id` into shifts, which hide that the lanes are consecutive.
void use_narrow_ids(Function &item) {
  for (unsigned axis = 0; axis < axes; ++axis) {
    Argument *narrow = item.getArg(field::narrow_global_id + axis);
    for (User *user : make_early_inc_range(item.getArg(field::global_id + axis)->users())) {
      if (isa<TruncInst>(user) && user->getType() == narrow->getType()) {
        user->replaceAllUsesWith(narrow);
        cast<Instruction>(user)->eraseFromParent();
      }
    }
  }
}

/// Returns the bytes that the kernel's `__local` variables take.
uint64_t place_local_variables(Function &item) {
  IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
  const auto in_item = [&](const Use &use) {
    const auto *user = dyn_cast<Instruction>(use.getUser());
    return user && user->getFunction() == &item;
  };
  uint64_t size = 0;
  for (GlobalVariable &variable : item.getParent()->globals()) {
    if (variable.getAddressSpace() != space::local_memory) {
      continue;
    }
    convertUsersOfConstantsToInstructions({&variable}, &item);
    if (none_of(variable.uses(), in_item)) {
      continue;
    }
    const uint64_t bytes = item.getDataLayout().getTypeAllocSize(variable.getValueType());
    // An array starts on a cache line, so that whole vectors do not straddle two.
    const uint64_t natural = std::min<uint64_t>(PowerOf2Ceil(bytes), 64);
    size = alignTo(size, std::max(variable.getAlign().valueOrOne().value(), natural));
    builder.SetInsertPoint(&item.getEntryBlock(), item.getEntryBlock().begin());
    variable.replaceUsesWithIf(
        builder.CreateInBoundsPtrAdd(item.getArg(field::local_memory), builder.getInt64(size)),
        in_item);
    size += bytes;
  }
  item.addParamAttr(field::local_memory,
                    Attribute::getWithAlignment(item.getContext(), Align(local_alignment)));
  return size;
}

} // namespace

Item make_item(const SourceKernel &kernel) {
  Function &source = *kernel.function;
  SmallVector<Type *> types;
  for (unsigned index = 0; index < field::count; ++index) {
    types.push_back(field_type(index, source.getContext()));
  }
  append_range(types, source.getFunctionType()->params());
  Function &item = *create_sibling(source, FunctionType::get(source.getReturnType(), types, false),
                                   source.getName() + ".item");
  item.splice(item.begin(), &source);
  describe_fields(item, kernel);
  adopt_parameters(source, item);
  resolve_calls(item);
  use_narrow_ids(item);
  return {&kernel, &item, source.getSubprogram(), place_local_variables(item)};
}

bool asks_about_axis(const Function &function, unsigned axis) {
  return any_of(ArrayRef<unsigned>{field::global_id, field::narrow_global_id, field::local_id},
                [&](unsigned first) { return !function.getArg(first + axis)->use_empty(); });
}

bool sees_groups(const Function &function) {
  return any_of(function.args(), [](const Argument &parameter) {
    const unsigned index = parameter.getArgNo();
    const bool of_group =
        (index >= field::local_id && index < field::whole_local_size) || index == field::item_index;
    const auto *pointer = dyn_cast<PointerType>(parameter.getType());
    const bool local = pointer && pointer->getAddressSpace() == space::local_memory;
    return (of_group || local) && !parameter.use_empty();
  });
}

bool has_outward_effect(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    const Value *object = getUnderlyingObject(store->getPointerOperand(), 0);
    return !isa<AllocaInst>(object) &&
           object != instruction.getFunction()->getArg(field::group_slots);
  }
  if (const auto *intrinsic = dyn_cast<MemIntrinsic>(&instruction)) {
    return !isa<AllocaInst>(getUnderlyingObject(intrinsic->getDest(), 0));
  }
  return instruction.mayWriteToMemory() && !isAssumeLikeIntrinsic(&instruction) &&
         !is_compiler_fence(instruction);
}

} // namespace cpudev::compiler
