// An OpenCL layer that times a program's builds and launches, in the same way on every runtime.
//
// The loader inserts it when OPENCL_LAYERS names it. It appends lines to the file $BENCH_CL_LOG:
//
//   build  WALL CPU SOURCE                       a call that makes or builds a program
//   first  WALL CPU SOURCE KERNEL                clCreateKernel, or a first launch's excess
//   launch WALL CPU SOURCE KERNEL GLOBAL LOCAL   a launch, from its enqueue to the end of clFinish
//
// Times are in nanoseconds. SOURCE numbers a source text, and passes to the programs that are
// linked from it or loaded from its binary.
//
// A runtime may compile a kernel when it first meets a launch shape. The layer therefore runs such
// a launch twice, from the same buffer contents. The second run is the launch, and what the first
// took beyond that is building. Noise can make that excess negative; it is kept so that sums are
// unbiased. Kernels must have no effect outside their buffer arguments, but for writing images that
// they do not read.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace {

struct Times {
  std::int64_t wall;
  std::int64_t cpu;

  Times operator-(const Times &other) const { return {wall - other.wall, cpu - other.cpu}; }
};

struct Program {
  int source = 0;
  std::set<std::string> launches_seen;
};

struct Kernel {
  std::string name;
  Program *program = nullptr;
  std::map<cl_uint, cl_mem> writable_arguments;
};

struct State {
  // Hooks take turns, so that one thread's work is not in another's times.
  std::mutex turn;
  std::ofstream log;
  int source_count = 0;
  std::map<cl_program, Program> programs;
  std::map<std::size_t, int> source_of_binary;
  std::map<cl_kernel, Kernel> kernels;

  // A runtime may destroy a buffer on any thread, during a hook's turn.
  std::mutex buffers_mutex;
  std::set<cl_mem> writable_buffers;
};

// The state is never destroyed, since programs call OpenCL from their own exit handlers.
State &state() {
  static auto *const instance = new State;
  return *instance;
}

const cl_icd_dispatch *runtime;

void require(cl_int status, const char *action) {
  if (status != CL_SUCCESS) {
    std::fprintf(stderr, "timing layer: OpenCL error %d while %s\n", status, action);
    std::abort();
  }
}

// CPU time includes the children that have ended, since a compiler may be one.
Times now() {
  timespec own{};
  rusage children{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
  getrusage(RUSAGE_CHILDREN, &children);
  const std::int64_t seconds = own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec;
  const std::int64_t microseconds = children.ru_utime.tv_usec + children.ru_stime.tv_usec;
  return {std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(),
          (seconds * 1'000'000'000) + (microseconds * 1000) + own.tv_nsec};
}

template <typename... Fields> void record(const char *kind, Times times, const Fields &...fields) {
  std::ofstream &log = state().log;
  log << kind << ' ' << times.wall << ' ' << times.cpu;
  ((log << ' ' << fields), ...);
  log << '\n' << std::flush;
}

std::size_t hash_binary(const unsigned char *bytes, std::size_t size) {
  return std::hash<std::string_view>()({reinterpret_cast<const char *>(bytes), size});
}

// Programs

// A new program may have the handle of one that was released.
void add_program(cl_program program, int source, Times times) {
  state().programs[program] = {source, {}};
  record("build", times, source);
}

cl_program create_with_source(cl_context context, cl_uint count, const char **strings,
                              const size_t *lengths, cl_int *status) {
  const std::scoped_lock lock(state().turn);
  const Times start = now();
  cl_program program = runtime->clCreateProgramWithSource(context, count, strings, lengths, status);
  add_program(program, ++state().source_count, now() - start);
  return program;
}

cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                              const size_t *sizes, const unsigned char **binaries,
                              cl_int *binary_status, cl_int *status) {
  const std::scoped_lock lock(state().turn);
  const int source = state().source_of_binary[hash_binary(binaries[0], sizes[0])];
  const Times start = now();
  cl_program program = runtime->clCreateProgramWithBinary(context, count, devices, sizes, binaries,
                                                          binary_status, status);
  add_program(program, source, now() - start);
  return program;
}

// The hook of any call that works on the program in its first argument.
template <auto Call, typename... Arguments>
cl_int work_on_program(cl_program program, Arguments... arguments) {
  const std::scoped_lock lock(state().turn);
  const Times start = now();
  const cl_int status = (runtime->*Call)(program, arguments...);
  record("build", now() - start, state().programs[program].source);
  return status;
}

cl_program link_program(cl_context context, cl_uint device_count, const cl_device_id *devices,
                        const char *options, cl_uint input_count, const cl_program *inputs,
                        void (*notify)(cl_program, void *), void *data, cl_int *status) {
  const std::scoped_lock lock(state().turn);
  const int source = state().programs[inputs[0]].source;
  const Times start = now();
  cl_program program = runtime->clLinkProgram(context, device_count, devices, options, input_count,
                                              inputs, notify, data, status);
  add_program(program, source, now() - start);
  return program;
}

// A runtime that compiles on demand has to compile when it is asked for a binary.
cl_int get_program_info(cl_program program, cl_program_info name, size_t size, void *value,
                        size_t *size_out) {
  const cl_int status =
      work_on_program<&cl_icd_dispatch::clGetProgramInfo>(program, name, size, value, size_out);
  if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value != nullptr) {
    const std::scoped_lock lock(state().turn);
    std::size_t bytes = 0;
    require(
        runtime->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr),
        "asking for a binary's size");
    state().source_of_binary[hash_binary(*static_cast<unsigned char **>(value), bytes)] =
        state().programs[program].source;
  }
  return status;
}

