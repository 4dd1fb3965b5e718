// The fragments of cpp.md.
#include <cpudev/cpudev.hpp>

#include <cstdio>
#include <numeric>

#include "harness/harness.h"

namespace {

constexpr std::size_t count = 128;

void each_group_is_reversed(void **) {
  const cpudev::device cpu = cpudev::default_device();
  int values[count];
  std::iota(values, values + count, 0);
#include "groups.inc"
  for (std::size_t i = 0; i < count; ++i) {
    assert_int_equal(values[i], i ^ 63);
  }
}

void a_command_follows_its_wait_list(void **) {
  const cpudev::queue queue(cpudev::default_device());
  const cpudev::queue other_queue(cpudev::default_device());
  const auto gate = cpudev::user_event::create();
  const auto blur = cpudev::make_kernel([](std::size_t i, float *out) { out[i] += 1; });
  float data[count] = {7};
#include "after.inc"
  queue.finish();
  assert_int_equal(data[0], 0);
  gate.signal();
  other_queue.finish();
  assert_int_equal(data[0], 1);
}

void tags_give_typed_answers(void **) {
  const cpudev::device cpu = cpudev::default_device();
#include "tags.inc"
  assert_true(units >= 1);
}

} // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(each_group_is_reversed),
      cmocka_unit_test(a_command_follows_its_wait_list),
      cmocka_unit_test(tags_give_typed_answers),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
