#include "frontend/enqueue_names.hpp"

#include <clang/Basic/Builtins.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace cpudev::compiler {
namespace {

struct EnqueueFunction {
  llvm::StringLiteral name;
  /// None for one in Clang's table of overloads, which asks whether the feature's macro is defined.
  clang::Builtin::ID number = clang::Builtin::NotBuiltin;
  llvm::StringLiteral macro = "__opencl_c_device_enqueue";
};

constexpr EnqueueFunction enqueue_functions[] = {
    {"enqueue_kernel", clang::Builtin::BIenqueue_kernel},
    {"get_kernel_work_group_size", clang::Builtin::BIget_kernel_work_group_size},
    {"get_kernel_preferred_work_group_size_multiple",
     clang::Builtin::BIget_kernel_preferred_work_group_size_multiple},
    {"get_kernel_max_sub_group_size_for_ndrange",
     clang::Builtin::BIget_kernel_max_sub_group_size_for_ndrange},
    {"get_kernel_sub_group_count_for_ndrange",
     clang::Builtin::BIget_kernel_sub_group_count_for_ndrange},
    {"enqueue_marker"},
    {"get_default_queue"},
    {"ndrange_1D"},
    {"ndrange_2D"},
    {"ndrange_3D"},
    {"create_user_event"},
    {"retain_event"},
    {"release_event"},
    {"is_valid_event"},
    {"set_user_event_status"},
    {"capture_event_profiling_info"},
    // Clang has the other functions of pipes without the macro.
    {.name = "is_valid_reserve_id", .macro = "__opencl_c_pipes"}};

bool is_opencl_c_3(const clang::LangOptions &language) {
  return !language.CPlusPlus && language.OpenCLVersion == 300;
}

/// Clang has chosen its macros, types and built-ins by the time that it leaves a file.
class BlockSwitch : public clang::PPCallbacks {
public:
  explicit BlockSwitch(clang::LangOptions &language) : language_(language) {}

  void FileChanged(clang::SourceLocation, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind, clang::FileID) override {
    language_.Blocks |= reason == ExitFile;
  }

private:
  clang::LangOptions &language_;
};

} // namespace

void EnqueueNames::allow_blocks(clang::Preprocessor &preprocessor, clang::LangOptions &language) {
  if (is_opencl_c_3(language)) {
    preprocessor.addPPCallbacks(std::make_unique<BlockSwitch>(language));
  }
}

bool EnqueueNames::declare(clang::LookupResult &found, clang::IdentifierInfo &name,
                           BuiltinsOnUse &of_clang) {
  clang::Sema &sema = found.getSema();
  if (!is_opencl_c_3(sema.getLangOpts())) {
    return false;
  }
  if (const clang::QualType type = type_named(name.getName(), sema.Context); !type.isNull()) {
    found.addDecl(sema.Context.buildImplicitTypedef(type, name.getName()));
    return true;
  }
  const auto *function = llvm::find_if(
      enqueue_functions, [&](const EnqueueFunction &any) { return any.name == name.getName(); });
  if (function == std::end(enqueue_functions)) {
    return false;
  }
  if (function->number != clang::Builtin::NotBuiltin) {
    name.setBuiltinID(function->number);
  }
  clang::Preprocessor &preprocessor = sema.getPreprocessor();
  clang::IdentifierInfo *macro = preprocessor.getIdentifierInfo(function->macro);
  const clang::SourceLocation place = found.getNameLoc();
  preprocessor.appendDefMacroDirective(macro, preprocessor.AllocateMacroInfo(place));
  const bool is_declared = of_clang.declare(found, name);
  auto *room = preprocessor.getPreprocessorAllocator().Allocate<clang::UndefMacroDirective>();
  preprocessor.appendMacroDirective(macro, std::construct_at(room, place));
  return is_declared;
}

clang::QualType EnqueueNames::type_named(llvm::StringRef name, clang::ASTContext &types) {
  if (name == "queue_t" || name == "clk_event_t") {
    return name == "queue_t" ? types.OCLQueueTy : types.OCLClkEventTy;
  }
  if (name != "ndrange_t") {
    return {};
  }
  if (range_type_.isNull()) {
    // The type is opaque, and no code that has one ever runs.
    clang::RecordDecl *record = types.buildImplicitRecord(name);
    record->startDefinition();
    record->completeDefinition();
    range_type_ = types.getRecordType(record);
  }
  return range_type_;
}

} // namespace cpudev::compiler
