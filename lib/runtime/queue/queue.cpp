#include "queue/queue.hpp"

#include "queue/command_trace.hpp"
#include "queue/event.hpp"
#include "queue/wait.hpp"
#include "scheduler/helpers.hpp"

#include <algorithm>
#include <functional>

namespace cpudev::queue {
namespace {

bool is_pending(WeakRef<Command> weak) noexcept {
  const Ref<Command> command = Ref<Command>::upgrade(weak);
  return command && !command->completion.is_signalled();
}

} // namespace

Queue::Queue(const scheduler::Team &device_team, const cpudev_queue_options &options)
    : team_(device_team.capped(options.max_threads, options.spin_us)),
      is_out_of_order_((options.flags & CPUDEV_QUEUE_OUT_OF_ORDER) != 0),
      is_profiled_((options.flags & CPUDEV_QUEUE_PROFILING) != 0),
      lets_calls_wait_((options.flags & CPUDEV_QUEUE_CALLS_MAY_WAIT) != 0) {
  if (options.record_into.id != 0) {
    recorder_ = std::make_unique<Recorder>(resolve<Graph>(options.record_into.id), team_);
  } else if (scheduler::trace::is_on) {
    trace_number_ = trace_queue(is_out_of_order_);
  }
}

std::unique_lock<os::Mutex> Queue::lock() noexcept {
  const bool is_intact = mutex_.lock();
  if (order_.epoch != os::process_epoch() || !is_intact) [[unlikely]] {
    recover_from_fork(is_intact);
  }
  return {mutex_, std::adopt_lock};
}

/// Starts afresh in a forked child. The parent's commands stay allocated: their destructors are
/// the parent's to run.
void Queue::recover_from_fork(bool is_intact) noexcept {
  Outcome failure = is_intact ? std::move(order_.first_failure) : lost_to_fork();
  if (!failure.failed() && ((order_.last_barrier && order_.last_barrier->is_lost_to_fork()) ||
                            std::ranges::any_of(order_.leaves, is_pending))) {
    failure = lost_to_fork();
  }
  if (is_intact) {
    std::destroy_at(&order_);
  }
  std::construct_at(&order_)->first_failure = std::move(failure);
}

void Queue::admit(Ref<Queue> queue, const Submission &submission, std::uint64_t queued,
                  Command &first, Command &last) {
  for (const cpudev_event event : submission.wait_list) {
    Ref<Command> predecessor = resolve_live_event(event.id);
    predecessor->may_fan_out.store(true, std::memory_order_relaxed);
    first.follow(std::move(predecessor), Link::wait_list);
  }
  Queue &self = *queue;
  first.spin_ns = last.spin_ns = self.team_.spin_ns;
  if (self.is_profiled_) {
    last.is_profiled = true;
    last.times.queued = queued;
  }
  if (auto *call = self.lets_calls_wait_ ? std::get_if<HostCall>(&last.work) : nullptr) {
    call->may_wait = true;
  }
  last.queue = std::move(queue);

  const auto held = self.lock();
  Order &order = self.order_;
  if (self.is_out_of_order_) {
    self.place_out_of_order(submission.ordering, first, last);
  } else {
    if (order.last_barrier) {
      first.follow(std::move(order.last_barrier), Link::order);
    }
    order.last_barrier = Ref<Command>::share(last);
  }
}

void Queue::place_out_of_order(Ordering ordering, Command &first, Command &last) {
  auto &leaves = order_.leaves;
  if (leaves.size() >= order_.prune_at) {
    std::erase_if(leaves, std::not_fn(is_pending));
    // Room for twice the survivors makes pruning cost a constant for each command.
    const std::size_t room = 2 * leaves.size() + 64;
    leaves.reserve(room);
    order_.prune_at = room;
  }
  if (order_.last_barrier) {
    first.follow(Ref<Command>(order_.last_barrier), Link::order);
  }
  if (ordering.follows_all) {
    for (const WeakRef<Command> weak : leaves) {
      if (Ref<Command> predecessor = Ref<Command>::upgrade(weak)) {
        first.follow(std::move(predecessor), Link::order);
      }
    }
    leaves.clear();
  }
  leaves.push_back(weak_ref(last));
  if (ordering.precedes_all) {
    last.may_fan_out.store(true, std::memory_order_relaxed);
    order_.last_barrier = Ref<Command>::share(last);
  }
}

/// Throttles a thread that submits faster than the cores can run, so that the backlog's memory
/// stays bounded. A queue that stops advancing may be waiting for this very thread, so throttling
/// then stops and the allowed backlog grows. Many submissions thus share the cost of one stall.
void Queue::let_backlog_shrink() noexcept {
  constexpr auto relaxed = std::memory_order_relaxed;
  constexpr std::uint64_t pause_ns = 100'000;
  constexpr std::uint64_t stalled_if_idle_ns = 1'000'000;
  constexpr std::uint64_t stalled_if_busy_ns = 50'000'000;
  const std::uint32_t allowed = std::min(allowed_backlog_.load(relaxed), backlog() + long_backlog);
  allowed_backlog_.store(allowed, relaxed);
  if (backlog() <= allowed || current_user_call.active || !has_advanced_.load(relaxed)) {
    return;
  }
  std::uint64_t advanced = os::now_ns();
  for (std::uint64_t busy = advanced; backlog() > allowed; os::sleep_for(pause_ns)) {
    const std::uint64_t now = os::now_ns();
    if (has_advanced_.exchange(false, relaxed)) {
      advanced = busy = now;
    } else if (scheduler::tasks_are_moving() || a_waiter_is_busy()) {
      busy = now;
    }
    if (now - busy > stalled_if_idle_ns || now - advanced > stalled_if_busy_ns) {
      allowed_backlog_.store(backlog() + long_backlog, relaxed);
      return;
    }
  }
  has_advanced_.store(true, relaxed);
}

void Queue::launch(Ref<Command> command, cpudev_event *event) noexcept {
  if (event != nullptr) {
    event->id = publish(Ref<Command>(command));
  }
  start(std::move(command));
  scheduler::run_unattended_tasks();
}

void Queue::weigh(Command &replay, Graph &graph) noexcept {
  replay.weight = std::min(graph.take_replay_weight(), heaviest_replay);
  if (replay.weight != 0) {
    replay.queue->replay_weight_.fetch_add(replay.weight, std::memory_order_relaxed);
  }
}

void Queue::replay(Ref<Queue> queue, const Submission &submission, Graph &graph) {
  if (queue->recorder_) {
    fail(CPUDEV_ERROR_INVALID_OPERATION,
         "the queue records into a graph, and a graph cannot hold a replay");
  }
  const std::span<const Segment> segments = graph.segments();
  const std::uint64_t queued = queue->begin_submission();
  if (segments.size() <= 1) {
    Ref<Command> command = Ref<Command>::make([&] {
      return segments.empty() ? Work() : Work(std::in_place_type<Replay>, graph, segments[0]);
    });
    admit(std::move(queue), submission, queued, *command, *command);
    weigh(*command, graph);
    launch(std::move(command), submission.event);
    return;
  }
  Instance instance(graph);
  admit(std::move(queue), submission, queued, instance.first(), *instance.last());
  weigh(*instance.last(), graph);
  if (submission.event != nullptr) {
    submission.event->id = publish(instance.last());
  }
  instance.start();
  scheduler::run_unattended_tasks();
}

void Queue::record(const Submission &submission, Work work) {
  Ref<Command> event = submission.event != nullptr ? Ref<Command>::make() : Ref<Command>();
  const Ordering ordering = is_out_of_order_ ? submission.ordering : Ordering{true, true};
  const std::uint32_t node = recorder_->record(work, submission.wait_list, ordering);
  if (event) {
    event->role = Command::Role::recorded;
    event->graph = recorder_->graph();
    event->node = node;
    submission.event->id = publish(std::move(event));
  }
}

Outcome Queue::finish() {
  if (recorder_) {
    fail(CPUDEV_ERROR_INVALID_OPERATION,
         "the queue records into a graph, so its commands never run");
  }
  Ref<Command> last;
  if (is_out_of_order_) {
    last = Ref<Command>::make();
    admit(Ref<Queue>::share(*this), {.wait_list = {}, .ordering = {.follows_all = true}}, clock(),
          *last, *last);
    start(last);
  } else {
    const auto held = lock();
    last = order_.last_barrier;
  }
  if (last) {
    wait(*last);
  }
  const auto held = lock();
  return std::exchange(order_.first_failure, {});
}

void Queue::note_failure(const Outcome &failure) noexcept {
  const auto held = lock();
  if (!order_.first_failure.failed()) {
    order_.first_failure = failure;
  }
}

} // namespace cpudev::queue
