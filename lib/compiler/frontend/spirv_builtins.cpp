#include "frontend/spirv_builtins.hpp"

#include "frontend/demangle.hpp"
#include "ir/address_space.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Builds what takes the place of one call.
struct Replacement : IRBuilder<> {
  explicit Replacement(CallInst &replaced) : IRBuilder(&replaced), call(replaced) {}

  Value *call_builtin(StringRef symbol, FunctionType *type, ArrayRef<Value *> arguments) {
    FunctionCallee callee = call.getModule()->getOrInsertFunction(symbol, type);
    CallInst *made = CreateCall(callee, arguments);
    made->setCallingConv(CallingConv::SPIR_FUNC);
    if (auto *function = dyn_cast<Function>(callee.getCallee())) {
      function->setCallingConv(CallingConv::SPIR_FUNC);
    }
    return made;
  }

  CallInst &call;
};

/// SPIR-V has formats and strings in any address space, and OpenCL C only in the constant one.
Value *replace_printf(Replacement &builder) {
  Type *text = builder.getPtrTy(space::constant_memory);
  SmallVector<Value *> arguments(builder.call.args());
  if (arguments.empty() || !arguments.front()->getType()->isPointerTy() ||
      builder.call.getType() != builder.getInt32Ty()) {
    return nullptr;
  }
  for (Value *&argument : arguments) {
    if (argument->getType()->isPointerTy()) {
      argument = builder.CreateAddrSpaceCast(argument, text);
    }
  }
  return builder.call_builtin("printf", FunctionType::get(builder.getInt32Ty(), text, true),
                              arguments);
}

/// The arguments are the condition's text, the file, the line, the function, and six ids.
Value *replace_failed_assertion(Replacement &builder) {
  constexpr unsigned argument_count = 10;
  SmallVector<Value *> numbers;
  for (Value *argument : builder.call.args()) {
    if (argument->getType()->isPointerTy()) {
      numbers.push_back(builder.CreatePtrToInt(argument, builder.getInt64Ty()));
    } else if (argument->getType()->isIntegerTy()) {
      numbers.push_back(builder.CreateZExtOrTrunc(argument, builder.getInt64Ty()));
    }
  }
  if (numbers.size() != argument_count || !builder.call.getType()->isVoidTy()) {
    return nullptr;
  }
  const SmallVector<Type *> types(argument_count, builder.getInt64Ty());
  return builder.call_builtin(mangled_prefix("__fail_assertion") + std::string(argument_count, 'm'),
                              FunctionType::get(builder.getVoidTy(), types, false), numbers);
}

struct ReplacedFunction {
  StringLiteral name;
  /// Gives null if the call does not fit, which then stays.
  Value *(*replace)(Replacement &);
  /// DPC++ links in a definition for devices that have none, which only sets a flag.
  bool overrides_definition = false;
};

constexpr ReplacedFunction replaced_functions[]{
    {"printf", replace_printf},
    {"__spirv_ocl_printf", replace_printf},
    {"__devicelib_assert_fail", replace_failed_assertion, true},
};

const ReplacedFunction *find_replaced(const Function &function) {
  const auto *row = find_if(replaced_functions, [&](const ReplacedFunction &any) {
    return function.getName() == any.name ||
           function.getName().starts_with(mangled_prefix(any.name));
  });
  return row != std::end(replaced_functions) &&
                 (function.isDeclaration() || row->overrides_definition)
             ? row
             : nullptr;
}

} // namespace

void adapt_spirv_builtins(Module &module) {
  SmallVector<std::pair<CallInst *, const ReplacedFunction *>> calls;
  for (Function &function : module) {
    if (const ReplacedFunction *row = find_replaced(function)) {
      for (User *user : function.users()) {
        if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledOperand() == &function) {
          calls.emplace_back(call, row);
        }
      }
    }
  }
  for (const auto &[call, row] : calls) {
    Replacement builder(*call);
    if (Value *result = row->replace(builder)) {
      call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
