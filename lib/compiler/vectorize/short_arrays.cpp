#include "vectorize/short_arrays.hpp"

#include "analysis/private_memory.hpp"

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// The variable into which interleaving has left `pointer` as steps by bytes, or null.
const AllocaInst *stepped_variable(const Value *pointer) {
  const auto *step = dyn_cast<GetElementPtrInst>(pointer);
  return step && step->getSourceElementType()->isIntegerTy(8) && step->getNumIndices() == 1
             ? stepped_variable(step->getPointerOperand())
             : dyn_cast<AllocaInst>(pointer);
}

/// Calls `visit` with each element's address, and the lanes that access it.
void for_each_element(LaneValues &values, Instruction &access,
                      function_ref<void(Value *, Value *)> visit) {
  LaneBuilder &builder = values.builder();
  Type *offsets = builder.widened(builder.getInt32Ty());
  Value *offset = Constant::getNullValue(offsets);
  Value *pointer = getLoadStorePointerOperand(&access);
  while (auto *step = dyn_cast<GetElementPtrInst>(pointer)) {
    offset = builder.CreateAdd(
        builder.CreateSExtOrTrunc(values.vector(step->getOperand(1)), offsets), offset);
    pointer = step->getPointerOperand();
  }
  const uint64_t distance = values.shape(pointer).stride * builder.lanes();
  const uint64_t length = short_array_length(access, values.shapes(), builder.unit());
  for (uint64_t place = 0; place < length * distance; place += distance) {
    visit(builder.CreatePtrAdd(values.base(pointer), builder.getInt64(place)),
          builder.CreateICmpEQ(offset, ConstantInt::get(offsets, place)));
  }
}

} // namespace

unsigned short_array_length(const Instruction &access, const Shapes &shapes,
                            const VectorUnit &unit) {
  const AllocaInst *variable = stepped_variable(getLoadStorePointerOperand(&access));
  Type *type = isa<LoadInst>(access) ? access.getType() : access.getOperand(0)->getType();
  if (!variable || !variable->hasMetadata(stride_metadata) || access.isVolatile() ||
      type->isVectorTy()) {
    return 0;
  }
  const uint64_t size = access.getDataLayout().getTypeStoreSize(type);
  const uint64_t bytes = private_stride(*variable);
  // Half as many as a register has lanes. However small an element, its index has 32 bits.
  const uint64_t longest = unit.register_bits() / 8 / std::max<uint64_t>(size, 4) / 2;
  return static_cast<uint64_t>(shapes.of(variable).stride) == size && bytes / size <= longest
             ? bytes / size
             : 0;
}

Value *load_from_short_array(LaneValues &values, LoadInst &load) {
  LaneBuilder &builder = values.builder();
  Value *result = nullptr;
  for_each_element(values, load, [&](Value *address, Value *chosen) {
    Value *element =
        builder.CreateAlignedLoad(builder.widened(load.getType()), address, load.getAlign());
    result = result ? builder.blend(chosen, element, result) : element;
  });
  return result;
}

void store_to_short_array(LaneValues &values, StoreInst &store, Value *mask) {
  LaneBuilder &builder = values.builder();
  Value *stored = values.vector(store.getValueOperand());
  for_each_element(values, store, [&](Value *address, Value *chosen) {
    Value *before = builder.CreateAlignedLoad(stored->getType(), address, store.getAlign());
    builder.CreateAlignedStore(builder.blend(builder.both(mask, chosen), stored, before), address,
                               store.getAlign());
  });
}

} // namespace cpudev::compiler
