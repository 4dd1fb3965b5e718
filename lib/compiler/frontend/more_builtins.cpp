#include "frontend/more_builtins.hpp"

#include "frontend/builtins_on_use.hpp"
#include "frontend/enqueue_names.hpp"
#include "frontend/half_names.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>

namespace cpudev::compiler {
namespace {

struct BuiltinFamily {
  /// A regular expression.
  const char *names;
  /// The types of element, by their letters in mangled names, with H for half.
  llvm::StringLiteral elements;
  /// The result, then the parameters. `T` is a scalar or any vector, `S` a scalar, and `N` has as
  /// many elements as the name ends in. `p` points to a buffer of elements and `c` to a const one.
  /// `u` is uint and `v` is void. Each prototype with `p` or `c` has others, for blocks of images.
  llvm::StringLiteral prototype;
};

constexpr llvm::StringLiteral all_elements = "chstijlmHfd";

constexpr BuiltinFamily builtin_families[] = {
    {"intel_sub_group_(broadcast|shuffle|shuffle_xor)", all_elements, "TTu"},
    {"intel_sub_group_shuffle_(down|up)", all_elements, "TTTu"},
    {"intel_sub_group_(reduce|scan_(in|ex)clusive)_(add|min|max)", all_elements, "SS"},
    {"intel_sub_group_block_read_uc(2|4|8|16)?", "h", "Nc"},
    {"intel_sub_group_block_read_us(2|4|8|16)?", "t", "Nc"},
    {"intel_sub_group_block_read(_ui)?(2|4|8)?", "j", "Nc"},
    {"intel_sub_group_block_read_ul(2|4|8)?", "m", "Nc"},
    {"intel_sub_group_block_write_uc(2|4|8|16)?", "h", "vpN"},
    {"intel_sub_group_block_write_us(2|4|8|16)?", "t", "vpN"},
    {"intel_sub_group_block_write(_ui)?(2|4|8)?", "j", "vpN"},
    {"intel_sub_group_block_write_ul(2|4|8)?", "m", "vpN"},
    {"work_group_(reduce|scan_(in|ex)clusive)_mul", "ijlmHfd", "SS"},
    {"work_group_(reduce|scan_(in|ex)clusive)_(and|or|xor)", "ijlm", "SS"},
    {"work_group_(reduce|scan_(in|ex)clusive)_logical_(and|or|xor)", "i", "SS"},
};

/// `r`, `w` and `b` are 2-D images that can be read, written or both, and `2` is an int2.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> image_block_prototypes[] = {
    {"Nc", "Nr2"}, {"Nc", "Nb2"}, {"vpN", "vw2N"}, {"vpN", "vb2N"}};

class MoreBuiltins : public clang::ExternalSemaSource {
public:
  explicit MoreBuiltins(clang::LangOptions &language) : language_(language), of_clang_(language) {}

  void InitializeSema(clang::Sema &sema) override {
    withhold_half_macros(sema.getPreprocessor());
    of_clang_.withhold(sema.getPreprocessor().getIdentifierTable());
    EnqueueNames::allow_blocks(sema.getPreprocessor(), language_);
  }

