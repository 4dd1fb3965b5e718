/* bare_runner LIBRARY REQUESTS: runs kernels as docs/reference/kernel-format.md says to, and writes
 * MOST_ITEMS numbers for each request. It needs only libc, so that it is quick to build for another
 * CPU. */
#include "language.h"

#include <cpudev/kernel.h>

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static _Alignas(128) char local_memory[1 << 16];
static _Alignas(128) char item_memory[1 << 22];

static int run(const cpudev_kernel_desc *kernel, request *wanted) {
  uint32_t out[MOST_ITEMS] = {0};
  const uint32_t cancelled = 0;
  const cpudev_kernel_services services = {.struct_size = sizeof services};
  wanted->arguments.out = out;
  cpudev_kernel_state state = {.struct_size = sizeof state,
                               .rank = wanted->shape.rank,
                               .local_memory_size = kernel->local_memory_size,
                               .arguments = &wanted->arguments,
                               .local_memory = local_memory,
                               .services = &services,
                               .cancelled = &cancelled,
                               .item_memory = item_memory};
  uint64_t groups = 1;
  for (int axis = 0; axis < 3; ++axis) {
    state.global_offset[axis] = wanted->shape.offset[axis];
    state.global_size[axis] = wanted->shape.size[axis];
    state.local_size[axis] = wanted->shape.group[axis];
    state.group_count[axis] = (state.global_size[axis] - 1) / state.local_size[axis] + 1;
    groups *= state.group_count[axis];
  }
  return kernel->entry(&state, 0, groups / 2) != 0 ||
         kernel->entry(&state, groups / 2, groups) != 0 || fwrite(out, sizeof out, 1, stdout) != 1;
}

int main(int argc, char **argv) {
  void *library = argc == 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (library == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  const cpudev_library *table =
      ((const cpudev_library *(*)(void))dlsym(library, "cpudev_library_table"))();
  FILE *requests = fopen(argv[2], "rb");
  if (requests == NULL) {
    return 1;
  }
  int failed = 0;
  for (request wanted; !failed && fread(&wanted, sizeof wanted, 1, requests) == 1;) {
    for (uint32_t i = 0; i < table->kernel_count; ++i) {
      if (strcmp(table->kernels[i]->name, wanted.kernel) == 0) {
        failed = run(table->kernels[i], &wanted);
      }
    }
  }
  fclose(requests);
  return failed;
}
