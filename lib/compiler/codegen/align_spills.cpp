#include "codegen/align_spills.hpp"

#include <llvm/IR/Function.h>

namespace cpudev::compiler {
using namespace llvm;

void align_spills(Function &function, const VectorUnit &unit) {
  constexpr uint64_t stack_alignment_bits = 128;
  const auto may_spill = [&](const BasicBlock &block) {
    uint64_t registers = 0;
    for (const Instruction &instruction : block) {
      const uint64_t bits = instruction.getType()->getPrimitiveSizeInBits();
      registers += bits > stack_alignment_bits ? divideCeil(bits, unit.register_bits()) : 0;
    }
    return registers > unit.registers();
  };
  if (unit.register_bits() > stack_alignment_bits && any_of(function, may_spill)) {
    function.addFnAttr("frame-pointer", "all");
  }
}

} // namespace cpudev::compiler
