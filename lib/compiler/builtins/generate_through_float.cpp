// The functions of half that are their namesakes of float, rounded once more. An error of 16 units
// in a float is 1/512 of a unit in a half.
#include "builtins/generate.hpp"
#include "ir/address_space.hpp"

#include <llvm/IR/Module.h>

namespace cpudev::compiler {
namespace {

bool has_halves(const BuiltinType &type) { return type.element == ElementKind::Half; }

/// The same function of floats. A pointer to halves becomes one to floats in private memory.
Overload namesake_of_float(Overload overload) {
  for (BuiltinType &type : llvm::make_filter_range(overload.parameters, has_halves)) {
    type.element = ElementKind::Float;
    if (type.is_pointer()) {
      type.address_space = space::private_memory;
    }
  }
  return overload;
}

/// Defines that function. Null if there is none.
llvm::Function *define_namesake(Definition &body) {
  const Overload overload = namesake_of_float(body.overload);
  llvm::SmallVector<llvm::Type *, 3> parameters;
  for (const BuiltinType &type : overload.parameters) {
    parameters.push_back(type.address_space ? body.getPtrTy(*type.address_space)
                                            : type.value_type(body.getContext()));
  }
  // A test of a vector gives integers that are as wide as the elements.
  llvm::Type *result = body.result_type();
  if (result->getScalarSizeInBits() == 16) {
    result =
        shaped_like(result, result->isFPOrFPVectorTy() ? body.getFloatTy() : body.getInt32Ty());
  }
  auto *type = llvm::FunctionType::get(result, parameters, false);
  auto *function = llvm::cast<llvm::Function>(
      body.function.getParent()->getOrInsertFunction(overload.symbol(), type).getCallee());
  return function->getFunctionType() == type &&
                 (!function->isDeclaration() || define_builtin(*function, body.library))
             ? function
             : nullptr;
}

bool fits_through_float(const Definition &body) {
  const llvm::ArrayRef<BuiltinType> parameters = body.overload.parameters;
  return !parameters.empty() && has_halves(parameters[0]) && !parameters[0].is_pointer() &&
         !body.result_type()->getScalarType()->isFloatTy() &&
         llvm::none_of(parameters, [](const BuiltinType &type) {
           return type.element == ElementKind::Float ||
                  type.address_space == space::constant_memory;
         });
}

} // namespace

llvm::Value *generate_through_float(Definition &body) {
  llvm::Function *namesake = fits_through_float(body) ? define_namesake(body) : nullptr;
  if (namesake == nullptr) {
    return nullptr;
  }
  llvm::SmallVector<llvm::Value *, 3> arguments;
  for (const auto &[index, type] : llvm::enumerate(body.overload.parameters)) {
    llvm::Type *floats = shaped_like(type.value_type(body.getContext()), body.getFloatTy());
    arguments.push_back(!has_halves(type)   ? body.argument(index)
                        : type.is_pointer() ? body.CreateAlloca(floats)
                                            : body.CreateFPExt(body.argument(index), floats));
  }
  llvm::Value *result = body.CreateCall(namesake, arguments);
  if (auto *second = llvm::dyn_cast<llvm::AllocaInst>(arguments.back())) {
    llvm::Type *floats = second->getAllocatedType();
    llvm::Value *halves =
        body.CreateFPTrunc(body.CreateLoad(floats, second), shaped_like(floats, body.getHalfTy()));
    body.CreateAlignedStore(halves, body.argument(arguments.size() - 1), llvm::Align(2));
  }
  return body.result_type()->isFPOrFPVectorTy() ? body.CreateFPTrunc(result, body.result_type())
                                                : body.CreateTrunc(result, body.result_type());
}

} // namespace cpudev::compiler
