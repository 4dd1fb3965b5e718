/* bare_runner LIBRARY REQUESTS: runs kernels as docs/reference/kernel-format.md says to, and writes
 * MOST_ITEMS numbers for each request. It needs only libc, so that it is quick to build for another
 * CPU. */
#include "language.h"

#include <cpudev/kernel.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
  _Alignas(128) char local[1 << 16];
  _Alignas(128) char of_items[1 << 25];
} memory;

/* Returns NULL if the library has no variables. */
static char *make_variables(const cpudev_variables *variables) {
  if (variables == NULL) {
    return NULL;
  }
  const size_t alignment = variables->alignment;
  char *block = aligned_alloc(alignment, (variables->size / alignment + 1) * alignment);
  memset(block, 0, variables->size);
  memcpy(block, variables->initial_bytes, variables->initial_size);
  for (uint64_t i = 0; i < variables->pointer_count; ++i) {
    uintptr_t pointer;
    memcpy(&pointer, block + variables->pointers[i], sizeof pointer);
    pointer += (uintptr_t)block;
    memcpy(block + variables->pointers[i], &pointer, sizeof pointer);
  }
  return block;
}

/* Each pointer after the first gets a zeroed buffer, and each local one the rest of that memory. */
static void fill_slots(const cpudev_kernel_desc *kernel, char *arguments) {
  static _Alignas(128) uint64_t buffer[MOST_ITEMS];
  memset(buffer, 0, sizeof buffer);
  for (uint32_t i = 1; i < kernel->parameter_count; ++i) {
    const cpudev_parameter *parameter = &kernel->parameters[i];
    if (parameter->kind != CPUDEV_PARAMETER_VALUE) {
      const uint64_t slot = parameter->kind == CPUDEV_PARAMETER_POINTER
                                ? (uintptr_t)buffer
                                : (kernel->local_memory_size + 127) / 128 * 128;
      memcpy(arguments + parameter->offset, &slot, sizeof slot);
    }
  }
}

static int run(const cpudev_kernel_desc *kernel, request *wanted, void *variables, uint32_t *out) {
  const uint32_t cancelled = 0;
  const cpudev_kernel_services services = {.struct_size = sizeof services};
  wanted->arguments.out = out;
  fill_slots(kernel, (char *)&wanted->arguments);
  cpudev_kernel_state state = {.struct_size = sizeof state,
                               .rank = wanted->shape.rank,
                               .local_memory_size = kernel->local_memory_size,
                               .arguments = &wanted->arguments,
                               .local_memory = memory.local,
                               .user = variables,
                               .services = &services,
                               .cancelled = &cancelled,
                               .item_memory = memory.of_items};
  uint64_t groups = 1;
  for (int axis = 0; axis < 3; ++axis) {
    state.global_offset[axis] = wanted->shape.offset[axis];
    state.global_size[axis] = wanted->shape.size[axis];
    state.local_size[axis] = wanted->shape.group[axis];
    state.group_count[axis] = (state.global_size[axis] - 1) / state.local_size[axis] + 1;
    groups *= state.group_count[axis];
  }
  return kernel->entry(&state, 0, groups / 2) != 0 ||
         kernel->entry(&state, groups / 2, groups) != 0;
}

static const cpudev_kernel_desc *find_kernel(const cpudev_library *table, const char *name) {
  for (uint32_t i = 0; i < table->kernel_count; ++i) {
    if (strcmp(table->kernels[i]->name, name) == 0) {
      return table->kernels[i];
    }
  }
  return NULL;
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
  char *variables = make_variables(table->variables);
  const cpudev_kernel_desc *initializer = find_kernel(table, "program.initializer");
  request one_item = {.shape = {1, {1, 1, 1}, {1, 1, 1}, {0, 0, 0}}};
  int failed = initializer != NULL && run(initializer, &one_item, variables, NULL);
  for (request wanted; !failed && fread(&wanted, sizeof wanted, 1, requests) == 1;) {
    const cpudev_kernel_desc *kernel = find_kernel(table, wanted.kernel);
    uint32_t out[MOST_ITEMS] = {0};
    failed = kernel == NULL || run(kernel, &wanted, variables, out) ||
             fwrite(out, sizeof out, 1, stdout) != 1;
  }
  free(variables);
  fclose(requests);
  return failed;
}
