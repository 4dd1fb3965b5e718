#include "frontend/opencl_c.hpp"

#include "common/failure.hpp"
#include "frontend/read_signatures.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/DiagnosticOptions.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

extern "C" const char cpudev_opencl_base_header[];

namespace cpudev::compiler {
namespace {

// Folders that exist only in memory.
constexpr std::string_view own_folder = "/<cpudev-cc>/";
constexpr std::string_view embedded_folder = "/<headers>/";

/// Precedes every source. Clang takes SPIR's macros to mean that every optional feature is present.
constexpr const char *prelude = R"(#pragma clang system_header
#undef __SPIR
#undef __SPIR__
#undef __SPIR64
#undef __SPIR64__
#undef __IMAGE_SUPPORT__
#define __OPENCL_VERSION__ 300
#define __CPUDEV__ 1
#if __OPENCL_C_VERSION__ == 300
#define __opencl_c_atomic_scope_device 1
#define __opencl_c_atomic_scope_all_devices 1
#endif
// Clang declares these as `long long`, which has 128 bits in OpenCL C, but gives them 64.
#define __builtin_readcyclecounter() ((unsigned long)__builtin_readcyclecounter())
#define __builtin_readsteadycounter() ((unsigned long)__builtin_readsteadycounter())
#define __builtin_extend_pointer(p) ((unsigned long)__builtin_extend_pointer(p))
#define __builtin_llrint(x) __builtin_lrint(x)
#define __builtin_llrintf(x) __builtin_lrintf(x)
#define __builtin_llrintl(x) __builtin_lrintl(x)
#define __builtin_llround(x) __builtin_lround(x)
#define __builtin_llroundf(x) __builtin_lroundf(x)
#define __builtin_llroundl(x) __builtin_lroundl(x)
#include "opencl-c-base.h"
)";

constexpr const char *extensions =
    "-cl-ext=-all,+cl_khr_fp64,+cl_khr_byte_addressable_store,"
    "+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,"
    "+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics,"
    "+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+__opencl_c_fp64,"
    "+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst";

constexpr const char *fixed_arguments[]{
    "-triple=spir64", "-xcl", extensions,
    // Parsing their declarations instead would take longer than all the rest.
    "-fdeclare-opencl-builtins", "-nostdsysteminc", "-nobuiltininc",
    // The IR that optimisation wants, with lifetimes and aliasing, but no passes yet.
    "-O2", "-disable-llvm-passes", "-disable-llvm-verifier", "-disable-free", "-ffp-contract=on",
    "-cl-fp32-correctly-rounded-divide-sqrt", "-cl-kernel-arg-info", "-ferror-limit", "20"};

std::vector<std::string> arguments_for(const Input &source, const SourceOptions &options,
                                       const llvm::LLVMContext &context) {
  std::vector<std::string> arguments(std::begin(fixed_arguments), std::end(fixed_arguments));
  const auto add = [&](const auto &...more) { (arguments.emplace_back(more), ...); };
  add("-include", concat(own_folder, "prelude.h"), concat("-I", embedded_folder));
  if (context.shouldDiscardValueNames()) {
    add("-discard-value-names");
  }
  if (options.debug_info) {
    // Valgrind 3.19 cannot read LLVM's DWARF 5.
    add("-debug-info-kind=line-tables-only", "-dwarf-version=4", "-debugger-tuning=gdb");
  }
  if (options.has_fma) {
    add("-DFP_FAST_FMA=1", "-DFP_FAST_FMAF=1");
  }
  llvm::append_range(arguments, options.clang_arguments);
  if (source.is_standard_input()) {
    add("-I.");
  }
  add("-main-file-name", llvm::sys::path::filename(source.name()));
  return arguments;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system(std::span<const Input> headers) {
  const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto add = [&](std::string_view folder, std::string_view name, const char *text,
                       std::size_t size) {
    memory->addFile(concat(folder, name), 0, llvm::MemoryBuffer::getMemBuffer({text, size}));
  };
  add(own_folder, "prelude.h", prelude, std::strlen(prelude));
  add(own_folder, "opencl-c-base.h", cpudev_opencl_base_header,
      std::strlen(cpudev_opencl_base_header));
  // Of two with one name the first counts, as OpenCL demands.
  for (const Input &header : headers) {
    add(embedded_folder, header.path, header.bytes.c_str(), header.bytes.size());
  }
  auto both =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  both->pushOverlay(memory);
  return both;
}

struct IncludedFiles : clang::DependencyCollector {
  bool needSystemDependencies() override { return true; }

  bool sawDependency(llvm::StringRef path, bool, bool, bool, bool missing) override {
    return !missing && !path.starts_with(own_folder) && !path.starts_with(embedded_folder) &&
           path != "<built-in>";
  }
};

/// Zero for a value, `void` or a type that is only declared.
std::int64_t element_size_of(const clang::ParmVarDecl &parameter) {
  const clang::QualType pointee = parameter.getType()->getPointeeType();
  if (pointee.isNull() || pointee->isIncompleteType()) {
    return 0;
  }
  const clang::ASTContext &types = parameter.getASTContext();
  const clang::QualType innermost = types.getBaseElementType(pointee);
  return types.getTypeSizeInChars(innermost->isRecordType() ? innermost : pointee).getQuantity();
}

/// The IR's pointers have no types, so only the syntax tree knows what they point to.
void record_element_sizes(const clang::FunctionDecl &declaration, llvm::Function &kernel) {
  llvm::Type *number = llvm::Type::getInt64Ty(kernel.getContext());
  std::vector<llvm::Metadata *> sizes;
  for (const clang::ParmVarDecl *parameter : declaration.parameters()) {
    sizes.push_back(llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::getSigned(number, element_size_of(*parameter))));
  }
  kernel.setMetadata(element_sizes_metadata, llvm::MDNode::get(kernel.getContext(), sizes));
}

/// Clang reads `(int4)(p)[i]` as `((int4)(p))[i]`, and fills the vector with the pointer's bits.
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

class EmitModule : public clang::EmitLLVMOnlyAction {
public:
  using EmitLLVMOnlyAction::EmitLLVMOnlyAction;

protected:
  void ExecuteAction() override {
    EmitLLVMOnlyAction::ExecuteAction();
    if (getCompilerInstance().hasASTContext()) {
      refuse_misread_casts(getCompilerInstance().getASTContext());
    }
    if (getCompilerInstance().getDiagnostics().hasErrorOccurred()) {
      return;
    }
    clang::CodeGenerator &generator = *getCodeGenerator();
    for (llvm::Function &function : *generator.GetModule()) {
      if (is_kernel(function)) {
        const clang::Decl *declaration = generator.GetDeclForMangledName(function.getName());
        record_element_sizes(*llvm::cast<clang::FunctionDecl>(declaration), function);
      }
    }
  }
};

void read_arguments(clang::CompilerInstance &clang, const std::vector<std::string> &arguments) {
  std::vector<const char *> pointers;
  pointers.reserve(arguments.size());
  for (const std::string &argument : arguments) {
    pointers.push_back(argument.c_str());
  }
  const auto defaults = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
  const auto diagnostics = clang::CompilerInstance::createDiagnostics(defaults.get());
  if (!clang::CompilerInvocation::CreateFromArgs(clang.getInvocation(), pointers, *diagnostics)) {
    fail_usage();
  }
}

} // namespace

