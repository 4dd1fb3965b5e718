/* Each loop twice: with kernel.h's helpers, and as a careful author would write the entry. */
#include <cpudev/kernel.h>

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

/* An entry by hand that takes the arguments of `kernel`. */
#define BY_HAND(kernel)                                                                            \
  static int32_t kernel##_by_hand(const cpudev_kernel_state *, uint64_t, uint64_t);                \
  static const cpudev_kernel_desc kernel##_by_hand_kernel = {                                      \
      .struct_size = sizeof(cpudev_kernel_desc),                                                   \
      .name = #kernel "_by_hand",                                                                  \
      .entry = kernel##_by_hand,                                                                   \
      .argument_size = sizeof(kernel##_arguments)};                                                \
  static int32_t kernel##_by_hand(const cpudev_kernel_state *state, uint64_t first, uint64_t end)

CPUDEV_KERNEL(scale, (const float *, in), (float *, out), (uint64_t, width)) {
  (void)width;
  CPUDEV_FOR_EACH_ITEM (i) {
    out[i] = 2 * in[i] + 1;
  }
}

BY_HAND(scale) {
  const scale_arguments arguments = *(const scale_arguments *)state->arguments;
  const uint64_t stop = least(end * state->local_size[0], state->global_size[0]);
  for (uint64_t i = first * state->local_size[0]; i < stop; ++i) {
    arguments.out[i] = 2 * arguments.in[i] + 1;
  }
  return 0;
}

CPUDEV_KERNEL(stencil, (const float *, in), (float *, out), (uint64_t, width)) {
  CPUDEV_FOR_EACH_ITEM (x, y) {
    const uint64_t i = y * width + x;
    out[i] = in[i] + in[i + 1] + in[i + width];
  }
}

BY_HAND(stencil) {
  const stencil_arguments arguments = *(const stencil_arguments *)state->arguments;
  for (uint64_t group = first; group < end;) {
    const uint64_t row = group / state->group_count[0];
    const uint64_t column = group % state->group_count[0];
    const uint64_t count = least(end - group, state->group_count[0] - column);
    const uint64_t right = least((column + count) * state->local_size[0], state->global_size[0]);
    const uint64_t bottom = least((row + 1) * state->local_size[1], state->global_size[1]);
    for (uint64_t y = row * state->local_size[1]; y < bottom; ++y) {
      for (uint64_t x = column * state->local_size[0]; x < right; ++x) {
        const uint64_t i = y * arguments.width + x;
        arguments.out[i] =
            arguments.in[i] + arguments.in[i + 1] + arguments.in[i + arguments.width];
      }
    }
    group += count;
  }
  return 0;
}

CPUDEV_KERNEL(reverse, (const float *, in), (float *, out), (uint64_t, width)) {
  (void)width;
  float *scratch = CPUDEV_STATE->local_memory;
  CPUDEV_FOR_EACH_GROUP (group) {
    CPUDEV_FOR_EACH_ITEM_IN (group, i) {
      scratch[i - group.begin[0]] = 2 * in[i];
    }
    CPUDEV_FOR_EACH_ITEM_IN (group, i) {
      out[i] = scratch[group.end[0] - 1 - i];
    }
  }
}

BY_HAND(reverse) {
  const reverse_arguments arguments = *(const reverse_arguments *)state->arguments;
  float *scratch = state->local_memory;
  for (uint64_t group = first; group < end; ++group) {
    const uint64_t begin = group * state->local_size[0];
    const uint64_t count = least(state->local_size[0], state->global_size[0] - begin);
    for (uint64_t i = 0; i < count; ++i) {
      scratch[i] = 2 * arguments.in[begin + i];
    }
    for (uint64_t i = 0; i < count; ++i) {
      arguments.out[begin + i] = scratch[count - 1 - i];
    }
  }
  return 0;
}

CPUDEV_LIBRARY(&scale_kernel, &scale_by_hand_kernel, &stencil_kernel, &stencil_by_hand_kernel,
               &reverse_kernel, &reverse_by_hand_kernel)
