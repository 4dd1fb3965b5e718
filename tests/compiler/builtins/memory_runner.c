/* memory_runner LIBRARY KERNEL ITEMS GROUP FILE: runs a kernel whose one parameter points to the
 * contents of FILE. It needs only libc, so that it is quick to build for another CPU. */
#include <cpudev/kernel.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static _Alignas(128) char local_memory[1 << 16];
static _Alignas(128) char item_memory[1 << 22];

static int run(const cpudev_kernel_desc *kernel, uint64_t items, uint64_t group, void *memory) {
  const uint32_t cancelled = 0;
  const cpudev_kernel_services services = {.struct_size = sizeof services};
  const cpudev_kernel_state state = {.struct_size = sizeof state,
                                     .rank = 1,
                                     .global_size = {items, 1, 1},
                                     .local_size = {group, 1, 1},
                                     .group_count = {(items - 1) / group + 1, 1, 1},
                                     .local_memory_size = kernel->local_memory_size,
                                     .arguments = (const void *)&memory,
                                     .local_memory = local_memory,
                                     .services = &services,
                                     .cancelled = &cancelled,
                                     .item_memory = item_memory};
  return kernel->entry(&state, 0, state.group_count[0]) != 0;
}

int main(int argc, char **argv) {
  void *library = argc == 6 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (library == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  const cpudev_library *table =
      ((const cpudev_library *(*)(void))dlsym(library, "cpudev_library_table"))();
  const int file = open(argv[5], O_RDWR);
  if (file < 0) {
    return 1;
  }
  void *memory =
      mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  for (uint32_t i = 0; memory != MAP_FAILED && i < table->kernel_count; ++i) {
    if (strcmp(table->kernels[i]->name, argv[2]) == 0) {
      return run(table->kernels[i], strtoull(argv[3], NULL, 10), strtoull(argv[4], NULL, 10),
                 memory);
    }
  }
  return 1;
}