std::unique_ptr<llvm::Module> compile_source(const Input &source, const SourceOptions &options,
                                             llvm::LLVMContext &context,
                                             std::vector<std::string> &included) {
  if (llvm::hasUTF16ByteOrderMark({source.bytes.data(), source.bytes.size()})) {
    fail_build(source.name(), " is in UTF-16; save it as UTF-8");
  }
  clang::CompilerInstance clang;
  read_arguments(clang, arguments_for(source, options, context));
  clang.getDiagnosticOpts().IgnoreWarnings |= options.repeated;
  clang.createDiagnostics();
  clang.createFileManager(file_system(options.headers));

  const std::string name = source.name();
  const llvm::MemoryBufferRef text(source.bytes, name);
  const clang::InputKind kind(clang::Language::OpenCL);
  if (source.is_standard_input()) {
    clang.getFrontendOpts().Inputs = {{text, kind}};
  } else {
    // It has been read already, and may be a pipe.
    clang.getFrontendOpts().Inputs = {{name, kind}};
    clang.getPreprocessorOpts().addRemappedFile(name,
                                                llvm::MemoryBuffer::getMemBuffer(text).release());
  }
  const auto files = std::make_shared<IncludedFiles>();
  clang.addDependencyCollector(files);

  EmitModule action(&context);
  if (!clang.ExecuteAction(action)) {
    fail_build();
  }
  llvm::append_range(included, files->getDependencies());
  std::unique_ptr<llvm::Module> module = action.takeModule();
  // LLVM's passes trust their input, and would crash or make wrong code.
  std::string faults;
  if (llvm::raw_string_ostream stream(faults); llvm::verifyModule(*module, &stream)) {
    fail_build("Clang made invalid code of ", name, ": ", faults);
  }
  return module;
}

} // namespace cpudev::compiler
