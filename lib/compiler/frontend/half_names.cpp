#include "frontend/half_names.hpp"

#include "support/text.hpp"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

namespace cpudev::compiler {
namespace {

constexpr std::pair<std::string_view, unsigned> half_vectors[] = {
    {"half2", 2}, {"half3", 3}, {"half4", 4}, {"half8", 8}, {"half16", 16}};

bool is_half_macro(llvm::StringRef name) {
  return name.starts_with("HALF_") || name.starts_with("as_half") ||
         (name.starts_with("M_") && name.ends_with("_H"));
}

class HalfMacros : public clang::PPCallbacks {
public:
  explicit HalfMacros(clang::Preprocessor &preprocessor) : preprocessor_(preprocessor) {}

  void MacroDefined(const clang::Token &token, const clang::MacroDirective *) override {
    clang::IdentifierInfo *name = token.getIdentifierInfo();
    const clang::SourceLocation place = token.getLocation();
    if (!is_half_macro(name->getName()) ||
        !preprocessor_.getSourceManager().getFilename(place).ends_with("/opencl-c-base.h")) {
      return;
    }
    clang::MacroDirective *definition = preprocessor_.getLocalMacroDirective(name);
    withheld_.emplace_back(name, definition->getMacroInfo());
    // An option may have defined it before.
    clang::MacroDirective *earlier = definition->getPrevious();
    if (earlier != nullptr && earlier->isDefined()) {
      preprocessor_.appendDefMacroDirective(name, earlier->getMacroInfo());
    } else {
      auto *room = preprocessor_.getPreprocessorAllocator().Allocate<clang::UndefMacroDirective>();
      preprocessor_.appendMacroDirective(name, std::construct_at(room, place));
    }
  }

  void PragmaOpenCLExtension(clang::SourceLocation, const clang::IdentifierInfo *extension,
                             clang::SourceLocation, unsigned state) override {
    constexpr unsigned enable = 1;
    if (state != enable || !extension->isStr("cl_khr_fp16")) {
      return;
    }
    for (const auto &[name, macro] : std::exchange(withheld_, {})) {
      if (!name->hasMacroDefinition()) {
        preprocessor_.appendDefMacroDirective(name, macro);
      }
    }
  }

private:
  clang::Preprocessor &preprocessor_;
  std::vector<std::pair<clang::IdentifierInfo *, clang::MacroInfo *>> withheld_;
};

} // namespace

std::string without_half_vectors(std::string_view source) {
  std::string text(source);
  for (const auto &[name, count] : half_vectors) {
    text = concat("#pragma push_macro(\"", name, "\")\n#undef ", name, "\n#define ", name,
                  " __cpudev_", name, '\n', text, "#pragma pop_macro(\"", name, "\")\n");
  }
  return text;
}

bool declare_half_vector(clang::LookupResult &found, llvm::StringRef name) {
  for (const auto &[vector, count] : half_vectors) {
    if (name == llvm::StringRef(vector)) {
      const clang::ASTContext &types = found.getSema().Context;
      found.addDecl(types.buildImplicitTypedef(types.getExtVectorType(types.HalfTy, count), name));
      return true;
    }
  }
  return false;
}

void withhold_half_macros(clang::Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<HalfMacros>(preprocessor));
}

} // namespace cpudev::compiler
