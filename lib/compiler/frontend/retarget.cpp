#include "frontend/retarget.hpp"

#include "ir/debug_marks.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

void drop_clang_metadata(Function &function) {
  // Debug information for a declaration is invalid once a built-in gets its body.
  DISubprogram *debug_info = function.isDeclaration() ? nullptr : function.getSubprogram();
  function.clearMetadata();
  function.setSubprogram(debug_info);
  function.removeFnAttr("uniform-work-group-size");
}

} // namespace

void use_c_calling_convention(Function &function) {
  function.setCallingConv(CallingConv::C);
  for (Instruction &instruction : instructions(function)) {
    if (auto *call = dyn_cast<CallBase>(&instruction)) {
      call->setCallingConv(CallingConv::C);
    }
  }
}

void retarget(Module &module, Compilation &compilation) {
  const TargetMachine &machine = compilation.machine.llvm();
  module.setTargetTriple(machine.getTargetTriple().str());
  module.setDataLayout(machine.createDataLayout());
  // In optimised code a variable is in many lanes and copies at once, which DWARF cannot say.
  if (!shows_variables(compilation.options)) {
    stripNonLineTableDebugInfo(module);
  }
  module.setPICLevel(PICLevel::BigPIC);
  for (NamedMDNode &node : make_early_inc_range(module.named_metadata())) {
    if (node.getName().starts_with("opencl.")) {
      node.eraseFromParent();
    }
  }
  for (Function &function : module) {
    use_c_calling_convention(function);
    drop_clang_metadata(function);
    if (function.isDeclaration()) {
      function.setDSOLocal(false);
    }
  }
}

} // namespace cpudev::compiler
