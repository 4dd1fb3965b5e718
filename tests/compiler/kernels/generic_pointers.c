/* Generic pointers reach the right memory and know their space, in every language that has them. */
#include <stdio.h>

#include "compiler/kernels/support.h"

enum { ITEMS = 66, GROUP = 22 };
enum { PRIVATE = 1, GLOBAL = 2, LOCAL = 4 + 8 };

static const char shape[] =
    "--launch-shape=rank=1,local=22x1x1,length=3x1x1,many=1,offset=0,local-bytes=88";
static const char *const variants[][2] = {{"-cl-std=CL3.0", "-g"},
                                          {"-cl-std=CL3.0", "-DWAITS"},
                                          {"-cl-std=CL2.0", "--width=4"},
                                          {"-cl-std=CLC++", "-cl-opt-disable"},
                                          {"-cl-std=CLC++2021", shape}};

static const char source[] = CC_TESTS_DIR "/generic_pointers.cl";

static int build_variants(void **state) {
  const int result = enter_scratch_folder(state);
  for (size_t index = 0; index < COUNT_OF(variants); ++index) {
    const char library[] = {(char)('0' + index), '.', 's', 'o', '\0'};
    assert_quiet(CC(source, variants[index][0], variants[index][1], "-o", library));
  }
  return result;
}

static void check_kernel(const char *name, int (*expected)(int id)) {
  for (size_t index = 0; index < COUNT_OF(variants); ++index) {
    const char library[] = {(char)('0' + index), '.', 's', 'o', '\0'};
    int results[ITEMS];
    _Alignas(8) int words[2 * ITEMS];
    int *out = results;
    int *data = words;
    const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(out), CPUDEV_ARGUMENT(data),
                                         CPUDEV_LOCAL_ARGUMENT(GROUP * sizeof(int))};
    const cpudev_launch launch = {.struct_size = sizeof launch,
                                  .kernel = load_kernel(library, name),
                                  .rank = 1,
                                  .global_size = {ITEMS},
                                  .local_size = {GROUP},
                                  .arguments = arguments,
                                  .argument_count = COUNT_OF(arguments)};
    assert_ok(cpudev_device_launch(the_device(), &launch));
    assert_ok(cpudev_kernel_release(launch.kernel));
    for (int id = 0; id < ITEMS; ++id) {
      if (results[id] != expected(id)) {
        fail_msg("item %d of %s has %d and not %d, with %s", id, name, results[id], expected(id),
                 variants[index][1]);
      }
    }
  }
}

static int mix_into(int *to, const int *from, int count) {
  for (int i = 0; i < count; ++i) {
    to[i] = to[i] * 31 + from[i] * (i + 3) + (to[i] >> 4 ^ from[i] << 2);
  }
  return to[1];
}

static int of_known(int id) {
  int own[] = {id, 2 * id};
  int shared[] = {id + 100, 5};
  int buffer[] = {id + 200, 6};
  int sum = mix_into(own, shared, 2);
  sum += mix_into(shared, buffer, 2);
  sum += mix_into(buffer, own, 2);
  sum += own[0] * 7 + buffer[1] * 11 + (own[1] ^ buffer[0]) * 13;
  return sum % 4096 * 4096 + PRIVATE + 16 * LOCAL + 256 * GLOBAL;
}

static void one_function_serves_every_space(void **state) {
  (void)state;
  check_kernel("known", of_known);
}

static int of_chosen(int id) {
  static const int spaces[] = {PRIVATE, LOCAL, GLOBAL, LOCAL, PRIVATE};
  int values[] = {id, id + 100, id + 200, id + 300, 2 * id, 0};
  const int choice = id % 6;
  if (choice == 5) {
    return -16;
  }
  mix_into(&values[choice], (const int[]){2 * id}, 1);
  return values[choice] * 16 + spaces[choice];
}

static void a_space_is_found_at_run_time(void **state) {
  (void)state;
  check_kernel("chosen", of_chosen);
}

static int of_builtins(int id) {
  const int pairs[][2] = {{id, 2 * id}, {id + 100, 5}, {id + 200, 6}};
  const int *pair = pairs[id % 3];
  const int exponent = 6;
  const int quotient = 3;
  const int whole = 2;
  const int exchanged = 50;
  return (pair[1] + 1) * 1000 + pair[0] + 1 + exponent + quotient + whole + 3 + 2 * exchanged;
}

static void builtins_take_generic_pointers(void **state) {
  (void)state;
  check_kernel("builtins", of_builtins);
}

static void they_run_on_emulated_aarch64(void **state) {
  (void)state;
  prepare_aarch64();
  static const char *const options[] = {"-DWAITS", "-cl-opt-disable"};
  for (size_t index = 0; index < COUNT_OF(options); ++index) {
    assert_quiet(CC(source, "-cl-std=CL3.0", options[index], "--target=aarch64", "-o", "arm.so"));
    result_row *results = launch_on_aarch64(
        "./arm.so", (const char *[]){"known", "chosen", "builtins", NULL}, ITEMS, GROUP);
    for (int id = 0; id < ITEMS; ++id) {
      assert_int_equal((int)results[0][id], of_known(id));
      assert_int_equal((int)results[1][id], of_chosen(id));
      assert_int_equal((int)results[2][id], of_builtins(id));
    }
  }
}

/* An object of release 1.0 has private pointers in 3.0 too. */
static void objects_with_private_pointers_link(void **state) {
  (void)state;
  const char *helpers = "int *next(int *p) { return p + 1; }\n"
                        "__attribute__((overloadable)) int twice(const int *p) { return 2 * *p; }";
  const char *kernel =
      "int *next(int *); __attribute__((overloadable)) int twice(const int *);\n"
      "kernel void k(global int *out) { int a[] = {1, 21}; *out = twice(next(a)); }";
  static const char *const languages[] = {"-cl-std=CL1.2", "-cl-std=CL3.0"};
  for (int first = 0; first < 2; ++first) {
    assert_quiet(CC_TEXT(helpers, languages[first], "-c", "-o", "helpers.o"));
    assert_quiet(CC_TEXT(kernel, languages[1 - first], "helpers.o", "-o", "k.so"));
    assert_int_equal(answer_of("k.so"), 42);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_function_serves_every_space),
      cmocka_unit_test(a_space_is_found_at_run_time),
      cmocka_unit_test(builtins_take_generic_pointers),
      cmocka_unit_test(they_run_on_emulated_aarch64),
      cmocka_unit_test(objects_with_private_pointers_link),
  };
  return cmocka_run_group_tests(tests, build_variants, leave_scratch_folder);
}
