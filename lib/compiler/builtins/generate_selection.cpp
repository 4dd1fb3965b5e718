// The functions that choose among bits, values or lanes.
#include "builtins/generate.hpp"

namespace cpudev::compiler {
namespace {

llvm::Value *select_bits(Definition &body) {
  llvm::Type *type = body.result_type();
  llvm::Type *integers = shaped_like(type, body.getIntNTy(type->getScalarSizeInBits()));
  const auto bits = [&](unsigned index) {
    return body.CreateBitCast(body.argument(index), integers);
  };
  llvm::Value *changes = body.CreateAnd(body.CreateXor(bits(0), bits(1)), bits(2));
  return body.CreateBitCast(body.CreateXor(bits(0), changes), type);
}

llvm::Value *select_values(Definition &body) {
  llvm::Value *choice = body.argument(2);
  llvm::Value *second =
      choice->getType()->isVectorTy() ? body.CreateIsNeg(choice) : body.CreateIsNotNull(choice);
  return body.CreateSelect(second, body.argument(1), body.argument(0));
}

/// Lane by lane, since the lanes of one work-item will seldom share a register.
llvm::Value *combine_signs(Definition &body, llvm::Instruction::BinaryOps operation) {
  llvm::Value *value = body.argument(0);
  llvm::Value *combined = value;
  if (value->getType()->isVectorTy()) {
    combined = body.CreateExtractElement(value, uint64_t{0});
    for (unsigned lane = 1; lane < lanes_in(value->getType()); ++lane) {
      combined = body.CreateBinOp(operation, combined, body.CreateExtractElement(value, lane));
    }
  }
  return body.CreateZExt(body.CreateIsNeg(combined), body.result_type());
}

/// Through an array, which goes if the order is constant. Vectorizing a choice among lanes would
/// take code for every pair of an input and an output.
llvm::Value *shuffle_lanes(Definition &body, unsigned inputs) {
  llvm::Type *element = body.result_type()->getScalarType();
  const unsigned input_lanes = lanes_in(body.argument(0)->getType());
  const unsigned count = inputs * input_lanes;
  llvm::Value *array = body.CreateAlloca(llvm::ArrayType::get(element, count));
  for (unsigned i = 0; i < count; ++i) {
    body.CreateStore(body.CreateExtractElement(body.argument(i / input_lanes), i % input_lanes),
                     body.CreateConstInBoundsGEP1_32(element, array, i));
  }
  llvm::Value *result = llvm::PoisonValue::get(body.result_type());
  for (unsigned lane = 0; lane < lanes_in(body.result_type()); ++lane) {
    llvm::Value *index =
        body.CreateAnd(body.CreateExtractElement(body.argument(inputs), lane), count - 1);
    llvm::Value *chosen = body.CreateLoad(element, body.CreateInBoundsGEP(element, array, index));
    result = body.CreateInsertElement(result, chosen, lane);
  }
  return result;
}

} // namespace

llvm::Value *define_selection(Definition &body) {
  return body.is("bitselect", 3)  ? select_bits(body)
         : body.is("select", 3)   ? select_values(body)
         : body.is("any", 1)      ? combine_signs(body, llvm::Instruction::Or)
         : body.is("all", 1)      ? combine_signs(body, llvm::Instruction::And)
         : body.is("shuffle", 2)  ? shuffle_lanes(body, 1)
         : body.is("shuffle2", 3) ? shuffle_lanes(body, 2)
                                  : nullptr;
}

} // namespace cpudev::compiler
