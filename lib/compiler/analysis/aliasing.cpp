#include "analysis/aliasing.hpp"

#include "ir/address_space.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A set of stores, with a bit for the address space of each.
using Stores = unsigned;

Stores stores_in(unsigned address_space) {
  if (address_space >= space::generic_memory) {
    return ~Stores{0};
  }
  return 1U << (address_space == space::constant_memory ? space::global_memory : address_space);
}

Stores stores_of(const Value *pointer) {
  const unsigned own = pointer->getType()->getPointerAddressSpace();
  return stores_in(
      own < space::generic_memory ? own : object_of(pointer)->getType()->getPointerAddressSpace());
}

bool share_a_store(const Value *one, const Value *other) {
  return (stores_of(one) & stores_of(other)) != 0;
}

bool are_distinct_objects(const Value *one, const Value *other) {
  return one != other && isa<Argument, AllocaInst>(one) && isa<Argument, AllocaInst>(other) &&
         (isIdentifiedObject(one) || isIdentifiedObject(other));
}

} // namespace

const Value *object_of(const Value *pointer) { return getUnderlyingObject(pointer, 0); }

bool may_point_to(const Value *pointer, unsigned address_space) {
  return (stores_of(pointer) & stores_in(address_space)) != 0;
}

bool is_read_only(const Value *pointer) {
  return pointer->getType()->getPointerAddressSpace() == space::constant_memory;
}

bool may_alias(const Value *one, const Value *other) {
  return !is_read_only(one) && !is_read_only(other) && share_a_store(one, other) &&
         !are_distinct_objects(object_of(one), object_of(other));
}

AliasResult AddressSpaceAliasing::Result::alias(const MemoryLocation &one,
                                                const MemoryLocation &other, AAQueryInfo &,
                                                const Instruction *) {
  return share_a_store(one.Ptr, other.Ptr) ? AliasResult::MayAlias : AliasResult::NoAlias;
}

ModRefInfo AddressSpaceAliasing::Result::getModRefInfoMask(const MemoryLocation &location,
                                                           AAQueryInfo &, bool) {
  return is_read_only(location.Ptr) ? ModRefInfo::NoModRef : ModRefInfo::ModRef;
}

} // namespace cpudev::compiler
