/* The calls that build, and how they start a compiler, for which a script stands in. */
#include "runtime/program/builds.h"

#include <errno.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

static void a_build_gives_its_log_and_bytes_that_load_later(void **state) {
  (void)state;
  const cpudev_device device = root_device();
  const cpudev_build_desc desc = {.struct_size = sizeof desc, .source = "echo a warning >&2"};
  cpudev_build made;
  assert_ok(cpudev_build_create(device, &desc, &made));
  size_t size = 0;
  assert_ok(cpudev_build_get_info(made, CPUDEV_BUILD_INFO_OUTPUT, 0, NULL, &size));
  char *bytes = malloc(size);
  assert_ok(cpudev_build_get_info(made, CPUDEV_BUILD_INFO_OUTPUT, size, bytes, NULL));
  uint32_t count = 0;
  assert_ok(cpudev_build_retain(made));
  assert_ok(cpudev_build_get_info(made, CPUDEV_BUILD_INFO_REFERENCE_COUNT, 4, &count, NULL));
  assert_int_equal(count, 2);
  assert_fails(cpudev_build_get_info(made, 0, 0, NULL, &size), CPUDEV_ERROR_INVALID_ENUMERATION,
               "build query");

  cpudev_program programs[2];
  assert_ok(cpudev_program_load_build(device, made, &programs[0]));
  assert_ok(cpudev_build_release(made));
  assert_ok(cpudev_build_release(made));
  assert_fails(cpudev_build_release(made), CPUDEV_ERROR_INVALID_HANDLE, "build handle");
  assert_ok(cpudev_program_load_memory(device, bytes, size, &programs[1]));
  free(bytes);
  assert_string_equal(program_text(programs[0], CPUDEV_PROGRAM_INFO_BUILD_LOG), "a warning\n");
  for (size_t i = 0; i < COUNT_OF(programs); ++i) {
    assert_int_equal(identify(programs[i]).edition, 1);
    assert_ok(cpudev_program_release(programs[i]));
  }
}

static void each_way_to_fail_is_told_apart(void **state) {
  (void)state;
  const cpudev_status failed = CPUDEV_ERROR_BUILD_FAILED;
  assert_refused(build("echo no such type; verdict=1", NULL), failed, "no such type");
  assert_refused(build("echo what?; verdict=2", NULL), CPUDEV_ERROR_INVALID_BUILD_OPTIONS, "what?");
  assert_refused(build("echo half >$output; kill -KILL $$", NULL), failed, "killed by signal 9");
  assert_refused(build("exit 0", NULL), failed, "exited with status 0 before it had finished");
  cpudev_program program = {77};
  assert_fails(cpudev_program_build(root_device(), "echo oops; verdict=1", NULL, &program), failed,
               "oops");
  assert_int_equal(program.id, 77);
}

static void options_are_split_into_arguments_and_checked(void **state) {
  (void)state;
  const char *const show = "printf '[%s]' \"$@\"";
  static const char *const accepted[][2] = {
      {" -D N=4\t-DM\r\n-U X ", "[-DN=4][-DM][-UX]"},
      {"-I \"my é\" -I 'a b' -Ic\\ d", "[-Imy é][-Ia b][-Ic d]"},
      {"-DC='a' -DS=\\\"s\\\" -DT=\"a + b\" -DU=$(date);x",
       "[-DC='a'][-DS=\"s\"][-DT=a + b][-DU=$(date);x]"},
      {"-D -o -create-library -cl-std=CL3.0 -Werror", "[-D-o][-cl-std=CL3.0][-Werror]"},
      {"--width=8 --width 4 -w", "[--width=8][--width=4][-w]"}};
  for (size_t i = 0; i < COUNT_OF(accepted); ++i) {
    assert_contains(build(show, accepted[i][0]).log, accepted[i][1]);
  }
  static const char *const refused[][2] = {{"-o out", "\"-o\" is unknown"},
                                           {"other.cl", "unknown"},
                                           {"@more", "unknown"},
                                           {"--target x86-64", "unknown"},
                                           {"-Wp,-MD", "unknown"},
                                           {"-w -D", "-D needs a value"},
                                           {"-I \"open", "not closed"},
                                           {"--width -c", "power of two"},
                                           {"-cl-faster", "unknown"},
                                           {"-cl-std=CL9", "-cl-std takes"}};
  for (size_t i = 0; i < COUNT_OF(refused); ++i) {
    assert_refused(build(show, refused[i][0]), CPUDEV_ERROR_INVALID_BUILD_OPTIONS, refused[i][1]);
    cpudev_build_flags flags = 0;
    assert_fails(cpudev_build_parse_options(refused[i][0], &flags),
                 CPUDEV_ERROR_INVALID_BUILD_OPTIONS, refused[i][1]);
  }
}

