// Recording commands into a command buffer.
#include "api/command_buffer.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/recordable.hpp"
#include "core/command_buffer.hpp"

namespace cpudev::opencl {
namespace {

/// A clCommand* call, with the checks that all such calls share.
class Recording {
public:
  Recording(CommandBuffer &buffer, cl_command_queue queue, cl_uint wait_count,
            const khr::SyncPoint *wait_list, khr::SyncPoint *sync_point)
      : buffer_(buffer), sync_point_(sync_point) {
    require(queue == nullptr, CL_INVALID_COMMAND_QUEUE,
            "command_queue must be NULL, as a command buffer has only one queue");
    buffer.require_recording();
    require((wait_list == nullptr) == (wait_count == 0), khr::invalid_sync_point_wait_list,
            "sync_point_wait_list must be NULL exactly when its length is zero");
    wait_list_ = {wait_list, wait_count};
  }

  void add(Step step, Ref<Dispatch> dispatch = {}) const {
    const khr::SyncPoint point = buffer_.add(std::move(step), wait_list_, std::move(dispatch));
    if (sync_point_ != nullptr) {
      *sync_point_ = point;
    }
  }

private:
  CommandBuffer &buffer_;
  std::span<const khr::SyncPoint> wait_list_;
  khr::SyncPoint *sync_point_;
};

/// `Recorded<complete>::call` is the clCommand* call for a command of api/recordable.hpp.
template <auto complete> struct Recorded;

template <class... Parameters, void (*complete)(Enqueue &, Parameters...)>
struct Recorded<complete> {
  static void call(CommandBuffer &buffer, cl_command_queue queue, const cl_properties *list,
                   Parameters... parameters, cl_uint wait_count, const khr::SyncPoint *wait_list,
                   khr::SyncPoint *sync_point, Dispatch::Handle *handle) {
    const Recording recording(buffer, queue, wait_count, wait_list, sync_point);
    read_flags_properties(list, {});
    require(handle == nullptr, CL_INVALID_VALUE, "only a kernel's command has a mutable_handle");
    Step step;
    Enqueue command(*buffer.queue, step);
    complete(command, parameters...);
    recording.add(std::move(step));
  }
};

template <auto complete> constexpr auto recording_entry = entry<Recorded<complete>::call>;

void barrier(Enqueue &command) { command.submit_barrier(); }

void record_kernel(CommandBuffer &buffer, cl_command_queue queue, const cl_properties *list,
                   Kernel &kernel, cl_uint rank, const size_t *offset, const size_t *global_size,
                   const size_t *local_size, cl_uint wait_count, const khr::SyncPoint *wait_list,
                   khr::SyncPoint *sync_point, Dispatch::Handle *handle) {
  const Recording recording(buffer, queue, wait_count, wait_list, sync_point);
  require_same_context(buffer, kernel);
  const Ref<Dispatch> dispatch = Ref<Dispatch>::make(
      buffer, kernel,
      checked_range({rank, offset, global_size, local_size}, *buffer.queue->device));
  cl_bitfield fields = khr::all_fields;
  cl_bitfield asserts = 0;
  dispatch->property_list = read_flags_properties(
      list, {{khr::dispatch_updatable_fields, khr::all_fields, fields},
             {khr::dispatch_asserts, khr::no_additional_work_groups, asserts}});
  dispatch->updatable_fields = fields;
  require((asserts | buffer.asserts) == 0 || local_size != nullptr, CL_INVALID_VALUE,
          "an assertion about the number of work-groups needs local_work_size");
  require(kernel.arguments.are_all_set() ||
              (buffer.is_mutable() && (fields & khr::arguments_field) != 0),
          CL_INVALID_KERNEL_ARGS, "an argument has not been set, and no update could set it");
  recording.add(dispatch->step_for(dispatch->settings), dispatch);
  if (handle != nullptr) {
    *handle = handle_of(dispatch);
  }
}

} // namespace

void *recording_function(std::string_view name) noexcept {
  return find_function(name,
                       {{"clCommandNDRangeKernelKHR", entry<record_kernel>},
                        {"clCommandBarrierWithWaitListKHR", recording_entry<barrier>},
                        {"clCommandCopyBufferKHR", recording_entry<copy_buffer>},
                        {"clCommandCopyBufferRectKHR", recording_entry<copy_buffer_rect>},
                        {"clCommandFillBufferKHR", recording_entry<fill_buffer>},
                        {"clCommandCopyImageKHR", recording_entry<copy_image>},
                        {"clCommandCopyImageToBufferKHR", recording_entry<copy_image_to_buffer>},
                        {"clCommandCopyBufferToImageKHR", recording_entry<copy_buffer_to_image>},
                        {"clCommandFillImageKHR", recording_entry<fill_image>},
                        {"clCommandSVMMemcpyKHR", recording_entry<copy_svm>},
                        {"clCommandSVMMemFillKHR", recording_entry<fill_svm>}});
}

} // namespace cpudev::opencl
