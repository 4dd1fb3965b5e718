/* Compiling kernels at their launches. The real compiler runs behind a script that lists its runs.
 */
#include "runtime/program/builds.h"

#include <limits.h>
#include <pthread.h>

enum { ITEMS = 96 };

/* `ids` cannot tell groups apart. `mirror` reverses the ids within each group. */
static const char source[] =
    "kernel void ids(global int *out) { out[get_global_id(0) % 96] = get_global_id(0) % 96; }\n"
    "kernel void mirror(global int *out, local int *tile) {\n"
    "  local int first[5];\n"
    "  if (get_local_id(0) == 0) first[get_num_groups(1)] = get_global_id(0);\n"
    "  tile[get_local_id(0)] = get_local_id(0);\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  out[get_global_id(0)] = first[1] + tile[get_local_size(0) - 1 - get_local_id(0)];\n"
    "}\n"
    "kernel void slow(global int *out) {\n"
    "  uint x = out[0];\n"
    "  for (int i = 0; i < 3000000; ++i) x = x * x + i;\n"
    "  out[0] = x;\n"
    "}\n";

static char runs_path[PATH_MAX + 8];

/* The script fails a run whose arguments match the pattern `refused`. */
static void write_compiler(const char *refused) {
  char script[3 * PATH_MAX];
  snprintf(script, sizeof script,
           "#!/bin/sh\necho \"$*\" >>'%s'\ncase $* in %s) exit 1 ;; esac\nexec '%s' \"$@\"\n",
           runs_path, refused, COMPILER);
  write_text("cc", script);
  assert_int_equal(chmod("cc", 0700), 0);
}

static int enter_with_listed_runs(void **state) {
  const int result = enter_with_own_cache(state);
  char folder[PATH_MAX];
  assert_non_null(getcwd(folder, sizeof folder));
  snprintf(runs_path, sizeof runs_path, "%s/runs", folder);
  write_text("runs", "");
  write_compiler("nothing");
  setenv("CPUDEV_CC", "cc", 1);
  return result;
}

static int runs_with(const char *text) {
  FILE *runs = fopen(runs_path, "r");
  if (runs == NULL) {
    return -1;
  }
  int count = 0;
  for (char line[1024]; fgets(line, sizeof line, runs) != NULL;) {
    count += strstr(line, text) != NULL;
  }
  fclose(runs);
  return count;
}

static int all_runs(void) { return runs_with(""); }
static int specializations(void) { return runs_with("--launch-shape"); }

static cpudev_build build_on_demand(const char *text, const char *options) {
  const cpudev_build_desc desc = {.struct_size = sizeof desc,
                                  .kind = CPUDEV_BUILD_ON_DEMAND,
                                  .source = text,
                                  .options = options};
  cpudev_build made;
  assert_ok(cpudev_build_create(root_device(), &desc, &made));
  return made;
}

/* Releases the program, which the kernel must keep alive. */
static cpudev_kernel take_kernel(cpudev_program program, const char *name) {
  cpudev_kernel kernel;
  assert_ok(cpudev_program_get_kernel(program, name, &kernel));
  assert_ok(cpudev_program_release(program));
  return kernel;
}

static cpudev_kernel kernel_of_build(cpudev_build made, const char *name) {
  cpudev_program program;
  assert_ok(cpudev_program_load_build(root_device(), made, &program));
  assert_ok(cpudev_build_release(made));
  return take_kernel(program, name);
}

static cpudev_kernel on_demand(const char *name) {
  return kernel_of_build(build_on_demand(source, "-cl-std=CL3.0"), name);
}

static cpudev_kernel complete(const char *name) {
  cpudev_program program;
  assert_ok(cpudev_program_build(root_device(), source, "-cl-std=CL3.0", &program));
  return take_kernel(program, name);
}

typedef struct {
  int values[ITEMS];
  int *out;
  cpudev_argument arguments[2];
  cpudev_launch launch;
} run;

