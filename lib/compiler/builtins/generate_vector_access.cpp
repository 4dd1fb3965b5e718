// The functions that move data: vload, vstore, the asynchronous copies and prefetch.
#include "builtins/generate.hpp"

#include "ir/intrinsics.hpp"

#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
namespace {

/// What follows vload or vstore in a name.
struct VectorAccess {
  static std::optional<VectorAccess> parse(llvm::StringRef rest) {
    VectorAccess access;
    access.rounding = take_rounding(rest);
    access.pads_three = rest.consume_front("a");
    access.of_half = rest.consume_front("_half");
    return rest.ltrim("0123456789").empty() ? std::optional(access) : std::nullopt;
  }

  Rounding rounding = Rounding::unstated;
  bool pads_three = false;
  bool of_half = false;
};

/// The last two arguments are an offset, in values of `type`, and a pointer.
llvm::Value *vector_address(Definition &body, llvm::Type *type, const VectorAccess &access) {
  const unsigned last = body.function.arg_size() - 1;
  const unsigned step = lanes_in(type) == 3 && access.pads_three ? 4 : lanes_in(type);
  return body.CreateInBoundsGEP(llvm::ArrayType::get(type->getScalarType(), step),
                                body.argument(last), body.argument(last - 1));
}

llvm::Align element_alignment(const llvm::Type *type) {
  return llvm::Align(std::max(type->getScalarSizeInBits() / 8, 1U));
}

llvm::Value *load_vector(Definition &body, const VectorAccess &access) {
  llvm::Type *type =
      access.of_half ? shaped_like(body.result_type(), body.getInt16Ty()) : body.result_type();
  llvm::Value *value =
      body.CreateAlignedLoad(type, vector_address(body, type, access), element_alignment(type));
  return access.of_half ? half_to_float(body, value) : value;
}

llvm::Value *store_vector(Definition &body, const VectorAccess &access) {
  llvm::Value *value =
      access.of_half ? round_to_half(body, body.argument(0), access.rounding) : body.argument(0);
  llvm::Type *type = value->getType();
  return body.CreateAlignedStore(value, vector_address(body, type, access),
                                 element_alignment(type));
}

/// The size of what the first parameter points to. LLVM's pointers do not tell.
uint64_t pointee_size(const MangledName &overload) {
  constexpr llvm::StringRef letters_by_size[]{"ch", "stD", "ijf", "lmd"};
  uint64_t size = 1;
  for (const llvm::StringRef letters : letters_by_size) {
    if (letters.contains(overload.first_element())) {
      break;
    }
    size *= 2;
  }
  llvm::StringRef from_lanes = llvm::StringRef(overload.parameters).split("Dv").second;
  uint64_t lanes = 0;
  return from_lanes.consumeInteger(10, lanes) ? size : size * llvm::PowerOf2Ceil(lanes);
}

/// The stride applies on the global side.
llvm::Value *copy_for_group(Definition &body, llvm::Value *stride) {
  constexpr unsigned local_space = 3;
  const bool to_local = body.argument(0)->getType() == body.getPtrTy(local_space);
  const llvm::Function *copy =
      body.library.find(to_local ? "cpudev_copy_to_local" : "cpudev_copy_to_global");
  llvm::Value *one = body.getInt64(1);
  body.CreateCall(body.library.declare(*copy),
                  {body.argument(0), body.argument(1), body.argument(2),
                   body.getInt64(pointee_size(body.overload)), to_local ? one : stride,
                   to_local ? stride : one});
  return llvm::Constant::getNullValue(body.result_type());
}

llvm::Value *wait_for_copies(Definition &body) {
  constexpr unsigned local_and_global_fence = 3;
  llvm::Function *barrier = declare_intrinsic(*body.function.getParent(), ItemIntrinsic::Barrier);
  return body.CreateCall(barrier, body.getInt32(local_and_global_fence));
}

} // namespace

llvm::Value *define_transfer(Definition &body) {
  llvm::StringRef name = body.overload.name;
  const bool loads = body.function.arg_size() == 2 && name.consume_front("vload");
  if (loads || (body.function.arg_size() == 3 && name.consume_front("vstore"))) {
    const std::optional<VectorAccess> access = VectorAccess::parse(name);
    return !access ? nullptr : loads ? load_vector(body, *access) : store_vector(body, *access);
  }
  // A prefetch for each work-item would cost more than the hardware's own leaves to gain.
  return body.is("prefetch", 2)                        ? body.getTrue()
         : body.is("async_work_group_copy", 4)         ? copy_for_group(body, body.getInt64(1))
         : body.is("async_work_group_strided_copy", 5) ? copy_for_group(body, body.argument(3))
         : body.is("wait_group_events", 2)             ? wait_for_copies(body)
                                                       : nullptr;
}

void remove_events(llvm::Module &module) {
  const auto is_event = [](const llvm::Value *value) { return value->getType()->isTargetExtTy(); };
  for (llvm::Function &function : module) {
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(instructions(function))) {
      if (is_event(&instruction)) {
        instruction.replaceAllUsesWith(llvm::Constant::getNullValue(instruction.getType()));
      }
      const bool stores_event =
          llvm::isa<llvm::StoreInst>(instruction) && is_event(instruction.getOperand(0));
      if (stores_event || (is_event(&instruction) && !llvm::isa<llvm::CallInst>(instruction))) {
        instruction.eraseFromParent();
      }
    }
  }
}

} // namespace cpudev::compiler
