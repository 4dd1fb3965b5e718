// Runs named passes on a file of LLVM's IR, for tests and debugging. It is not installed.
#include "common/failure.hpp"
#include "inner_passes.hpp"
#include "pass_runner.hpp"
#include "pipeline.hpp"

#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/SourceMgr.h>

namespace cpudev::compiler {
namespace {

namespace cl = llvm::cl;

struct CommandLine {
  cl::OptionCategory category{"Options"};
  cl::opt<std::string> input{cl::Positional, cl::cat(category), cl::desc("FILE.ll"), cl::init("-")};
  cl::opt<std::string> passes{"passes", cl::cat(category),
                              cl::desc("Our passes and LLVM's, separated by commas")};
  cl::opt<std::string> target{"target", cl::cat(category), cl::desc("As for cpudev-cc"),
                              cl::init("x86-64-v3")};
  cl::opt<std::string> options{"options", cl::cat(category),
                               cl::desc("Build options, such as '--width 8'")};
  cl::opt<std::string> launch_shape{"launch-shape", cl::cat(category),
                                    cl::desc("As for cpudev-cc")};
  cl::opt<std::string> table_symbol{"table-symbol", cl::cat(category),
                                    cl::desc("As for cpudev-cc")};
  cl::list<std::string> print_before{"print-before", cl::cat(category),
                                     cl::desc("Print the IR before this pass")};
  cl::list<std::string> print_after{"print-after", cl::cat(category),
                                    cl::desc("Print the IR after this pass")};
  cl::opt<bool> time_passes{"time-passes", cl::cat(category),
                            cl::desc("Print the time of each pass")};
  cl::opt<bool> list_passes{"list-passes", cl::cat(category),
                            cl::desc("List our passes, and run none")};
};

/// A test need not spell out the machine's triple and data layout.
std::unique_ptr<llvm::Module> read_module(const std::string &path, const Machine &machine,
                                          llvm::LLVMContext &context) {
  llvm::SMDiagnostic fault;
  std::unique_ptr<llvm::Module> module = llvm::parseIRFile(path, fault, context);
  if (!module) {
    fault.print("cpudev-opt", llvm::errs());
    fail_build();
  }
  if (module->getTargetTriple().empty()) {
    module->setTargetTriple(machine.llvm().getTargetTriple().str());
    module->setDataLayout(machine.llvm().createDataLayout());
  }
  if (llvm::verifyModule(*module, &llvm::errs())) {
    fail_build(path, " is not valid IR");
  }
  return module;
}

void run(const CommandLine &command) {
  if (command.list_passes) {
    for (const Pass &pass : llvm::concat<const Pass>(pipeline(), inner_passes())) {
      llvm::outs() << pass.name << '\n';
    }
    return;
  }
  if (command.passes.empty()) {
    fail_usage("name the passes with --passes; --list-passes shows them");
  }
  target::BuildOptions options = target::BuildOptions::parse(command.options);
  options.launch_shape = target::LaunchShape::parse(command.launch_shape);
  if (!command.launch_shape.empty() && !options.launch_shape) {
    fail_usage('"', command.launch_shape, "\" is not the shape of a launch");
  }
  const Machine machine(command.target, options.optimize);
  const PassDebugging debug{{command.print_before.begin(), command.print_before.end()},
                            {command.print_after.begin(), command.print_after.end()},
                            command.time_passes,
                            /*verify_each=*/true};
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = read_module(command.input, machine, context);
  run_passes(*module, command.passes,
             {machine, options, debug, command.table_symbol, llvm::errs()});
  llvm::outs() << *module;
}

} // namespace
} // namespace cpudev::compiler

int main(int argc, char **argv) {
  using namespace cpudev::compiler;
  const llvm::InitLLVM crash_reports(argc, argv);
  // LLVM's library has registered options of these names, for passes of its own.
  for (const char *name : {"print-before", "print-after", "time-passes"}) {
    cl::getRegisteredOptions().lookup(name)->removeArgument();
  }
  CommandLine command;
  cl::HideUnrelatedOptions(command.category);
  cl::ParseCommandLineOptions(argc, argv, "Runs passes of cpudev-cc on IR\n");
  try {
    run(command);
    return exit_built;
  } catch (const std::exception &error) {
    if (*error.what() != '\0') {
      llvm::errs() << "cpudev-opt: error: " << error.what() << '\n';
    }
    return exit_build_failed;
  }
}
