// A plug-in that keeps clang-tidy's checks out of the system's headers. It would otherwise spend
// two thirds of its time there, on findings that it then drops.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

class NarrowScope : public clang::ASTConsumer {
  void HandleTranslationUnit(clang::ASTContext &context) override {
    std::vector<clang::Decl *> ours;
    // What has not been loaded from a precompiled header is the system's.
    for (clang::Decl *declaration : context.getTranslationUnitDecl()->noload_decls()) {
      if (!context.getSourceManager().isInSystemHeader(declaration->getLocation())) {
        ours.push_back(declaration);
      }
    }
    context.setTraversalScope(ours);
  }
};

class Action : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &,
                                                        llvm::StringRef) override {
    return std::make_unique<NarrowScope>();
  }
  bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<Action> registration("skip-system-headers", "");

} // namespace
