#include "frontend/retarget.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

void retarget(Module &module, Compilation &compilation) {
  const TargetMachine &machine = compilation.machine.llvm();
  module.setTargetTriple(machine.getTargetTriple().str());
  module.setDataLayout(machine.createDataLayout());
  // A variable is in many lanes, regions and copies at once, which DWARF cannot say.
  stripNonLineTableDebugInfo(module);
  module.setPICLevel(PICLevel::BigPIC);
  for (Function &function : module) {
    function.setCallingConv(CallingConv::C);
    if (function.isDeclaration()) {
      function.setDSOLocal(false);
      // Debug information for a declaration is invalid once a built-in gets its body.
      function.setSubprogram(nullptr);
    }
    for (Instruction &instruction : instructions(function)) {
      if (auto *call = dyn_cast<CallBase>(&instruction)) {
        call->setCallingConv(CallingConv::C);
      }
    }
  }
}

} // namespace cpudev::compiler
