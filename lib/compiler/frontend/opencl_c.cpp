#include "frontend/opencl_c.hpp"

#include "common/failure.hpp"
#include "frontend/absent_features.hpp"
#include "frontend/clang_arguments.hpp"
#include "frontend/clang_module.hpp"
#include "frontend/class_results.hpp"
#include "frontend/end_loops.hpp"
#include "frontend/launcher_header.hpp"
#include "frontend/more_builtins.hpp"
#include "frontend/syntax_checks.hpp"
#include "frontend/virtual_headers.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/ConvertUTF.h>

namespace cpudev::compiler {
namespace {

struct IncludedFiles : clang::DependencyCollector {
  bool needSystemDependencies() override { return true; }

  bool sawDependency(llvm::StringRef path, bool, bool, bool, bool missing) override {
    return !missing && !is_virtual_header(path) && path != "<built-in>";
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

/// `declaration` is null for a function that Clang has made up.
void record_source_facts(const clang::FunctionDecl *declaration, llvm::Function &function) {
  if (declaration == nullptr) {
    // Clang makes kernels of enqueued blocks and of global constructors. No host launches those.
    function.setCallingConv(llvm::CallingConv::SPIR_FUNC);
    return;
  }
  if (is_kernel(function)) {
    record_element_sizes(*declaration, function);
  }
  if (const std::string error = find_absent_feature(*declaration); !error.empty()) {
    function.addFnAttr(absent_feature_attribute, error);
  }
}

/// Clang calls cl_khr_subgroups unsupported before OpenCL C 2.0, whatever the device has.
class AcceptSubGroupPragma : public clang::PPCallbacks {
public:
  explicit AcceptSubGroupPragma(clang::DiagnosticsEngine &diagnostics)
      : diagnostics_(diagnostics) {}

  void PragmaOpenCLExtension(clang::SourceLocation at_name, const clang::IdentifierInfo *name,
                             clang::SourceLocation at_state, unsigned) override {
    if (name->isStr("cl_khr_subgroups")) {
      diagnostics_.pushMappings(at_name);
      diagnostics_.setSeverity(clang::diag::warn_pragma_unsupported_extension,
                               clang::diag::Severity::Ignored, at_name);
      diagnostics_.popMappings(at_state);
    }
  }

private:
  clang::DiagnosticsEngine &diagnostics_;
};

class EmitModule : public clang::EmitLLVMOnlyAction {
public:
  EmitModule(llvm::LLVMContext &context, LauncherHeader *launchers)
      : EmitLLVMOnlyAction(&context), launchers_(launchers) {}

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &clang,
                                                        llvm::StringRef file) override {
    clang.getPreprocessor().addPPCallbacks(
        std::make_unique<AcceptSubGroupPragma>(clang.getDiagnostics()));
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(make_loop_ender());
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(clang, file));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void ExecuteAction() override {
    EmitLLVMOnlyAction::ExecuteAction();
    if (getCompilerInstance().hasASTContext()) {
      refuse_misread_casts(getCompilerInstance().getASTContext());
    }
    if (getCompilerInstance().getDiagnostics().hasErrorOccurred()) {
      return;
    }
    clang::CodeGenerator &generator = *getCodeGenerator();
    return_classes_in_private_memory(generator);
    for (llvm::Function &function : *generator.GetModule()) {
      if (function.isDeclaration()) {
        continue;
      }
      const auto *declaration = llvm::dyn_cast_or_null<clang::FunctionDecl>(
          generator.GetDeclForMangledName(function.getName()));
      record_source_facts(declaration, function);
      if (launchers_ != nullptr && declaration != nullptr && is_kernel(function)) {
        launchers_->add(*declaration);
      }
    }
  }

private:
  LauncherHeader *launchers_;
};

struct Preprocess : clang::PreprocessorFrontendAction {
  void ExecuteAction() override {
    llvm::raw_string_ostream stream(text);
    clang::PreprocessorOutputOptions output;
    output.ShowCPP = true;
    clang::DoPrintPreprocessedInput(getCompilerInstance().getPreprocessor(), &stream, output);
  }

  bool PrepareToExecuteAction(clang::CompilerInstance &clang) override {
    // The prelude gives its macros, and keeps its declarations to itself.
    clang::PreprocessorOptions &options = clang.getPreprocessorOpts();
    options.MacroIncludes = std::exchange(options.Includes, {});
    return true;
  }

  std::string text;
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

void run_clang(clang::FrontendAction &action, const Input &source, const SourceOptions &options,
               const llvm::LLVMContext &context, std::vector<std::string> &included) {
  if (llvm::hasUTF16ByteOrderMark({source.bytes.data(), source.bytes.size()})) {
    fail_build(source.name(), " is in UTF-16; save it as UTF-8");
  }
  clang::CompilerInstance clang;
  read_arguments(clang, clang_arguments_for(source, options, context));
  clang.getDiagnosticOpts().IgnoreWarnings |= options.repeated;
  clang.createDiagnostics();
  clang.createFileManager(file_system_with(options.headers));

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

  offer_more_builtins(clang);
  if (!clang.ExecuteAction(action)) {
    fail_build();
  }
  llvm::append_range(included, files->getDependencies());
}

} // namespace

std::string preprocess_source(const Input &source, const SourceOptions &options,
                              const llvm::LLVMContext &context,
                              std::vector<std::string> &included) {
  Preprocess action;
  run_clang(action, source, options, context, included);
  return std::move(action.text);
}

std::unique_ptr<llvm::Module> compile_source(const Input &source, const SourceOptions &options,
                                             llvm::LLVMContext &context,
                                             std::vector<std::string> &included) {
  EmitModule action(context, options.launchers);
  run_clang(action, source, options, context, included);
  std::unique_ptr<llvm::Module> module = action.takeModule();
  // LLVM's passes trust their input, and would crash or make wrong code.
  std::string faults;
  if (llvm::raw_string_ostream stream(faults); llvm::verifyModule(*module, &stream)) {
    fail_build("Clang made invalid code of ", source.name(), ": ", faults);
  }
  return module;
}

} // namespace cpudev::compiler