static void options_mean_nothing_inside_a_value(void **state) {
  (void)state;
  static const struct {
    const char *options;
    cpudev_build_flags flags;
  } cases[] = {{NULL, 0},
               {"-D NOTE=\"no -cl-fast-relaxed-math -create-library\"", 0},
               {"-I -cl-denorms-are-zero -U -enable-link-options -D -cl-std=CL3.0", 0},
               {"-I 'a -cl-kernel-arg-info' -Ia\\ -create-library", 0},
               {"-cl-std=CL3.0 -cl-std=CL1.2", 0},
               {"-cl-uniform-work-group-size -cl-std=CL3.0", CPUDEV_BUILD_UNIFORM_GROUPS},
               {"-cl-std=CL1.2 -cl-std=\"Cl3.0\" -I -cl-uniform-work-group-size",
                CPUDEV_BUILD_PARTIAL_GROUPS},
               {"-w\v-cl-denorms-\"are\"-zero", CPUDEV_BUILD_FLUSH_TO_ZERO},
               {"-cl-unsafe-math-optimizations", CPUDEV_BUILD_FLUSH_TO_ZERO},
               {"-cl-fast-relaxed-math -cl-kernel-arg-info",
                CPUDEV_BUILD_FLUSH_TO_ZERO | CPUDEV_BUILD_ARGUMENT_INFO},
               {"-enable-link-options -create-library",
                CPUDEV_BUILD_CREATE_LIBRARY | CPUDEV_BUILD_ENABLE_LINK_OPTIONS}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cpudev_build_flags flags = ~0U;
    assert_ok(cpudev_build_parse_options(cases[i].options, &flags));
    assert_int_equal(flags, cases[i].flags);
  }
  assert_fails(cpudev_build_parse_options("", NULL), CPUDEV_ERROR_INVALID_NULL_POINTER, "flags");
}

static void bad_requests_are_refused(void **state) {
  (void)state;
  static const cpudev_build_input unnamed = {NULL, "", 0};
  static const cpudev_build_input misnamed = {"", "", 0};
  static const cpudev_build_input absent = {"a", NULL, 1};
  static const cpudev_build_input huge[] = {{"a", "", 200 << 20}, {"b", "", 200 << 20}};
  static char long_options[(1 << 20) + 2];
  memset(long_options, ' ', sizeof long_options - 1);
  static const struct {
    cpudev_build_desc desc;
    cpudev_status status;
    const char *text;
  } cases[] = {
      {{.options = ""}, CPUDEV_ERROR_INVALID_VALUE, "nothing to build"},
      {{.source = "", .kind = 3}, CPUDEV_ERROR_INVALID_ENUMERATION, "kind"},
      {{.object_count = 1}, CPUDEV_ERROR_INVALID_NULL_POINTER, "objects"},
      {{.objects = &absent, .object_count = 1}, CPUDEV_ERROR_INVALID_NULL_POINTER, "data"},
      {{.source = "", .headers = &unnamed, .header_count = 1},
       CPUDEV_ERROR_INVALID_NULL_POINTER,
       "name"},
      {{.source = "", .headers = &misnamed, .header_count = 1},
       CPUDEV_ERROR_INVALID_VALUE,
       "empty"},
      {{.objects = huge, .object_count = 2}, CPUDEV_ERROR_LIMIT_EXCEEDED, "bytes of input"},
      {{.objects = huge, .object_count = 65537},
       CPUDEV_ERROR_LIMIT_EXCEEDED,
       "headers and objects"},
      {{.source = "", .options = long_options}, CPUDEV_ERROR_LIMIT_EXCEEDED, "options"}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cpudev_build_desc desc = cases[i].desc;
    desc.struct_size = sizeof desc;
    cpudev_build made;
    assert_fails(cpudev_build_create(root_device(), &desc, &made), cases[i].status, cases[i].text);
  }
}

static void every_input_arrives_among_the_hosts_own_files(void **state) {
  (void)state;
  const cpudev_build_input inputs[] = {{"a=b", "text", 4}, {NULL, "", 0}, {NULL, "x\0y", 3}};
  assert_int_equal(dup2(STDERR_FILENO, 20), 20);
  const outcome got = build_as((cpudev_build_desc){.source = "tr '\\0' / <${12}",
                                                   .headers = inputs,
                                                   .header_count = 1,
                                                   .objects = inputs + 1,
                                                   .object_count = 2});
  assert_string_equal(got.log, "a=b/4/text/0//3/x/y");
}

