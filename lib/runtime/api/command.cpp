#include "api/submit.hpp"

using namespace cpudev;

namespace {

queue::Work nothing(const scheduler::Team &) { return {}; }

} // namespace

cpudev_status cpudev_queue_parallel_for(cpudev_queue queue, uint64_t count, uint64_t grain,
                                        cpudev_range_fn fn, void *user,
                                        cpudev_destructor_fn destroy, uint32_t wait_count,
                                        const cpudev_event *wait_list, cpudev_event *event) {
  return api::submit(queue, wait_count, wait_list, event,
                     [&, data = UserData(user, destroy)](const scheduler::Team &) mutable {
                       api::require(fn, "fn");
                       return queue::Loop{fn, std::move(data), count, grain};
                     });
}

cpudev_status cpudev_queue_call(cpudev_queue queue, cpudev_host_fn fn, void *user,
                                cpudev_destructor_fn destroy, uint32_t wait_count,
                                const cpudev_event *wait_list, cpudev_event *event) {
  return api::submit(queue, wait_count, wait_list, event,
                     [&, data = UserData(user, destroy)](const scheduler::Team &) mutable {
                       api::require(fn, "fn");
                       return queue::HostCall{fn, std::move(data)};
                     });
}

cpudev_status cpudev_queue_marker(cpudev_queue queue, uint32_t wait_count,
                                  const cpudev_event *wait_list, cpudev_event *event) {
  return api::submit(queue, wait_count, wait_list, event, nothing,
                     {.follows_all = wait_count == 0});
}

cpudev_status cpudev_queue_barrier(cpudev_queue queue, uint32_t wait_count,
                                   const cpudev_event *wait_list, cpudev_event *event) {
  return api::submit(queue, wait_count, wait_list, event, nothing,
                     {.follows_all = wait_count == 0, .precedes_all = true});
}
