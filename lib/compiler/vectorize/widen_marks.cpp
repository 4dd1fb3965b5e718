#include "vectorize/widen_marks.hpp"

#include "ir/debug_marks.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

DILocalVariable *as_array(DILocalVariable &variable, uint64_t bits, unsigned lanes,
                          Module &module) {
  DIBuilder debug(module);
  DIType *type =
      debug.createArrayType(bits * lanes, 0, variable.getType(),
                            debug.getOrCreateArray({debug.getOrCreateSubrange(0, lanes)}));
  // A debugger takes the object pointer of a method for a single pointer.
  return DILocalVariable::get(module.getContext(), variable.getScope(), variable.getName(),
                              variable.getFile(), variable.getLine(), type, variable.getArg(),
                              DINode::FlagZero, 0, nullptr);
}

} // namespace

bool widen_debug_mark(LaneValues &values, Instruction &instruction) {
  if (!is_debug_mark(instruction)) {
    return false;
  }
  LaneBuilder &builder = values.builder();
  std::optional<VariableMark> mark = VariableMark::of(instruction);
  if (!mark) {
    emit_line_mark(builder);
    return true;
  }
  const Shape shape = values.shape(mark->address);
  if (!shape.is_uniform()) {
    const uint64_t bits = mark->variable->getSizeInBits().value_or(0);
    if (!shape.is_exact() || static_cast<uint64_t>(shape.stride) * 8 != bits ||
        mark->expression->getNumElements() != 0) {
      return true;
    }
    mark->variable = as_array(*mark->variable, bits, builder.lanes(), *instruction.getModule());
  }
  mark->address = values.base(mark->address);
  mark->emit(builder)->setDebugLoc(instruction.getDebugLoc());
  return true;
}

} // namespace cpudev::compiler
