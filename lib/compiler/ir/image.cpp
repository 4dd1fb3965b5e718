#include "ir/image.hpp"

#include "ir/address_space.hpp"
#include "ir/types.hpp"
#include "support/text.hpp"

#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// In the order of ImageOperation.
constexpr StringLiteral image_operation_prefixes[] = {"cpudev.image.field", "cpudev.image.read",
                                                      "cpudev.image.write"};

CallInst *call_image_operation(IRBuilderBase &builder, ImageOperation operation,
                               ArrayRef<Type *> named_types, Type *result,
                               ArrayRef<Value *> arguments) {
  std::string name = image_operation_prefixes[to_underlying(operation)].str();
  for (const Type *type : named_types) {
    name += concat('.', type->isVectorTy() ? concat('v', element_count(type)) : "",
                   type->isPointerTy()
                       ? "p"
                       : concat(type->isFPOrFPVectorTy() ? 'f' : 'i', type->getScalarSizeInBits()));
  }
  const auto parameters = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, FunctionType::get(result, parameters, false));
  auto &function = *cast<Function>(callee.getCallee());
  function.setDoesNotThrow();
  function.setWillReturn();
  if (operation == ImageOperation::Field) {
    function.setDoesNotAccessMemory();
  } else if (operation == ImageOperation::Read) {
    function.setOnlyReadsMemory();
  }
  return builder.CreateCall(callee, arguments);
}

} // namespace

Type *image_field_type(ImageField field, LLVMContext &context) {
  if (field == ImageField::Pixels) {
    return PointerType::get(context, space::global_memory);
  }
  return Type::getIntNTy(context, field <= ImageField::SlicePitch ? 64 : 32);
}

std::optional<ImageOperation> image_operation(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (const Function *callee = call ? call->getCalledFunction() : nullptr) {
    for (const auto &[number, prefix] : enumerate(image_operation_prefixes)) {
      if (callee->getName().starts_with(prefix)) {
        return static_cast<ImageOperation>(number);
      }
    }
  }
  return std::nullopt;
}

Value *call_image_field(IRBuilderBase &builder, Value *image, ImageField field) {
  Type *type = image_field_type(field, builder.getContext());
  return call_image_operation(builder, ImageOperation::Field, type, type,
                              {image, builder.getInt32(to_underlying(field))});
}

Value *call_image_read(IRBuilderBase &builder, Type *colour, Value *image, unsigned type,
                       Value *coordinates, Value *sampler) {
  return call_image_operation(builder, ImageOperation::Read, {colour, coordinates->getType()},
                              colour, {image, builder.getInt32(type), coordinates, sampler});
}

Value *call_image_write(IRBuilderBase &builder, Value *image, unsigned type, Value *coordinates,
                        Value *colour) {
  return call_image_operation(builder, ImageOperation::Write,
                              {colour->getType(), coordinates->getType()}, builder.getVoidTy(),
                              {image, builder.getInt32(type), coordinates, colour});
}

} // namespace cpudev::compiler
