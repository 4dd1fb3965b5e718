/// @file
/// Graphs.
#ifndef CPUDEV_CPP_GRAPH_HPP
#define CPUDEV_CPP_GRAPH_HPP

#include <cpudev/cpp/handle.hpp>

CPUDEV_BEGIN_NAMESPACE

/// Commands recorded once, to be replayed many times.
///
/// Submit them to queues made with queue_options::record_into, call finalize(), and then give the
/// graph to commands::replay().
class graph : public handle<cpudev_graph, cpudev_graph_retain, cpudev_graph_release> {
public:
  using handle::handle;

  /// Makes an empty one.
  static graph create() {
    cpudev_graph made{};
    check(cpudev_graph_create(&made));
    return {adopt, made};
  }

  /// Ends the recording.
  void finalize() const { check(cpudev_graph_finalize(get())); }
};

CPUDEV_END_NAMESPACE

#endif