// Kernels

void add_kernel(cl_kernel kernel, cl_program program) {
  std::size_t size = 0;
  require(runtime->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, nullptr, &size),
          "asking for a kernel's name");
  std::vector<char> name(size);
  require(runtime->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name.data(), nullptr),
          "asking for a kernel's name");
  state().kernels[kernel] = {name.data(), &state().programs[program], {}};
}

cl_kernel create_kernel(cl_program program, const char *name, cl_int *status) {
  const std::scoped_lock lock(state().turn);
  const Times start = now();
  cl_kernel kernel = runtime->clCreateKernel(program, name, status);
  record("first", now() - start, state().programs[program].source, name);
  if (kernel != nullptr) {
    add_kernel(kernel, program);
  }
  return kernel;
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count_out) {
  cl_uint count = 0;
  const cl_int status =
      work_on_program<&cl_icd_dispatch::clCreateKernelsInProgram>(program, room, kernels, &count);
  const std::scoped_lock lock(state().turn);
  for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < count; ++i) {
    add_kernel(kernels[i], program);
  }
  if (count_out != nullptr) {
    *count_out = count;
  }
  return status;
}

// The answer may depend on the kernel's code, so a runtime may compile to give it.
cl_int get_work_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                           size_t size, void *value, size_t *size_out) {
  const std::scoped_lock lock(state().turn);
  const Kernel &known = state().kernels.at(kernel);
  const Times start = now();
  const cl_int status =
      runtime->clGetKernelWorkGroupInfo(kernel, device, name, size, value, size_out);
  record("first", now() - start, known.program->source, known.name);
  return status;
}

// Buffers

void forget_buffer(cl_mem buffer, void * /*data*/) {
  const std::scoped_lock lock(state().buffers_mutex);
  state().writable_buffers.erase(buffer);
}

template <auto Call, typename Parent, typename... Arguments>
cl_mem create_buffer(Parent parent, cl_mem_flags flags, Arguments... arguments) {
  cl_mem buffer = (runtime->*Call)(parent, flags, arguments...);
  if (buffer != nullptr && (flags & CL_MEM_READ_ONLY) == 0) {
    require(runtime->clSetMemObjectDestructorCallback(buffer, forget_buffer, nullptr),
            "watching a buffer");
    const std::scoped_lock lock(state().buffers_mutex);
    state().writable_buffers.insert(buffer);
  }
  return buffer;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  const std::scoped_lock lock(state().turn);
  auto &arguments = state().kernels.at(kernel).writable_arguments;
  arguments.erase(index);
  if (value != nullptr && size == sizeof(cl_mem)) {
    cl_mem buffer = nullptr;
    std::memcpy(static_cast<void *>(&buffer), value, size);
    const std::scoped_lock buffers_lock(state().buffers_mutex);
    if (state().writable_buffers.contains(buffer)) {
      arguments[index] = buffer;
    }
  }
  return runtime->clSetKernelArg(kernel, index, size, value);
}

