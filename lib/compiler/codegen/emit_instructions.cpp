#include "codegen/emit_instructions.hpp"

#include "builtins/external.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

std::string intrinsic_name(StringRef instruction, StringRef precision, unsigned bits) {
  if (instruction == "rsqrt12") {
    return bits == 128 ? "llvm.x86.sse.rsqrt.ps" : "llvm.x86.avx.rsqrt.ps.256";
  }
  return (Twine("llvm.x86.avx512.") + (instruction.ends_with("14") ? "" : "mask.") + instruction +
          "." + precision + "." + Twine(bits))
      .str();
}

Value *emit_instruction(CallInst &call) {
  SmallVector<StringRef, 4> parts;
  call.getCalledFunction()->getName().drop_front(instruction_prefix.size()).split(parts, '.');
  const bool scalar = !call.getType()->isVectorTy();
  const unsigned bits = scalar ? 128 : call.getType()->getPrimitiveSizeInBits().getFixedValue();
  Function *intrinsic = Intrinsic::getDeclaration(
      call.getModule(), Function::lookupIntrinsicID(intrinsic_name(parts[0], parts[1], bits)));

  IRBuilder<> builder(&call);
  SmallVector<Value *, 5> arguments;
  for (Value *argument : call.args()) {
    const unsigned lanes = bits / argument->getType()->getScalarSizeInBits();
    arguments.push_back(scalar ? builder.CreateVectorSplat(lanes, argument) : argument);
  }
  if (parts[0] == "getmant") {
    constexpr unsigned from_1_to_2_and_nan_if_negative = 0b1100;
    arguments.push_back(builder.getInt32(from_1_to_2_and_nan_if_negative));
  }
  // There may follow a value for the lanes that are masked off, a mask, and a rounding mode.
  for (Type *type : intrinsic->getFunctionType()->params().drop_front(arguments.size())) {
    constexpr unsigned current_rounding = 4;
    arguments.push_back(type->isVectorTy()      ? Constant::getNullValue(type)
                        : type->isIntegerTy(32) ? builder.getInt32(current_rounding)
                                                : Constant::getAllOnesValue(type));
  }
  Value *result = builder.CreateCall(intrinsic, arguments);
  return scalar ? builder.CreateExtractElement(result, uint64_t{0}) : result;
}

} // namespace

void emit_instructions(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    if (function.isDeclaration() && function.getName().starts_with(instruction_prefix)) {
      while (!function.use_empty()) {
        auto *call = cast<CallInst>(function.user_back());
        call->replaceAllUsesWith(emit_instruction(*call));
        call->eraseFromParent();
      }
      function.eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