/* With a `tile` of zero bytes, the kernel has no local argument. */
static cpudev_launch *prepare(run *self, cpudev_kernel kernel, uint64_t group, size_t tile) {
  memset(self->values, -1, sizeof self->values);
  self->out = self->values;
  self->arguments[0] = (cpudev_argument){&self->out, sizeof self->out};
  self->arguments[1] = (cpudev_argument){NULL, tile};
  self->launch = (cpudev_launch){.struct_size = sizeof self->launch,
                                 .kernel = kernel,
                                 .global_size = {ITEMS},
                                 .local_size = {group},
                                 .arguments = self->arguments,
                                 .argument_count = tile != 0 ? 2 : 1};
  return &self->launch;
}

static bool is_mirrored(const run *done, int group) {
  bool is_right = true;
  for (int i = 0; i < ITEMS; ++i) {
    const int first = i - i % group;
    const int end = first + group < ITEMS ? first + group : ITEMS;
    is_right &= done->values[i] == first + end - 1 - i;
  }
  return is_right;
}

static bool mirrors(cpudev_kernel kernel, int group, size_t tile) {
  run one;
  return cpudev_device_launch(root_device(), prepare(&one, kernel, group, tile)) ==
             CPUDEV_SUCCESS &&
         is_mirrored(&one, group);
}

static void check_ids(cpudev_kernel kernel, uint64_t group, uint64_t offset) {
  run one;
  prepare(&one, kernel, group, 0)->global_offset[0] = offset;
  assert_ok(cpudev_device_launch(root_device(), &one.launch));
  assert_true(is_mirrored(&one, 1));
}

static uint64_t size_of(cpudev_kernel kernel, cpudev_kernel_info query) {
  uint64_t size = 0;
  assert_ok(cpudev_kernel_get_info(kernel, query, sizeof size, &size, NULL));
  return size;
}

static void only_launched_kernels_are_compiled(void **state) {
  (void)state;
  const cpudev_kernel kernel = on_demand("mirror");
  assert_int_equal(size_of(kernel, CPUDEV_KERNEL_INFO_LOCAL_MEMORY_SIZE), 5 * sizeof(int));
  run empty;
  prepare(&empty, kernel, 4, 16)->global_size[0] = 0;
  assert_ok(cpudev_device_launch(root_device(), &empty.launch));
  assert_int_equal(all_runs(), 1);

  assert_true(mirrors(kernel, 4, 16));
  assert_true(mirrors(kernel, 4, 16));
  assert_int_equal(all_runs(), 2);
  assert_int_equal(runs_with("--kernel mirror --launch-shape rank=1,local=4x1x1,"), 1);
  assert_int_equal(runs_with(",offset=0,local-bytes=16 "), 1);
  assert_ok(cpudev_kernel_release(kernel));
}

static void a_kernel_that_sees_no_groups_has_one_form_for_all(void **state) {
  (void)state;
  const cpudev_kernel kernel = on_demand("ids");
  for (uint64_t group = 0; group < 8; ++group) {
    check_ids(kernel, group, 0);
  }
  assert_int_equal(all_runs(), 2);
  check_ids(kernel, 0, 5);
  assert_int_equal(runs_with(",local=0x0x0,"), 2);
  assert_int_equal(runs_with(",offset=1,"), 1);
  check_ids(kernel, 0, (1U << 31) - 5);
  assert_int_equal(all_runs(), 4);
  assert_int_equal(specializations(), 2);
  assert_ok(cpudev_kernel_release(kernel));
}

static void shapes_of_similar_lengths_share_a_form(void **state) {
  (void)state;
  const cpudev_kernel kernel = on_demand("mirror");
  const uint64_t lengths[] = {31, 30, 17, 16};
  for (size_t index = 0; index < COUNT_OF(lengths); ++index) {
    run one;
    cpudev_launch *launch = prepare(&one, kernel, 3, 12);
    launch->rank = 2;
    launch->global_size[0] = 3 * lengths[index];
    launch->global_size[1] = launch->local_size[1] = 1;
    assert_ok(cpudev_device_launch(root_device(), launch));
    assert_int_equal(one.values[3 * lengths[index] - 1], 3 * lengths[index] - 3);
    assert_int_equal(all_runs(), lengths[index] > 16 ? 2 : 3);
  }
  assert_ok(cpudev_kernel_release(kernel));
}

