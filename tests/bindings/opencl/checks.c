/* Checked mode, as an unchanged OpenCL program meets it. The kernels are in checks.cl. */
#include "command_buffer.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ITEMS = 64, GROUP = 32, BYTES = ITEMS * sizeof(int), TWICE_THE_BYTES = 2 * BYTES };

static cl_program program;
static const int zeros[4 * ITEMS];
/* What the last launch wrote to the standard error, and whether it failed. */
static char printed[8192];
static bool has_failed;
/* Launches go through a command buffer. */
static bool is_replayed;
/* The buffers that the running test has made. */
static cl_mem made[32];
static size_t made_count;

static int set_up(void **state) {
  setenv("CPUDEV_CHECK", "1", 1);
  const int status = start_opencl(state);
  static char source[16384];
  FILE *file = fopen(SOURCE_DIR "/tests/bindings/opencl/checks.cl", "r");
  if (file == NULL) {
    return -1;
  }
  assert_in_range(fread(source, 1, sizeof source, file), 1, sizeof source - 1);
  fclose(file);
  program = make_program(source);
  assert_works(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
  return status;
}

static int tear_down(void **state) {
  assert_works(clReleaseProgram(program));
  return stop_opencl(state);
}

static int release_buffers(void **state) {
  (void)state;
  is_replayed = false;
  while (made_count != 0) {
    assert_works(clReleaseMemObject(made[--made_count]));
  }
  return 0;
}

static cl_mem kept(cl_mem buffer) {
  assert_non_null(buffer);
  return made[made_count++] = buffer;
}

static cl_mem zeroed(size_t size) { return kept(make_buffer(size, zeros)); }
static cl_mem unwritten(void) { return kept(make_buffer(BYTES, NULL)); }

static int element(cl_mem buffer, size_t index) {
  int value = 0;
  assert_works(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 4 * index, 4, &value, 0, NULL, NULL));
  return value;
}

/* A size of zero stands for an SVM pointer. */
typedef struct {
  size_t size;
  const void *value;
} argument;

#define BUFFER(buffer)                                                                             \
  {                                                                                                \
    sizeof(cl_mem), &(cl_mem) { buffer }                                                           \
  }
#define INT(number)                                                                                \
  {                                                                                                \
    sizeof(cl_int), &(cl_int) { number }                                                           \
  }
#define LONG(number)                                                                               \
  {                                                                                                \
    sizeof(cl_long), &(cl_long) { number }                                                         \
  }
#define POINTER(pointer) {0, pointer}

static void launch(const char *name, cl_uint rank, const size_t *offset, const size_t *items,
                   const size_t *group, const argument *arguments, size_t count) {
  cl_kernel kernel = make_kernel(program, name);
  for (cl_uint i = 0; i < count; ++i) {
    assert_works(arguments[i].size != 0
                     ? clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value)
                     : clSetKernelArgSVMPointer(kernel, i, arguments[i].value));
  }
  command_buffer commands = is_replayed ? make_command_buffer(queue, 0) : NULL;
  if (is_replayed) {
    assert_works(record_kernel(commands, NULL, NULL, kernel, rank, offset, items, group, ALONE));
    assert_works(finalize(commands));
  }
  const int file = memfd_create("errors", 0);
  const int saved = dup(STDERR_FILENO);
  if (file < 0 || saved < 0) {
    abort();
  }
  dup2(file, STDERR_FILENO);
  cl_event event = NULL;
  const cl_int queued = is_replayed ? replay(0, NULL, commands, 0, NULL, &event)
                                    : clEnqueueNDRangeKernel(queue, kernel, rank, offset, items,
                                                             group, 0, NULL, &event);
  clFinish(queue);
  dup2(saved, STDERR_FILENO);
  assert_works(queued);
  memset(printed, 0, sizeof printed);
  assert_true(pread(file, printed, sizeof printed - 1, 0) >= 0);
  has_failed = status_of(event) < 0;
  close(file);
  close(saved);
  assert_works(clReleaseEvent(event));
  assert_works(clReleaseKernel(kernel));
  if (is_replayed) {
    assert_works(release_commands(commands));
  }
}

#define LIST(...) (argument[]){__VA_ARGS__}, COUNT_OF(((argument[]){__VA_ARGS__}))
#define RUN_ON(items, group, name, ...)                                                            \
  launch(name, 1, NULL, &(size_t){items}, &(size_t){group}, LIST(__VA_ARGS__))
#define RUN(name, ...) RUN_ON(ITEMS, GROUP, name, __VA_ARGS__)
#define RUN_ONE(name, ...) RUN_ON(1, 1, name, __VA_ARGS__)

