// flow_graph KERNELS FLOATS tasks|lightweight: the chain in oneTBB, each node a serial loop.
#include <deque>
#include <string_view>

#include <oneapi/tbb/flow_graph.h>

#include "harness/axpby.h"
#include "harness/measure.h"

namespace {

namespace flow = tbb::flow;

template <typename Node> void measure(uint64_t length, axpby *data) {
  struct Chain {
    flow::graph graph;
    std::deque<Node> nodes;
  } chain;

  for (uint64_t i = 0; i < length; ++i) {
    chain.nodes.emplace_back(chain.graph, [data](flow::continue_msg message) noexcept {
      axpby_range(data, 0, data->count);
      return message;
    });
    if (i > 0) {
      flow::make_edge(chain.nodes[i - 1], chain.nodes[i]);
    }
  }

  const auto run = [](void *context, uint64_t repeats) {
    auto &work = *static_cast<Chain *>(context);
    for (uint64_t i = 0; i < repeats; ++i) {
      work.nodes.front().try_put({});
      work.graph.wait_for_all();
    }
  };
  axpby_check(data, bench_time("time", run, &chain) * length);
}

} // namespace

int main(int argc, char **argv) {
  const uint64_t length = bench_number_argument(argc, argv, 1);
  axpby *data = axpby_create(bench_number_argument(argc, argv, 2));
  if (std::string_view(bench_argument(argc, argv, 3)) == "lightweight") {
    measure<flow::continue_node<flow::continue_msg, flow::lightweight>>(length, data);
  } else {
    measure<flow::continue_node<flow::continue_msg>>(length, data);
  }
}
