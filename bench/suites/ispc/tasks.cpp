// The three functions through which ISPC's `launch` and `sync` reach a task system, on OpenMP.
#include <omp.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace {

using Task = void (*)(void *data, int thread, int threads, int task, int tasks, int x, int y, int z,
                      int count_x, int count_y, int count_z);

// The memory that one function's launches hold until it syncs.
using Allocations = std::vector<void *>;

} // namespace

extern "C" {

void *ISPCAlloc(void **handle, int64_t size, int32_t alignment) {
  if (*handle == nullptr) {
    *handle = new Allocations;
  }
  const auto step = static_cast<size_t>(std::max(alignment, 64));
  void *memory = std::aligned_alloc(step, (static_cast<size_t>(size) / step + 1) * step);
  return static_cast<Allocations *>(*handle)->emplace_back(memory);
}

// Each kernel makes one launch and then syncs, so the tasks run at once, the caller taking part.
void ISPCLaunch(void ** /*handle*/, void *function, void *data, int count_x, int count_y,
                int count_z) {
  const int tasks = count_x * count_y * count_z;
#pragma omp parallel for schedule(runtime)
  for (int task = 0; task < tasks; ++task) {
    reinterpret_cast<Task>(function)(data, omp_get_thread_num(), omp_get_num_threads(), task, tasks,
                                     task % count_x, task / count_x % count_y,
                                     task / count_x / count_y, count_x, count_y, count_z);
  }
}

void ISPCSync(void *handle) {
  const auto *allocations = static_cast<Allocations *>(handle);
  for (void *memory : *allocations) {
    std::free(memory);
  }
  delete allocations;
}
}