static void expect_report(const char *const *parts) {
  for (const char *rest = printed; *parts != NULL; ++parts) {
    rest = strstr(rest, *parts);
    if (rest == NULL) {
      fail_msg("\"%s\" is missing from its place in:\n%s", *parts, printed);
      return;
    }
  }
  assert_true(has_failed);
}

/* The launch failed, and printed these parts in this order. */
#define assert_reported(...) expect_report((const char *[]){__VA_ARGS__, NULL})
/* It failed at a place that has been printed before. */
#define assert_repeated() (assert_string_equal(printed, ""), assert_true(has_failed))
#define assert_clean() (assert_string_equal(printed, ""), assert_false(has_failed))

static void a_report_tells_all_and_is_printed_once(void **state) {
  (void)state;
  cl_mem whole = zeroed(TWICE_THE_BYTES);
  cl_mem part = kept(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                       &(cl_buffer_region){128, 160}, NULL));
  RUN("overrun", BUFFER(part), INT(39));
  assert_clean();
  RUN("overrun", BUFFER(part), INT(42));
  assert_reported("libcpudev: bounds: out-of-bounds write in kernel 'overrun'\n"
                  "  write of 4 bytes, by the work-item with global id (40) and local id (8)\n"
                  "    at ",
                  ":7: if (G <= n) out[G] = 7;\n"
                  "  in argument 'out' of 160 bytes, at offset 160\n"
                  "  3 times at this place\n");
  assert_int_equal(element(whole, 32 + 39), 7);
  assert_int_equal(element(whole, 32 + 40), 0);
  RUN("overrun", BUFFER(part), INT(42));
  assert_repeated();
  RUN("overrun", BUFFER(whole), INT(42));
  assert_clean();

  launch("plane", 2, (size_t[]){1, 0}, (size_t[]){8, 8}, (size_t[]){4, 2},
         LIST(BUFFER(zeroed(BYTES))));
  assert_reported("global id (8, 7) and local id (3, 1)", "at offset 256");
  assert_non_null(strstr(TEXT(clGetDeviceInfo, device, CL_DEVICE_VERSION), " checks "));
}

static void buffers_refuse_what_they_do_not_allow(void **state) {
  (void)state;
  cl_mem out = zeroed(BYTES);
  RUN_ONE("read_at", BUFFER(out), BUFFER(zeroed(BYTES)), LONG(-1));
  assert_reported("out-of-bounds read", "argument 'in' of 256 bytes, at offset -4");
  RUN_ONE("write_at", BUFFER(NULL), LONG(3));
  assert_reported("use of a null pointer", "argument 'out' of 0 bytes, at offset 12");
  cl_mem fixed = kept(
      clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, BYTES, (void *)zeros, NULL));
  RUN_ONE("write_at", BUFFER(fixed), LONG(3));
  assert_reported("write to read-only memory");
  assert_int_equal(element(fixed, 3), 0);
  RUN_ONE("write_byte_at", BUFFER(out), LONG(8));
  assert_clean();
  RUN_ONE("write_byte_at", BUFFER(out), LONG(6));
  assert_reported("misaligned access", "at offset 6");
}

static void arrays_and_images_have_bounds(void **state) {
  (void)state;
  cl_mem out = zeroed(BYTES);
  RUN("past_local", BUFFER(out));
  assert_reported("global id (16)", "local variable 'tile' of 64 bytes, at offset 64", "32 times");
  RUN("past_local_argument", BUFFER(out), {124, NULL});
  assert_reported("global id (31)", "local argument 'tile' of 124 bytes, at offset 124");
  RUN("past_private", BUFFER(out), INT(4));
  assert_reported("out-of-bounds read", "private variable 'row' of 16 bytes, at offset 16");
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 60, .image_height = 2};
  cl_mem image =
      kept(clCreateImage(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &shape, NULL, NULL));
  RUN("past_image", BUFFER(image));
  assert_reported("write of a pixel", "image 'picture', at pixel (60, 1, 0) of 60 x 2 x 1");
}

