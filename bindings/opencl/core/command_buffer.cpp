#include "core/command_buffer.hpp"

#include "support/limits.hpp"

#include <optional>

namespace cpudev::opencl {
namespace {

constexpr auto most_steps = static_cast<cl_uint>(limits::graph_commands.most);

/// Command buffers take blocks of sync points in turn, so that one from another buffer is nearly
/// always refused. Zero is in no block.
khr::SyncPoint take_sync_points() noexcept {
  static constinit std::atomic<cl_uint> taken{0};
  return (taken.fetch_add(1, std::memory_order_relaxed) % (CL_UINT_MAX / most_steps) + 1) *
         most_steps;
}

/// Values and pointers cannot make the library refuse a launch, or compile for it.
bool needs_trying(const Dispatch::Settings &before, const Dispatch::Settings &after) noexcept {
  const auto matters = [&](const Parameter &parameter) {
    return parameter.kind != CPUDEV_PARAMETER_VALUE && parameter.kind != CPUDEV_PARAMETER_POINTER &&
           std::memcmp(&before.arguments.packed()[parameter.offset],
                       &after.arguments.packed()[parameter.offset], parameter.size) != 0;
  };
  return before.range != after.range || !before.arguments.are_all_set() ||
         std::ranges::any_of(before.arguments.parameters(), matters);
}

} // namespace

StoredRange::StoredRange(const NDRange &range) noexcept : rank(range.rank) {
  const auto store = [&](const size_t *given, std::array<size_t, 3> &stored) {
    std::copy_n(given, given != nullptr ? rank : 0, stored.begin());
  };
  store(range.offset, offset);
  store(range.global_size, global_size);
  store(range.local_size, local_size);
}

bool StoredRange::is_uniform() const noexcept {
  return std::ranges::equal(global_size, local_size, [](size_t global, size_t local) {
    return local == 0 || global % local == 0;
  });
}

Step Dispatch::step_for(const Settings &wanted) const {
  Step step;
  Command command(*buffer.queue, step);
  submit_kernel(command, kernel->code_for(*buffer.queue->device), wanted.arguments,
                wanted.range.view());
  return step;
}

CommandBuffer::CommandBuffer(Queue &target) noexcept
    : queue(share(target)), is_in_order_(target.is_in_order()),
      first_sync_point_(take_sync_points()) {}

khr::State CommandBuffer::state() {
  const Lock lock(mutex_);
  if (!is_finalized_) {
    return khr::State::recording;
  }
  return steps_lacking_arguments_ != 0 ? khr::State::finalized : khr::State::executable;
}

void CommandBuffer::require_recording() const {
  require(!is_finalized_, CL_INVALID_OPERATION, "the command buffer has been finalized");
}

khr::SyncPoint CommandBuffer::add(Step step, std::span<const khr::SyncPoint> wait_list,
                                  Ref<Dispatch> dispatch) {
  GraphRecorder(*queue->device, is_in_order_).try_out(step);
  const Lock lock(mutex_);
  require_recording();
  const auto position = static_cast<cl_uint>(steps_.size());
  require(position < most_steps, CL_OUT_OF_RESOURCES, "the command buffer has too many commands");
  for (const khr::SyncPoint point : wait_list) {
    require(point - first_sync_point_ < position, khr::invalid_sync_point_wait_list,
            "a sync point is not one of this command buffer's");
    step.predecessors.push_back(point - first_sync_point_);
  }
  if (dispatch) {
    dispatch->position = position;
    dispatches_.push_back(std::move(dispatch));
  }
  steps_lacking_arguments_ += steps_.emplace_back(std::move(step)).lacks_arguments ? 1 : 0;
  return first_sync_point_ + position;
}

void CommandBuffer::finalize() {
  const Lock lock(mutex_);
  require_recording();
  if (steps_lacking_arguments_ == 0) {
    graph_ = Ref<Graph>::make(*queue, is_in_order_, steps_);
  }
  is_finalized_ = true;
}

Ref<Graph> CommandBuffer::graph() {
  const Lock lock(mutex_);
  if (!graph_) {
    require(is_finalized_, CL_INVALID_OPERATION, "the command buffer has not been finalized");
    require(steps_lacking_arguments_ == 0, CL_INVALID_OPERATION,
            "a kernel of the command buffer has an argument that has not been set");
    graph_ = Ref<Graph>::make(*queue, is_in_order_, steps_);
  }
  return graph_;
}

StoredRange CommandBuffer::range_of(const Dispatch &dispatch) {
  const Lock lock(mutex_);
  return dispatch.settings.range;
}

CommandBuffer::Update::Update(CommandBuffer &buffer) : buffer_(buffer), lock_(buffer.mutex_) {
  require(buffer.is_finalized_, CL_INVALID_OPERATION, "the command buffer has not been finalized");
  require(buffer.is_mutable(), CL_INVALID_OPERATION,
          "the command buffer was made without CL_COMMAND_BUFFER_MUTABLE_KHR");
}

CommandBuffer::Update::~Update() {
  for (const Change &change : changes_) {
    change.dispatch->is_staged = false;
  }
}

Dispatch::Settings &CommandBuffer::Update::change(Dispatch &dispatch) {
  if (!dispatch.is_staged) {
    dispatch.staged = dispatch.settings;
    changes_.push_back({&dispatch, {}});
    dispatch.is_staged = true;
  }
  return dispatch.staged;
}

void CommandBuffer::Update::commit() {
  if (changes_.empty()) {
    return;
  }
  std::optional<GraphRecorder> recorder;
  for (auto &[dispatch, step] : changes_) {
    require(dispatch->staged.range.is_uniform() == dispatch->settings.range.is_uniform(),
            CL_INVALID_OPERATION, "the sizes would change whether the work-groups are uniform");
    step = dispatch->step_for(dispatch->staged);
    if (needs_trying(dispatch->settings, dispatch->staged)) {
      if (!recorder) {
        recorder.emplace(*buffer_.queue->device, buffer_.is_in_order_);
      }
      recorder->try_out(step);
    }
  }

  // Nothing fails from here on.
  for (auto &[dispatch, step] : changes_) {
    Step &current = buffer_.steps_[dispatch->position];
    buffer_.steps_lacking_arguments_ -= current.lacks_arguments && !step.lacks_arguments ? 1 : 0;
    step.predecessors = std::move(current.predecessors);
    std::swap(current, step);
    std::swap(dispatch->settings, dispatch->staged);
  }
  outdated_ = std::move(buffer_.graph_);
}

} // namespace cpudev::opencl
