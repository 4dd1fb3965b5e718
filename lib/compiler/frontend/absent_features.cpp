#include "frontend/absent_features.hpp"

#include "support/text.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

#include <vector>

namespace cpudev::compiler {
namespace {

constexpr const char *enqueue_absence = "device-side enqueue is";

/// Null if the device has the type.
const char *absence_of(clang::QualType type) {
  if (type.isNull()) {
    return nullptr;
  }
  if (type->isPipeType() || type->isReserveIDT()) {
    return "pipes are";
  }
  if (type->isQueueT() || type->isClkEventT()) {
    return enqueue_absence;
  }
  return type->isBlockPointerType() ? "blocks are" : nullptr;
}

/// `ndrange_t` is a plain struct, whose name a program may use for one of its own.
bool makes_range(const clang::Expr &value) {
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&value);
  const clang::FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->isImplicit() && callee->getNameAsString().starts_with("ndrange_");
}

std::string absence_error(const clang::FunctionDecl &function, clang::SourceLocation location,
                          const std::string &use, const char *absence) {
  const clang::SourceManager &sources = function.getASTContext().getSourceManager();
  const clang::PresumedLoc place = sources.getPresumedLoc(location);
  return concat(place.isValid() ? concat(place.getFilename(), ':', place.getLine(), ": ") : "",
                '\'', function.getNameAsString(), "' ", use, ", but ", absence, " not supported");
}

} // namespace

std::string find_absent_feature(const clang::FunctionDecl &function) {
  for (const clang::ParmVarDecl *parameter : function.parameters()) {
    if (const char *absence = absence_of(parameter->getType())) {
      return absence_error(function, parameter->getLocation(),
                           concat("takes '", parameter->getNameAsString(), '\''), absence);
    }
  }
  for (std::vector<const clang::Stmt *> pending{function.getBody()}; !pending.empty();) {
    const clang::Stmt *statement = pending.back();
    pending.pop_back();
    if (statement == nullptr) {
      continue;
    }
    if (const auto *value = llvm::dyn_cast<clang::Expr>(statement)) {
      if (const char *absence =
              makes_range(*value) ? enqueue_absence : absence_of(value->getType())) {
        return absence_error(function, value->getExprLoc(),
                             concat("has a value of type '",
                                    value->getType().getUnqualifiedType().getAsString(), '\''),
                             absence);
      }
    }
    const std::size_t earlier = pending.size();
    llvm::append_range(pending, statement->children());
    std::reverse(pending.begin() + static_cast<std::ptrdiff_t>(earlier), pending.end());
  }
  return {};
}

} // namespace cpudev::compiler
