/* Real cgroups, resource limits and mount namespaces. Most of these need root. */
#include "harness/discovery.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* The group that the test began in, then those that it made, each inside the one before. */
static char groups[3][PATH_MAX];
static size_t depth;

static int open_in(const char *group, const char *name, int mode) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.4000s/%.64s", group, name);
  return open(path, mode);
}

static bool put(const char *group, const char *name, const char *value) {
  const int file = open_in(group, name, O_WRONLY);
  const bool written = write(file, value, strlen(value)) > 0;
  close(file);
  return written;
}

static const char *get(const char *group, const char *name) {
  static char value[256];
  const int file = open_in(group, name, O_RDONLY);
  const ssize_t size = read(file, value, sizeof value - 1);
  close(file);
  value[size > 0 ? size : 0] = '\0';
  return value;
}

static void find_own_group(const char *controller) {
  FILE *file = fopen("/proc/self/cgroup", "r");
  char names[256];
  char path[1024];
  while (file != NULL && fscanf(file, "%*[0-9]:%255[^:]:%1023[^\n]\n", names, path) == 2) {
    for (char *name = strtok(names, ","); name != NULL; name = strtok(NULL, ",")) {
      if (strcmp(name, controller) == 0) {
        snprintf(groups[0], PATH_MAX, "/sys/fs/cgroup/%s%s", controller, path);
      }
    }
  }
  if (file != NULL) {
    fclose(file);
  }
}

/* Version 2 would need a change to a group that is not ours, so it is replayed elsewhere. */
static const char *make_group(const char *controller) {
  if (depth == 0) {
    find_own_group(controller);
  }
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.2000s/cpudev-test-%d", groups[depth], getpid());
  skip_unless(groups[0][0] != '\0' && mkdir(path, 0755) == 0, "a writable version 1 cgroup");
  return memcpy(groups[++depth], path, sizeof path);
}

static void join(const char *group) { assert_true(put(group, "cgroup.procs", "0")); }

static int remove_groups(void **state) {
  (void)state;
  bool removed = depth == 0 || put(groups[0], "cgroup.procs", "0");
  while (depth > 0) {
    removed &= rmdir(groups[depth--]) == 0;
  }
  return removed ? 0 : -1;
}

static int32_t count_items(void *done, uint64_t begin, uint64_t end) {
  usleep(1000);
  atomic_fetch_add((atomic_uint *)done, (unsigned)(end - begin));
  return (int32_t)cpudev_worker_index();
}

/* A slow loop, which would request helpers if any were allowed. */
static void check_runs_on_one_thread(cpudev_device device) {
  atomic_uint done = 0;
  assert_ok(cpudev_parallel_for(device, 32, 1, count_items, &done));
  assert_int_equal(done, 32);
}

static void check_one_unit(cpudev_thread_limit limit, const char *reason) {
  assert_int_equal(U32(the_root(), MAX_COMPUTE_UNITS), 1);
  assert_int_equal(U32(the_root(), COMPUTE_UNITS_LIMIT), limit);
  assert_contains(TEXT(the_root(), COMPUTE_UNITS_REASON), reason);
  check_runs_on_one_thread(the_root());
}

static void join_group_under_quota(void) {
  skip_unless(usable_cpu_count() >= 2, "two CPUs");
  skip_unless(put(make_group("cpu"), "cpu.cfs_quota_us", "90000"), "CPU quotas");
  join(make_group("cpu"));
}

static void an_ancestors_quota_caps_the_threads(void **state) {
  (void)state;
  join_group_under_quota();
  check_one_unit(CPUDEV_THREAD_LIMIT_CGROUP_QUOTA, "90000 us in every 100000 us");
  uint64_t quota[3];
  assert_int_equal(LIST(the_root(), CGROUP_CPU_QUOTA, quota), 2);
  assert_int_equal(quota[0], 90000);
  assert_int_equal(quota[1], 100000);
  assert_int_equal(U32(the_root(), NUM_HW_THREADS), usable_cpu_count());
}

static void a_described_machine_ignores_the_quota_but_its_launches_do_not(void **state) {
  (void)state;
  join_group_under_quota();
  const cpudev_device root = synthetic_root("core:8 pu:1");
  uint64_t quota[2];
  assert_int_equal(LIST(root, CGROUP_CPU_QUOTA, quota), 2);
  assert_int_equal(quota[0], 0);
  assert_int_equal(U32(root, MAX_COMPUTE_UNITS), 8);
  check_runs_on_one_thread(root);
}

static void a_memory_limit_is_the_memory_size(void **state) {
  (void)state;
  const char *group = make_group("memory");
  assert_true(put(group, "memory.limit_in_bytes", "256M"));
  join(group);
  const cpudev_device root = the_root();
  assert_int_equal(U64(root, CGROUP_MEMORY_LIMIT), 256 << 20);
  assert_int_equal(U64(root, GLOBAL_MEM_SIZE), 256 << 20);
  assert_int_equal(U64(root, MAX_MEM_ALLOC_SIZE), 256 << 20);

  enum { USED = 16 << 20 };
  const uint64_t before = U64(root, GLOBAL_MEM_FREE);
  volatile char *memory = malloc(USED);
  for (size_t i = 0; i < USED; i += 1024) {
    memory[i] = 1;
  }
  const uint64_t after = U64(root, GLOBAL_MEM_FREE);
  free((char *)memory);
  assert_in_range(after, 1, before - USED / 2);
}

