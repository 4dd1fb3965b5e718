// The asynchronous copies between global and local memory, the wait for them, and prefetch.
#include "builtins/generate.hpp"

#include "ir/address_space.hpp"
#include "ir/intrinsics.hpp"

namespace cpudev::compiler {
namespace {

/// The parameters are the destination, the source, a count, perhaps a stride, and an event.
bool fits_copy(Definition &body) {
  const llvm::ArrayRef<BuiltinType> parameters = body.overload.parameters;
  const BuiltinType &to = parameters.front();
  const bool to_local = to.address_space == space::local_memory;
  BuiltinType from = to;
  from.address_space = to_local ? space::global_memory : space::local_memory;
  const auto is_size = [](const BuiltinType &type) {
    return type == BuiltinType{ElementKind::ULong};
  };
  return (to_local || to.address_space == space::global_memory) && to.has_numbers() &&
         parameters[1] == from && llvm::all_of(parameters.drop_front(2).drop_back(), is_size) &&
         parameters.back() == BuiltinType{ElementKind::Event} &&
         body.result_type() == parameters.back().value_type(body.getContext());
}

/// The stride applies on the global side.
llvm::Value *copy_for_group(Definition &body, llvm::Value *stride) {
  if (!fits_copy(body)) {
    return nullptr;
  }
  const BuiltinType &to = body.parameter(0);
  const bool to_local = to.address_space == space::local_memory;
  const llvm::Function *copy =
      body.library.find(to_local ? "cpudev_copy_to_local" : "cpudev_copy_to_global");
  // A vector of three elements takes the room of four.
  const uint64_t size = to.value_type(body.getContext())->getScalarSizeInBits() / 8 *
                        llvm::PowerOf2Ceil(to.element_count);
  llvm::Value *one = body.getInt64(1);
  body.CreateCall(body.library.declare(*copy),
                  {body.argument(0), body.argument(1), body.argument(2), body.getInt64(size),
                   to_local ? one : stride, to_local ? stride : one});
  return llvm::Constant::getNullValue(body.result_type());
}

llvm::Value *wait_for_copies(Definition &body) {
  if (body.parameter(1).element != ElementKind::Event || !body.result_type()->isVoidTy()) {
    return nullptr;
  }
  constexpr unsigned local_and_global_fence = 3;
  llvm::Function *barrier = declare_intrinsic(*body.function.getParent(), ItemIntrinsic::Barrier);
  return body.CreateCall(barrier, body.getInt32(local_and_global_fence));
}

/// A prefetch for each work-item would cost more than the hardware's own leaves to gain.
llvm::Value *ignore_prefetch(Definition &body) {
  const bool fits = body.parameter(0).address_space == space::global_memory &&
                    body.parameter(1) == BuiltinType{ElementKind::ULong} &&
                    body.result_type()->isVoidTy();
  return fits ? body.getTrue() : nullptr;
}

} // namespace

llvm::Value *generate_async_copy(Definition &body) {
  return body.is("async_work_group_copy", 4)           ? copy_for_group(body, body.getInt64(1))
         : body.is("async_work_group_strided_copy", 5) ? copy_for_group(body, body.argument(3))
         : body.is("wait_group_events", 2)             ? wait_for_copies(body)
         : body.is("prefetch", 2)                      ? ignore_prefetch(body)
                                                       : nullptr;
}

} // namespace cpudev::compiler
