#include "parts.hpp"

#include "codegen/machine_code.hpp"
#include "codegen/module_pieces.hpp"
#include "common/context.hpp"
#include "frontend/keep_kernels.hpp"
#include "frontend/objects.hpp"
#include "pass_runner.hpp"

#include <llvm/Support/Threading.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <functional>
#include <numeric>
#include <system_error>
#include <thread>

#include <pthread.h>

namespace cpudev::compiler {
namespace {

/// Even an empty kernel has loops and records, which cost as much as this many instructions.
constexpr std::uint64_t cost_of_any_kernel = 200;
/// A module of its own costs a few milliseconds, which should be a small share of a part's time.
constexpr std::uint64_t cheapest_part = 600;
/// Each part reads all of the program's declarations.
constexpr std::uint64_t most_parts = 256;

std::uint64_t cost_of(Part kernels) {
  std::uint64_t cost = 0;
  for (const target::ManifestKernel &kernel : kernels) {
    cost += cost_of_any_kernel + kernel.instructions;
  }
  return cost;
}

/// LLVM expects a main thread's usual stack. Under `ulimit -s unlimited`, new threads get only 2
/// MiB.
void give_new_threads_deep_stacks() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{8} << 20);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

/// Makes one ELF object, with a machine that no other thread is using.
struct ObjectTask {
  std::uint64_t cost;
  std::function<std::string(const Machine &, llvm::raw_ostream &log)> run;
};

class TaskRunner {
public:
  explicit TaskRunner(std::span<const ObjectTask> tasks)
      : tasks_(tasks), results_(tasks.size()), order_(tasks.size()) {
    // The dearest go first, so that no thread is left with one at the end.
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, std::greater{}, [&](std::size_t task) { return tasks[task].cost; });
  }

  /// Any number of threads may call this at once, each with a machine of its own.
  void work(const Machine &machine) {
    for (std::size_t next = next_++; next < order_.size(); next = next_++) {
      Result &result = results_[order_[next]];
      llvm::raw_string_ostream log(result.log);
      try {
        result.object = tasks_[order_[next]].run(machine, log);
      } catch (...) {
        result.failure = std::current_exception();
      }
    }
  }

  std::vector<std::string> take_objects() {
    std::vector<std::string> objects;
    for (Result &result : results_) {
      llvm::errs() << result.log;
      if (result.failure) {
        std::rethrow_exception(result.failure);
      }
      objects.push_back(std::move(result.object));
    }
    return objects;
  }

private:
  struct Result {
    std::string object;
    std::string log;
    std::exception_ptr failure;
  };

  std::span<const ObjectTask> tasks_;
  std::vector<Result> results_;
  std::vector<std::size_t> order_;
  std::atomic<std::size_t> next_{0};
};

/// The calling thread works with `own_machine`, and each of the others with a copy.
std::vector<std::string> run_tasks(std::span<const ObjectTask> tasks, const Machine &own_machine,
                                   unsigned jobs) {
  const std::size_t thread_count =
      std::min<std::size_t>(tasks.size(), llvm::hardware_concurrency(jobs).compute_thread_count());
  const std::deque<Machine> machines(thread_count - 1, own_machine);
  give_new_threads_deep_stacks();
  TaskRunner runner(tasks);
  {
    std::vector<std::jthread> threads;
    for (const Machine &machine : machines) {
      try {
        threads.emplace_back([&runner, &machine] { runner.work(machine); });
      } catch (const std::system_error &) {
        break; // A limit on threads costs only time.
      }
    }
    runner.work(own_machine);
  }
  return runner.take_objects();
}

std::string compile_part(const target::Manifest &program, Part part, const BuildRequest &request,
                         const Machine &machine, llvm::raw_ostream &log) {
  Context context(log, false);
  const std::unique_ptr<llvm::Module> module = open_object(program.object, "bitcode", context);
  std::vector<std::string> names;
  for (const target::ManifestKernel &kernel : part) {
    names.push_back(kernel.signature.name);
  }
  keep_kernels(*module, names);

  LibraryPart place{.first_kernel = static_cast<std::size_t>(part.data() - program.kernels.data()),
                    .kernels_in_all_parts = program.kernels.size()};
  if (place.first_kernel == 0 && request.embeds_bitcode) {
    place.manifest = program.encode();
  }
  llvm::raw_null_ostream no_remarks;
  run_pipeline(*module, {machine, request.build, request.debug, "",
                         request.build.remarks ? log : no_remarks, std::move(place)});
  return generate_code(*module, machine.llvm(), llvm::CodeGenFileType::ObjectFile);
}

} // namespace

std::vector<Part> divide_into_parts(std::span<const target::ManifestKernel> kernels) {
  const std::uint64_t enough = std::max(cheapest_part, cost_of(kernels) / most_parts);
  std::vector<Part> parts;
  while (!kernels.empty()) {
    std::size_t count = 0;
    for (std::uint64_t cost = 0; count < kernels.size() && cost < enough; ++count) {
      cost += cost_of(kernels.subspan(count, 1));
    }
    parts.push_back(kernels.first(count));
    kernels = kernels.subspan(count);
  }
  return parts;
}

std::vector<std::string> compile_parts(const target::Manifest &program, std::span<const Part> parts,
                                       const BuildRequest &request, const Machine &machine) {
  std::vector<ObjectTask> tasks;
  for (const Part part : parts) {
    tasks.push_back({cost_of(part), [&, part](const Machine &own, llvm::raw_ostream &log) {
                       return compile_part(program, part, request, own, log);
                     }});
  }
  return run_tasks(tasks, machine, request.jobs);
}

std::vector<std::string> generate_in_pieces(llvm::Module &module, const Machine &machine,
                                            unsigned jobs) {
  const ModulePieces pieces(module);
  const auto generate = [&](std::size_t piece, const Machine &own, llvm::raw_ostream &log) {
    constexpr auto type = llvm::CodeGenFileType::ObjectFile;
    if (piece == 0) {
      return generate_code(module, own.llvm(), type);
    }
    Context context(log, false);
    return generate_code(*pieces.read(piece, context), own.llvm(), type);
  };
  std::vector<ObjectTask> tasks;
  for (const std::uint64_t size : pieces.sizes()) {
    tasks.push_back({size, std::bind_front(generate, tasks.size())});
  }
  return run_tasks(tasks, machine, jobs);
}

} // namespace cpudev::compiler
