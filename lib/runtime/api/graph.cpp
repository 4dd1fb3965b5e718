#include "api/submit.hpp"

#include <cpudev/graph.h>

using namespace cpudev;
using queue::Graph;

cpudev_status cpudev_graph_create(cpudev_graph *graph) {
  return api::guard([&] {
    api::require(graph, "graph");
    graph->id = publish(Ref<Graph>::make());
  });
}

cpudev_status cpudev_graph_retain(cpudev_graph graph) {
  return api::guard([&] { retain_handle<Graph>(graph.id); });
}

cpudev_status cpudev_graph_release(cpudev_graph graph) {
  return api::guard([&] { release_handle<Graph>(graph.id); });
}

cpudev_status cpudev_graph_finalize(cpudev_graph graph) {
  return api::guard([&] { resolve<Graph>(graph.id)->finalize(); });
}

cpudev_status cpudev_queue_replay(cpudev_queue queue, cpudev_graph graph, uint32_t wait_count,
                                  const cpudev_event *wait_list, cpudev_event *event) {
  return api::guard([&] {
    Ref<queue::Queue> resolved = resolve<queue::Queue>(queue.id);
    const Ref<Graph> recorded = resolve<Graph>(graph.id);
    queue::Queue::replay(std::move(resolved), api::read_submission(wait_count, wait_list, event),
                         *recorded);
  });
}
