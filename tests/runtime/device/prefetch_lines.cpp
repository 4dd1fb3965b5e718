// Which lines a prefetch hints at, which no caller of the API can see.
#include "device/prefetch.hpp"

#include <vector>

#include "harness/harness.h"

namespace {

using Lines = std::vector<std::uintptr_t>;

Lines lines(std::uintptr_t start, std::size_t bytes, std::size_t line = 64) {
  Lines visited;
  cpudev::device::for_each_line(start, bytes, line, [&](auto at) { visited.push_back(at); });
  return visited;
}

void each_overlapped_line_gets_one_hint(void **) {
  assert_true(lines(128, 64) == Lines({128}));
  assert_true(lines(128, 65) == Lines({128, 192}));
  assert_true(lines(191, 2) == Lines({128, 192}));
  assert_true(lines(191, 2, 128) == Lines({128}));
}

void null_or_empty_gets_none(void **) {
  assert_true(lines(0, 64).empty());
  assert_true(lines(130, 0).empty());
}

void the_end_is_clamped(void **) {
  assert_true(lines(UINTPTR_MAX - 64, SIZE_MAX) == Lines({UINTPTR_MAX - 127, UINTPTR_MAX - 63}));
  assert_int_equal(lines(1 << 20, SIZE_MAX, 1 << 20).size(), 256);
}

} // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(each_overlapped_line_gets_one_hint),
      cmocka_unit_test(null_or_empty_gets_none),
      cmocka_unit_test(the_end_is_clamped),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