static void a_missing_compiler_is_named_and_asking_starts_none(void **state) {
  (void)state;
  const cpudev_status missing = CPUDEV_ERROR_COMPILER_NOT_AVAILABLE;
  cpudev_program program;
  IN_CHILD({
    setenv("CPUDEV_CC", "nowhere", 1);
    assert_false(U32(the_root(), COMPILER_AVAILABLE) || U32(the_root(), LINKER_AVAILABLE));
    assert_unsupported(the_root(), OPENCL_C_VERSION);
    assert_fails(cpudev_program_build(the_root(), "", NULL, &program), missing,
                 "package cpudev-cc");
  });
  write_text("cc", "#!/bin/sh\ntouch started\n");
  assert_int_equal(chmod("cc", 0700), 0);
  assert_true(U32(the_root(), COMPILER_AVAILABLE) && U32(the_root(), LINKER_AVAILABLE));
  assert_string_equal(TEXT(the_root(), PROFILE), "FULL_PROFILE");
  assert_string_equal(TEXT(the_root(), OPENCL_C_VERSION), "OpenCL C 1.2");
  assert_int_equal(access("started", F_OK), -1);
  assert_int_equal(unlink("cc"), 0);
  assert_fails(cpudev_program_build(the_root(), "", NULL, &program), missing, "cannot start");
}

static void a_build_that_takes_too_long_is_stopped(void **state) {
  (void)state;
  setenv("CPUDEV_BUILD_SECONDS", "1", 1);
  assert_refused(build("exec sleep 200 >&- 2>&-", NULL), CPUDEV_ERROR_BUILD_FAILED,
                 "stopped after 1 s");
  assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

static void a_long_log_is_cut(void **state) {
  (void)state;
  cpudev_program program;
  assert_ok(cpudev_program_build(root_device(), "yes | head -c 3000000", NULL, &program));
  size_t size = 0;
  assert_ok(cpudev_program_get_info(program, CPUDEV_PROGRAM_INFO_BUILD_LOG, 0, NULL, &size));
  assert_in_range(size, 1 << 20, (1 << 20) + 100);
  assert_ok(cpudev_program_release(program));
}

static size_t open_descriptors(void) {
  glob_t found;
  assert_int_equal(glob("/proc/self/fd/*", 0, NULL, &found), 0);
  const size_t count = found.gl_pathc;
  globfree(&found);
  return count;
}

static void check_every_ending(void) {
  setenv("CPUDEV_CACHE_MB", "0", 1);
  root_device();
  const size_t before = open_descriptors();
  build_and_run_sample("", NULL);
  assert_refused(build("echo bad >&2; verdict=1", NULL), CPUDEV_ERROR_BUILD_FAILED, "bad");
  assert_refused(build("kill -TERM $$", NULL), CPUDEV_ERROR_BUILD_FAILED, "before it had finished");
  assert_int_equal(open_descriptors(), before);
  assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

static void reap_children(int number) {
  (void)number;
  const int error = errno;
  while (waitpid(-1, NULL, WNOHANG) > 0) {
  }
  errno = error;
}

static void the_hosts_signals_and_streams_do_no_harm(void **state) {
  (void)state;
  const struct sigaction reaping = {.sa_handler = reap_children};
  sigset_t all;
  sigfillset(&all);
  IN_CHILD(signal(SIGCHLD, SIG_IGN); signal(SIGTERM, SIG_IGN); check_every_ending());
  IN_CHILD(sigprocmask(SIG_BLOCK, &all, NULL); check_every_ending());
  IN_CHILD(close(0); close(1); close(2); check_every_ending());
  IN_CHILD({
    sigaction(SIGCHLD, &reaping, NULL);
    sigaction(SIGALRM, &reaping, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    check_every_ending();
  });
}

static void the_compiler_inherits_no_descriptor_or_variable(void **state) {
  (void)state;
  assert_int_equal(dup2(STDERR_FILENO, 50), 50);
  setenv("CPATH", "elsewhere", 1);
  assert_string_equal(build("[ -e /proc/self/fd/50 ] || echo \"[$CPATH]\"", NULL).log, "[]\n");
}

static void *build_own_source(void *source) {
  build_and_run_sample(source, NULL);
  return NULL;
}

static void threads_build_at_once(void **state) {
  (void)state;
  static char sources[][4] = {": a", ": b", ": a", ": c"};
  pthread_t threads[COUNT_OF(sources)];
  for (size_t i = 0; i < COUNT_OF(threads); ++i) {
    assert_int_equal(pthread_create(&threads[i], NULL, build_own_source, sources[i]), 0);
  }
  for (size_t i = 0; i < COUNT_OF(threads); ++i) {
    pthread_join(threads[i], NULL);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      with_stand_in(a_build_gives_its_log_and_bytes_that_load_later),
      with_stand_in(each_way_to_fail_is_told_apart),
      with_stand_in(options_are_split_into_arguments_and_checked),
      with_stand_in(options_mean_nothing_inside_a_value),
      with_stand_in(bad_requests_are_refused),
      with_stand_in(every_input_arrives_among_the_hosts_own_files),
      with_stand_in(a_missing_compiler_is_named_and_asking_starts_none),
      with_stand_in(a_build_that_takes_too_long_is_stopped),
      with_stand_in(a_long_log_is_cut),
      with_stand_in(the_hosts_signals_and_streams_do_no_harm),
      with_stand_in(the_compiler_inherits_no_descriptor_or_variable),
      with_stand_in(threads_build_at_once),
  };
  return run_in_new_processes(tests);
}
