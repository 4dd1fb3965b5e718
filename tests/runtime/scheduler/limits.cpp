// The table in docs/reference/limits.md against what the library enforces.
#include "support/limits.hpp"

#include "harness/dispatch.hpp"

#include <fstream>
#include <map>
#include <string>

#include <sys/mman.h>

using namespace harness;

namespace {

/// Each limit, by what it counts.
std::map<std::string, uint64_t> documented() {
  std::map<std::string, uint64_t> table;
  std::ifstream page(SOURCE_DIR "/docs/reference/limits.md");
  for (std::string line; std::getline(page, line);) {
    char digits[32];
    char counted[64];
    if (sscanf(line.c_str(), "| %31[0-9,] | %63[^|]", digits, counted) == 2) {
      std::string number = digits;
      std::erase(number, ',');
      table[std::string(counted, std::string_view(counted).size() - 1)] = std::stoull(number);
    }
  }
  return table;
}

void the_table_lists_the_librarys_limits(void **) {
  using namespace cpudev::limits;
  std::map<std::string, uint64_t> enforced;
  for (const Limit &limit : {group_size, argument_bytes, local_memory, item_memory, stack_bytes,
                             variable_bytes, wait_list, graph_commands, live_objects, library_bytes,
                             build_bytes, build_inputs, build_options, spin_us, threads}) {
    enforced[limit.counted] = limit.most;
  }
  assert_true(documented() == enforced);
}

/// The documented amount is not refused for its size, and one more is.
void check_limit(const char *counted, const std::function<cpudev_status(uint64_t)> &ask_for,
                 cpudev_status at_limit = CPUDEV_SUCCESS) {
  const uint64_t most = documented().at(counted);
  assert_fails(ask_for(most), at_limit, nullptr);
  const std::string message =
      std::to_string(most + 1) + " is past the limit of " + std::to_string(most) + ' ' + counted;
  assert_fails(ask_for(most + 1), CPUDEV_ERROR_LIMIT_EXCEEDED, message.c_str());
}

/// Makes a kernel and launches it, after `change` has altered both.
template <class Change> void check_launch_limit(const char *counted, Change change) {
  check_limit(counted, [&](uint64_t amount) {
    auto desc = sized<cpudev_kernel_desc>();
    desc.entry = [](const cpudev_kernel_state *, uint64_t, uint64_t) { return 0; };
    cpudev_launch what = launch_of({}, 1);
    change(desc, what, amount);
    Kernel kernel;
    const cpudev_status status = cpudev_kernel_create(&desc, nullptr, nullptr, kernel.out());
    what.kernel = kernel;
    return status != CPUDEV_SUCCESS ? status : cpudev_device_launch(root, &what);
  });
}

void kernels_and_launches_keep_to_theirs(void **) {
  using Desc = cpudev_kernel_desc;
  using Launch = cpudev_launch;
  check_launch_limit("work-items in a group",
                     [](Desc &, Launch &what, uint64_t n) { what.local_size[0] = n; });
  check_launch_limit("work-items in a group",
                     [](Desc &desc, Launch &, uint64_t n) { desc.required_group_size[0] = n; });
  check_launch_limit("bytes of arguments",
                     [](Desc &desc, Launch &, uint64_t n) { desc.argument_size = n; });
  check_launch_limit("bytes of kernel stack",
                     [](Desc &desc, Launch &, uint64_t n) { desc.stack_size = n; });
  check_launch_limit("bytes of local memory", [](Desc &desc, Launch &what, uint64_t n) {
    desc.local_memory_size = n / 2;
    what.local_memory_size = n - n / 2;
  });
}

void item_memory_keeps_to_its_own(void **) {
  auto desc = sized<cpudev_kernel_desc>();
  desc.item_memory_size = documented().at("bytes of item memory") / (192 + 64);
  const Kernel kernel = make_kernel([](const auto &, uint64_t, uint64_t) {}, desc);
  const cpudev_launch fitting = launch_of(kernel, 1, 192);
  const cpudev_launch too_large = launch_of(kernel, 1, 193);
  uint64_t largest = 0;
  assert_ok(cpudev_kernel_get_info(kernel, CPUDEV_KERNEL_INFO_MAX_GROUP_SIZE, sizeof largest,
                                   &largest, nullptr));
  assert_int_equal(largest, 192);
  assert_ok(cpudev_device_launch(root, &fitting));
  assert_fails(cpudev_device_launch(root, &too_large), CPUDEV_ERROR_LIMIT_EXCEEDED, "item memory");
}

void queues_keep_to_theirs(void **) {
  const Queue queue = make_queue();
  const Event complete = marker(queue);
  check_limit("events in a wait list", [&](uint64_t count) {
    return cpudev_queue_marker(queue, count, WaitList(count, complete).data(), nullptr);
  });
  check_limit("microseconds of spinning", [](uint64_t microseconds) {
    auto options = sized<cpudev_queue_options>();
    options.spin_us = microseconds;
    return cpudev_queue_create(root, &options, Queue().out());
  });
}

void a_kernel_library_keeps_to_its_size(void **) {
  const auto load_zeros = [](uint64_t size) {
    void *image = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(image != MAP_FAILED);
    cpudev_program program;
    const cpudev_status status = cpudev_program_load_memory(root, image, size, &program);
    munmap(image, size);
    return status;
  };
  check_limit("bytes in a kernel library", load_zeros, CPUDEV_ERROR_INVALID_BINARY);
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(the_table_lists_the_librarys_limits),
      cmocka_unit_test(kernels_and_launches_keep_to_theirs),
      cmocka_unit_test(item_memory_keeps_to_its_own),
      cmocka_unit_test(queues_keep_to_theirs),
      cmocka_unit_test(a_kernel_library_keeps_to_its_size),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
