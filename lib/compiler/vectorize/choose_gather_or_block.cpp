#include "vectorize/choose_gather_or_block.hpp"

#include "analysis/aliasing.hpp"
#include "ir/address_space.hpp"
#include "ir/types.hpp"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Beyond this many elements apart, loading all that lies between lanes costs more than a gather.
constexpr int64_t widest_spacing = 8;

Type *accessed_type(const Instruction &access) {
  return isa<LoadInst>(access) ? access.getType() : access.getOperand(0)->getType();
}

Access classify_by_shape(const Instruction &access, const Shapes &shapes) {
  Type *type = accessed_type(access);
  const DataLayout &layout = access.getDataLayout();
  const Value *pointer = getLoadStorePointerOperand(&access);
  const Shape address = shapes.of(pointer);
  if (type->isAggregateType() ||
      (access.isAtomic() && !(isa<LoadInst>(access) && address.is_uniform()))) {
    return Access::LaneByLane;
  }
  if (address.is_strided() && address.stride == 0) {
    return Access::Uniform;
  }
  const uint64_t element_bits = layout.getTypeSizeInBits(type->getScalarType());
  if (element_bits < 8 || !isPowerOf2_64(element_bits)) {
    return Access::LaneByLane;
  }
  if (!address.is_strided()) {
    return Access::Scattered;
  }
  const auto element = static_cast<int64_t>(element_bits / 8);
  const int64_t size = element * element_count(type);
  if (std::abs(address.stride) == size) {
    return address.stride > 0 ? Access::Consecutive : Access::Reversed;
  }
  const bool spaced = address.stride > size && address.stride % element == 0 &&
                      address.stride <= widest_spacing * element;
  return spaced ? Access::Spaced : Access::Scattered;
}

} // namespace

Access classify_access(const Instruction &access, const Shapes &shapes) {
  const Access kind = classify_by_shape(access, shapes);
  const Value *pointer = getLoadStorePointerOperand(&access);
  if (!access.isVolatile() || !may_point_to(pointer, space::private_memory)) {
    return kind;
  }
  const bool is_whole_block = kind == Access::Consecutive && shapes.of(pointer).is_exact() &&
                              isa<AllocaInst>(object_of(pointer));
  return is_whole_block ? kind : Access::LaneByLane;
}

} // namespace cpudev::compiler
