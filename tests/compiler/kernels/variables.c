/* Program-scope variables: their initial values, their one instance, and constructors. */
#include <stdio.h>

#include "compiler/kernels/support.h"

enum { ITEMS = 100 };

static cpudev_program loaded(const char *library) {
  cpudev_program program;
  assert_ok(cpudev_program_load_file(the_device(), library, &program));
  return program;
}

/* Returns what the kernel's first work-item stored. */
static int launched(cpudev_program program, const char *name, uint64_t items) {
  int answer = 0;
  int *out = &answer;
  const cpudev_argument argument = CPUDEV_ARGUMENT(out);
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .global_size = {items},
                          .arguments = &argument,
                          .argument_count = 1};
  assert_ok(cpudev_program_get_kernel(program, name, &launch.kernel));
  assert_ok(cpudev_device_launch(the_device(), &launch));
  assert_ok(cpudev_kernel_release(launch.kernel));
  return answer;
}

static void *variable(cpudev_program program, const char *name, size_t expected_size) {
  void *address;
  size_t size;
  assert_ok(cpudev_program_get_variable(program, name, &address, &size));
  assert_int_equal(size, expected_size);
  return address;
}

static const char counting_source[] =
    "atomic_int count = 7; int squares[100]; char large[1 << 20] __attribute__((aligned(8192)));\n"
    "__attribute__((noinline)) int next(int step) {\n"
    "  static int last = 1000;\n"
    "  for (int i = 0; i < step; ++i) last += squares[i] % 3 + squares[2 * i] % 2 + large[i];\n"
    "  return last; }\n"
    "kernel void add(global int *out) {\n"
    "  const int id = get_global_id(0);\n"
    "  atomic_fetch_add(&count, 1); squares[id] = id * id; }\n"
    "kernel void count_all(global int *out) { *out = atomic_load(&count) + squares[99]; }\n"
    "kernel void read(global int *out) { *out = atomic_load(&count) * 10000 + next(4); }\n";

static void each_program_has_one_instance(void **state) {
  (void)state;
  static const char *const options[] = {"-g", "-cl-opt-disable"};
  for (size_t index = 0; index < COUNT_OF(options); ++index) {
    assert_quiet(CC_TEXT(counting_source, "-cl-std=CL3.0", options[index], "-o", "count.so"));
    const cpudev_program one = loaded("count.so");
    const cpudev_program other = loaded("count.so");
    launched(one, "add", ITEMS);
    assert_int_equal(launched(one, "read", 1), 107 * 10000 + 1002);
    assert_int_equal(launched(one, "read", 1), 107 * 10000 + 1004);
    assert_int_equal(launched(other, "read", 1), 7 * 10000 + 1000);

    const int *squares = variable(one, "squares", ITEMS * sizeof(int));
    for (int id = 0; id < ITEMS; ++id) {
      assert_int_equal(squares[id], id * id);
    }
    assert_int_equal((uintptr_t)variable(one, "large", 1 << 20) % 8192, 0);
    *(int *)variable(other, "next.last", sizeof(int)) = 5;
    assert_int_equal(launched(other, "read", 1), 7 * 10000 + 5);
    void *address;
    assert_fails(cpudev_program_get_variable(one, "next", &address, NULL), CPUDEV_ERROR_NOT_FOUND,
                 "no variable \"next\"");
    assert_ok(cpudev_program_release(one));
    assert_ok(cpudev_program_release(other));
  }
}

static const char initialised_source[] =
    "extern int elsewhere[];\n"
    "constant short table[] = {10, 20, 30};\n"
    "typedef struct node { char tag; struct node *next; double weight; float3 v; } node;\n"
    "node ring[2] = {{'a', ring + 1, 0.5, (float3)(1, 2, 3)}, {'b', ring, -2.0}};\n"
    "constant short *entry = table + 2; constant char *text = \"xyz\";\n"
    "global int *constant fixed = elsewhere + 1;\n"
    "ulong number = (ulong)&elsewhere[2]; global int *nothing = NULL; bool yes = true;\n"
    "kernel void k(global int *out) {\n"
    "  int *const both[] = {elsewhere, elsewhere + 2};\n"
    "  *fixed += 5;\n"
    "  *out = (ring->next->next == ring) + 2 * (ring->next->tag == 'b') +\n"
    "         4 * (ring[1].weight * ring[0].weight + ring[0].v.z == 2) +\n"
    "         8 * (entry == &table[2] && *entry == 30) + 16 * (text[1] == 'y') +\n"
    "         32 * (elsewhere[1] == 7) + 64 * ((global int *)number == both[!*out]) +\n"
    "         128 * (!nothing && yes) + 256 * (to_global(ring->next) == ring + 1); }\n";

