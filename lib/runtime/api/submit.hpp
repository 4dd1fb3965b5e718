#pragma once

#include "api/boundary.hpp"
#include "queue/queue.hpp"

namespace cpudev::api {

/// The three parameters that end every submitting call, checked.
inline queue::Submission read_submission(std::uint32_t wait_count, const cpudev_event *wait_list,
                                         cpudev_event *event) {
  if (wait_count != 0) {
    require(wait_list, "wait_list");
    limits::wait_list.check(wait_count);
  }
  return {{wait_list, wait_count}, event};
}

/// The body of a submitting call. `make_work` gets the queue's team, and whether the queue records
/// if it takes that. It checks the call's own parameters and returns the queue::Work. Any user data
/// that it holds is destroyed before a rejection is reported, so that the destructor cannot
/// overwrite the message.
template <class MakeWork>
cpudev_status submit(cpudev_queue queue, std::uint32_t wait_count, const cpudev_event *wait_list,
                     cpudev_event *event, MakeWork make_work,
                     queue::Ordering ordering = {}) noexcept {
  return guard([&] {
    MakeWork make = std::move(make_work);
    Ref<queue::Queue> resolved = resolve<queue::Queue>(queue.id);
    const scheduler::Team &team = resolved->team();
    queue::Submission submission = read_submission(wait_count, wait_list, event);
    submission.ordering = ordering;
    queue::Queue::submit(std::move(resolved), submission, [&](bool is_recorded) -> queue::Work {
      if constexpr (std::is_invocable_v<MakeWork &, const scheduler::Team &, bool>) {
        return make(team, is_recorded);
      } else {
        return make(team);
      }
    });
  });
}

} // namespace cpudev::api
