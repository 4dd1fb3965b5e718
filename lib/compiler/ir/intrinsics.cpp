#include "ir/intrinsics.hpp"

#include "ir/address_space.hpp"
#include "ir/image.hpp"
#include "ir/sub_group.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

enum class Result : uint8_t { None, Narrow, Wide, Pointer };

struct IntrinsicRow {
  StringLiteral name;
  Result result;
  unsigned parameters;
  /// Each parameter is a pointer into this space, or else an i32.
  std::optional<unsigned> pointers_to = std::nullopt;
};

/// In the order of ItemIntrinsic.
constexpr IntrinsicRow intrinsic_rows[] = {
    {"cpudev.global.id", Result::Wide, 1},
    {"cpudev.local.id", Result::Wide, 1},
    {"cpudev.group.id", Result::Wide, 1},
    {"cpudev.local.size", Result::Wide, 1},
    {"cpudev.whole.local.size", Result::Wide, 1},
    {"cpudev.global.size", Result::Wide, 1},
    {"cpudev.global.offset", Result::Wide, 1},
    {"cpudev.group.count", Result::Wide, 1},
    {"cpudev.global.linear.id", Result::Wide, 0},
    {"cpudev.local.linear.id", Result::Wide, 0},
    {"cpudev.rank", Result::Narrow, 0},
    {"cpudev.services", Result::Pointer, 0},
    {"cpudev.fence", Result::None, 2},
    {"cpudev.sub.group.size", Result::Narrow, 0},
    {"cpudev.item.index", Result::Narrow, 0},
    {"cpudev.group.column", Result::Pointer, 1},
    {"cpudev.address.space", Result::Narrow, 1, space::generic_memory},
    {"cpudev.fail", Result::None, 1, space::constant_memory},
    {"cpudev.barrier", Result::None, 1},
};
static_assert(std::size(intrinsic_rows) == to_underlying(ItemIntrinsic::Barrier) + 1);

} // namespace

Function *declare_intrinsic(Module &module, ItemIntrinsic intrinsic) {
  const IntrinsicRow &row = intrinsic_rows[to_underlying(intrinsic)];
  if (Function *declared = module.getFunction(row.name)) {
    return declared;
  }
  LLVMContext &context = module.getContext();
  Type *narrow = Type::getInt32Ty(context);
  Type *results[] = {Type::getVoidTy(context), narrow, Type::getInt64Ty(context),
                     PointerType::getUnqual(context)};
  Type *parameter = row.pointers_to ? PointerType::get(context, *row.pointers_to) : narrow;
  Function *function =
      Function::Create(FunctionType::get(results[to_underlying(row.result)],
                                         SmallVector<Type *>(row.parameters, parameter), false),
                       GlobalValue::ExternalLinkage, row.name, module);
  function->setDoesNotThrow();
  function->setConvergent();
  if (row.result != Result::None) {
    function->setDoesNotAccessMemory();
    function->setWillReturn();
  }
  return function;
}

std::optional<ItemIntrinsic> called_intrinsic(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || callee->isIntrinsic()) {
    return std::nullopt;
  }
  const auto *row = find_if(intrinsic_rows, [name = callee->getName()](const IntrinsicRow &any) {
    return any.name == name;
  });
  return row != std::end(intrinsic_rows)
             ? std::optional(static_cast<ItemIntrinsic>(row - intrinsic_rows))
             : std::nullopt;
}

bool is_barrier(const Instruction &instruction) {
  return called_intrinsic(instruction) == ItemIntrinsic::Barrier;
}

bool is_only_for_kernels(const Instruction &instruction) {
  return called_intrinsic(instruction) >= ItemIntrinsic::SubGroupSize ||
         is_sub_group_operation(instruction) || image_operation(instruction);
}

bool may_fence_global_memory(const CallInst &call) {
  const auto *flags = dyn_cast<ConstantInt>(call.getArgOperand(0));
  constexpr uint64_t fences_images = 4;
  return !flags || (flags->getZExtValue() & (fences_global_memory | fences_images)) != 0;
}

} // namespace cpudev::compiler