static void many_shapes_and_partial_groups_share_the_generic_form(void **state) {
  (void)state;
  const cpudev_kernel kernel = on_demand("mirror");
  for (size_t tile = 16; tile < 116; ++tile) {
    assert_true(mirrors(kernel, 4, tile));
  }
  assert_true(mirrors(kernel, 7, 28));
  assert_int_equal(specializations(), 3);
  assert_int_equal(all_runs(), 5);
  assert_ok(cpudev_kernel_release(kernel));
}

/* Each size comes again, after others that may have taken its place among the known ones. */
static void repeated_sizes_keep_their_own_geometry(void **state) {
  (void)state;
  const cpudev_kernel kernel = complete("mirror");
  for (int round = 0; round < 2; ++round) {
    for (int group = 1; group <= 40; ++group) {
      assert_true(mirrors(kernel, group, group * sizeof(int)));
    }
  }
  run one;
  prepare(&one, kernel, 7, 28)->flags = CPUDEV_LAUNCH_WHOLE_GROUPS;
  assert_fails(cpudev_device_launch(root_device(), &one.launch), CPUDEV_ERROR_INVALID_GROUP_SIZE,
               "do not divide");
  assert_ok(cpudev_kernel_release(kernel));
}

static void a_later_process_compiles_nothing(void **state) {
  (void)state;
  IN_CHILD(assert_true(mirrors(on_demand("mirror"), 8, 32)));
  IN_CHILD(assert_true(mirrors(on_demand("mirror"), 8, 32)));
  assert_int_equal(all_runs(), 2);
}

static void launch_slow(cpudev_kernel kernel) {
  run one;
  prepare(&one, kernel, 1, 0)->global_size[0] = 1;
  assert_ok(cpudev_device_launch(root_device(), &one.launch));
}

static void generic_code_is_specialized_once_it_has_run_for_long(void **state) {
  (void)state;
  const cpudev_kernel kernel = complete("slow");
  launch_slow(kernel);
  assert_int_equal(all_runs(), 1);
  for (int launches = 0; launches < 1000 && specializations() == 0; ++launches) {
    launch_slow(kernel);
  }
  launch_slow(kernel);
  assert_int_equal(specializations(), 1);
  assert_ok(cpudev_kernel_release(kernel));
}

static void a_graph_records_specialized_code(void **state) {
  (void)state;
  const cpudev_kernel kernel = complete("mirror");
  cpudev_queue_options options = {.struct_size = sizeof options};
  cpudev_queue recorder;
  cpudev_queue queue;
  run one;
  assert_ok(cpudev_graph_create(&options.record_into));
  assert_ok(cpudev_queue_create(root_device(), &options, &recorder));
  assert_ok(cpudev_queue_create(root_device(), NULL, &queue));
  assert_ok(cpudev_queue_launch(recorder, prepare(&one, kernel, 3, 12), 0, NULL, NULL));
  assert_int_equal(specializations(), 1);
  assert_ok(cpudev_kernel_release(kernel));
  assert_ok(cpudev_graph_finalize(options.record_into));
  assert_ok(cpudev_queue_replay(queue, options.record_into, 0, NULL, NULL));
  assert_ok(cpudev_graph_release(options.record_into));
  assert_ok(cpudev_queue_release(recorder));
  assert_ok(cpudev_queue_finish(queue));
  assert_true(is_mirrored(&one, 3));
  assert_ok(cpudev_queue_release(queue));
}

static void store_output(const char *path) {
  const cpudev_build made = build_on_demand(source, "-cl-std=CL3.0");
  size_t size = 0;
  assert_ok(cpudev_build_get_info(made, CPUDEV_BUILD_INFO_OUTPUT, 0, NULL, &size));
  void *output = malloc(size);
  assert_ok(cpudev_build_get_info(made, CPUDEV_BUILD_INFO_OUTPUT, size, output, NULL));
  replace_file(path, output, size);
  free(output);
  assert_true(mirrors(kernel_of_build(made, "mirror"), 8, 32));
}

