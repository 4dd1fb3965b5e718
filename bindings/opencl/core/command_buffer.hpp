#pragma once

#include "core/command_buffer_khr.hpp"
#include "core/launch.hpp"
#include "os/fork_guard.hpp"

#include <array>
#include <mutex>

namespace cpudev::opencl {

class CommandBuffer;

/// A copy of a range. What was not given is zero.
struct StoredRange {
  explicit StoredRange(const NDRange &range) noexcept;

  NDRange view() const noexcept {
    return {rank, offset.data(), global_size.data(),
            local_size[0] != 0 ? local_size.data() : nullptr};
  }
  /// Returns whether the local size, if there is one, divides the global size.
  bool is_uniform() const noexcept;
  bool operator==(const StoredRange &) const = default;

  cl_uint rank;
  std::array<size_t, 3> offset{};
  std::array<size_t, 3> global_size{};
  std::array<size_t, 3> local_size{};
};

/// A recorded launch. Its command buffer owns it, and so its handle.
struct Dispatch {
  using Handle = khr::MutableCommandHandle;
  static constexpr cl_int invalid = khr::invalid_mutable_command;

  /// What an update can change.
  struct Settings {
    KernelArguments arguments;
    StoredRange range;
  };

  /// Copies the kernel's arguments.
  Dispatch(CommandBuffer &owner, Kernel &launched, const NDRange &range)
      : buffer(owner), kernel(share(launched)), settings{launched.arguments, StoredRange(range)} {}

  Context &context() const noexcept { return kernel->context(); }
  Step step_for(const Settings &wanted) const;

  CommandBuffer &buffer;
  Ref<Kernel> kernel;
  cl_bitfield updatable_fields = 0;
  std::vector<cl_properties> property_list;
  /// The place of its step in the command buffer.
  size_t position = 0;
  /// The command buffer's mutex guards them.
  Settings settings;
  /// What the update in progress will make them. Its memory serves the next update too.
  Settings staged{{}, settings.range};
  bool is_staged = false;
};

class CommandBuffer {
public:
  using Handle = khr::CommandBufferHandle;
  static constexpr cl_int invalid = khr::invalid_command_buffer;

  class Update;

  explicit CommandBuffer(Queue &target) noexcept;

  Context &context() const noexcept { return queue->context(); }
  bool is_mutable() const noexcept { return (flags & khr::mutable_flag) != 0; }
  khr::State state();
  void require_recording() const;

  /// Checks a step and appends it. A launch comes with its dispatch.
  khr::SyncPoint add(Step step, std::span<const khr::SyncPoint> wait_list, Ref<Dispatch> dispatch);
  void finalize();
  /// Returns the graph of the commands as they are now. Fails unless they are executable.
  Ref<Graph> graph();
  StoredRange range_of(const Dispatch &dispatch);

  const Ref<Queue> queue;
  cl_bitfield flags = 0;
  cl_bitfield asserts = 0;
  std::vector<cl_properties> property_list;

private:
  using Lock = os::ForkSafeLock<std::mutex>;

  const bool is_in_order_;
  /// The sync point of the first step. The others follow it.
  const khr::SyncPoint first_sync_point_;

  std::mutex mutex_;
  std::atomic<bool> is_finalized_{false};
  std::vector<Step> steps_;
  std::vector<Ref<Dispatch>> dispatches_;
  size_t steps_lacking_arguments_ = 0;
  /// An update drops it and the next replay makes it, so many updates share that cost.
  Ref<Graph> graph_;
};

/// Changes to a command buffer's dispatches. None takes effect unless commit() returns.
class CommandBuffer::Update {
public:
  /// Fails unless the command buffer is mutable and finalized.
  explicit Update(CommandBuffer &buffer);
  ~Update();

  /// Returns the settings that one of the buffer's dispatches will have, for the caller to change.
  Dispatch::Settings &change(Dispatch &dispatch);
  void commit();

private:
  struct Change {
    Dispatch *dispatch;
    Step step;
  };

  CommandBuffer &buffer_;
  // These end after the lock does, as they may be the last users of memory that has callbacks.
  std::vector<Change> changes_;
  Ref<Graph> outdated_;
  Lock lock_;
};

} // namespace cpudev::opencl
