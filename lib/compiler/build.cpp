#include "build.hpp"

#include "codegen/machine_code.hpp"
#include "codegen/shared_object.hpp"
#include "codegen/variant_list.hpp"
#include "common/context.hpp"
#include "common/failure.hpp"
#include "common/files.hpp"
#include "describe_program.hpp"
#include "frontend/clang_module.hpp"
#include "frontend/close_program.hpp"
#include "frontend/keep_kernels.hpp"
#include "frontend/launcher_header.hpp"
#include "frontend/objects.hpp"
#include "frontend/opencl_c.hpp"
#include "frontend/spirv.hpp"
#include "ir/debug_marks.hpp"
#include "ir/machine.hpp"
#include "parts.hpp"
#include "pass_runner.hpp"
#include "target/input_bundle.hpp"
#include "target/spirv.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cpudev::compiler {
namespace {

/// Twice the library's limit on a build's inputs, which leaves room for their sizes.
constexpr std::size_t largest_bundle = std::size_t{512} << 20;

class Build {
public:
  explicit Build(const BuildRequest &request)
      : request_(request), context_(llvm::errs(), request.product == Product::llvm_text),
        launchers_(request.kernels), clang_arguments_(request.build.clang_arguments) {
    clang_arguments_.push_back("-cl-std=" + request.build.language);
  }