  bool LookupUnqualified(clang::LookupResult &found, clang::Scope *) override {
    clang::IdentifierInfo *identifier = found.getLookupName().getAsIdentifierInfo();
    if (!identifier || found.getLookupKind() != clang::Sema::LookupOrdinaryName ||
        found.isForRedeclaration()) {
      return false;
    }
    if (of_clang_.declare(found, *identifier) ||
        of_enqueue_.declare(found, *identifier, of_clang_)) {
      return true;
    }
    const llvm::StringRef name = identifier->getName();
    if (!name.starts_with("intel_sub_group_") && !name.starts_with("work_group_")) {
      return declare_half_vector(found, name);
    }
    for (const BuiltinFamily &family : builtin_families) {
      if (llvm::Regex(llvm::Twine("^(").concat(family.names).concat(")$").str()).match(name)) {
        declare_family(found, family, name);
        found.resolveKind();
        return true;
      }
    }
    return false;
  }

private:
  static void declare_family(clang::LookupResult &found, const BuiltinFamily &family,
                             llvm::StringRef name) {
    clang::ASTContext &types = found.getSema().Context;
    const clang::QualType elements[] = {
        types.CharTy, types.UnsignedCharTy, types.ShortTy, types.UnsignedShortTy,
        types.IntTy,  types.UnsignedIntTy,  types.LongTy,  types.UnsignedLongTy,
        types.HalfTy, types.FloatTy,        types.DoubleTy};
    unsigned named_count = 1;
    name.drop_front(name.rtrim("0123456789").size()).getAsInteger(10, named_count);
    llvm::SmallVector<unsigned> counts{named_count};
    if (family.prototype.contains('T')) {
      counts = {1, 2, 3, 4, 8, 16};
    }
    for (const char letter : family.elements) {
      const clang::QualType element = elements[all_elements.find(letter)];
      for (const unsigned count : counts) {
        const clang::QualType value = count == 1 ? element : types.getExtVectorType(element, count);
        declare_overload(found, family.prototype, value, element);
        for (const auto &[of_buffer, of_image] : image_block_prototypes) {
          if (family.prototype == of_buffer) {
            declare_overload(found, of_image, value, element);
          }
        }
      }
    }
  }

  static void declare_overload(clang::LookupResult &found, llvm::StringRef prototype,
                               clang::QualType value, clang::QualType element) {
    clang::ASTContext &types = found.getSema().Context;
    const auto type_of = [&](char letter) -> clang::QualType {
      if (letter == 'p' || letter == 'c') {
        return types.getPointerType(types.getAddrSpaceQualType(
            letter == 'c' ? element.withConst() : element, clang::LangAS::opencl_global));
      }
      if (letter == 'r' || letter == 'w' || letter == 'b') {
        return letter == 'r'   ? types.OCLImage2dROTy
               : letter == 'w' ? types.OCLImage2dWOTy
                               : types.OCLImage2dRWTy;
      }
      if (letter == '2') {
        return types.getExtVectorType(types.IntTy, 2);
      }
      return letter == 'u' ? types.UnsignedIntTy : letter == 'v' ? types.VoidTy : value;
    };
    const auto parameter_types = llvm::to_vector(llvm::map_range(prototype.drop_front(), type_of));
    const clang::QualType type =
        types.getFunctionType(type_of(prototype.front()), parameter_types,
                              clang::FunctionProtoType::ExtProtoInfo(
                                  types.getDefaultCallingConvention(false, false, true)));
    const clang::SourceLocation place = found.getNameLoc();
    auto *function =
        clang::FunctionDecl::Create(types, types.getTranslationUnitDecl(), place, place,
                                    found.getLookupName(), type, nullptr, clang::SC_Extern);
    llvm::SmallVector<clang::ParmVarDecl *> parameters;
    for (const clang::QualType parameter : parameter_types) {
      parameters.push_back(clang::ParmVarDecl::Create(types, function, {}, {}, nullptr, parameter,
                                                      nullptr, clang::SC_None, nullptr));
      parameters.back()->setScopeInfo(0, parameters.size() - 1);
    }
    function->setParams(parameters);
    function->setImplicit();
    function->addAttr(clang::OverloadableAttr::CreateImplicit(types));
    found.addDecl(function);
  }

  clang::LangOptions &language_;
  BuiltinsOnUse of_clang_;
  EnqueueNames of_enqueue_;
};

} // namespace

void offer_more_builtins(clang::CompilerInstance &clang) {
  clang.setExternalSemaSource(llvm::makeIntrusiveRefCnt<MoreBuiltins>(clang.getLangOpts()));
}

} // namespace cpudev::compiler
