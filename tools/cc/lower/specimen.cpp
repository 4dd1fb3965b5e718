#include "specimen.hpp"

#include "private_arrays.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::cc {
using namespace llvm;

namespace {

Function *interleaved_copy(Function &region, unsigned lanes, Optimizer &optimizer) {
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(&region, copies);
  LLVMContext &context = region.getContext();
  for (AllocaInst *variable : private_variables(*copy)) {
    const uint64_t stride =
        interleave_variable(*variable, ConstantInt::get(Type::getInt64Ty(context), lanes));
    if (stride != 0) {
      variable->setMetadata(stride_metadata, stride_hint(context, static_cast<int64_t>(stride)));
    }
  }
  optimizer.run(*copy, Pipeline::Structure);
  return copy;
}

} // namespace

Specimen::Specimen(Function &region, Across across, Optimizer &optimizer)
    : copy_(interleaved_copy(region, across.lanes, optimizer)), shapes_(*copy_, across) {}

} // namespace cpudev::cc
