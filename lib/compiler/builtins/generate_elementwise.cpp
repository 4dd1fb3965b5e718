// The vector overloads of the library's scalar functions.
#include "builtins/generate.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
namespace {

bool has_vector_twin(const llvm::Instruction &instruction) {
  if (const auto *intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    return llvm::isTriviallyVectorizable(intrinsic->getIntrinsicID());
  }
  return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst, llvm::SelectInst,
                   llvm::CastInst, llvm::FreezeInst, llvm::ReturnInst>(instruction);
}

/// Repeats a function of one block with vectors for its scalars.
llvm::Value *widen_body(Definition &body, const llvm::Function &scalar,
                        llvm::ArrayRef<llvm::Value *> arguments, unsigned lanes) {
  llvm::DenseMap<const llvm::Value *, llvm::Value *> twins;
  for (const auto [parameter, argument] : llvm::zip(scalar.args(), arguments)) {
    twins[&parameter] = argument;
  }
  const auto twin_of = [&](llvm::Value *value) {
    llvm::Value *twin = llvm::isa<llvm::Constant>(value) ? value : twins[value];
    return twin->getType()->isVectorTy() ? twin : body.CreateVectorSplat(lanes, twin);
  };

  for (const llvm::Instruction &instruction : llvm::drop_end(scalar.front())) {
    llvm::Type *type = llvm::FixedVectorType::get(instruction.getType(), lanes);
    if (const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
      llvm::SmallVector<llvm::Value *, 3> operands;
      for (const llvm::Use &operand : call->args()) {
        const bool stays = llvm::isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(),
                                                                    operand.getOperandNo());
        operands.push_back(stays ? operand.get() : twin_of(operand));
      }
      twins[call] = body.CreateIntrinsic(type, call->getIntrinsicID(), operands);
      continue;
    }
    llvm::Instruction *twin = instruction.clone();
    for (llvm::Use &operand : twin->operands()) {
      operand = twin_of(operand);
    }
    twin->mutateType(type);
    twins[&instruction] = body.Insert(twin);
  }
  return twin_of(scalar.front().getTerminator()->getOperand(0));
}

/// What a scalar function stores through its pointer, which is always its last parameter.
llvm::Type *second_result_type(Definition &body, const llvm::Function &scalar) {
  return scalar.getName().ends_with("Pi") ? body.getInt32Ty() : scalar.getReturnType();
}

llvm::Value *call_in_each_lane(Definition &body, const llvm::Function &scalar,
                               llvm::ArrayRef<llvm::Value *> arguments, unsigned lanes) {
  const auto blank = [&](llvm::Type *element) -> llvm::Value * {
    return llvm::PoisonValue::get(lanes > 1 ? llvm::FixedVectorType::get(element, lanes) : element);
  };
  const auto with_lane = [&](llvm::Value *vector, llvm::Value *element, unsigned lane) {
    return lanes > 1 ? body.CreateInsertElement(vector, element, lane) : element;
  };
  llvm::Type *second_type = second_result_type(body, scalar);
  llvm::Value *slot =
      arguments.back()->getType()->isPointerTy() ? body.CreateAlloca(second_type) : nullptr;
  llvm::Value *result = blank(scalar.getReturnType());
  llvm::Value *second_result = blank(second_type);

  for (unsigned lane = 0; lane < lanes; ++lane) {
    llvm::SmallVector<llvm::Value *, 3> elements;
    for (llvm::Value *argument : arguments) {
      elements.push_back(argument->getType()->isPointerTy() ? slot
                         : argument->getType()->isVectorTy()
                             ? body.CreateExtractElement(argument, lane)
                             : argument);
    }
    result = with_lane(result, body.CreateCall(body.library.declare(scalar), elements), lane);
    if (slot != nullptr) {
      second_result = with_lane(second_result, body.CreateLoad(second_type, slot), lane);
    }
  }
  if (slot != nullptr) {
    body.CreateAlignedStore(second_result, arguments.back(),
                            llvm::Align(second_type->getScalarSizeInBits() / 8));
  }
  return result;
}

} // namespace

llvm::Value *apply_elementwise(Definition &body, const llvm::Function &scalar,
                               llvm::ArrayRef<llvm::Value *> arguments, unsigned lanes) {
  return lanes > 1 && scalar.size() == 1 && llvm::all_of(scalar.front(), has_vector_twin)
             ? widen_body(body, scalar, arguments, lanes)
             : call_in_each_lane(body, scalar, arguments, lanes);
}

llvm::Value *define_elementwise(Definition &body) {
  // The library may have this very overload, which is then linked as it is.
  if (body.library.find(body.function.getName()) != nullptr) {
    return nullptr;
  }
  const llvm::Function *scalar = body.library.find(body.overload.scalar().symbol());
  if (scalar == nullptr || scalar->arg_size() != body.function.arg_size()) {
    return nullptr;
  }
  const llvm::SmallVector<llvm::Value *, 3> arguments(
      llvm::make_pointer_range(body.function.args()));
  llvm::Value *result = apply_elementwise(body, *scalar, arguments, lanes_in(body.result_type()));

  // In a vector, true is all ones.
  const llvm::StringRef name = body.overload.name;
  const bool is_predicate = name.starts_with("is") || name == "signbit";
  return is_predicate ? body.CreateSExt(body.CreateIsNotNull(result), body.result_type()) : result;
}

} // namespace cpudev::compiler
