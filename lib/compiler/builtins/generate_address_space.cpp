// to_global, to_local, to_private and get_fence.
#include "builtins/generate.hpp"

#include "ir/address_space.hpp"
#include "ir/intrinsics.hpp"

namespace cpudev::compiler {
namespace {

constexpr unsigned fences_local_memory = 1;

llvm::Value *points_to(Definition &body, unsigned named) {
  llvm::Function *ask = declare_intrinsic(*body.function.getParent(), ItemIntrinsic::AddressSpace);
  return body.CreateICmpEQ(body.CreateCall(ask, body.argument(0)), body.getInt32(named));
}

llvm::Value *cast_or_null(Definition &body, unsigned named) {
  llvm::Type *type = body.getPtrTy(named);
  if (body.result_type() != type) {
    return nullptr;
  }
  llvm::Value *fits = points_to(body, named);
  return body.CreateSelect(fits, body.CreateAddrSpaceCast(body.argument(0), type),
                           llvm::Constant::getNullValue(type));
}

llvm::Value *fence_flags(Definition &body) {
  if (body.result_type() != body.getInt32Ty()) {
    return nullptr;
  }
  return body.CreateSelect(points_to(body, space::local_memory), body.getInt32(fences_local_memory),
                           body.getInt32(fences_global_memory));
}

} // namespace

llvm::Value *generate_address_space(Definition &body) {
  if (body.function.arg_size() != 1 || body.parameter(0).address_space != space::generic_memory) {
    return nullptr;
  }
  return body.is("to_global", 1)    ? cast_or_null(body, space::global_memory)
         : body.is("to_local", 1)   ? cast_or_null(body, space::local_memory)
         : body.is("to_private", 1) ? cast_or_null(body, space::private_memory)
         : body.is("get_fence", 1)  ? fence_flags(body)
                                    : nullptr;
}

} // namespace cpudev::compiler