static void shared_memory_is_judged_by_its_allocation(void **state) {
  (void)state;
  int *first = clSVMAlloc(context, 0, BYTES, 0);
  int *second = CALL(clSharedMemAllocINTEL)(context, NULL, NULL, BYTES, 0, NULL);
  second[0] = 0;
  RUN_ONE("write_at", POINTER(first + 2), LONG(((intptr_t)second - (intptr_t)first) / 4 - 2));
  assert_reported("out-of-bounds write", "argument 'out' of 256 bytes");
  assert_int_equal(second[0], 0);

  const int *table[] = {second + ITEMS};
  RUN_ONE("follow", POINTER(table), LONG(-1));
  assert_clean();
  RUN_ONE("follow", POINTER(table), LONG(0));
  assert_reported("out-of-bounds write", "an allocation of 256 bytes, at offset 256");
  assert_works(CALL(clMemFreeINTEL)(context, second));
  RUN_ONE("follow", POINTER(table), LONG(-1));
  assert_reported("use after free", "an allocation of 256 bytes, at offset 252");
  clSVMFree(context, first);
  RUN_ONE("write_at", POINTER(first), LONG(0));
  assert_reported("use after free", "argument 'out'");

  int of_unknown_extent[8] = {0};
  RUN_ONE("write_at", POINTER(of_unknown_extent + 4), LONG(-3));
  assert_clean();
  assert_int_equal(of_unknown_extent[1], 7);
}

static void races_show_both_accesses(void **state) {
  (void)state;
  cl_mem out = zeroed(TWICE_THE_BYTES);
  RUN("sum_unguarded", BUFFER(out));
  assert_reported("races: data race on global memory in kernel 'sum_unguarded'", "out[0] += 1;",
                  "unordered", "out[0] += 1;", "argument 'out' of 512 bytes, at offset 0");
  RUN("store_one_value", BUFFER(out));
  assert_clean();
  RUN("store_own_id", BUFFER(out));
  assert_reported("write of 4 bytes", "global id (1)", "unordered write", "global id (0)");
  RUN("neighbouring_bytes", BUFFER(out));
  assert_clean();
  RUN("atomic_and_plain", BUFFER(out));
  assert_reported("global id (40)", "out[1] = out[0];", "unordered atomic write", "atomic_inc");
}

static void every_atomic_of_a_series_races_with_a_plain_access(void **state) {
  (void)state;
  cl_mem out = zeroed(BYTES);
  RUN("count_in_group", BUFFER(out), INT(0));
  assert_clean();
  RUN("count_in_group", BUFFER(out), INT(1));
  assert_reported("atomic_inc(&counter);", "unordered write", "counter = 0;", "62 times");
  RUN("count_in_group", BUFFER(out), INT(2));
  assert_reported("atomic_inc(&counter);", "out[G] = counter;");
  RUN("count_in_group", BUFFER(out), INT(3));
  assert_reported("out[G] = counter;", "unordered atomic write", "atomic_dec", "62 times");
}

static void an_input_races_where_it_overlaps_an_output(void **state) {
  (void)state;
  cl_mem both = zeroed(TWICE_THE_BYTES);
  const cl_buffer_region halves[] = {{0, BYTES}, {BYTES, BYTES}};
  cl_mem low = kept(clCreateSubBuffer(both, 0, CL_BUFFER_CREATE_TYPE_REGION, &halves[0], NULL));
  cl_mem high = kept(clCreateSubBuffer(both, 0, CL_BUFFER_CREATE_TYPE_REGION, &halves[1], NULL));
  RUN("read_at", BUFFER(high), BUFFER(low), LONG(ITEMS - 1));
  assert_clean();
  RUN("read_at", BUFFER(low), BUFFER(low), LONG(5));
  assert_reported("data race on global memory");
  /* The same place is not printed again. */
  RUN("read_at", BUFFER(high), BUFFER(both), LONG(ITEMS));
  assert_true(has_failed);
  RUN("read_at", BUFFER(high), BUFFER(both), LONG(ITEMS - 1));
  assert_clean();
  /* Pointers of unknown extent. */
  static int plain[ITEMS];
  RUN("read_at", POINTER(plain), POINTER(plain), LONG(5));
  assert_true(has_failed);
}

static void barriers_order_what_they_fence(void **state) {
  (void)state;
  cl_mem out = zeroed(TWICE_THE_BYTES);
  RUN("swap", BUFFER(out), INT(1));
  assert_clean();
  RUN("swap", BUFFER(out), INT(2));
  assert_reported("data race on local memory", "global id (0)", "out[G] = tile[L ^ 1];",
                  "unordered write", "tile[L] = G;",
                  "local variable 'tile' of 128 bytes, at offset 4", "64 times");
  RUN("swap", BUFFER(out), INT(0));
  assert_true(has_failed);
  assert_null(strstr(printed, "data race"));
  RUN_ON(ITEMS, ITEMS, "across_groups", BUFFER(out));
  assert_clean();
  RUN("across_groups", BUFFER(out));
  assert_reported("data race on global memory", "global id (32)", "unordered read",
                  "global id (0)");
  RUN("swap_in_sub_group", BUFFER(out), INT(7));
  assert_clean();
  RUN("swap_in_sub_group", BUFFER(out), INT(8));
  assert_reported("data race on local memory");
}

