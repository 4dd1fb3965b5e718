#include "core/graph.hpp"

#include "core/event.hpp"

#include <set>

namespace cpudev::opencl {
namespace {

void record_out_of_order(cpudev_queue recorder, std::span<const Step> steps) {
  std::vector<Event::Native> events(steps.size());
  std::vector<cpudev_event> wait_list;
  for (size_t position = 0; position < steps.size(); ++position) {
    wait_list.clear();
    for (const std::uint32_t predecessor : steps[position].predecessors) {
      wait_list.push_back(events[predecessor]);
    }
    check(steps[position].submit(recorder, static_cast<std::uint32_t>(wait_list.size()),
                                 wait_list.data(), events[position].out()));
  }
}

/// Every replay registers each use, so there should be few.
std::vector<UsmUse> merged_usm_uses(AllocationTable &usm, std::span<const Step> steps) {
  // Indirect access also reaches allocations that are made later.
  UsmTypes types = 0;
  std::set<const void *> bases;
  const bool has_usm = !usm.is_empty();
  for (const Step &step : steps) {
    for (const UsmUse &use : step.usm_uses) {
      types |= use.types;
      if (const void *base = has_usm ? usm.find(use.address).base : nullptr) {
        bases.insert(base);
      }
    }
  }
  std::vector<UsmUse> uses;
  if (types != 0) {
    uses.push_back({nullptr, types});
  }
  for (const void *base : bases) {
    uses.push_back({base, 0});
  }
  return uses;
}

} // namespace

GraphRecorder::GraphRecorder(const Device &device, bool is_in_order) {
  check(cpudev_graph_create(graph.out()));
  cpudev_queue_options options{};
  options.struct_size = sizeof options;
  options.flags = is_in_order ? 0 : cpudev_queue_flags{CPUDEV_QUEUE_OUT_OF_ORDER};
  options.record_into = graph;
  check(cpudev_queue_create(device.native, &options, queue.out()));
}

Graph::Graph(const Queue &queue, bool is_in_order, std::span<const Step> steps)
    : usm_uses(merged_usm_uses(queue.context().usm, steps)) {
  GraphRecorder recorder(*queue.device, is_in_order);
  if (is_in_order) {
    // The order implies every sync point.
    for (const Step &step : steps) {
      check(step.submit(recorder.queue, 0, nullptr, nullptr));
    }
  } else {
    record_out_of_order(recorder.queue, steps);
  }
  check(cpudev_graph_finalize(recorder.graph));
  native = std::move(recorder.graph);
  for (const Step &step : steps) {
    memory.insert(memory.end(), step.memory.begin(), step.memory.end());
  }
}

} // namespace cpudev::opencl