static void check_stored(const char *path) {
  cpudev_program program;
  assert_ok(cpudev_program_load_file(root_device(), path, &program));
  assert_string_equal(program_text(program, CPUDEV_PROGRAM_INFO_KERNEL_NAMES), "ids;mirror;slow");
  assert_true(mirrors(take_kernel(program, "mirror"), 8, 32));
}

/* Changes the byte that follows the first `text` in the stored program. */
static void store_with_changed_byte(const char *path, const char *text) {
  const file_image image = read_image("stored.so");
  char *found = memmem(image.bytes, image.size, text, strlen(text));
  assert_non_null(found);
  found[strlen(text)] ^= 2;
  replace_file(path, image.bytes, image.size);
  free(image.bytes);
}

static void a_stored_fallback_runs_only_without_a_compiler(void **state) {
  (void)state;
  IN_CHILD(store_output("stored.so"));
  assert_int_equal(runs_with("--fallback"), 1);
  assert_int_equal(specializations(), 1);
  IN_CHILD(check_stored("stored.so"));
  IN_CHILD(setenv("CPUDEV_CC", "/nowhere", 1); check_stored("stored.so"));
  assert_int_equal(all_runs(), 3);
  IN_CHILD(setenv("CPUDEV_SPECIALIZE", "never", 1); check_stored("stored.so"));
  assert_int_equal(runs_with("--kernel mirror --jobs"), 1);
  write_compiler("*");
  IN_CHILD(check_stored("stored.so"));
  assert_int_equal(all_runs(), 6);
}

/* Each `if` starts a block, so 1,000 vectors of 128 bytes pass from one block to another. */
static void a_fallback_declares_the_stack_for_its_values(void **state) {
  (void)state;
  write_text("long.cl", "#define TEN(x) x x x x x x x x x x\n"
                        "kernel void k(global long16 *p, int n) {\n"
                        "  long16 v = *p;\n"
                        "  TEN(TEN(TEN(if (--n > 0) v += p[n];)))\n"
                        "  *p = v;\n"
                        "}\n");
  assert_int_equal(system("./cc long.cl --fallback -o long.so"), 0);
  setenv("CPUDEV_CC", "/nowhere", 1);
  cpudev_program program;
  assert_ok(cpudev_program_load_file(root_device(), "long.so", &program));
  const cpudev_kernel kernel = take_kernel(program, "k");
  assert_true(size_of(kernel, CPUDEV_KERNEL_INFO_STACK_SIZE) >= 128000);
  assert_ok(cpudev_kernel_release(kernel));
}

static void a_caller_that_stores_programs_gets_each_from_one_run(void **state) {
  (void)state;
  cpudev_build_desc desc = {.kind = CPUDEV_BUILD_ON_DEMAND, .source = source};
  IN_CHILD(assert_compiled(build_as(desc)); desc.options = "-DSECOND";
           assert_compiled(build_as(desc)));
  assert_int_equal(all_runs(), 3);
  assert_true(mirrors(kernel_of_build(build_on_demand(source, "-DSECOND"), "mirror"), 8, 32));
  assert_int_equal(all_runs(), 4);
  assert_int_equal(specializations(), 1);
}

static void stored_optimized_code_needs_no_compiler_but_can_use_one(void **state) {
  (void)state;
  setenv("CPUDEV_STORED_CODE", "optimized", 1);
  IN_CHILD(store_output("stored.so"));
  assert_int_equal(all_runs(), 2);
  store_with_changed_byte("other_version.so", "cpudev manifest ");
  store_with_changed_byte("other_bitcode.so", "BC\xc0\xde");
  setenv("CPUDEV_SPECIALIZE", "always", 1);
  IN_CHILD(setenv("CPUDEV_CC", "/nowhere", 1); check_stored("stored.so"));
  IN_CHILD(check_stored("other_version.so"));
  assert_int_equal(all_runs(), 2);
  IN_CHILD(check_stored("other_bitcode.so"));
  IN_CHILD(check_stored("stored.so"));
  assert_int_equal(specializations(), 2);
}

