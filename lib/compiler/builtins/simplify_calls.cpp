#include "builtins/simplify_calls.hpp"

#include "builtins/relaxed_maths.hpp"
#include "ir/builtin.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cpudev::compiler {
namespace {

constexpr llvm::StringRef has_accurate_native[]{"cos", "powr", "sin", "sqrt"};

constexpr llvm::StringRef binary_functions[]{"fmax", "fmin", "pow", "pown", "powr"};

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

void simplify_power(llvm::CallInst &call) {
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

void simplify_call(llvm::CallInst &call, const Overload &overload) {
  const auto sibling = [&](const std::string &name) {
    return call.getModule()->getOrInsertFunction(Overload{name, overload.parameters}.symbol(),
                                                 call.getFunctionType());
  };
  const std::string &name = overload.name;
  if (name == "sqrt" && call.hasApproxFunc()) {
    multiply_by_reciprocal_root(call, sibling("rsqrt"));
  }
  if (name == "pow" || name == "pown") {
    simplify_power(call);
  } else if ((name == "fmin" || name == "fmax") && call.hasNoNaNs()) {
    call.setCalledFunction(sibling(name.substr(1)));
  } else if (llvm::is_contained(has_accurate_native, name) && call.hasApproxFunc() &&
             overload.parameters[0].element == ElementKind::Float) {
    call.setCalledFunction(sibling("native_" + name));
  }
}

/// A program may declare other overloads of these names, which link-builtins reports.
bool has_builtin_types(const llvm::Function &function, const Overload &overload) {
  const llvm::Type *result = function.getReturnType();
  const bool is_binary = llvm::is_contained(binary_functions, overload.name);
  if (!result->isFPOrFPVectorTy() || function.arg_size() != (is_binary ? 2 : 1) ||
      function.getArg(0)->getType() != result) {
    return false;
  }
  const BuiltinType &first = overload.parameters.front();
  const BuiltinType &last = overload.parameters.back();
  return last.is_number() && first.element != ElementKind::Half &&
         last.element == (overload.name == "pown" ? ElementKind::Int : first.element) &&
         (last.element_count == first.element_count || last.element_count == 1);
}

} // namespace

void simplify_calls(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (llvm::any_of(llvm::instructions(function), is_relaxed_division)) {
      promote_variables(function);
    }
  }
  for (llvm::Function &function : module) {
    const std::optional<Overload> overload = Overload::of(function);
    if (overload && function.isDeclaration() && has_builtin_types(function, *overload)) {
      for (llvm::User *user : llvm::make_early_inc_range(function.users())) {
        simplify_call(*llvm::cast<llvm::CallInst>(user), *overload);
      }
    }
  }
}

} // namespace cpudev::compiler
