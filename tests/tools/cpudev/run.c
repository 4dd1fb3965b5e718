#include "tools/cpudev/run.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *read_and_close(int file, char **text) {
  const off_t end = lseek(file, 0, SEEK_END);
  assert_true(end >= 0);
  const size_t size = end > 0 ? (size_t)end : 0;
  free(*text);
  *text = calloc(size + 1, 1);
  assert_int_equal(pread(file, *text, size, 0), size);
  close(file);
  return *text;
}

/* Ours, without what would change the command's output. */
static char **make_environment(const char *setting) {
  static const char *const dropped[] = {"HWLOC_XMLFILE=", "HWLOC_SYNTHETIC=", "CPUDEV_",
                                        "NO_COLOR=", "TERM="};
  size_t count = 0;
  while (environ[count] != NULL) {
    ++count;
  }
  char **environment = calloc(count + 2, sizeof(char *));
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    bool keeps = true;
    for (size_t j = 0; j < COUNT_OF(dropped); ++j) {
      keeps &= strncmp(environ[i], dropped[j], strlen(dropped[j])) != 0;
    }
    if (keeps) {
      environment[kept++] = environ[i];
    }
  }
  environment[kept] = (char *)setting;
  return environment;
}

result run_command(const char *setting, int output, const char *const *arguments) {
  static char *texts[2];
  const int out = memfd_create("out", MFD_CLOEXEC);
  const int err = memfd_create("err", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output != -1 ? output : out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  char **environment = make_environment(setting);
  pid_t child = 0;
  const int error =
      posix_spawn(&child, COMMAND, &actions, NULL, (char *const *)arguments, environment);
  posix_spawn_file_actions_destroy(&actions);
  free(environment);
  assert_int_equal(error, 0);
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  return (result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                  read_and_close(out, &texts[0]), read_and_close(err, &texts[1])};
}

const char *output_of(result run) {
  assert_string_equal(run.err, "");
  assert_int_equal(run.status, 0);
  return run.out;
}

void assert_complains(result run, int status, const char *text) {
  assert_contains(run.err, text);
  assert_string_equal(run.out, "");
  assert_int_equal(run.status, status);
}

void assert_contains(const char *text, const char *part) {
  if (strstr(text, part) == NULL) {
    fail_msg("\"%s\" is not in:\n%s", part, text);
  }
}
