// Processes with one CPU, little room for threads, or a late clock. Each test starts the library in
// a child.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <cstdlib>
#include <fstream>
#include <string>

#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace harness;

namespace {

void check_that_work_advances_with_no_waiter() {
  const Queue a = make_queue();
  const Queue b = make_queue();
  const Event done = make_user_event();
  // The library cannot know that B needs A, so waiting on B does not run it.
  const Event on_b = call(b, [] {}, {done});
  call(a, [&] { succeed(done); });
  assert_ok(cpudev_event_wait(on_b));

  for (int round = 0; round < 20; ++round) {
    Visits visits(10'000);
    const Event polled =
        loop(a, 10'000, 0, [&](uint64_t begin, uint64_t end) { visits.add(begin, end); });
    assert_true(eventually([&] { return state_of(polled) == CPUDEV_EVENT_COMPLETE; }));
    assert_true(visits.all(1));
    sleep_us(uint64_t{100} * round);
  }
}

void work_advances_on_one_cpu(void **) {
  in_child([] {
    pin_this_thread({cpus_of_this_thread().back()});
    open_root();
    assert_int_equal(workers, 1);
    check_that_work_advances_with_no_waiter();
  });
}

void check_limited_to(uint32_t least, uint32_t most, cpudev_thread_limit cause) {
  allow_workers("16");
  open_root();
  assert_in_range(workers, least, most);
  cpudev_thread_limit limit = 0;
  assert_ok(cpudev_device_get_info(root, CPUDEV_DEVICE_INFO_COMPUTE_UNITS_LIMIT, sizeof limit,
                                   &limit, nullptr));
  assert_int_equal(limit, cause);
  on_threads_at_once(root, workers, [] {});
  check_that_work_advances_with_no_waiter();
  assert_int_equal(thread_count(), workers);
}

void limit_threads_to(uint32_t most) {
  // The limit does not apply to root. This user has no other process.
  if (getuid() == 0 && setuid(50'000 + getpid() % 10'000) != 0) {
    exit(77);
  }
  rlimit limit{};
  assert_int_equal(getrlimit(RLIMIT_NPROC, &limit), 0);
  limit.rlim_cur = std::min<rlim_t>(most, limit.rlim_max);
  assert_int_equal(setrlimit(RLIMIT_NPROC, &limit), 0);
}

void limit_address_space_to(uint32_t more_mebibytes) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * getpagesize() + (rlim_t{more_mebibytes} << 20), RLIM_INFINITY};
  assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
}

void work_goes_on_when_the_room_for_threads_goes_later(void **) {
  for (const auto limit_to : {limit_threads_to, limit_address_space_to}) {
    for (const uint32_t room : {1, 2, 3, 6, 12}) {
      in_child([&] {
        allow_workers("16");
        open_root();
        limit_to(room);
        Counter items{0};
        assert_ok(parallel_for(root, 64, 1, [&](uint64_t begin, uint64_t end) {
          sleep_us(200);
          items += static_cast<uint32_t>(end - begin);
        }));
        assert_int_equal(items, 64);
        check_that_work_advances_with_no_waiter();
      });
    }
  }
}

void helpers_come_when_the_room_comes_back(void **) {
  in_child([] {
    allow_workers("4");
    open_root();
    limit_threads_to(1);
    assert_ok(watch(call(make_queue(), [] {})));
    assert_int_equal(thread_count(), 1);
    limit_threads_to(UINT32_MAX);
    sleep_us(200'000);
    on_threads_at_once(root, workers, [] {});
  });
}

void with_no_helper_a_wait_lets_other_commands_run(void **) {
  in_child([] {
    open_root();
    Gate start, gate;
    const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
    const Event hold = make_user_event();
    const Event done = make_user_event();
    const Event needed = call(queue, [&] { gate.pass(); }, {hold});
    call(queue, [&] { succeed(done); }, {needed});
    const Event target = marker(queue, {needed, done});
    // The other thread is busy until the waiter has taken `needed`, and gone before it ends. So no
    // other thread is left to run the command that signals.
    const Thread opener([&] {
      start.pass();
      call(queue, [&] {
        succeed(hold);
        gate.await_arrival();
      });
      gate.open();
    });
    limit_threads_to(1);
    start.open();
    // A wait that began sooner could take the other thread's command.
    assert_true(eventually([&] { return state_of(needed) == CPUDEV_EVENT_SUBMITTED; }));
    assert_ok(cpudev_event_wait(target));
  });
}

void rlimit_nproc_bounds_the_threads(void **) {
  for (const uint32_t most : {1, 4}) {
    in_child([&] {
      limit_threads_to(most);
      check_limited_to(1, most, CPUDEV_THREAD_LIMIT_RLIMIT_NPROC);
    });
  }
}

/// The folder of this process's group in the hierarchy that limits tasks.
std::string own_pids_group() {
  std::ifstream groups("/proc/self/cgroup");
  std::string unified;
  for (std::string line; std::getline(groups, line);) {
    if (const size_t at = line.find(":pids:"); at != std::string::npos) {
      return "/sys/fs/cgroup/pids" + line.substr(at + 6);
    }
    unified = line.starts_with("0::") ? line.substr(3) : unified;
  }
  return "/sys/fs/cgroup" + unified;
}

bool write_number(const std::string &path, uint32_t number) {
  return (std::ofstream(path) << number << std::flush).good();
}

void pids_max_bounds_the_threads(void **) {
  for (const uint32_t most : {1, 4}) {
    char group[4096];
    snprintf(group, sizeof group, "%s/cpudev-test-%d", own_pids_group().c_str(), getpid());
    if (access((own_pids_group() + "/cgroup.procs").c_str(), W_OK) != 0 ||
        mkdir(group, 0755) != 0) {
      skip();
    }
    const pid_t child = fork_child();
    if (child == 0) {
      if (!write_number(group + std::string("/pids.max"), most) ||
          !write_number(group + std::string("/cgroup.procs"), getpid())) {
        exit(77);
      }
      check_limited_to(most, most, CPUDEV_THREAD_LIMIT_CGROUP_PIDS);
      exit(0);
    }
    siginfo_t ended;
    waitid(P_PID, child, &ended, WEXITED | WNOWAIT);
    assert_true(eventually([&] { return rmdir(group) == 0; }));
    expect_clean_exit(child);
  }
}

void times_survive_a_ten_year_uptime(void **) {
  static constexpr uint64_t ten_years_s = uint64_t{10} * 365 * 24 * 3600;
  in_child([] {
    // The offset applies to this process's children.
    if (unshare(CLONE_NEWTIME) != 0 ||
        !(std::ofstream("/proc/self/timens_offsets") << "monotonic " << ten_years_s << " 0\n"
                                                     << std::flush)) {
      exit(77);
    }
    in_child([] {
      open_root();
      const uint64_t before = now_ns();
      assert_true(before > ten_years_s * 1'000'000'000);
      const Event event = call(make_queue(CPUDEV_QUEUE_PROFILING), [] { sleep_us(2'000); });
      assert_ok(watch(event));
      cpudev_event_times times;
      assert_ok(cpudev_event_get_times(event, &times));
      uint64_t after = 0;
      assert_ok(cpudev_device_get_timestamps(root, &after, nullptr));
      assert_in_range(times.queued, before, times.submitted);
      assert_in_range(times.started, times.submitted, times.ended - 2'000'000);
      assert_in_range(after, times.ended, now_ns());
    });
  });
}

} // namespace

int main(int argc, char **argv) {
  configure(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(work_advances_on_one_cpu),
      cmocka_unit_test(rlimit_nproc_bounds_the_threads),
      cmocka_unit_test(work_goes_on_when_the_room_for_threads_goes_later),
      cmocka_unit_test(helpers_come_when_the_room_comes_back),
      cmocka_unit_test(with_no_helper_a_wait_lets_other_commands_run),
      cmocka_unit_test(pids_max_bounds_the_threads),
      cmocka_unit_test(times_survive_a_ten_year_uptime),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
