/* The cache of builds. A script stands in for the compiler. */
#include "runtime/program/builds.h"

#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>

static uint64_t cache_number(cpudev_platform_info query) {
  uint64_t number = 0;
  assert_ok(cpudev_platform_get_info(the_platform(), query, sizeof number, &number, NULL));
  return number;
}
#define CACHE(name) cache_number(CPUDEV_PLATFORM_INFO_BUILD_CACHE_##name)

static const char *the_only_entry(void) {
  static char path[256];
  glob_t found;
  assert_int_equal(glob("the cache/*", 0, NULL, &found), 0);
  assert_int_equal(found.gl_pathc, 1);
  snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
  globfree(&found);
  return path;
}

static void a_warm_build_starts_nothing_and_keeps_its_log(void **state) {
  (void)state;
  const char *const source = "touch started; echo a warning";
  IN_CHILD(assert_compiled(build(source, NULL)));
  assert_int_equal(unlink("started"), 0);
  assert_cached(build(source, " "));
  assert_string_equal(build(source, NULL).log, "a warning\n");
  build_and_run_sample(source, NULL);
  assert_int_equal(access("started", F_OK), -1);
}

static void the_key_covers_every_input(void **state) {
  (void)state;
  static const cpudev_build_input inputs[] = {{"a", "b", 1}, {"a", "c", 1}, {"ab", "", 0}};
  static const cpudev_build_desc different[] = {
      {.source = ""},
      {.source = " "},
      {.source = "", .kind = CPUDEV_BUILD_OBJECT},
      {.source = "", .options = "-DN=1"},
      {.source = "", .options = "-DN=2"},
      {.source = "", .options = "-DA -DB"},
      {.source = "", .options = "\"-DA -DB\""},
      {.source = "", .headers = &inputs[0], .header_count = 1},
      {.source = "", .headers = &inputs[1], .header_count = 1},
      {.source = "", .headers = &inputs[2], .header_count = 1},
      {.source = "", .objects = &inputs[0], .object_count = 1},
      {.source = "", .objects = &inputs[1], .object_count = 1},
      {.objects = &inputs[1], .object_count = 1}};
  for (size_t i = 0; i < 2 * COUNT_OF(different); ++i) {
    assert_built(build_as(different[i % COUNT_OF(different)]), i >= COUNT_OF(different));
  }
  assert_int_equal(CACHE(ENTRIES), COUNT_OF(different));
  assert_int_equal(utimensat(AT_FDCWD, "cc", (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
  assert_compiled(build("", NULL));
}

static void cpus_that_share_a_cache_get_their_own_code(void **state) {
  (void)state;
#ifdef __x86_64__
  static const char *const levels[] = {"x86-64", "x86-64-v2"};
#else
  static const char *const levels[] = {"aarch64", "aarch64+crc32"};
#ifndef __aarch64__
  skip(); /* Other architectures have one target. */
#endif
#endif
  for (size_t i = 0; i < 4; ++i) {
    IN_CHILD({
      setenv("CPUDEV_MAX_ISA", levels[i % 2], 1);
      assert_built(build("printf %s $6", NULL), i >= 2);
      assert_string_equal(build("printf %s $6", NULL).log, levels[i % 2]);
    });
  }
}

static void included_files_are_watched(void **state) {
  (void)state;
  const char *const source = "printf '%s\\n' 'out: \\' '  late/a\\ $$.h' >$rule # include";
  const char *const options = "-I early -I late";
  assert_int_equal(mkdir("early", 0700) | mkdir("late", 0700), 0);
  static const char *const edits[][2] = {
      {"late/a $.h", "1"}, {"late/a $.h", "2"}, {"early/a $.h", "2"}, {"a $.h", "2"}};
  for (size_t i = 0; i < COUNT_OF(edits); ++i) {
    write_text(edits[i][0], edits[i][1]);
    assert_compiled(build(source, options));
    assert_cached(build(source, options));
  }
  write_text("late/unrelated.h", "");
  write_text("late/a $.h", "2");
  assert_cached(build(source, options));
  assert_int_equal(unlink("late/a $.h"), 0);
  assert_compiled(build(source, options));
}

static void what_might_go_stale_unseen_is_not_kept(void **state) {
  (void)state;
  write_text("dated.h", "__DATE__");
  static const char *const sources[] = {"verdict=1", "# __has_include",
                                        "echo 'out: dated.h' >$rule", "echo 'out: gone.h' >$rule",
                                        "echo 'out: edited.h' >$rule; sleep 0.03; echo >edited.h"};
  for (size_t i = 0; i < COUNT_OF(sources); ++i) {
    build(sources[i], NULL);
    assert_int_equal(CACHE(ENTRIES), 0);
  }
}

static void a_damaged_or_untrusted_entry_is_rebuilt(void **state) {
  (void)state;
  assert_compiled(build("echo log", NULL));
  const char *const path = the_only_entry();
  const file_image whole = read_image(path);
  uint64_t seed = 1;
  const size_t places[] = {
      0, 1, whole.size - 1, whole.size - 20, whole.size - 34, next_random(&seed) % whole.size};
  for (size_t i = 0; i < COUNT_OF(places); ++i) {
    assert_int_equal(truncate(path, (off_t)places[i]), 0);
    assert_compiled(build("echo log", NULL));
    whole.bytes[places[i]] ^= 1;
    replace_file(path, whole.bytes, whole.size);
    whole.bytes[places[i]] ^= 1;
    assert_compiled(build("echo log", NULL));
  }
  free(whole.bytes);
  assert_int_equal(chmod(path, 0666), 0);
  assert_compiled(build("echo log", NULL));
  assert_cached(build("echo log", NULL));
  assert_true(unlink(path) == 0 && mkfifo(path, 0600) == 0);
  assert_compiled(build("echo log", NULL));
}

static void writers_race_while_one_is_killed_and_one_clears(void **state) {
  (void)state;
  pid_t writers[8];
  for (size_t i = 0; i < COUNT_OF(writers); ++i) {
    writers[i] = start_child();
    if (writers[i] != 0) {
      continue;
    }
    for (int round = 0; round < 4 || i == 0; ++round) {
      build_and_run_sample(round % 2 == 0 ? ": a" : ": b", NULL);
      if (i < 2) {
        assert_ok(cpudev_platform_clear_build_cache(the_platform()));
      }
    }
    _exit(0);
  }
  int failures = 0;
  for (size_t i = COUNT_OF(writers) - 1; i != 0; --i) {
    failures += wait_for(writers[i]) != 0;
    if (i == 4) {
      kill(writers[0], SIGKILL);
    }
  }
  assert_int_equal(wait_for(writers[0]), SIGKILL);
  assert_int_equal(failures, 0);
  build_and_run_sample(": a", NULL);
  assert_cached(build(": a", NULL));
}

static void date_entries_back(time_t seconds) {
  glob_t found;
  assert_int_equal(glob("the cache/*", 0, NULL, &found), 0);
  for (size_t i = 0; i < found.gl_pathc; ++i) {
    struct stat status;
    assert_int_equal(stat(found.gl_pathv[i], &status), 0);
    status.st_mtim.tv_sec -= seconds;
    utimensat(AT_FDCWD, found.gl_pathv[i], (struct timespec[]){status.st_atim, status.st_mtim}, 0);
  }
  globfree(&found);
}

static void the_least_used_make_room_and_other_files_stay(void **state) {
  (void)state;
  setenv("CPUDEV_CACHE_MB", "1", 1);
  const char *const source = "made=filler; head -c 400000 /dev/zero >$made";
  const char *const abandoned = "the cache/0123456789abcdef0123456789abcdef.cpudev.Xy12ab";
  assert_int_equal(mkdir("the cache", 0700), 0);
  write_text("the cache/notes.txt", "mine");
  write_text(abandoned, "half");
  static const struct {
    const char *options;
    bool is_cached;
  } steps[] = {{"-DA", false}, {"-DB", false}, {"-DA", true},
               {"-DC", false}, {"-DA", true},  {"-DB", false}};
  for (size_t i = 0; i < COUNT_OF(steps); ++i) {
    date_entries_back(10);
    assert_built(build(source, steps[i].options), steps[i].is_cached);
    assert_in_range(CACHE(SIZE), 400000, CACHE(LIMIT));
  }
  assert_int_equal(access(abandoned, F_OK), -1);
  assert_int_equal(build("made=filler; head -c 2000000 /dev/zero >$made", NULL).size, 2000000);
  assert_int_equal(CACHE(ENTRIES), 2);
  assert_ok(cpudev_platform_clear_build_cache(the_platform()));
  assert_int_equal(CACHE(SIZE), 0);
  assert_string_equal(the_only_entry(), "the cache/notes.txt");
}

static void many_small_entries_stay_within_the_limit(void **state) {
  (void)state;
  setenv("CPUDEV_CACHE_MB", "1", 1);
  assert_compiled(build("made=filler; head -c 980000 /dev/zero >$made", NULL));
  date_entries_back(10);
  for (int i = 0; i < 12; ++i) {
    char options[16];
    snprintf(options, sizeof options, "-DN=%d", i);
    assert_compiled(build("made=filler; head -c 10000 /dev/zero >$made", options));
    assert_in_range(CACHE(SIZE), 10000, CACHE(LIMIT));
  }
  assert_int_equal(CACHE(ENTRIES), 12);
}

static void check_home(const char *home, const char *xdg, const char *expected) {
  IN_CHILD({
    unsetenv("CPUDEV_CACHE_DIR");
    setenv("HOME", home, 1);
    setenv("XDG_CACHE_HOME", xdg, 1);
    build_and_run_sample("", NULL);
    assert_built(build("", NULL), expected != NULL);
    assert_true(expected == NULL || access(expected, F_OK) == 0);
  });
}

static void the_cache_follows_the_home_and_needs_none(void **state) {
  check_home(*state, "relative", ".cache/cpudev");
  check_home("/dev/null", *state, "cpudev");
  check_home("/dev/null", "", NULL);
  check_home("", "", NULL);
}

static void debug_builds_are_mapped_from_their_file(void **state) {
  (void)state;
  static const char *const options[] = {"", "-g"};
  for (size_t i = 0; i < 4; ++i) {
    cpudev_program program;
    assert_ok(cpudev_program_build(root_device(), "", options[i % 2], &program));
    assert_int_equal(strstr(program_text(program, CPUDEV_PROGRAM_INFO_PATH), "the cache/") != NULL,
                     i % 2);
    assert_int_equal(identify(program).edition, 1);
    assert_ok(cpudev_program_release(program));
  }
}

static void a_source_for_a_debugger_is_kept_and_cleared(void **state) {
  (void)state;
  static const char pattern[] = "the cache/*.cpudev-source/program.cl";
  glob_t found;
  build_and_run_sample(": kept", "-g");
  assert_int_equal(glob(pattern, 0, NULL, &found), GLOB_NOMATCH);
  build_and_run_sample(": kept", "-g -cl-opt-disable");
  assert_int_equal(glob(pattern, 0, NULL, &found), 0);
  assert_int_equal(found.gl_pathc, 1);
  globfree(&found);
  assert_ok(cpudev_platform_clear_build_cache(the_platform()));
  assert_int_equal(glob("the cache/*", 0, NULL, &found), GLOB_NOMATCH);
}

static void read_only_and_noexec_mounts_serve(void **state) {
  (void)state;
  const pid_t child = start_child();
  if (child == 0) {
    if (mkdir("the cache", 0700) != 0 || unshare(CLONE_NEWNS) != 0 ||
        mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount("none", "the cache", "tmpfs", MS_NOEXEC, NULL) != 0) {
      _exit(77);
    }
    build_and_run_sample("", "-g");
    assert_int_equal(mount("none", "the cache", NULL, MS_REMOUNT | MS_RDONLY | MS_NOEXEC, NULL), 0);
    assert_cached(build("", "-g"));
    build_and_run_sample("", "-g");
    build_and_run_sample(": new", "-g");
    assert_fails(cpudev_platform_clear_build_cache(the_platform()), CPUDEV_ERROR_SYSTEM,
                 "Read-only");
    _exit(0);
  }
  const int status = wait_for(child);
  skip_unless(WEXITSTATUS(status) != 77, "the right to make a mount namespace");
  assert_int_equal(status, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      with_stand_in(a_warm_build_starts_nothing_and_keeps_its_log),
      with_stand_in(the_key_covers_every_input),
      with_stand_in(cpus_that_share_a_cache_get_their_own_code),
      with_stand_in(included_files_are_watched),
      with_stand_in(what_might_go_stale_unseen_is_not_kept),
      with_stand_in(a_damaged_or_untrusted_entry_is_rebuilt),
      with_stand_in(writers_race_while_one_is_killed_and_one_clears),
      with_stand_in(the_least_used_make_room_and_other_files_stay),
      with_stand_in(many_small_entries_stay_within_the_limit),
      with_stand_in(the_cache_follows_the_home_and_needs_none),
      with_stand_in(debug_builds_are_mapped_from_their_file),
      with_stand_in(a_source_for_a_debugger_is_kept_and_cleared),
      with_stand_in(read_only_and_noexec_mounts_serve),
  };
  return run_in_new_processes(tests);
}
