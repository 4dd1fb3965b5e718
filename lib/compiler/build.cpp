#include "build.hpp"

#include "codegen/machine_code.hpp"
#include "codegen/shared_object.hpp"
#include "common/failure.hpp"
#include "common/files.hpp"
#include "frontend/objects.hpp"
#include "frontend/opencl_c.hpp"
#include "ir/machine.hpp"
#include "pass_runner.hpp"
#include "target/input_bundle.hpp"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cpudev::compiler {
namespace {

/// Twice the library's limit on a build's inputs, which leaves room for their sizes.
constexpr std::size_t largest_bundle = std::size_t{512} << 20;

/// Logs what LLVM's passes report. Its own handler would exit at the first error.
struct DiagnosticLog : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    // An unmet `#pragma unroll` is no fault of the source.
    if (info.getSeverity() <= llvm::DS_Warning && info.getKind() != llvm::DK_OptimizationFailure) {
      llvm::DiagnosticPrinterRawOStream printer(llvm::errs());
      printer << (info.getSeverity() == llvm::DS_Error ? "cpudev-cc: error: "
                                                       : "cpudev-cc: warning: ");
      info.print(printer);
      printer << '\n';
    }
    return true;
  }
};

class Build {
public:
  explicit Build(const BuildRequest &request) : request_(request) {
    context_.setDiagnosticHandler(std::make_unique<DiagnosticLog>());
    context_.setDiscardValueNames(request.product != Product::llvm_text);
  }

  void run() {
    const std::vector<Machine> machines = distinct_machines();
    read_files();
    if (request_.product == Product::object) {
      add_output(request_.output, write_object(*read_program(false)));
    } else {
      for (const Machine &machine : machines) {
        add_output(request_.targets.size() == 1 ? request_.output : variant_path(machine),
                   compile_for(machine));
      }
    }
    write_files();
  }

private:
  std::vector<Machine> distinct_machines() const {
    std::vector<Machine> machines;
    for (const std::string &target : request_.targets) {
      Machine machine(target, request_.build.optimize);
      if (llvm::none_of(machines, [&](auto &other) { return other.name() == machine.name(); })) {
        machines.push_back(std::move(machine));
      }
    }
    return machines;
  }

  /// k.so becomes k.TARGET.so, which is what cpudev_program_load_variants() looks for.
  std::string variant_path(const Machine &machine) const {
    const llvm::StringRef path = request_.output;
    const llvm::StringRef extension = llvm::sys::path::extension(path);
    return concat(path.drop_back(extension.size()), '.', machine.name(), extension);
  }

  Input read(const std::string &path, std::size_t most_bytes = largest_input) {
    if (path != "-") {
      files_read_.push_back(path);
    }
    return read_input(path, most_bytes);
  }

  void read_files() {
    for (const std::string &path : request_.inputs) {
      inputs_.push_back(read(path));
    }
    for (const EmbeddedHeader &header : request_.headers) {
      headers_.push_back({header.name, read(header.file).bytes});
    }
    if (!request_.bundle.empty()) {
      unpack_bundle();
    }
  }

  void unpack_bundle() {
    const Input bundle = read(request_.bundle, largest_bundle);
    const auto bundled = target::read_bundle(bundle.bytes);
    if (!bundled) {
      fail_build(bundle.name(), " is damaged, or is not a bundle");
    }
    std::size_t objects = 0;
    for (const auto &[name, bytes] : *bundled) {
      if (name.empty()) {
        inputs_.push_back({concat("object ", objects++), std::string(bytes)});
      } else {
        headers_.push_back({std::string(name), std::string(bytes)});
      }
    }
    if (inputs_.empty()) {
      fail_usage("no input: ", bundle.name(), " holds no object");
    }
  }

  /// Sources are parsed anew for each target, since their macros say whether it has FMA.
  std::unique_ptr<llvm::Module> read_program(bool has_fma) {
    std::vector<std::string> clang_arguments = request_.build.clang_arguments;
    clang_arguments.push_back("-cl-std=" + request_.build.language);
    const SourceOptions source_options{.clang_arguments = clang_arguments,
                                       .headers = headers_,
                                       .debug_info = request_.build.has_debug_info,
                                       .has_fma = has_fma,
                                       .repeated = !outputs_.empty()};
    ObjectLinker linker;
    for (const Input &input : inputs_) {
      linker.add(is_object(input) ? read_object(input, context_)
                                  : compile_source(input, source_options, context_, files_read_),
                 input.name());
    }
    return linker.take();
  }

  std::string compile_for(const Machine &machine) {
    const std::unique_ptr<llvm::Module> module = read_program(machine.has_fma());
    llvm::raw_ostream &remarks = request_.build.remarks ? llvm::errs() : llvm::nulls();
    if (request_.targets.size() > 1) {
      remarks << "For " << machine.name() << ":\n";
    }
    run_pipeline(*module,
                 {machine, request_.build, request_.debug, request_.table_symbol, remarks});

    if (request_.product == Product::llvm_text) {
      return print_llvm(*module);
    }
    if (request_.product == Product::assembly) {
      return generate_code(*module, machine.llvm(), llvm::CodeGenFileType::AssemblyFile);
    }
    std::string object = generate_code(*module, machine.llvm(), llvm::CodeGenFileType::ObjectFile);
    check_imports(object);
    return request_.product == Product::linked_table ? object : link_shared_object(object);
  }

  void add_output(const std::string &path, std::string bytes) {
    if (context_.getDiagHandlerPtr()->HasErrors) {
      fail_build();
    }
    output_paths_.push_back(path);
    outputs_.push_back(std::move(bytes));
  }

  void write_files() {
    llvm::sort(files_read_);
    files_read_.erase(llvm::unique(files_read_), files_read_.end());
    if (!request_.dependency_file.empty()) {
      std::string rule = dependency_rule(output_paths_, files_read_);
      add_output(request_.dependency_file, std::move(rule));
    }
    for (const std::string &output : output_paths_) {
      for (const std::string &input : files_read_) {
        if (llvm::sys::fs::equivalent(output, input) && llvm::sys::fs::is_regular_file(input)) {
          fail_usage("the output ", output, " would replace the input ", input);
        }
      }
    }
    for (const auto &[path, bytes] : llvm::zip(output_paths_, outputs_)) {
      write_output(path, bytes);
    }
  }

  const BuildRequest &request_;
  llvm::LLVMContext context_;
  std::vector<Input> inputs_;
  std::vector<Input> headers_;
  std::vector<std::string> files_read_;
  std::vector<std::string> output_paths_;
  std::vector<std::string> outputs_;
};

} // namespace

void build(const BuildRequest &request) { Build(request).run(); }

} // namespace cpudev::compiler