static void a_failure_to_specialize_leaves_the_generic_form(void **state) {
  (void)state;
  write_compiler("*--launch-shape*");
  const cpudev_kernel kernel = on_demand("mirror");
  assert_true(mirrors(kernel, 4, 16));
  assert_true(mirrors(kernel, 4, 16));
  assert_int_equal(specializations(), 1);
  assert_int_equal(all_runs(), 3);
  assert_ok(cpudev_kernel_release(kernel));
}

static void specializing_can_be_switched_off(void **state) {
  (void)state;
  setenv("CPUDEV_SPECIALIZE", "sometimes", 1);
  cpudev_platform platform;
  assert_fails(cpudev_platform_get(1, &platform, NULL), CPUDEV_ERROR_INVALID_SETTING,
               "auto, never or always");
  setenv("CPUDEV_SPECIALIZE", "never", 1);
  const cpudev_kernel kernel = on_demand("mirror");
  assert_true(mirrors(kernel, 4, 16));
  assert_true(mirrors(kernel, 8, 32));
  assert_int_equal(all_runs(), 1);
  assert_int_equal(specializations(), 0);
  assert_ok(cpudev_kernel_release(kernel));
}

static void a_launch_needs_the_compiler_but_no_header(void **state) {
  (void)state;
  write_text("kernels.h", source);
  const cpudev_kernel kernel =
      kernel_of_build(build_on_demand("#include \"kernels.h\"\n", "-cl-std=CL3.0 -g"), "mirror");
  assert_int_equal(unlink("kernels.h"), 0);
  assert_int_equal(unlink("cc"), 0);
  run one;
  assert_fails(cpudev_device_launch(root_device(), prepare(&one, kernel, 4, 16)),
               CPUDEV_ERROR_COMPILER_NOT_AVAILABLE, "needs a compiler");
  write_compiler("*");
  assert_fails(cpudev_device_launch(root_device(), &one.launch), CPUDEV_ERROR_BUILD_FAILED,
               "exited with status 1");
  write_compiler("nothing");
  IN_CHILD(assert_int_equal(chdir("/"), 0); assert_true(mirrors(kernel, 4, 16)));
  assert_ok(cpudev_kernel_release(kernel));
}

static void a_compiler_of_another_release_fails_the_build(void **state) {
  (void)state;
  write_stand_in();
  write_text("later", "cpudev manifest 99\n");
  const cpudev_build_desc desc = {.kind = CPUDEV_BUILD_ON_DEMAND, .source = "made=later"};
  assert_refused(build_as(desc), CPUDEV_ERROR_BUILD_FAILED, "of the library's release");
}

static void *mirror_at_two_sizes(void *shared) {
  const cpudev_kernel kernel = *(const cpudev_kernel *)shared;
  return mirrors(kernel, 4, 16) && mirrors(kernel, 12, 48) ? shared : NULL;
}

static void threads_share_one_compile(void **state) {
  (void)state;
  setenv("CPUDEV_CACHE_MB", "0", 1);
  cpudev_kernel kernel = on_demand("mirror");
  pthread_t threads[6];
  for (size_t i = 0; i < COUNT_OF(threads); ++i) {
    assert_int_equal(pthread_create(&threads[i], NULL, mirror_at_two_sizes, &kernel), 0);
  }
  for (size_t i = 0; i < COUNT_OF(threads); ++i) {
    void *result = NULL;
    assert_int_equal(pthread_join(threads[i], &result), 0);
    assert_non_null(result);
  }
  assert_int_equal(all_runs(), 3);
  assert_ok(cpudev_kernel_release(kernel));
}

/* Returns once the thread is in a run of the compiler, where it stays until there is a file "go".
 */
