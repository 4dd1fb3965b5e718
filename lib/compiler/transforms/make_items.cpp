#include "transforms/make_items.hpp"

#include "ir/address_space.hpp"
#include "ir/cloning.hpp"
#include "ir/item.hpp"
#include "ir/signature.hpp"
#include "ir/subroutine.hpp"
#include "support/limits.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Values that are all live at once take the register allocator quadratic time.
constexpr unsigned most_parameters_as_values = 256;
constexpr uint64_t largest_group = limits::group_size.most;

/// The parameters' names in the IR: first the fields that have axes, then the others.
constexpr StringLiteral field_names[] = {
    "global_id",        "narrow_global_id", "local_id",      "group_id",     "local_size",
    "whole_local_size", "global_size",      "global_offset", "group_count",  "rank",
    "services",         "local_memory",     "variables",     "failure",      "item_index",
    "item_memory",      "item_capacity",    "group_slots",   "deferred_adds"};
constexpr unsigned fields_with_axes = field::rank / axes;
static_assert(std::size(field_names) == fields_with_axes + field::count - field::rank);

void name_field(Argument &parameter) {
  const unsigned index = parameter.getArgNo();
  if (index < field::rank) {
    parameter.setName(field_names[index / axes] + "." + Twine(index % axes));
  } else {
    parameter.setName(field_names[fields_with_axes + index - field::rank]);
  }
}

