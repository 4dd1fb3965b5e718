/* Runs kernels that use sub-groups or work-group functions, and checks each work-item's result.
 * The kernels take what groups.cl says. */
#ifndef CPUDEV_TESTS_KERNELS_GROUPS_H
#define CPUDEV_TESTS_KERNELS_GROUPS_H

#include <stdio.h>
#include <stdlib.h>

#include "language.h"
#include "support.h"

/* A work-item, and the group around it. */
typedef struct {
  /* Of a whole sub-group, and of the item's own. */
  uint32_t size, own_size;
  uint32_t lane, place;
  uint32_t group_items, enqueued_items;
  /* The seeds of the items of its sub-group, and of its group. */
  const uint32_t *mates, *group;
} member;

typedef struct {
  char kernel[40];
  int32_t which;
  uint32_t (*expected)(const member *it, int32_t which, const void *data);
  const void *data;
} group_case;

typedef struct {
  uint32_t size;
  const char *target;
  const char *option;
  /* The one shape for which the kernels are specialized, or NULL. */
  const geometry *only_shape;
} group_build;

/* The first two have whole groups. Only the first has whole sub-groups of every size. */
static const geometry group_shapes[] = {{1, {256, 1, 1}, {128, 1, 1}, {0, 0, 0}},
                                        {2, {30, 6, 1}, {10, 3, 1}, {5, 9, 0}},
                                        {3, {9, 5, 4}, {7, 5, 3}, {(1ULL << 32) - 3, 0, 1}},
                                        {2, {32, 5, 1}, {32, 2, 1}, {0, 0, 0}},
                                        {1, {2, 1, 1}, {1, 1, 1}, {0, 0, 0}}};

static uint32_t seed_of(uint32_t item) {
  const uint32_t mixed = (item + 1) * 2654435761U;
  return (mixed ^ mixed >> 15) * 2246822519U >> 3;
}

static uint32_t least(uint64_t a, uint64_t b) { return (uint32_t)(a < b ? a : b); }

/* `first` is the group's first work-item on each axis. */
static void check_group(const group_case *test, uint32_t size, const geometry *shape,
                        const uint64_t first[3], const uint32_t *results) {
  uint32_t length[3], items[MOST_ITEMS], seeds[MOST_ITEMS];
  for (int axis = 0; axis < 3; ++axis) {
    length[axis] = least(shape->group[axis], shape->size[axis] - first[axis]);
  }
  const uint32_t count = length[0] * length[1] * length[2];
  for (uint32_t place = 0; place < count; ++place) {
    const uint64_t x = first[0] + place % length[0], y = first[1] + place / length[0] % length[1];
    const uint64_t z = first[2] + place / length[0] / length[1];
    items[place] = (uint32_t)((z * shape->size[1] + y) * shape->size[0] + x);
    seeds[place] = seed_of(items[place]);
  }
  for (uint32_t place = 0; place < count; ++place) {
    const uint32_t start = place / size * size;
    const member it = {
        size,          least(size, count - start),
        place % size,  place,
        count,         (uint32_t)(shape->group[0] * shape->group[1] * shape->group[2]),
        seeds + start, seeds};
    const uint32_t expected = test->expected(&it, test->which, test->data);
    if (results[items[place]] != expected) {
      fail_msg("%s, case %#x, shape %td, item %u: %#x, not %#x", test->kernel, test->which,
               shape - group_shapes, items[place], results[items[place]], expected);
    }
  }
}

static void check_groups(const group_case *test, uint32_t size, const geometry *shape,
                         const uint32_t *results) {
  for (uint64_t z = 0; z < shape->size[2]; z += shape->group[2]) {
    for (uint64_t y = 0; y < shape->size[1]; y += shape->group[1]) {
      for (uint64_t x = 0; x < shape->size[0]; x += shape->group[0]) {
        check_group(test, size, shape, (uint64_t[]){x, y, z}, results);
      }
    }
  }
}

