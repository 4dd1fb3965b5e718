// in_ispc NAME LIBRARY: checks and times a workload of the suite `kernels`, with the kernel that
// `prepare` built from kernels/NAME.ispc for one target.
#include "suites/kernels/workload.hpp"

#include <dlfcn.h>

#include <functional>
#include <string>
#include <tuple>

namespace {

// Calls `kernel` with the leading arguments as these types, and then with `extra`.
template <class... Types, class... Extra>
std::function<void()> bind_call(void *kernel, const std::vector<Argument> &arguments,
                                Extra... extra) {
  auto next = arguments.begin();
  const auto take = [&]<class T>(T value) {
    if (next == arguments.end() || next->size != sizeof(T)) {
      bench_fail("the workload's arguments are not those of the ISPC kernel");
    }
    std::memcpy(static_cast<void *>(&value), &next++->bytes, sizeof(T));
    return value;
  };
  // Braces evaluate from left to right.
  const std::tuple<Types..., Extra...> values{take(Types{})..., extra...};
  return [=] { std::apply(reinterpret_cast<void (*)(Types..., Extra...)>(kernel), values); };
}

class IspcRuntime final : public Runtime {
public:
  IspcRuntime(std::string name, const char *path) : name_(std::move(name)) {
    void *library = dlopen(path, RTLD_NOW);
    kernel_ = library != nullptr ? dlsym(library, name_.c_str()) : nullptr;
    if (kernel_ == nullptr) {
      bench_fail("%s", dlerror());
    }
  }

  // Buffers start at different offsets in their pages, so that they do not share cache sets.
  void *create_buffer(const void *contents, size_t bytes) override {
    offset_ += 576;
    return std::memcpy(static_cast<char *>(bench_allocate(offset_ + bytes)) + offset_, contents,
                       bytes);
  }

  void read_buffer(void *buffer, void *contents, size_t bytes) override {
    std::memcpy(contents, buffer, bytes);
  }

  void add_copy(void *from, void *to, size_t bytes) override {
    commands_.emplace_back([=] { std::memcpy(to, from, bytes); });
  }

  void add_launch(Range range, const std::vector<Argument> &arguments) override {
    std::vector<Argument> passed = arguments;
    std::erase_if(passed, [](const Argument &argument) { return argument.is_local; });
    commands_.push_back(bind_kernel(range, passed));
  }

  void run() override {
    for (const auto &command : commands_) {
      command();
    }
  }

private:
  // An ISPC kernel takes the OpenCL kernel's arguments, and then any size that only the range has.
  std::function<void()> bind_kernel(const Range &range, const std::vector<Argument> &given) const {
    using P = void *;
    if (name_ == "black_scholes") {
      return bind_call<P, P, P, P, P, float, float, int>(kernel_, given);
    }
    if (name_ == "convolution") {
      return bind_call<P, P, P, int, int, int>(kernel_, given);
    }
    if (name_ == "mandelbrot") {
      return bind_call<P, int, int, float, float, float, int>(kernel_, given);
    }
    if (name_ == "reduce") {
      return bind_call<P, P, int>(kernel_, given, static_cast<int>(range.group[0]));
    }
    if (name_ == "sha1") {
      return bind_call<P, P>(kernel_, given, static_cast<int>(range.global[0]));
    }
    if (name_ == "spmv") {
      return bind_call<int, P, P, P, P, P>(kernel_, given);
    }
    bench_fail("the parameters of '%s' are not known", name_.c_str());
  }

  std::string name_;
  void *kernel_;
  size_t offset_ = 0;
  std::vector<std::function<void()>> commands_;
};

} // namespace

int main(int argc, char **argv) {
  const char *name = bench_argument(argc, argv, 1);
  IspcRuntime runtime(name, bench_argument(argc, argv, 2));
  Job job(runtime);
  find_workload(name).record_and_check(job);
  job.time();
}
