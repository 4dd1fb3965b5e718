#include "frontend/syntax_checks.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>

#include <vector>

namespace cpudev::compiler {

void refuse_misread_casts(const clang::ASTContext &tree) {
  std::vector<const clang::Stmt *> pending;
  for (const clang::Decl *declaration : tree.getTranslationUnitDecl()->decls()) {
    pending.push_back(declaration->getBody());
  }
  while (!pending.empty()) {
    const clang::Stmt *statement = pending.back();
    pending.pop_back();
    if (statement == nullptr) {
      continue;
    }
    llvm::append_range(pending, statement->children());
    const auto *cast = llvm::dyn_cast<clang::CStyleCastExpr>(statement);
    if (cast == nullptr || !cast->getType()->isVectorType()) {
      continue;
    }
    const clang::QualType operand = cast->getSubExpr()->IgnoreImpCasts()->getType();
    if (operand->isPointerType() || operand->isArrayType() || operand->isRecordType()) {
      clang::DiagnosticsEngine &log = tree.getDiagnostics();
      log.Report(cast->getBeginLoc(),
                 log.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                     "this makes a vector of %0; to cast an element or a member, "
                                     "put the whole operand in parentheses"))
          << operand;
    }
  }
}

} // namespace cpudev::compiler
