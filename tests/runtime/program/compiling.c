/* Building with the real compiler, which the library finds by itself. */
#include "runtime/program/builds.h"

#include <signal.h>
#include <sys/resource.h>

/* Runs the kernel `k` on 100 items, and releases the program. Each must give its id times `by`. */
static void check_multiplies(cpudev_program program, int by) {
  int values[100] = {0};
  int *out = values;
  const cpudev_argument argument = CPUDEV_ARGUMENT(out);
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .global_size = {COUNT_OF(values)},
                          .arguments = &argument,
                          .argument_count = 1};
  assert_ok(cpudev_program_get_kernel(program, "k", &launch.kernel));
  assert_ok(cpudev_device_launch(root_device(), &launch));
  for (size_t i = 0; i < COUNT_OF(values); ++i) {
    assert_int_equal(values[i], i * by);
  }
  assert_ok(cpudev_kernel_release(launch.kernel));
  assert_ok(cpudev_program_release(program));
}

#define KERNEL "kernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0) * BY; }\n"

static void check_built(const char *source, const char *options, int by) {
  cpudev_program program;
  assert_ok(cpudev_program_build(root_device(), source, options, &program));
  check_multiplies(program, by);
}

static void an_edited_header_is_seen(void **state) {
  (void)state;
  const char *const source = "#include \"by #1.h\"\n" KERNEL;
  const char *const options = "-I \"./my é$\"";
  assert_int_equal(mkdir("my é$", 0700), 0);
  write_text("my é$/by #1.h", "#define BY 2\n");
  check_built(source, options, 2);
  assert_cached(build(source, options));
  write_text("my é$/by #1.h", "#define BY 3\n");
  check_built(source, options, 3);
}

static void a_bare_host_builds_for_its_lowered_target(void **state) {
  (void)state;
#ifdef __x86_64__
  const char *const baseline = "x86-64";
#else
  const char *const baseline = "aarch64";
#endif
  clearenv();
  setenv("PATH", "/nowhere", 1);
  setenv("TMPDIR", "/nowhere", 1);
  setenv("CPUDEV_MAX_ISA", baseline, 1);
  signal(SIGCHLD, SIG_IGN);
  cpudev_program program;
  assert_ok(cpudev_program_build(root_device(), KERNEL, "-D BY=5", &program));
  assert_string_equal(program_text(program, CPUDEV_PROGRAM_INFO_TARGET), baseline);
  check_multiplies(program, 5);
}

static void faults_are_told_apart(void **state) {
  (void)state;
  assert_refused(build("\n" KERNEL, NULL), CPUDEV_ERROR_BUILD_FAILED, ":2:");
  assert_refused(build(KERNEL, "-cl-faster"), CPUDEV_ERROR_INVALID_BUILD_OPTIONS, "-cl-faster");
  const cpudev_build_input junk = {NULL, "BC\xc0\xde junk", 9};
  assert_refused(build_as((cpudev_build_desc){.objects = &junk, .object_count = 1}),
                 CPUDEV_ERROR_BUILD_FAILED, "error");
}

/* Free its data. */
static cpudev_build_input object_of(cpudev_build_desc desc) {
  desc.struct_size = sizeof desc;
  desc.kind = CPUDEV_BUILD_OBJECT;
  cpudev_build made;
  cpudev_program program;
  assert_ok(cpudev_build_create(root_device(), &desc, &made));
  assert_fails(cpudev_program_load_build(root_device(), made, &program),
               CPUDEV_ERROR_INVALID_OPERATION, "link it");
  size_t size = 0;
  assert_ok(cpudev_build_get_info(made, CPUDEV_BUILD_INFO_OUTPUT, 0, NULL, &size));
  void *bytes = malloc(size);
  assert_ok(cpudev_build_get_info(made, CPUDEV_BUILD_INFO_OUTPUT, size, bytes, NULL));
  assert_ok(cpudev_build_release(made));
  return (cpudev_build_input){NULL, bytes, size};
}

static void objects_link_into_libraries_and_programs(void **state) {
  (void)state;
  static const char text[] = "int by(void);\n#define BY by()\n";
  const cpudev_build_input headers[] = {{"a/by.h", text, sizeof text - 1}, {"a/by.h", "?", 1}};
  const cpudev_build_desc caller = {
      .source = "#include <a/by.h>\n" KERNEL, .headers = headers, .header_count = 2};
  const cpudev_build_input part =
      object_of((cpudev_build_desc){.source = "int by(void) { return 7; }"});
  const cpudev_build_input objects[] = {
      object_of(caller), object_of((cpudev_build_desc){.objects = &part, .object_count = 1})};
  assert_int_equal(build_as(caller).status, CPUDEV_ERROR_BUILD_FAILED);

  const cpudev_build_desc link = {
      .struct_size = sizeof link, .objects = objects, .object_count = 2};
  cpudev_build made;
  cpudev_program program;
  assert_ok(cpudev_build_create(root_device(), &link, &made));
  assert_ok(cpudev_program_load_build(root_device(), made, &program));
  assert_ok(cpudev_build_release(made));
  check_multiplies(program, 7);
  free((void *)part.data);
  free((void *)objects[0].data);
  free((void *)objects[1].data);
}