Type *field_type(unsigned index, LLVMContext &context) {
  const auto within = [index](unsigned first) { return index >= first && index < first + axes; };
  if (index == field::local_memory) {
    return PointerType::get(context, space::local_memory);
  }
  if (index == field::variables || index == field::failure) {
    return PointerType::get(context, space::global_memory);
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

void describe_fields(Function &item) {
  for (unsigned axis = 0; axis < axes; ++axis) {
    const uint64_t required = required_size(item, axis);
    const uint64_t most = required != 0 ? std::min(required, largest_group) : largest_group;
    set_range(item, field::local_id + axis, 0, most - 1);
    set_range(item, field::local_size + axis, 1, most);
    set_range(item, field::whole_local_size + axis, required != 0 ? most : 1, most);
  }
  set_range(item, field::item_index, 0, largest_group - 1);
}

/// A struct arrives as a pointer to the caller's, or into the launch's arguments.
Value *private_copy(Argument &source, Argument &shared, IRBuilder<> &builder) {
  Type *type = source.getParamByValType();
  const uint64_t size = source.getParent()->getDataLayout().getTypeAllocSize(type);
  AllocaInst *copy = builder.CreateAlloca(type);
  copy->setAlignment(std::max(copy->getAlign(), source.getParamAlign().valueOrOne()));
  const Align given =
      std::min(source.getParamAlign().valueOrOne(), Align(largest_argument_alignment));
  builder.CreateMemCpy(copy, copy->getAlign(), &shared, given, size);
  if (is_at(Stage::Subroutine, *source.getParent())) {
    return copy;
  }
  // With these, LLVM drops a copy that is only read.
  AttrBuilder attributes(builder.getContext());
  attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  attributes.addAlignmentAttr(given).addDereferenceableAttr(size);
  shared.addAttrs(attributes);
  return copy;
}

void adopt_parameters(Function &source, Function &item) {
  IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
  for (Argument &old : source.args()) {
    Argument &parameter = *item.getArg(field::count + old.getArgNo());
    parameter.takeName(&old);
    if (old.hasNoAliasAttr() && !old.hasByValAttr()) {
      parameter.addAttr(Attribute::NoAlias);
    }
    old.replaceAllUsesWith(old.hasByValAttr() ? private_copy(old, parameter, builder) : &parameter);
  }
}

/// Attributes such as `used` and `annotate` may still refer to the kernel.
void erase_kernel(Function &kernel) {
  if (!kernel.use_empty()) {
    removeFromUsedLists(*kernel.getParent(), [&](const Constant *used) { return used == &kernel; });
    kernel.replaceAllUsesWith(Constant::getNullValue(kernel.getType()));
  }
  kernel.eraseFromParent();
}

/// As global memory, the arguments could be written for all that LLVM knows. So it leaves the loads
/// where they are.
void load_at_uses(Argument &parameter, Argument &all_arguments, uint64_t offset) {
  DenseMap<Instruction *, Value *> loads;
  for (Use &use : make_early_inc_range(parameter.uses())) {
    auto *place = cast<Instruction>(use.getUser());
    if (const auto *phi = dyn_cast<PHINode>(place)) {
      place = phi->getIncomingBlock(use)->getTerminator();
    }
    Value *&load = loads[place];
    if (!load) {
      IRBuilder<> builder(place);
      Value *start =
          builder.CreateAddrSpaceCast(&all_arguments, builder.getPtrTy(space::global_memory));
      load = builder.CreateAlignedLoad(
          parameter.getType(), builder.CreatePtrAdd(start, builder.getInt64(offset)), Align(1));
    }
    use.set(load);
  }
}

void load_further_parameters(Function &item, ArrayRef<uint64_t> offsets) {
  Argument &all_arguments = *item.getArg(item.arg_size() - 1);
  for (size_t number = most_parameters_as_values; number + 1 < offsets.size(); ++number) {
    Argument &parameter = *item.getArg(field::count + number);
    const auto *pointer = dyn_cast<PointerType>(parameter.getType());
    // The entry works out the addresses of structs and of local memory.
    if (!pointer || pointer->getAddressSpace() == space::global_memory ||
        pointer->getAddressSpace() == space::constant_memory) {
      load_at_uses(parameter, all_arguments, offsets[number]);
    }
  }
}

/// A function with the body of `source`. Its parameters lie between the fields and `more`.
Function &with_fields(Function &source, const Twine &name, ArrayRef<Type *> more = {}) {
  SmallVector<Type *> types;
  for (unsigned index = 0; index < field::count; ++index) {
    types.push_back(field_type(index, source.getContext()));
  }
  append_range(types, source.getFunctionType()->params());
  append_range(types, more);
  Function &item =
      *create_sibling(source, FunctionType::get(source.getReturnType(), types, false), name);
  item.splice(item.begin(), &source);
  for_each(make_range(item.arg_begin(), item.arg_begin() + field::count), name_field);
  describe_fields(item);
  adopt_parameters(source, item);
  return item;
}

void make_item(Function &kernel) {
  auto offsets = to_vector_of<uint64_t>(
      map_range(lay_out_arguments(kernel), [](ArgumentSlot slot) { return slot.offset; }));
  // The entry takes this last parameter for a struct at the start of the launch's arguments.
  SmallVector<Type *, 1> more;
  if (offsets.size() > most_parameters_as_values) {
    more.push_back(PointerType::get(kernel.getContext(), space::private_memory));
    offsets.push_back(0);
  }
  Function &item = with_fields(kernel, kernel.getName() + ".item", more);
  load_further_parameters(item, offsets);
  for (unsigned index = 0; index < field::count; ++index) {
    item.addParamAttr(index, Attribute::NoUndef);
  }
  set_stage(item, Stage::Item);
  fact::kernel.set(item, kernel.getName());
  fact::scope.set(item, kernel.getSubprogram());
  fact::argument_offsets.set(item, offsets);
  erase_kernel(kernel);
}

void pass_fields(CallInst &call, Function &subroutine) {
  // Any other caller is a built-in or a helper that has been inlined, and has no work-item.
  Function &caller = *call.getFunction();
  const bool has_fields = is_at(Stage::Item, caller) || is_at(Stage::Subroutine, caller);
  SmallVector<Value *> arguments;
  for (unsigned index = 0; index < field::count; ++index) {
    Value *none = PoisonValue::get(subroutine.getArg(index)->getType());
    arguments.push_back(has_fields ? caller.getArg(index) : none);
  }
  append_range(arguments, call.args());
  call.replaceAllUsesWith(IRBuilder<>(&call).CreateCall(&subroutine, arguments));
  call.eraseFromParent();
}

void give_fields(Function &source) {
  Function &subroutine = with_fields(source, "");
  subroutine.takeName(&source);
  subroutine.setSubprogram(source.getSubprogram());
  set_stage(subroutine, Stage::Subroutine);
  for (User *call : make_early_inc_range(source.users())) {
    pass_fields(*cast<CallInst>(call), subroutine);
  }
  source.eraseFromParent();
}

} // namespace

void make_items(Module &module) {
  for (Function *kernel : functions_at(Stage::Kernel, module)) {
    make_item(*kernel);
  }
  // Callers come first, so that they have fields to pass on.
  const SmallVector<Function *> subroutines = subroutines_below(functions_at(Stage::Item, module));
  for (Function *subroutine : reverse(subroutines)) {
    give_fields(*subroutine);
  }
}

} // namespace cpudev::compiler