static void initialisers_hold_numbers_and_pointers(void **state) {
  (void)state;
  assert_quiet(CC_TEXT("int elsewhere[] = {1, 2, 3};", "-cl-std=CL2.0", "-c", "-o", "other.o"));
  assert_quiet(CC_TEXT(initialised_source, "other.o", "-cl-std=CL2.0", "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), 511);
}

/* So many kernels are compiled in several parts, of which only the last uses `late`. */
static void the_parts_of_a_library_agree(void **state) {
  (void)state;
  char source[2048] = "int late = 3, total = 1;\n";
  for (int index = 0; index < 8; ++index) {
    const size_t length = strlen(source);
    snprintf(source + length, sizeof source - length,
             "kernel void k%d(global int *out) { *out = total *= %s; }\n", index,
             index == 7 ? "late" : "2");
  }
  assert_quiet(CC_TEXT(source, "-cl-std=CL3.0", "-o", "parts.so"));
  const cpudev_program program = loaded("parts.so");
  assert_int_equal(launched(program, "k0", 1), 2);
  assert_int_equal(launched(program, "k7", 1), 6);
  assert_int_equal(launched(program, "k4", 1), 12);
  assert_ok(cpudev_program_release(program));
}

static const char constructed_source[] =
    "int trail;\n"
    "struct Step { int seen; Step(int digit) : seen(trail = trail * 10 + digit) {}\n"
    "              ~Step() { trail = 0; } };\n"
    "Step first(1), second(2);\n"
    "kernel void k(global int *out) {\n"
    "  static Step third(3);\n"
    "  *out = second.seen * 1000 + trail; }\n";

static void constructors_run_once_and_in_order(void **state) {
  (void)state;
  assert_quiet(CC_TEXT(constructed_source, "-cl-std=CLC++2021", "-o", "steps.so"));
  const cpudev_program program = loaded("steps.so");
  assert_int_equal(*(int *)variable(program, "trail", sizeof(int)), 12);
  assert_int_equal(launched(program, "k", 1), 12123);
  assert_int_equal(launched(program, "k", 1), 12123);
  char names[64];
  assert_ok(cpudev_program_get_info(program, CPUDEV_PROGRAM_INFO_KERNEL_NAMES, sizeof names, names,
                                    NULL));
  assert_string_equal(names, "k");
  assert_ok(cpudev_program_release(program));
}

static void they_run_on_emulated_aarch64(void **state) {
  (void)state;
  prepare_aarch64();
  assert_quiet(CC_TEXT(counting_source, "-cl-std=CL3.0", "--target=aarch64", "-o", "arm.so"));
  result_row *out =
      launch_on_aarch64("./arm.so", (const char *[]){"add", "add", "count_all", NULL}, ITEMS, 25);
  assert_int_equal(out[2][0], 7 + 2 * ITEMS + 99 * 99);

  write_text("other.cl", "int elsewhere[] = {1, 2, 3};");
  assert_quiet(
      CC_TEXT(initialised_source, "other.cl", "-cl-std=CL2.0", "--target=aarch64", "-o", "arm.so"));
  assert_int_equal(launch_on_aarch64("./arm.so", (const char *[]){"k", NULL}, 1, 1)[0][0], 511);

  assert_quiet(
      CC_TEXT(constructed_source, "-cl-std=CLC++2021", "--target=aarch64", "-o", "arm.so"));
  out = launch_on_aarch64("./arm.so", (const char *[]){"k", "k", NULL}, 1, 1);
  assert_int_equal(out[0][0], 12123);
  assert_int_equal(out[1][0], 12123);
}

static void what_cannot_be_laid_out_is_refused(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"char huge[(1 << 30) + 1];", "'huge': 1073741825 is past the limit"},
      {"extern int missing; int *p = &missing;", "'missing' is used in the initial value of 'p'"},
      {"int x; __attribute__((destructor)) void f(void) { x = 1; }", "'destructor'"}};
  for (size_t index = 0; index < COUNT_OF(cases); ++index) {
    assert_logs(CC_TEXT(cases[index][0], "-cl-std=CL3.0", "-o", "never.so"), 1, cases[index][1]);
  }
}

static void a_record_that_leaves_its_block_is_refused(void **state) {
  (void)state;
  const uint64_t zero = 0;
  const uint64_t pointer = 1;
  const cpudev_variable beyond = {"v", 4, 8};
  const cpudev_variables sound = {.struct_size = sizeof sound,
                                  .initial_bytes = &zero,
                                  .pointers = &pointer,
                                  .named = &beyond,
                                  .size = 8,
                                  .alignment = 8,
                                  .initial_size = 8};
  cpudev_variables records[] = {sound, sound, sound, sound, sound};
  records[1].size = 4;
  records[2].pointer_count = 1;
  records[3].named_count = 1;
  records[4].alignment = 3;
  for (size_t index = 0; index < COUNT_OF(records); ++index) {
    const cpudev_library table = {.struct_size = sizeof table,
                                  .format_version = CPUDEV_FORMAT_VERSION,
                                  .target = "native_cpu",
                                  .variables = &records[index]};
    cpudev_program program;
    const cpudev_status status = cpudev_program_load_linked(
        the_device(), (const cpudev_library *[]){&table, NULL}, &program);
    assert_int_equal(status, index == 0 ? CPUDEV_SUCCESS : CPUDEV_ERROR_INVALID_BINARY);
    if (index == 0) {
      assert_ok(cpudev_program_release(program));
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_program_has_one_instance),
      cmocka_unit_test(initialisers_hold_numbers_and_pointers),
      cmocka_unit_test(the_parts_of_a_library_agree),
      cmocka_unit_test(constructors_run_once_and_in_order),
      cmocka_unit_test(they_run_on_emulated_aarch64),
      cmocka_unit_test(what_cannot_be_laid_out_is_refused),
      cmocka_unit_test(a_record_that_leaves_its_block_is_refused),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