// The contents of the buffers that a kernel can write.
class Snapshot {
public:
  Snapshot(cl_command_queue queue, const Kernel &kernel) : queue_(queue) {
    for (const auto &[index, buffer] : kernel.writable_arguments) {
      std::size_t size = 0;
      require(runtime->clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr),
              "asking for a buffer's size");
      std::vector<char> &bytes = contents_[buffer];
      bytes.resize(size);
      require(runtime->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes.data(), 0,
                                           nullptr, nullptr),
              "saving a buffer");
    }
  }

  void restore() const {
    for (const auto &[buffer, bytes] : contents_) {
      require(runtime->clEnqueueWriteBuffer(queue_, buffer, CL_TRUE, 0, bytes.size(), bytes.data(),
                                            0, nullptr, nullptr),
              "restoring a buffer");
    }
  }

private:
  cl_command_queue queue_;
  std::map<cl_mem, std::vector<char>> contents_;
};

// Launches

std::string format_sizes(cl_uint rank, const size_t *sizes) {
  if (sizes == nullptr) {
    return "NULL";
  }
  std::string text;
  for (cl_uint i = 0; i < rank; ++i) {
    text += i == 0 ? "" : "x";
    text += std::to_string(sizes[i]);
  }
  return text;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
              const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
              cl_event *event) {
  const std::scoped_lock lock(state().turn);
  if (wait_count > 0) {
    require(runtime->clWaitForEvents(wait_count, waits), "waiting for a launch's events");
  }
  require(runtime->clFinish(queue), "emptying a queue");

  cl_int status = CL_SUCCESS;
  const auto run = [&](cl_event *event_out) {
    const Times start = now();
    status = runtime->clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, local, 0, nullptr,
                                             event_out);
    require(runtime->clFinish(queue), "running a kernel");
    return now() - start;
  };

  const Kernel &known = state().kernels.at(kernel);
  const std::string key =
      known.name + ' ' + format_sizes(rank, global) + ' ' + format_sizes(rank, local);
  Times times{};
  if (known.program->launches_seen.insert(key).second) {
    // Both runs follow a restore, so that both find the pages mapped and the caches alike.
    const Snapshot snapshot(queue, known);
    snapshot.restore();
    const Times first = run(nullptr);
    snapshot.restore();
    times = run(event);
    record("first", first - times, known.program->source, known.name);
  } else {
    times = run(event);
  }
  if (status == CL_SUCCESS) {
    record("launch", times, known.program->source, key);
  }
  return status;
}

} // namespace

extern "C" {

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info param_name,
                                                     size_t param_value_size, void *param_value,
                                                     size_t *param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION ||
      (param_value != nullptr && param_value_size < sizeof version)) {
    return CL_INVALID_VALUE;
  }
  if (param_value != nullptr) {
    std::memcpy(param_value, &version, sizeof version);
  }
  if (param_value_size_ret != nullptr) {
    *param_value_size_ret = sizeof version;
  }
  return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint num_entries,
                                                  const cl_icd_dispatch *target_dispatch,
                                                  cl_uint *num_entries_ret,
                                                  const cl_icd_dispatch **layer_dispatch_ret) {
  if (runtime != nullptr) {
    require(CL_INVALID_OPERATION, "joining a second OpenCL loader in one process");
  }
  const char *path = std::getenv("BENCH_CL_LOG");
  state().log.open(path == nullptr ? "" : path, std::ios::app);
  if (!state().log) {
    require(CL_INVALID_VALUE, "opening the file that BENCH_CL_LOG names");
  }
  runtime = target_dispatch;

  // The loader passes on the calls whose entries are null.
  using Table = cl_icd_dispatch;
  static Table hooks;
  hooks.clCreateProgramWithSource = create_with_source;
  hooks.clCreateProgramWithBinary = create_with_binary;
  hooks.clBuildProgram = work_on_program<&Table::clBuildProgram>;
  hooks.clCompileProgram = work_on_program<&Table::clCompileProgram>;
  hooks.clLinkProgram = link_program;
  hooks.clGetProgramInfo = get_program_info;
  hooks.clGetProgramBuildInfo = work_on_program<&Table::clGetProgramBuildInfo>;
  hooks.clCreateKernel = create_kernel;
  hooks.clCreateKernelsInProgram = create_kernels;
  hooks.clGetKernelWorkGroupInfo = get_work_group_info;
  hooks.clCreateBuffer = create_buffer<&Table::clCreateBuffer>;
  hooks.clCreateSubBuffer = create_buffer<&Table::clCreateSubBuffer>;
  hooks.clSetKernelArg = set_argument;
  hooks.clEnqueueNDRangeKernel = launch;
  *layer_dispatch_ret = &hooks;
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof hooks / sizeof(void *));
  return CL_SUCCESS;
}
}
