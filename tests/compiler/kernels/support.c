#include "compiler/kernels/support.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch_folder[] = "/tmp/cpudev-cc-XXXXXX";

int enter_scratch_folder(void **state) {
  (void)state;
  return mkdtemp(scratch_folder) == NULL || chdir(scratch_folder) != 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  return remove(path);
}

int leave_scratch_folder(void **state) {
  (void)state;
  return nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static size_t take_contents(int file, char **text) {
  const off_t end = lseek(file, 0, SEEK_END);
  const size_t size = end > 0 ? (size_t)end : 0;
  free(*text);
  *text = calloc(size + 1, 1);
  assert_int_equal(pread(file, *text, size, 0), size);
  close(file);
  return size;
}

outcome run_program(const char *input, const char *const *arguments) {
  static char *out;
  static char *err;
  int files[3];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) {
    files[i] = memfd_create("stream", MFD_CLOEXEC);
    posix_spawn_file_actions_adddup2(&actions, files[i], i);
  }
  assert_int_equal(pwrite(files[0], input, strlen(input), 0), strlen(input));

  outcome run = {.status = 127};
  pid_t child = 0;
  if (posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ) == 0) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    run.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  posix_spawn_file_actions_destroy(&actions);
  close(files[0]);
  run.out_size = take_contents(files[1], &out);
  take_contents(files[2], &err);
  run.out = out;
  run.err = err;
  return run;
}

const char *assert_quiet(outcome run) {
  assert_string_equal(run.err, "");
  assert_int_equal(run.status, 0);
  return run.out;
}

void assert_logs(outcome run, int status, const char *text) {
  assert_has(run.err, text);
  assert_int_equal(run.status, status);
}

void assert_has(const char *text, const char *part) {
  if (strstr(text, part) == NULL) {
    fail_msg("\"%s\" is not in:\n%s", part, text);
  }
}

void assert_lacks(const char *text, const char *part) {
  if (strstr(text, part) != NULL) {
    fail_msg("\"%s\" is in:\n%s", part, text);
  }
}

void write_bytes(const char *path, const void *bytes, size_t size) {
  const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (file < 0) {
    fail_msg("cannot create %s", path);
    return;
  }
  assert_int_equal(write(file, bytes, size), size);
  close(file);
}

void write_text(const char *path, const char *text) { write_bytes(path, text, strlen(text)); }

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

cpudev_device the_device(void) {
  cpudev_platform platform;
  cpudev_device device;
  assert_ok(cpudev_platform_get(1, &platform, NULL));
  assert_ok(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));
  return device;
}

cpudev_kernel load_kernel(const char *library, const char *name) {
  cpudev_program program;
  cpudev_kernel kernel;
  assert_ok(cpudev_program_load_file(the_device(), library, &program));
  assert_ok(cpudev_program_get_kernel(program, name, &kernel));
  assert_ok(cpudev_program_release(program));
  return kernel;
}

int answer_of(const char *library) {
  int answer = 0;
  int *out = &answer;
  const cpudev_argument argument = CPUDEV_ARGUMENT(out);
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = load_kernel(library, "k"),
                                .global_size = {1},
                                .arguments = &argument,
                                .argument_count = 1};
  assert_ok(cpudev_device_launch(the_device(), &launch));
  assert_ok(cpudev_kernel_release(launch.kernel));
  return answer;
}

void prepare_aarch64(void) {
  const outcome built = RUN("aarch64-linux-gnu-gcc", "-I" CC_TESTS_DIR "/../../../include",
                            CC_TESTS_DIR "/bare_runner.c", "-o", "bare_runner");
  if (built.status != 127) {
    assert_quiet(built);
  }
  if (built.status == 127 || RUN("qemu-aarch64", "--version").status == 127) {
    print_message("This needs aarch64-linux-gnu-gcc and qemu-aarch64\n");
    skip();
  }
}

outcome run_on_aarch64(const char *library, const char *requests) {
  const outcome run = RUN("qemu-aarch64", "-cpu", "cortex-a53", "-s", "64M", "-L",
                          "/usr/aarch64-linux-gnu", "./bare_runner", library, requests);
  assert_quiet(run);
  return run;
}

result_row *launch_on_aarch64(const char *library, const char *const *kernels, uint64_t items,
                              uint64_t group) {
  request requests[8];
  size_t count = 0;
  for (; kernels[count] != NULL; ++count) {
    assert_true(count < COUNT_OF(requests));
    requests[count] = (request){.shape = {1, {items, 1, 1}, {group, 1, 1}, {0, 0, 0}}};
    snprintf(requests[count].kernel, sizeof requests->kernel, "%s", kernels[count]);
  }
  write_bytes("requests", requests, count * sizeof(request));
  const outcome run = run_on_aarch64(library, "requests");
  assert_int_equal(run.out_size, count * sizeof(result_row));
  static result_row results[COUNT_OF(requests)];
  memcpy(results, run.out, run.out_size);
  return results;
}