static void atomics_order_what_they_publish(void **state) {
  (void)state;
  const struct {
    const char *kernel;
    int sum;
  } right[] = {{"lock", 4},
               {"lock_of_every_item", ITEMS},
               {"add_by_swapping", ITEMS},
               {"last_group_sums", ITEMS},
               {"last_group_sums_as_in_sycl", ITEMS}};
  for (size_t i = 0; i < COUNT_OF(right); ++i) {
    cl_mem out = zeroed(TWICE_THE_BYTES);
    RUN_ON(ITEMS, 16, right[i].kernel, BUFFER(out));
    assert_clean();
    assert_int_equal(element(out, 1), right[i].sum);
  }
  RUN("add_beside_a_swap", BUFFER(zeroed(TWICE_THE_BYTES)));
  assert_reported("data race", "out[2 + G] = out[1];");
  RUN("lock_without_acquire", BUFFER(zeroed(BYTES)));
  assert_reported("data race", "at offset 4");
  RUN("lock_without_release", BUFFER(zeroed(BYTES)));
  assert_reported("data race", "at offset 4");
}

static void all_must_reach_a_barrier(void **state) {
  (void)state;
  cl_mem out = zeroed(BYTES);
  RUN_ON(GROUP + 5, GROUP, "meet", BUFFER(out));
  assert_clean();
  assert_int_equal(element(out, GROUP), 5);
  RUN("some_wait", BUFFER(out));
  assert_reported("barriers: divergent barrier", "reached by 10 of 32 in the work-group",
                  "if (L < 10) barrier", "not reached", "local id (10)", "2 times");
  RUN("wait_apart", BUFFER(out));
  assert_reported("barrier(CLK_LOCAL_MEM_FENCE);", "another barrier reached instead",
                  "barrier(CLK_GLOBAL_MEM_FENCE);");
  RUN("some_reduce", BUFFER(out));
  assert_reported("divergent collective", "31 of 32", "not reached", "local id (3)");
  RUN("some_lanes_reduce", BUFFER(out));
  assert_reported("sub_group_reduce_add reached by 7 of 8 in the sub-group", "local id (11)");
}

static void undefined_values_name_their_origin(void **state) {
  (void)state;
  cl_mem out = zeroed(BYTES);
  RUN("unwritten_local", BUFFER(out));
  assert_reported("uninit: use of an undefined value", "stored to global memory", "global id (37)",
                  "read of 4 bytes before any write", "'tile' of 128 bytes, at offset 20");
  RUN("unwritten_array", BUFFER(out), INT(4));
  assert_clean();
  RUN("unwritten_array", BUFFER(out), INT(3));
  assert_reported("global id (3)", "private variable 'row' of 16 bytes, at offset 12");
  RUN("half_a_vector", BUFFER(out), INT(3));
  assert_clean();
  RUN("half_a_vector", BUFFER(out), INT(0));
  assert_reported("used to decide a branch", "__builtin_expect", "variable 'angles'");
  RUN("unwritten_scalar", BUFFER(out), INT(3));
  assert_reported("out[G] = sum;", "declared without a value", "int sum;", "variable 'sum'");
}

static bool is_defined(cl_mem buffer) {
  RUN("branch_on", BUFFER(zeroed(BYTES)), BUFFER(buffer));
  return !has_failed;
}

static void CL_CALLBACK clear_natively(void *arguments) { memset(*(void **)arguments, 0, BYTES); }

