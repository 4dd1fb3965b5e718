#include "parts.hpp"

#include "codegen/machine_code.hpp"
#include "common/context.hpp"
#include "frontend/keep_kernels.hpp"
#include "frontend/objects.hpp"
#include "pass_runner.hpp"

#include <llvm/Support/Threading.h>

#include <atomic>
#include <deque>
#include <exception>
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

class PartCompiler {
public:
  PartCompiler(const target::Manifest &program, std::span<const Part> parts,
               const BuildRequest &request)
      : program_(program), parts_(parts), request_(request), results_(parts.size()),
        order_(parts.size()) {
    // The dearest go first, so that no thread is left with one at the end.
    std::iota(order_.begin(), order_.end(), 0);
    llvm::sort(order_, [&](std::size_t left, std::size_t right) {
      return cost_of(parts[left]) > cost_of(parts[right]);
    });
  }

  /// Any number of threads may call this at once, each with a machine of its own.
  void work(const Machine &machine) {
    for (std::size_t next = next_++; next < order_.size(); next = next_++) {
      Result &result = results_[order_[next]];
      llvm::raw_string_ostream log(result.log);
      try {
        result.object = compile(parts_[order_[next]], machine, log);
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

  std::string compile(Part part, const Machine &machine, llvm::raw_ostream &log) const {
    Context context(log, false);
    const std::unique_ptr<llvm::Module> module = open_object(program_.object, "bitcode", context);
    std::vector<std::string> names;
    for (const target::ManifestKernel &kernel : part) {
      names.push_back(kernel.signature.name);
    }
    keep_kernels(*module, names);

    LibraryPart place{.first_kernel = static_cast<std::size_t>(part.data() - parts_[0].data()),
                      .kernels_in_all_parts = program_.kernels.size()};
    if (place.first_kernel == 0 && request_.embeds_bitcode) {
      place.manifest = program_.encode();
    }
    llvm::raw_null_ostream no_remarks;
    run_pipeline(*module, {machine, request_.build, request_.debug, "",
                           request_.build.remarks ? log : no_remarks, std::move(place)});
    return generate_code(*module, machine.llvm(), llvm::CodeGenFileType::ObjectFile);
  }

  const target::Manifest &program_;
  std::span<const Part> parts_;
  const BuildRequest &request_;
  std::vector<Result> results_;
  std::vector<std::size_t> order_;
  std::atomic<std::size_t> next_{0};
};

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
                                       const BuildRequest &request, const std::string &target) {
  const std::size_t thread_count = std::min<std::size_t>(
      parts.size(), llvm::hardware_concurrency(request.jobs).compute_thread_count());
  // Making a machine writes to LLVM's registry of targets, so all are made before any is used.
  std::deque<Machine> machines;
  while (machines.size() < thread_count) {
    machines.emplace_back(target, request.build.optimize);
  }
  give_new_threads_deep_stacks();
  PartCompiler compiler(program, parts, request);
  {
    std::vector<std::jthread> threads;
    for (const Machine &machine : llvm::drop_begin(machines)) {
      try {
        threads.emplace_back([&compiler, &machine] { compiler.work(machine); });
      } catch (const std::system_error &) {
        break; // A limit on threads costs only time.
      }
    }
    compiler.work(machines.front());
  }
  return compiler.take_objects();
}

} // namespace cpudev::compiler
