#include "shortcuts.hpp"

#include "mangled_name.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::cc {
namespace {

/// These native_ functions are within the limits of -cl-unsafe-math-optimizations.
constexpr llvm::StringRef relaxable[]{"cos", "powr", "sin", "sqrt"};

/// Up to here, products are as accurate as the general method.
constexpr int greatest_multiplied_power = 5;

bool is_constant(llvm::Value *value, int number) {
  using namespace llvm::PatternMatch;
  return match(value, m_SpecificFP(number)) || match(value, m_SpecificInt(number));
}

llvm::Value *multiply_out(llvm::IRBuilder<> &builder, llvm::Value *base, int power) {
  if (power == 1) {
    return base;
  }
  llvm::Value *root = multiply_out(builder, base, power / 2);
  llvm::Value *square = builder.CreateFMul(root, root);
  return power % 2 != 0 ? builder.CreateFMul(square, base) : square;
}

void shorten_power(llvm::CallInst &call) {
  for (int power = 1; power <= greatest_multiplied_power; ++power) {
    if (is_constant(call.getArgOperand(1), power)) {
      llvm::IRBuilder<> builder(&call);
      call.replaceAllUsesWith(multiply_out(builder, call.getArgOperand(0), power));
      call.eraseFromParent();
      return;
    }
  }
}

void shorten(llvm::CallInst &call, const MangledName &overload) {
  const auto call_instead = [&](const std::string &name) {
    call.setCalledFunction(call.getModule()->getOrInsertFunction(
        MangledName{name, overload.parameters}.symbol(), call.getFunctionType()));
  };
  const std::string &name = overload.name;
  if ((name == "pow" || name == "pown") && call.arg_size() == 2) {
    shorten_power(call);
  } else if ((name == "fmin" || name == "fmax") && call.hasNoNaNs()) {
    call_instead(name.substr(1));
  } else if (llvm::is_contained(relaxable, name) && call.hasApproxFunc() &&
             overload.first_element() == 'f') {
    call_instead("native_" + name);
  }
}

} // namespace

void take_shortcuts(llvm::Module &module) {
  for (llvm::Function &function : module) {
    const std::optional<MangledName> overload = MangledName::parse(function.getName());
    if (overload && function.isDeclaration() && function.getReturnType()->isFPOrFPVectorTy()) {
      for (llvm::User *user : llvm::make_early_inc_range(function.users())) {
        if (auto *call = llvm::dyn_cast<llvm::CallInst>(user)) {
          shorten(*call, *overload);
        }
      }
    }
  }
}

} // namespace cpudev::cc
