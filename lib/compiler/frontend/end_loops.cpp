#include "frontend/end_loops.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>

namespace cpudev::compiler {
namespace {

class LoopEnder : public clang::ASTConsumer {
public:
  void Initialize(clang::ASTContext &tree) override { tree_ = &tree; }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl *declaration : group) {
      end_loops_of(*declaration);
    }
    return true;
  }

  void HandleInlineFunctionDefinition(clang::FunctionDecl *method) override {
    end_loops_of(*method);
  }

private:
  void end_loops_of(clang::Decl &declaration) {
    // Each instance of a template comes by itself.
    if (auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody() && !function->isTemplated()) {
        clang::Stmt *body = function->getBody();
        end_loops_in(body);
      }
    } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      for (clang::Decl *member : llvm::cast<clang::DeclContext>(&declaration)->decls()) {
        end_loops_of(*member);
      }
    }
  }

  /// Says whether the statement has a `continue` of a loop around it.
  bool end_loops_in(clang::Stmt *&statement) {
    if (statement == nullptr) {
      return false;
    }
    bool continues = llvm::isa<clang::ContinueStmt>(statement);
    for (clang::Stmt *&child : statement->children()) {
      continues |= end_loops_in(child);
    }
    if (!continues) {
      return false;
    }
    if (auto *loop = llvm::dyn_cast<clang::WhileStmt>(statement)) {
      statement = new (*tree_) clang::ForStmt(
          *tree_, nullptr, loop->getCond(), loop->getConditionVariable(), nullptr, loop->getBody(),
          loop->getWhileLoc(), loop->getLParenLoc(), loop->getRParenLoc());
    }
    if (auto *loop = llvm::dyn_cast<clang::ForStmt>(statement); loop && !loop->getInc()) {
      loop->setInc(clang::IntegerLiteral::Create(*tree_, tree_->MakeIntValue(0, tree_->IntTy),
                                                 tree_->IntTy, loop->getForLoc()));
    }
    return !llvm::isa<clang::ForStmt, clang::DoStmt>(statement);
  }

  clang::ASTContext *tree_ = nullptr;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> make_loop_ender() { return std::make_unique<LoopEnder>(); }

} // namespace cpudev::compiler