/* `counter` is the line of /proc/self/status that counts against the resource. */
static void check_memory_follows(int resource, const char *counter) {
  enum { ROOM = 128 << 20, USED = 32 << 20 };
  char status[4096] = "";
  const int file = open("/proc/self/status", O_RDONLY);
  assert_true(read(file, status, sizeof status - 1) > 0);
  close(file);
  const uint64_t size = strtoull(strstr(status, counter) + strlen(counter), NULL, 10) * 1024 + ROOM;
  skip_unless(size < 256 << 20, "a small process, which sanitizers and QEMU do not give");
  struct rlimit limit = {(rlim_t)size, (rlim_t)size};
  assert_int_equal(setrlimit(resource, &limit) | getrlimit(resource, &limit), 0);
  skip_unless(limit.rlim_cur == size, "a limit that takes effect");

  const cpudev_device root = the_root();
  assert_int_equal(U64(root, GLOBAL_MEM_SIZE), size);
  assert_int_equal(U64(root, MAX_MEM_ALLOC_SIZE), size);
  assert_in_range(U64(root, GLOBAL_MEM_FREE), USED, ROOM);
  void *memory = mmap(NULL, USED, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_ptr_not_equal(memory, MAP_FAILED);
  assert_in_range(U64(root, GLOBAL_MEM_FREE), 1, ROOM - USED);
}

static void a_limit_on_address_space_is_the_memory_size(void **state) {
  (void)state;
  check_memory_follows(RLIMIT_AS, "VmSize:");
}

static void a_limit_on_data_is_the_memory_size(void **state) {
  (void)state;
  check_memory_follows(RLIMIT_DATA, "VmData:");
}

static void a_cpuset_is_named_as_the_limit(void **state) {
  (void)state;
  skip_unless(usable_cpu_count() >= 2, "two CPUs");
  char cpu[16];
  snprintf(cpu, sizeof cpu, "%u", last_usable_cpu());
  const char *group = make_group("cpuset");
  assert_true(put(group, "cpuset.mems", get(groups[0], "cpuset.mems")));
  assert_true(put(group, "cpuset.cpus", cpu));
  join(group);
  check_one_unit(CPUDEV_THREAD_LIMIT_CGROUP_CPUSET, "cpuset allows 1");
  assert_string_equal(cpus_of(the_root()), cpu);
}

static void a_full_pids_group_gets_no_helper(void **state) {
  (void)state;
  skip_unless(usable_cpu_count() >= 2, "two CPUs");
  const char *group = make_group("pids");
  join(group);
  assert_true(put(group, "pids.max", get(group, "pids.current")));
  setenv("CPUDEV_NUM_THREADS", "2", 1);
  check_one_unit(CPUDEV_THREAD_LIMIT_CGROUP_PIDS, "pids.max");
}

static void a_user_at_the_process_limit_gets_no_helper(void **state) {
  (void)state;
  skip_unless(usable_cpu_count() >= 2, "two CPUs");
  skip_exit_handlers();
  const uid_t nobody = 65534;
  skip_unless(getuid() != 0 || setuid(nobody) == 0, "a user other than root");
  assert_int_equal(setrlimit(RLIMIT_NPROC, &(struct rlimit){1, 1}), 0);
  setenv("CPUDEV_NUM_THREADS", "2", 1);
  uint64_t quota[2];
  assert_int_equal(LIST(the_root(), CGROUP_CPU_QUOTA, quota), 2);
  skip_unless(quota[0] == 0, "no CPU quota");
  check_one_unit(CPUDEV_THREAD_LIMIT_RLIMIT_NPROC, "ulimit -u");
}

static void without_sysfs_and_procfs_discovery_is_silent(void **state) {
  (void)state;
  skip_unless(unshare(CLONE_NEWNS) == 0 && mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0,
              "a mount namespace");
  skip_exit_handlers();
  assert_int_equal(mount("none", "/sys", "tmpfs", 0, NULL), 0);
  assert_int_equal(mount("none", "/proc", "tmpfs", 0, NULL), 0);
  const uint32_t cpu = last_usable_cpu();
  pin_to(cpu);
  assert_int_equal(bytes_printed_by_discovery(), 0);

  const cpudev_device root = the_root();
  uint32_t cpus[2];
  assert_int_equal(LIST(root, CPU_SET, cpus), 1);
  assert_int_equal(cpus[0], cpu);
  assert_unsupported(root, NUM_CORES);
  assert_unsupported(root, GLOBAL_MEM_CACHE_SIZE);
  assert_int_equal(U64(root, CGROUP_MEMORY_LIMIT), 0);
  assert_true(U64(root, GLOBAL_MEM_SIZE) > 0);
  check_runs_on_one_thread(root);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_teardown(an_ancestors_quota_caps_the_threads, remove_groups),
      cmocka_unit_test_teardown(a_described_machine_ignores_the_quota_but_its_launches_do_not,
                                remove_groups),
      cmocka_unit_test_teardown(a_memory_limit_is_the_memory_size, remove_groups),
      cmocka_unit_test(a_limit_on_address_space_is_the_memory_size),
      cmocka_unit_test(a_limit_on_data_is_the_memory_size),
      cmocka_unit_test_teardown(a_cpuset_is_named_as_the_limit, remove_groups),
      cmocka_unit_test_teardown(a_full_pids_group_gets_no_helper, remove_groups),
      cmocka_unit_test_teardown(a_user_at_the_process_limit_gets_no_helper, remove_groups),
      cmocka_unit_test_teardown(without_sysfs_and_procfs_discovery_is_silent, remove_groups),
  };
  return run_in_new_processes(tests);
}
