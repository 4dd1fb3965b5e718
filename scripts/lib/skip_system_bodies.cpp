// A Clang plug-in that skips the bodies of the system headers' functions, which take more than half
// the time of a syntax check. It keeps templates, since our code may instantiate them wrongly.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

class SkipBodies : public clang::ASTConsumer {
  bool shouldSkipFunctionBody(clang::Decl *function) override {
    const clang::SourceManager &sources = function->getASTContext().getSourceManager();
    return !function->isTemplated() && sources.isInSystemHeader(function->getLocation());
  }
};

class Action : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<SkipBodies>();
  }
  bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<Action> registration("skip-system-bodies", "");

} // namespace
