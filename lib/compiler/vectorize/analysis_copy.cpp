#include "vectorize/analysis_copy.hpp"

#include "pass_runner.hpp"
#include "transforms/interleave_arrays.hpp"
#include "transforms/widen_indices.hpp"
#include "vectorize/join_accesses.hpp"
#include "vectorize/unroll_row_loops.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

Function *interleaved_copy(Function &region, Across across, Optimizer &optimizer) {
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(&region, copies);
  optimizer.run(*copy, Pipeline::Structure);
  unroll_streams(*copy, across, optimizer);
  LLVMContext &context = region.getContext();
  for (AllocaInst *variable : private_variables(*copy)) {
    const uint64_t stride =
        interleave_variable(*variable, ConstantInt::get(Type::getInt64Ty(context), across.lanes));
    if (stride != 0) {
      variable->setMetadata(stride_metadata, stride_hint(context, static_cast<int64_t>(stride)));
    }
  }
  verify_after("interleaving private arrays", *copy);
  return copy;
}

} // namespace

Specimen::Specimen(Function &region, Across across, Optimizer &optimizer)
    : copy_(interleaved_copy(region, across, optimizer)),
      shapes_(std::make_unique<Shapes>(*copy_, across)) {
  if (join_adjacent_accesses(*copy_, *shapes_)) {
    verify_after("joining adjacent accesses", *copy_);
    shapes_ = std::make_unique<Shapes>(*copy_, across);
  }
  if (widen_indices(*shapes_)) {
    verify_after("widening indices", *copy_);
    shapes_ = std::make_unique<Shapes>(*copy_, across);
  }
}

} // namespace cpudev::compiler