static void whatever_writes_a_buffer_defines_it(void **state) {
  (void)state;
  cl_mem in = unwritten();
  assert_works(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, BYTES - 1, zeros, 0, NULL, NULL));
  assert_false(is_defined(in));
  assert_reported("used to decide a branch", "global id (63)", "'in' of 256 bytes, at offset 252");
  cl_mem copy = unwritten();
  assert_works(clEnqueueCopyBuffer(queue, in, copy, 0, 0, BYTES, 0, NULL, NULL));
  assert_false(is_defined(copy));
  assert_works(clEnqueueFillBuffer(queue, copy, zeros, 1, BYTES - 1, 1, 0, NULL, NULL));
  assert_true(is_defined(copy));

  const size_t origin[] = {0, 0, 0};
  const size_t region[] = {16, BYTES / 32, 1};
  assert_works(clEnqueueWriteBufferRect(queue, in = unwritten(), CL_TRUE, origin, origin, region,
                                        32, 0, 0, 0, zeros, 0, NULL, NULL));
  assert_false(is_defined(in));
  assert_works(clEnqueueCopyBufferRect(queue, in, in, origin, (size_t[]){16, 0, 0}, region, 32, 0,
                                       32, 0, 0, NULL, NULL));
  assert_true(is_defined(in));

  in = unwritten();
  for (cl_map_flags flags = CL_MAP_READ; flags <= CL_MAP_WRITE; ++flags) {
    void *mapped = clEnqueueMapBuffer(queue, in, CL_TRUE, flags, 0, BYTES, 0, NULL, NULL, NULL);
    if (flags == CL_MAP_WRITE) {
      memset(mapped, 0, BYTES);
    }
    assert_works(clEnqueueUnmapMemObject(queue, in, mapped, 0, NULL, NULL));
    assert_int_equal(is_defined(in), flags == CL_MAP_WRITE);
  }

  in = unwritten();
  assert_works(clEnqueueNativeKernel(queue, clear_natively, &in, sizeof(cl_mem), 1, &in,
                                     (const void *[]){&in}, 0, NULL, NULL));
  assert_true(is_defined(in));
  RUN("overrun", BUFFER(in = unwritten()), INT(ITEMS));
  assert_true(is_defined(in));

  const cl_image_desc view = {CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = ITEMS,
                              .buffer = unwritten()};
  kept(clCreateImage(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &view, NULL, NULL));
  assert_true(is_defined(view.buffer));
}

static void only_device_memory_starts_undefined(void **state) {
  (void)state;
  void *of_host = CALL(clHostMemAllocINTEL)(context, NULL, BYTES, 0, NULL);
  void *of_device = CALL(clDeviceMemAllocINTEL)(context, device, NULL, BYTES, 0, NULL);
  memset(of_host, 0, BYTES);
  RUN("branch_on", BUFFER(zeroed(BYTES)), POINTER(of_host));
  assert_clean();
  RUN("branch_on", BUFFER(zeroed(BYTES)), POINTER(of_device));
  assert_true(has_failed);
  assert_works(
      CALL(clEnqueueMemcpyINTEL)(queue, CL_TRUE, of_device, of_host, BYTES, 0, NULL, NULL));
  RUN("branch_on", BUFFER(zeroed(BYTES)), POINTER(of_device));
  assert_clean();
  assert_works(CALL(clMemFreeINTEL)(context, of_host));
  assert_works(CALL(clMemFreeINTEL)(context, of_device));
}

static void command_buffers_are_checked_at_each_replay(void **state) {
  (void)state;
  is_replayed = true;
  cl_mem part = kept(clCreateSubBuffer(zeroed(TWICE_THE_BYTES), 0, CL_BUFFER_CREATE_TYPE_REGION,
                                       &(cl_buffer_region){128, 160}, NULL));
  RUN("overrun", BUFFER(part), INT(39));
  assert_clean();
  RUN("overrun", BUFFER(part), INT(40));
  assert_true(has_failed);

  cl_mem filled = unwritten();
  cl_mem copied = unwritten();
  command_buffer commands = make_command_buffer(queue, 0);
  assert_works(record_fill(commands, NULL, NULL, filled, zeros, 4, 0, BYTES, ALONE));
  assert_works(record_copy(commands, NULL, NULL, filled, copied, 0, 0, BYTES, ALONE));
  assert_works(finalize(commands));
  assert_false(is_defined(filled));
  run_commands(commands);
  assert_true(is_defined(copied));
  assert_works(release_commands(commands));
}

int main(void) {
#define TEST(name) cmocka_unit_test_teardown(name, release_buffers)
  const struct CMUnitTest tests[] = {
      TEST(a_report_tells_all_and_is_printed_once),
      TEST(buffers_refuse_what_they_do_not_allow),
      TEST(arrays_and_images_have_bounds),
      TEST(shared_memory_is_judged_by_its_allocation),
      TEST(races_show_both_accesses),
      TEST(every_atomic_of_a_series_races_with_a_plain_access),
      TEST(an_input_races_where_it_overlaps_an_output),
      TEST(barriers_order_what_they_fence),
      TEST(atomics_order_what_they_publish),
      TEST(all_must_reach_a_barrier),
      TEST(undefined_values_name_their_origin),
      TEST(whatever_writes_a_buffer_defines_it),
      TEST(only_device_memory_starts_undefined),
      TEST(command_buffers_are_checked_at_each_replay),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