  void run() {
    const std::vector<Machine> machines = distinct_machines();
    read_files();
    if (request_.product == Product::object) {
      add_output(request_.output, write_object(*read_program(false)));
    } else if (request_.product == Product::nothing) {
      check_only(machines.front());
    } else if (request_.product == Product::preprocessed_source) {
      add_output(request_.output, preprocess(machines.front().has_fma()));
    } else if (request_.product == Product::linked_table) {
      add_output(request_.output, link_tables(machines));
    } else {
      for (const Machine &machine : machines) {
        add_output(request_.targets.size() == 1 ? request_.output : variant_path(machine),
                   compile_for(machine, ""));
      }
    }
    if (!request_.launcher_header.empty()) {
      add_output(request_.launcher_header, launchers_.text(request_.table_symbol));
    }
    write_files();
  }

private:
  std::vector<Machine> distinct_machines() const {
    std::vector<Machine> machines;
    for (const std::string &target : request_.targets) {
      Machine machine(target, request_.build.optimize);
      const auto is_same = [&](auto &other) { return other.name() == machine.name(); };
      if (llvm::none_of(machines, is_same)) {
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
    for (const SpecConstantText &constant : request_.spec_constants) {
      apply_spec_constant(constant, inputs_);
    }
    if (request_.product == Product::preprocessed_source || !request_.launcher_header.empty()) {
      require_sources(request_.launcher_header.empty() ? "-E" : "--emit-header");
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

  SourceOptions source_options(bool has_fma) {
    const bool is_repeat = std::exchange(has_read_sources_, true);
    return {.clang_arguments = clang_arguments_,
            .headers = headers_,
            .debug_info = request_.build.has_debug_info,
            .is_checked = request_.build.checks != 0,
            .shows_variables = shows_variables(request_.build),
            .has_fma = has_fma,
            .repeated = is_repeat,
            .launchers = is_repeat || request_.launcher_header.empty() ? nullptr : &launchers_};
  }

  std::string preprocess(bool has_fma) {
    const SourceOptions options = source_options(has_fma);
    std::string text;
    for (const Input &input : inputs_) {
      text += preprocess_source(input, options, context_, files_read_);
    }
    return text;
  }

  void require_sources(const char *option) const {
    for (const Input &input : inputs_) {
      if (is_object(input) || target::is_spirv(input.bytes)) {
        fail_usage(option, " needs sources, and ", input.name(), " is compiled");
      }
    }
  }

  /// Sources are parsed anew for each target, since their macros say whether it has FMA.
  std::unique_ptr<llvm::Module> link_inputs(bool has_fma) {
    const SourceOptions options = source_options(has_fma);
    const SpirvOptions spirv_options{request_.spirv_translator,
                                     request_.build.has_debug_info || request_.build.checks != 0};
    ObjectLinker linker;
    for (const Input &input : inputs_) {
      linker.add(is_object(input) ? read_object(input, context_)
                 : target::is_spirv(input.bytes)
                     ? translate_spirv(input, spirv_options, context_)
                     : compile_source(input, options, context_, files_read_),
                 input.name());
    }
    return linker.take();
  }

  std::unique_ptr<llvm::Module> read_program(bool has_fma) {
    if (request_.kernels.empty()) {
      return link_inputs(has_fma);
    }
    const Input &first = inputs_.front();
    std::unique_ptr<llvm::Module> module = inputs_.size() == 1 && is_object(first)
                                               ? open_object(first.bytes, first.name(), context_)
                                               : link_inputs(has_fma);
    keep_kernels(*module, request_.kernels);
    return module;
  }

  std::unique_ptr<llvm::Module> read_kernels(const Machine &machine) {
    const bool may_warn = !has_read_sources_ && request_.warns_of_no_kernel &&
                          !llvm::is_contained(clang_arguments_, "-w");
    std::unique_ptr<llvm::Module> module = read_program(machine.has_fma());
    if (may_warn && llvm::none_of(*module, is_kernel)) {
      llvm::errs() << "cpudev-cc: warning: " << inputs_.front().name()
                   << " has no kernel; a function needs the word \"kernel\" to be launched\n";
    }
    return module;
  }

  void check_only(const Machine &machine) {
    read_program(machine.has_fma());
    check_no_errors(context_);
  }

  std::string link_tables(std::span<const Machine> machines) {
    std::vector<std::string> symbols;
    std::vector<std::string> objects;
    for (const Machine &machine : machines) {
      if (machine.llvm().getTargetTriple() != machines.front().llvm().getTargetTriple()) {
        fail_usage("one object cannot hold both ", machines.front().name(), " and ",
                   machine.name());
      }
      const bool is_alone = request_.targets.size() == 1;
      symbols.push_back(concat(request_.table_symbol, is_alone ? "" : "." + machine.name()));
      objects.push_back(compile_for(machine, symbols.back()));
    }
    objects.push_back(variant_list(request_.table_symbol + "_variants", symbols, machines.front()));
    return merge_objects(objects);
  }

  std::string compile_for(const Machine &machine, const std::string &table_symbol) {
    const std::unique_ptr<llvm::Module> owner = read_kernels(machine);
    llvm::Module &module = *owner;
    llvm::raw_ostream &remarks = request_.build.remarks ? llvm::errs() : llvm::nulls();
    if (request_.targets.size() > 1) {
      remarks << "For " << machine.name() << ":\n";
    }
    const PassRun run{machine, request_.build, request_.debug, table_symbol, remarks};
    if (request_.product == Product::kernel_library || may_defer()) {
      return make_library(module, run);
    }
    run_pipeline(module, run);
    if (request_.product == Product::llvm_text) {
      return print_llvm(module);
    }
    if (request_.product == Product::assembly) {
      return generate_code(module, machine.llvm(), llvm::CodeGenFileType::AssemblyFile);
    }
    std::string object = generate_code(module, machine.llvm(), llvm::CodeGenFileType::ObjectFile);
    check_imports(object);
    return object;
  }

  /// An input that is one already stays as it is, since the build cache knows forms by its bytes.
  std::string closed_object(llvm::Module &module) const {
    const std::size_t values = module.size() + module.global_size();
    const bool has_constructors = module.getNamedGlobal("llvm.global_ctors") != nullptr;
    close_program(module);
    const bool is_unchanged = !has_constructors && inputs_.size() == 1 && is_object(inputs_[0]) &&
                              request_.kernels.empty() &&
                              module.size() + module.global_size() == values;
    return is_unchanged ? inputs_[0].bytes : write_object(module);
  }

  bool may_defer() const {
    return request_.product == Product::manifest || request_.product == Product::fallback_library;
  }

  /// Or a manifest, if the request asks for one and that would hide nothing from the user.
  std::string make_library(llvm::Module &module, const PassRun &run) {
    const PassDebugging &debug = request_.debug;
    const bool shows_passes =
        debug.time_passes || !debug.print_before.empty() || !debug.print_after.empty();
    std::string object;
    if (may_defer() || request_.embeds_bitcode ||
        (!shows_passes && llvm::count_if(module, is_kernel) > 1)) {
      object = closed_object(module);
    }
    ProgramDescription program;
    std::vector<Part> parts;
    bool is_deferred = false;
    const auto decide = [&](const llvm::Module &checked, Compilation &compilation) {
      program = describe_program(checked, compilation);
      program.manifest.object = std::move(object);
      is_deferred = may_defer() && program.is_sure_to_compile &&
                    !program.manifest.kernels.empty() && !request_.build.remarks && !shows_passes;
      if (program.is_divisible && !shows_passes && !program.manifest.object.empty()) {
        parts = divide_into_parts(program.manifest.kernels);
      }
      const bool goes_on = !is_deferred && parts.size() <= 1;
      if (goes_on && program.is_divisible && request_.embeds_bitcode) {
        compilation.part.manifest = program.manifest.encode();
      }
      return goes_on;
    };
    std::vector<std::string> objects;
    if (run_pipeline(module, run, decide)) {
      objects = program.is_divisible
                    ? generate_in_pieces(module, run.machine, request_.jobs)
                    : std::vector{generate_code(module, run.machine.llvm(),
                                                llvm::CodeGenFileType::ObjectFile)};
    } else if (!is_deferred) {
      objects = compile_parts(program.manifest, parts, request_, run.machine);
    } else if (request_.product == Product::fallback_library) {
      BuildRequest quick = request_;
      quick.build.has_debug_info = shows_variables(request_.build);
      quick.build.optimize = false;
      quick.embeds_bitcode = program.manifest.has_fallback_code = true;
      objects = compile_parts(program.manifest, parts, quick,
                              Machine(run.machine, llvm::CodeGenOptLevel::None));
    } else {
      return program.manifest.encode();
    }
    llvm::for_each(objects, check_imports);
    return link_shared_object(objects);
  }

  void add_output(const std::string &path, std::string bytes) {
    check_no_errors(context_);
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
    llvm::StringSet<> written;
    for (const std::string &output : output_paths_) {
      llvm::SmallString<256> absolute(output);
      or_fail(llvm::errorCodeToError(llvm::sys::fs::make_absolute(absolute)), output, ": ");
      llvm::sys::path::remove_dots(absolute);
      if (!written.insert(absolute).second && output != "-" && !output.starts_with("/dev/")) {
        fail_usage("two outputs are both named ", output);
      }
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
  Context context_;
  LauncherHeader launchers_;
  std::vector<std::string> clang_arguments_;
  bool has_read_sources_ = false;
  std::vector<Input> inputs_;
  std::vector<Input> headers_;
  std::vector<std::string> files_read_;
  std::vector<std::string> output_paths_;
  std::vector<std::string> outputs_;
};

} // namespace

void build(const BuildRequest &request) { Build(request).run(); }

} // namespace cpudev::compiler