static pthread_t start_held_compile(void *(*launch)(void *), void *argument) {
  char script[2 * PATH_MAX];
  snprintf(script, sizeof script,
           "#!/bin/sh\nif mkdir begun; then until [ -e go ]; do sleep 0.01; done; fi\n"
           "exec '%s' \"$@\"\n",
           COMPILER);
  write_text("cc", script);
  assert_int_equal(chmod("cc", 0700), 0);
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, launch, argument), 0);
  while (access("begun", F_OK) != 0) {
    usleep(1000);
  }
  return thread;
}

static void a_child_compiles_what_a_thread_of_its_parent_had_begun(void **state) {
  (void)state;
  /* ThreadSanitizer would not let the child start a helper. */
  setenv("CPUDEV_NUM_THREADS", "1", 1);
  cpudev_kernel kernel = on_demand("mirror");
  const pthread_t thread = start_held_compile(mirror_at_two_sizes, &kernel);
  const pid_t child = start_child();
  if (child == 0) {
    _exit(!mirrors(kernel, 4, 16));
  }
  write_text("go", "");
  void *result = NULL;
  assert_int_equal(pthread_join(thread, &result), 0);
  assert_non_null(result);
  assert_int_equal(wait_for(child), 0);
  assert_ok(cpudev_kernel_release(kernel));
}

static void *mirror_and_accept_cancellation(void *shared) {
  if (mirror_at_two_sizes(shared) != NULL) {
    pthread_testcancel();
  }
  return NULL;
}

static void a_cancelled_thread_finishes_its_compile(void **state) {
  (void)state;
  cpudev_kernel kernel = on_demand("mirror");
  const pthread_t thread = start_held_compile(mirror_and_accept_cancellation, &kernel);
  assert_int_equal(pthread_cancel(thread), 0);
  write_text("go", "");
  void *result = NULL;
  assert_int_equal(pthread_join(thread, &result), 0);
  assert_ptr_equal(result, PTHREAD_CANCELED);
  assert_true(mirrors(kernel, 4, 16));
  assert_ok(cpudev_kernel_release(kernel));
}

static void a_kernel_times_out_only_once(void **state) {
  (void)state;
  IN_CHILD(assert_ok(cpudev_kernel_release(on_demand("mirror"))));
  setenv("CPUDEV_BUILD_SECONDS", "1", 1);
  const cpudev_kernel kernel = on_demand("mirror");
  write_text("cc", "#!/bin/sh\necho \"$*\" >>runs\nexec sleep 200\n");
  assert_int_equal(chmod("cc", 0700), 0);
  for (uint64_t group = 1; group <= 2; ++group) {
    run one;
    assert_fails(cpudev_device_launch(root_device(), prepare(&one, kernel, group, 16)),
                 CPUDEV_ERROR_BUILD_FAILED, "stopped after 1 s");
  }
  assert_int_equal(runs_with("--kernel"), 1);
  assert_ok(cpudev_kernel_release(kernel));
}

static int count_after(cpudev_program program, const char *name, uint64_t items) {
  cpudev_launch launch = {.struct_size = sizeof launch, .global_size = {items}, .local_size = {1}};
  assert_ok(cpudev_program_get_kernel(program, name, &launch.kernel));
  assert_ok(cpudev_device_launch(root_device(), &launch));
  assert_ok(cpudev_kernel_release(launch.kernel));
  void *count;
  assert_ok(cpudev_program_get_variable(program, "count", &count, NULL));
  return *(int *)count;
}

static void all_forms_share_the_variables_of_their_program(void **state) {
  (void)state;
  const char *text = "int stride = 3, count;\n"
                     "__attribute__((constructor)) void start(void) { count += 1000; }\n"
                     "kernel void one(void) { atomic_inc(&count); }\n"
                     "kernel void more(void) { atomic_add(&count, stride); }\n";
  const cpudev_build made = build_on_demand(text, "-cl-std=CL3.0");
  cpudev_program programs[3];
  for (int index = 0; index < 2; ++index) {
    assert_ok(cpudev_program_load_build(root_device(), made, &programs[index]));
  }
  assert_int_equal(count_after(programs[0], "one", 1), 1001);
  assert_int_equal(count_after(programs[0], "one", 500), 1501);
  assert_int_equal(count_after(programs[0], "more", 2), 1507);
  assert_int_equal(specializations(), 3);
  assert_int_equal(count_after(programs[1], "more", 2), 1006);

  static char stored[1 << 17];
  size_t size;
  assert_ok(cpudev_build_get_info(made, CPUDEV_BUILD_INFO_OUTPUT, sizeof stored, stored, &size));
  assert_ok(cpudev_program_load_memory(root_device(), stored, size, &programs[2]));
  assert_int_equal(count_after(programs[2], "more", 7), 1021);
  assert_ok(cpudev_build_release(made));
  for (size_t index = 0; index < COUNT_OF(programs); ++index) {
    assert_ok(cpudev_program_release(programs[index]));
  }
}

