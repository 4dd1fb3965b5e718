#include "pass_runner.hpp"

#include "analysis/aliasing.hpp"
#include "common/failure.hpp"
#include "inner_passes.hpp"
#include "pipeline.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/Timer.h>

#include <deque>
#include <exception>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr StringLiteral every_pass = "all";

const Pass *find_pass(StringRef name) {
  for (const Pass &pass : llvm::concat<const Pass>(pipeline(), inner_passes())) {
    if (pass.name == name) {
      return &pass;
    }
  }
  return nullptr;
}

void check_pass_names(ArrayRef<std::string> names) {
  for (const std::string &name : names) {
    if (name != every_pass && find_pass(name) == nullptr) {
      fail_usage(
          "there is no pass \"", name, "\"; the passes are ",
          llvm::join(map_range(pipeline(), [](const Pass &pass) { return pass.name; }), ", "));
    }
  }
}

void print_if_asked(const Module &module, const Pass &pass, ArrayRef<std::string> asked,
                    StringRef when) {
  if (is_contained(asked, pass.name) || is_contained(asked, every_pass)) {
    buffer_ostream stream(errs());
    stream << "; *** IR " << when << ' ' << pass.name << " ***\n" << module;
  }
}

/// Wrong code must fail the build, and not the program that loads it.
void check_module(const Module &module, StringRef after) {
  std::string faults;
  if (raw_string_ostream stream(faults); verifyModule(module, &stream)) {
    fail_build("internal error: the code is invalid after ", after.str(), ": ", faults);
  }
}

class PassRunner {
public:
  explicit PassRunner(const PassRun &run)
      : debug_(run.debug), builder_(&run.machine.llvm()),
        compilation_{run.machine, run.options, run.table_symbol, run.remarks, {},
                     builder_,    functions_,  modules_,         run.part} {
    check_pass_names(debug_.print_before);
    check_pass_names(debug_.print_after);
    register_analyses();
  }

  void add(const Pass &pass) { passes_.addPass(Wrapper{{}, this, &pass}); }

  void add(StringRef names) {
    builder_.registerPipelineParsingCallback(
        [this](StringRef name, ModulePassManager &manager, ArrayRef<PassBuilder::PipelineElement>) {
          const Pass *pass = find_pass(name);
          if (pass != nullptr) {
            manager.addPass(Wrapper{{}, this, pass});
          }
          return pass != nullptr;
        });
    if (llvm::Error error = builder_.parsePassPipeline(passes_, names)) {
      fail_usage(toString(std::move(error)));
    }
  }

  /// Runs the passes added since the last call.
  void run(Module &module) {
    passes_.run(module, modules_);
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    passes_ = ModulePassManager();
  }

  Compilation &compilation() { return compilation_; }

private:
  struct Wrapper : PassInfoMixin<Wrapper> {
    PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const {
      // LLVM's pass manager has no code to unwind it, so a failure waits until it has returned.
      try {
        if (!runner->failure_) {
          runner->run_one(*pass, module);
        }
      } catch (...) {
        runner->failure_ = std::current_exception();
      }
      return PreservedAnalyses::none();
    }

    PassRunner *runner;
    const Pass *pass;
  };

  void register_analyses() {
    functions_.registerPass([] { return AddressSpaceAliasing(); });
    functions_.registerPass([this] {
      AAManager aliases = builder_.buildDefaultAAPipeline();
      aliases.registerFunctionAnalysis<AddressSpaceAliasing>();
      return aliases;
    });
    builder_.registerModuleAnalyses(modules_);
    builder_.registerCGSCCAnalyses(components_);
    builder_.registerFunctionAnalyses(functions_);
    builder_.registerLoopAnalyses(loops_);
    builder_.crossRegisterProxies(loops_, functions_, components_, modules_);
  }

  void run_one(const Pass &pass, Module &module) {
    print_if_asked(module, pass, debug_.print_before, "before");
    // One of LLVM's passes may have left results, for functions that ours will change.
    functions_.clear();
    {
      const TimeRegion timed(
          debug_.time_passes ? &timers_.emplace_back(pass.name, pass.name, report_) : nullptr);
      pass.run(module, compilation_);
    }
    print_if_asked(module, pass, debug_.print_after, "after");
    if (debug_.verify_each) {
      check_module(module, pass.name);
    }
  }

  const PassDebugging &debug_;
  PassBuilder builder_;
  LoopAnalysisManager loops_;
  FunctionAnalysisManager functions_;
  CGSCCAnalysisManager components_;
  ModuleAnalysisManager modules_;
  Compilation compilation_;
  ModulePassManager passes_;
  std::exception_ptr failure_;
  /// Prints itself when its last timer goes.
  TimerGroup report_{"cpudev", "Time in each pass"};
  std::deque<Timer> timers_;
};

} // namespace

bool run_pipeline(Module &module, const PassRun &run, Checkpoint checkpoint) {
  PassRunner runner(run);
  for (const Pass &pass : pipeline()) {
    runner.add(pass);
    if (checkpoint && pass.name == last_checking_pass) {
      runner.run(module);
      if (!checkpoint(module, runner.compilation())) {
        return false;
      }
    }
  }
  runner.run(module);
  check_module(module, "the last pass");
  return true;
}

void run_passes(Module &module, StringRef names, const PassRun &run) {
  PassRunner runner(run);
  runner.add(names);
  runner.run(module);
  check_module(module, "the last pass");
}

} // namespace cpudev::compiler
