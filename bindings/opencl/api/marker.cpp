// Enqueuing markers and barriers.
#include "api/enqueue.hpp"
#include "api/entry.hpp"
#include "api/event.hpp"
#include "api/icd.hpp"

namespace cpudev::opencl {
namespace {

void enqueue_marker_after(Queue &queue, cl_uint wait_count, const cl_event *wait_list,
                          cl_event *event) {
  Enqueue(queue, CL_COMMAND_MARKER, wait_count, wait_list, event).submit_marker();
}

void enqueue_barrier_after(Queue &queue, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event) {
  Enqueue(queue, CL_COMMAND_BARRIER, wait_count, wait_list, event).submit_barrier();
}

void enqueue_marker(Queue &queue, cl_event *event) {
  require(event != nullptr, CL_INVALID_VALUE, "event is NULL");
  enqueue_marker_after(queue, 0, nullptr, event);
}

void enqueue_barrier(Queue &queue) { enqueue_barrier_after(queue, 0, nullptr, nullptr); }

void enqueue_wait_for_events(Queue &queue, cl_uint count, const cl_event *list) {
  check_event_list(count, list);
  enqueue_barrier_after(queue, count, list, nullptr);
}

} // namespace

void add_marker_calls(cl_icd_dispatch &table) noexcept {
  table.clEnqueueMarkerWithWaitList = entry<enqueue_marker_after>;
  table.clEnqueueBarrierWithWaitList = entry<enqueue_barrier_after>;
  table.clEnqueueMarker = entry<enqueue_marker>;
  table.clEnqueueBarrier = entry<enqueue_barrier>;
  table.clEnqueueWaitForEvents = entry<enqueue_wait_for_events>;
}

} // namespace cpudev::opencl