static void faults_of_any_kernel_fail_the_build(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"void f(void); kernel void k(void) { f(); }", "not defined"},
      {"int f(int x) { int a[300000]; a[x] = x; return a[f(x)]; }"
       "kernel void k(global int *p) { *p = f(1); }",
       "the recursion of 'f'"},
      {"__attribute__((overloadable)) int sin(int *);"
       "kernel void k(global int *p) { int x; *p = sin(&x); }",
       "no built-in"},
      {"kernel void k(global int *p) { local int a[5000000]; a[*p] = 1; *p = a[p[1]]; }",
       "bytes of local memory"},
      {"kernel void k(global int *p) { int a[500000000]; a[*p] = 1; *p = a[p[1]]; }",
       "bytes of kernel stack"},
      {"__attribute__((reqd_work_group_size(128, 128, 1))) kernel void k(void) {}",
       "work-items in a group"},
      {"kernel void k(void) { __asm__ volatile(\"no_such_instruction\"); }", "no_such_instruction"},
      {"__attribute__((destructor)) void f(void) { printf(\"x\"); } kernel void k(void) {}",
       "retained outside the kernels"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    const cpudev_build_desc desc = {.kind = CPUDEV_BUILD_ON_DEMAND, .source = cases[i][0]};
    assert_refused(build_as(desc), CPUDEV_ERROR_BUILD_FAILED, cases[i][1]);
  }
}

