#include "frontend/class_results.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
namespace {

bool has_misplaced_result(const llvm::CallInst &call) {
  return call.hasStructRetAttr() && call.getCalledFunction() != nullptr &&
         call.getArgOperand(0)->getType() != call.getFunctionType()->getParamType(0);
}

void refuse_result_of(const clang::FunctionDecl &callee) {
  clang::DiagnosticsEngine &diagnostics = callee.getASTContext().getDiagnostics();
  diagnostics.Report(
      callee.getLocation(),
      diagnostics.getCustomDiagID(
          clang::DiagnosticsEngine::Error,
          "the result of %0 cannot initialise a member or a program-scope variable, since %1 is "
          "not trivially copyable; assign it, or copy it from a variable"))
      << &callee << callee.getReturnType();
}

void return_through_temporary(llvm::CallInst &call, const clang::FunctionDecl &callee) {
  llvm::BasicBlock &entry = call.getFunction()->getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.begin());
  llvm::AllocaInst *temporary = builder.CreateAlloca(call.getParamStructRetType(0));
  temporary->setAlignment(std::max(temporary->getAlign(), call.getParamAlign(0).valueOrOne()));
  // Other members may lie in the padding at the object's end, and all over an empty one.
  const clang::QualType type = callee.getReturnType();
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record == nullptr || !record->isEmpty()) {
    builder.SetInsertPoint(call.getParent(), std::next(call.getIterator()));
    builder.CreateMemCpy(
        call.getArgOperand(0), call.getParamAlign(0), temporary, temporary->getAlign(),
        callee.getASTContext().getTypeInfoDataSizeInChars(type).Width.getQuantity());
  }
  call.setArgOperand(0, temporary);
}

} // namespace

void return_classes_in_private_memory(clang::CodeGenerator &generator) {
  for (llvm::Function &function : *generator.GetModule()) {
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || !has_misplaced_result(*call)) {
        continue;
      }
      const auto *callee = llvm::dyn_cast_or_null<clang::FunctionDecl>(
          generator.GetDeclForMangledName(call->getCalledFunction()->getName()));
      if (callee == nullptr) {
        continue;
      }
      if (callee->getReturnType().isTriviallyCopyableType(callee->getASTContext())) {
        return_through_temporary(*call, *callee);
      } else {
        refuse_result_of(*callee);
      }
    }
  }
}

} // namespace cpudev::compiler
