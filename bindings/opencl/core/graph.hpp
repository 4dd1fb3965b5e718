// The library's graphs never change once they are finalized. So a command buffer keeps its commands
// as steps, and makes a new graph of them after an update. Enqueued replays keep the old one.
#pragma once

#include "core/memory_object.hpp"
#include "core/queue.hpp"

#include <functional>
#include <span>
#include <vector>

namespace cpudev::opencl {

/// A command that can be submitted any number of times.
struct Step {
  /// Takes a queue, a wait list and an event, as the library's submitting functions do.
  using Submit = std::function<cpudev_status(cpudev_queue, std::uint32_t, const cpudev_event *,
                                             cpudev_event *)>;

  Submit submit;
  std::vector<Ref<MemoryObject>> memory;
  std::vector<UsmUse> usm_uses;
  /// The positions of the earlier steps that its sync points name.
  std::vector<std::uint32_t> predecessors;
  /// It is a launch with an argument that has not been set, so it can be checked but cannot run.
  bool lacks_arguments = false;
};

/// A new graph, and the queue that records into it.
struct GraphRecorder {
  GraphRecorder(const Device &device, bool is_in_order);

  /// Fails as an enqueue of the step would, and compiles what it needs. The graph is then good only
  /// for more checks.
  void try_out(const Step &step) const { check(step.submit(queue, 0, nullptr, nullptr)); }

  Owned<cpudev_graph, cpudev_graph_release> graph;
  Owned<cpudev_queue, cpudev_queue_release> queue;
};

/// A finalized graph, and what its replays use.
struct Graph {
  /// No step may lack arguments.
  Graph(const Queue &queue, bool is_in_order, std::span<const Step> steps);

  Owned<cpudev_graph, cpudev_graph_release> native;
  std::vector<Ref<MemoryObject>> memory;
  /// Each allocation appears once.
  std::vector<UsmUse> usm_uses;
};

} // namespace cpudev::opencl