static void queries_agree_with_an_ordinary_build(void **state) {
  (void)state;
  static const struct {
    cpudev_kernel_info query;
    const char *text;
  } cases[] = {
      /* The variables are used in another order than they are declared. */
      {CPUDEV_KERNEL_INFO_LOCAL_MEMORY_SIZE,
       "kernel void k(global int *p) { local char c[3]; local int a[100];"
       "  local int b __attribute__((aligned(512)));"
       "  b = a[*p] = 1; c[*p] = 1; barrier(1); *p = a[1] + c[1] + b; }"},
      {CPUDEV_KERNEL_INFO_ITEM_MEMORY_SIZE,
       "kernel void k(global int *p) { int a[1000]; a[*p] = 1; barrier(1); *p = a[p[1]]; }"},
      {CPUDEV_KERNEL_INFO_MAX_GROUP_SIZE,
       "kernel void k(global int *p) { int a __attribute__((aligned(1 << 18)));"
       "  int *volatile q = &a; *q = 1; barrier(1); *p = *q; }"},
      {CPUDEV_KERNEL_INFO_MAX_GROUP_SIZE,
       "typedef struct { int a[15000]; } S;"
       "void g(global int *p, S s) { s.a[p[0]] = 1; barrier(1); p[1] = s.a[p[2]]; }"
       "void f(global int *p, S s) { s.a[p[3]] = 2; g(p, s); p[4] = s.a[p[5]]; }"
       "kernel void k(global int *p, S s) { s.a[p[6]] = 3; f(p, s); p[7] = s.a[p[8]]; }"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cpudev_program program;
    assert_ok(cpudev_program_build(root_device(), cases[i].text, NULL, &program));
    const cpudev_kernel ordinary = take_kernel(program, "k");
    const cpudev_kernel deferred = kernel_of_build(build_on_demand(cases[i].text, NULL), "k");
    assert_int_equal(size_of(deferred, cases[i].query), size_of(ordinary, cases[i].query));
    assert_ok(cpudev_kernel_release(ordinary));
    assert_ok(cpudev_kernel_release(deferred));
  }
}

/* Each of 30 functions calls the one before twice. The launch shows that there is no code yet. */
static void many_paths_of_calls_do_not_force_a_compile(void **state) {
  (void)state;
  char text[2048] = "void f0(global int *p) { p[*p] += 1; }\n";
  for (int i = 1; i <= 30; ++i) {
    snprintf(text + strlen(text), sizeof text - strlen(text),
             "%svoid f%d(global int *p) { f%d(p); f%d(p); }\n", i == 30 ? "kernel " : "", i, i - 1,
             i - 1);
  }
  const cpudev_kernel kernel = kernel_of_build(build_on_demand(text, NULL), "f30");
  write_compiler("*");
  run one;
  assert_fails(cpudev_device_launch(root_device(), prepare(&one, kernel, 1, 0)),
               CPUDEV_ERROR_BUILD_FAILED, "exited with status 1");
  assert_ok(cpudev_kernel_release(kernel));
}

static void a_kernel_that_prints_is_specialized(void **state) {
  (void)state;
  const char *text = "kernel void ids(global int *out) {\n"
                     "  if (out[get_global_id(0)] != -1) printf(\"%d\", out[get_global_id(0)]);\n"
                     "  out[get_global_id(0)] = get_global_id(0);\n"
                     "}\n";
  const cpudev_kernel kernel = kernel_of_build(build_on_demand(text, NULL), "ids");
  check_ids(kernel, 4, 0);
  assert_int_equal(specializations(), 1);
  assert_int_equal(all_runs(), 2);
  assert_ok(cpudev_kernel_release(kernel));
}

static void remarks_are_in_the_log(void **state) {
  (void)state;
  const cpudev_build_desc desc = {
      .kind = CPUDEV_BUILD_ON_DEMAND, .source = source, .options = "-cl-std=CL3.0 --remarks"};
  assert_contains(build_as(desc).log, "kernel 'slow': ");
  assert_int_equal(all_runs(), 1);
}

#define listing_runs(test)                                                                         \
  cmocka_unit_test_setup_teardown(test, enter_with_listed_runs, leave_scratch_directory)

int main(void) {
  const struct CMUnitTest tests[] = {
      listing_runs(only_launched_kernels_are_compiled),
      listing_runs(a_kernel_that_sees_no_groups_has_one_form_for_all),
      listing_runs(shapes_of_similar_lengths_share_a_form),
      listing_runs(many_shapes_and_partial_groups_share_the_generic_form),
      listing_runs(repeated_sizes_keep_their_own_geometry),
      listing_runs(a_later_process_compiles_nothing),
      listing_runs(generic_code_is_specialized_once_it_has_run_for_long),
      listing_runs(a_graph_records_specialized_code),
      listing_runs(a_stored_fallback_runs_only_without_a_compiler),
      listing_runs(a_fallback_declares_the_stack_for_its_values),
      listing_runs(a_caller_that_stores_programs_gets_each_from_one_run),
      listing_runs(stored_optimized_code_needs_no_compiler_but_can_use_one),
      listing_runs(a_failure_to_specialize_leaves_the_generic_form),
      listing_runs(specializing_can_be_switched_off),
      listing_runs(a_launch_needs_the_compiler_but_no_header),
      listing_runs(a_compiler_of_another_release_fails_the_build),
      listing_runs(threads_share_one_compile),
      listing_runs(all_forms_share_the_variables_of_their_program),
      listing_runs(faults_of_any_kernel_fail_the_build),
      listing_runs(queries_agree_with_an_ordinary_build),
      listing_runs(a_child_compiles_what_a_thread_of_its_parent_had_begun),
      listing_runs(a_cancelled_thread_finishes_its_compile),
      listing_runs(a_kernel_times_out_only_once),
      listing_runs(many_paths_of_calls_do_not_force_a_compile),
      listing_runs(a_kernel_that_prints_is_specialized),
      listing_runs(remarks_are_in_the_log),
  };
  return run_in_new_processes(tests);
}
