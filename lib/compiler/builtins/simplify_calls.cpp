#include "builtins/simplify_calls.hpp"

#include "builtins/mangled_name.hpp"
#include "builtins/relaxed_maths.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cpudev::compiler {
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

/// The front end keeps each variable in memory, which hides where its value goes.
void promote_variables(llvm::Function &function) {
  llvm::SmallVector<llvm::AllocaInst *> variables;
  for (llvm::Instruction &instruction : function.getEntryBlock()) {
    auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable != nullptr && llvm::isAllocaPromotable(variable)) {
      variables.push_back(variable);
    }
  }
  if (!variables.empty()) {
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(variables, dominators);
  }
}

/// a / sqrt(x) becomes a * rsqrt(x). The reciprocal of a root is never out of range.
void multiply_by_reciprocal_root(llvm::CallInst &root, llvm::FunctionCallee rsqrt) {
  for (llvm::Use &use : llvm::make_early_inc_range(root.uses())) {
    auto *division = llvm::cast<llvm::Instruction>(use.getUser());
    if (is_relaxed_division(*division) && division->getOperand(0) != &root) {
      llvm::IRBuilder<> builder(division);
      llvm::Value *reciprocal = builder.CreateCall(rsqrt, root.getArgOperand(0));
      division->replaceAllUsesWith(
          builder.CreateFMulFMF(division->getOperand(0), reciprocal, division));
      division->eraseFromParent();
    }
  }
}

void shorten(llvm::CallInst &call, const MangledName &overload) {
  const auto sibling = [&](const std::string &name) {
    return call.getModule()->getOrInsertFunction(MangledName{name, overload.parameters}.symbol(),
                                                 call.getFunctionType());
  };
  const std::string &name = overload.name;
  if (name == "sqrt" && call.hasApproxFunc() && call.arg_size() == 1) {
    multiply_by_reciprocal_root(call, sibling("rsqrt"));
  }
  if ((name == "pow" || name == "pown") && call.arg_size() == 2) {
    shorten_power(call);
  } else if ((name == "fmin" || name == "fmax") && call.hasNoNaNs()) {
    call.setCalledFunction(sibling(name.substr(1)));
  } else if (llvm::is_contained(relaxable, name) && call.hasApproxFunc() &&
             overload.first_element() == 'f') {
    call.setCalledFunction(sibling("native_" + name));
  }
}

} // namespace

void simplify_calls(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (llvm::any_of(llvm::instructions(function), is_relaxed_division)) {
      promote_variables(function);
    }
  }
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

} // namespace cpudev::compiler