static void build_groups(const char *source, const group_build *build) {
  char size[32], shape[128] = "-O2";
  snprintf(size, sizeof size, "--sub-group-size=%u", build->size);
  if (build->only_shape != NULL) {
    const uint64_t *group = build->only_shape->group;
    snprintf(shape, sizeof shape,
             "--launch-shape=rank=%u,local=%dx%dx1,length=2x%ux1,many=0,offset=%d,local-bytes=",
             build->only_shape->rank, (int)group[0], (int)group[1], build->only_shape->rank,
             build->only_shape->offset[0] != 0);
  }
  assert_quiet(CC(source, "-cl-std=CL3.0", "--target", build->target, size, shape, build->option,
                  "-o", "groups.so"));
}

static void run_groups_here(const group_build *build, const group_case *tests, size_t count) {
  cpudev_program program;
  assert_ok(cpudev_program_load_file(the_device(), "groups.so", &program));
  for (const group_case *test = tests; test < tests + count; ++test) {
    packed_arguments packed = {.zero = test->which};
    cpudev_launch launch = {.struct_size = sizeof launch, .packed_arguments = &packed};
    assert_ok(cpudev_program_get_kernel(program, test->kernel, &launch.kernel));
    assert_ok(cpudev_kernel_get_info(launch.kernel, CPUDEV_KERNEL_INFO_ARGUMENT_SIZE,
                                     sizeof launch.packed_size, &launch.packed_size, NULL));
    for (size_t index = 0; index < (build->only_shape ? 1 : COUNT_OF(group_shapes)); ++index) {
      const geometry *shape = build->only_shape ? build->only_shape : &group_shapes[index];
      uint32_t results[MOST_ITEMS] = {0};
      packed.out = results;
      launch.rank = shape->rank;
      memcpy(launch.global_size, shape->size, sizeof launch.global_size);
      memcpy(launch.local_size, shape->group, sizeof launch.local_size);
      memcpy(launch.global_offset, shape->offset, sizeof launch.global_offset);
      assert_ok(cpudev_device_launch(the_device(), &launch));
      check_groups(test, build->size, shape, results);
    }
    assert_ok(cpudev_kernel_release(launch.kernel));
  }
  assert_ok(cpudev_program_release(program));
}

static void run_groups_emulated(const group_build *build, const group_case *tests, size_t count) {
  const size_t shapes = COUNT_OF(group_shapes);
  request *requests = calloc(count * shapes, sizeof(request));
  for (size_t index = 0; index < count * shapes; ++index) {
    const group_case *test = &tests[index / shapes];
    request wanted = {.arguments.zero = test->which, .shape = group_shapes[index % shapes]};
    memcpy(wanted.kernel, test->kernel, sizeof wanted.kernel);
    memcpy(&requests[index], &wanted, sizeof wanted);
  }
  write_bytes("requests", requests, count * shapes * sizeof(request));
  free(requests);
  const outcome run = run_on_aarch64("./groups.so", "requests");
  uint32_t results[MOST_ITEMS];
  assert_int_equal(run.out_size, count * shapes * sizeof results);
  for (size_t index = 0; index < count * shapes; ++index) {
    memcpy(results, run.out + index * sizeof results, sizeof results);
    check_groups(&tests[index / shapes], build->size, &group_shapes[index % shapes], results);
  }
}

/* A target that this CPU lacks is emulated if it is AArch64, and otherwise gives way to its own. */
static void run_groups(const char *source, group_build build, const group_case *tests,
                       size_t count) {
  const bool runs_here = cpudev_target_check(the_device(), build.target) == CPUDEV_SUCCESS;
  const bool is_emulated = !runs_here && strcmp(build.target, "aarch64") == 0;
  if (is_emulated) {
    prepare_aarch64();
  } else if (!runs_here) {
    build.target = "native";
  }
  build_groups(source, &build);
  (is_emulated ? run_groups_emulated : run_groups_here)(&build, tests, count);
}

#define BUILT(test, ...)                                                                           \
  {                                                                                                \
    #test " " #__VA_ARGS__, test, NULL, NULL, &(group_build) { .size = __VA_ARGS__ }               \
  }

#endif