static void inputs_may_outnumber_descriptors(void **state) {
  (void)state;
  enum { COUNT = 1001 };
  assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, 64}), 0);
  static char names[COUNT][16];
  static cpudev_build_input headers[COUNT];
  static cpudev_build_input objects[COUNT];
  const cpudev_build_input empty = object_of((cpudev_build_desc){.source = ""});
  for (int i = 0; i < COUNT; ++i) {
    snprintf(names[i], sizeof names[i], "%d", i);
    headers[i] = (cpudev_build_input){names[i], names[i], strlen(names[i])};
    objects[i] = empty;
  }
  objects[700] =
      object_of((cpudev_build_desc){.source = "int by(void) { return\n#include <999>\n; }",
                                    .headers = headers,
                                    .header_count = COUNT});
  const cpudev_build_desc link = {.struct_size = sizeof link,
                                  .source = "int by(void);\n" KERNEL,
                                  .options = "-DBY=by()",
                                  .objects = objects,
                                  .object_count = COUNT};
  cpudev_build made;
  cpudev_program program;
  assert_ok(cpudev_build_create(root_device(), &link, &made));
  assert_ok(cpudev_program_load_build(root_device(), made, &program));
  assert_ok(cpudev_build_release(made));
  check_multiplies(program, 999);
  objects[3] = objects[700];
  assert_refused(build_as(link), CPUDEV_ERROR_BUILD_FAILED, "both object 3 and object 700");
  free((void *)objects[700].data);
  free((void *)empty.data);
}

static void options_may_outgrow_a_command_line(void **state) {
  (void)state;
  static char options[200000] = "-D BY=\"2 + 0\" -D UNUSED=";
  memset(options + strlen(options), 'x', sizeof options - strlen(options) - 1);
  check_built(KERNEL, options, 2);
}

static size_t count_mappings(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  size_t count = 0;
  if (maps == NULL) {
    fail_msg("/proc/self/maps cannot be read");
    return 0;
  }
  for (int next = 0; next != EOF; next = getc(maps)) {
    count += next == '\n';
  }
  fclose(maps);
  return count;
}

static void thousands_of_programs_take_few_mappings(void **state) {
  (void)state;
  enum { COUNT = 3000, MEASURED = 2000 };
  /* Between them they have pointers in their data, and call the C library and SLEEF. */
  static const char *const sources[] = {
      "constant int two = 2;\nconstant int *constant twos[] = {&two, &two + 1};\n"
      "#define BY *twos[out[get_global_id(0)]]\n" KERNEL,
      "#define BY (int)rint(tgamma(out[get_global_id(0)] + 4.0) / 2); if (*out) printf(\"%f\", "
      "1.5f)\n" KERNEL};
  static cpudev_program programs[COUNT];
  size_t before = 0;
  for (int i = 0; i < COUNT; ++i) {
    before = i == COUNT - MEASURED ? count_mappings() : before;
    assert_ok(cpudev_program_build(root_device(), sources[i % 2], NULL, &programs[i]));
  }
  /* The dynamic loader takes at least three for each. */
  assert_in_range(count_mappings(), 0, before + MEASURED * 5 / 4);
  cpudev_program with_variables;
  assert_ok(cpudev_program_load_file(root_device(), FIRST_EDITION, &with_variables));
  assert_int_equal(identify(with_variables).edition, 1);
  assert_ok(cpudev_program_release(with_variables));
  for (int i = 0; i < COUNT; ++i) {
    check_multiplies(programs[i], 2 + i % 2);
  }
}

#define with_own_cache(test)                                                                       \
  cmocka_unit_test_setup_teardown(test, enter_with_own_cache, leave_scratch_directory)

int main(void) {
  const struct CMUnitTest tests[] = {
      with_own_cache(an_edited_header_is_seen),
      with_own_cache(a_bare_host_builds_for_its_lowered_target),
      with_own_cache(faults_are_told_apart),
      with_own_cache(objects_link_into_libraries_and_programs),
      with_own_cache(inputs_may_outnumber_descriptors),
      with_own_cache(options_may_outgrow_a_command_line),
      with_own_cache(thousands_of_programs_take_few_mappings),
  };
  return run_in_new_processes(tests);
}
