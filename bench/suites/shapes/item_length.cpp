// item_length chain|slice ITEMS SHAPE: a fixed amount of work, divided among ITEMS work-items.
#include "suites/kernels/opencl_runtime.hpp"
#include "suites/kernels/workload.hpp"

#include <bit>

namespace {

constexpr size_t total_steps = 1 << 22;

// Each step needs the one before, so only separate work-items can share a vector.
constexpr const char *chain_source = R"(
__kernel void chain(__global uint *states, uint steps) {
  uint state = get_global_id(0);
  for (uint step = 0; step < steps; step++) {
    state = rotate(state, 7u) * 0x9E3779B1u + (state ^ step);
  }
  states[get_global_id(0)] = state;
})";

// Each work-item sums consecutive elements, as programs that are tuned for CPUs do.
constexpr const char *slice_source = R"(
__kernel void slice(__global const uint *in, __global uint *sums, uint steps) {
  size_t first = get_global_id(0) * steps;
  uint sum = 0;
  for (size_t i = first; i < first + steps; i++) {
    sum += in[i] * in[i];
  }
  sums[get_global_id(0)] = sum;
})";

void chain(Job &job, size_t items, uint32_t steps) {
  const auto out = job.output<uint32_t>(items);
  job.add_launch({{items}}, out, steps);
  expect(job.result(out), 0, [&](uint32_t state) {
    for (uint32_t step = 0; step < steps; ++step) {
      state = std::rotl(state, 7) * 0x9E3779B1U + (state ^ step);
    }
    return state;
  });
}

void slice(Job &job, size_t items, uint32_t steps) {
  const auto in = random_values<uint32_t>(total_steps, 0, 0x1p32);
  const auto out = job.output<uint32_t>(items);
  job.add_launch({{items}}, job.input(in), out, steps);
  expect(job.result(out), 0, [&](size_t item) {
    uint32_t sum = 0;
    for (const uint32_t value : std::span(in).subspan(item * steps, steps)) {
      sum += value * value;
    }
    return sum;
  });
}

} // namespace

int main(int argc, char **argv) {
  const std::string name = bench_argument(argc, argv, 1);
  const size_t items = bench_number_argument(argc, argv, 2);
  if (name != "chain" && name != "slice") {
    bench_fail("there is no kernel '%s'; the kernels are chain and slice", name.c_str());
  }
  if (items == 0 || total_steps % items != 0) {
    bench_fail("%zu work-items cannot share %zu steps equally", items, total_steps);
  }
  const bool is_chain = name == "chain";
  OpenclRuntime runtime(name, is_chain ? chain_source : slice_source, Assumes::exact_range,
                        parse_shape(bench_argument(argc, argv, 3)));
  Job job(runtime);
  (is_chain ? chain : slice)(job, items, static_cast<uint32_t>(total_steps / items));
  job.time();
}
