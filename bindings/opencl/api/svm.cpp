// Shared virtual memory. Kernels and commands accept any address of the process.
#include "api/enqueue.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/memory_checks.hpp"
#include "api/recordable.hpp"
#include "core/transfer.hpp"
#include "support/address.hpp"

#include <bit>

namespace cpudev::opencl {
namespace {

Result<void *> allocate_shared(Context &context, cl_svm_mem_flags flags, size_t size,
                               cl_uint alignment) {
  const cl_svm_mem_flags sharing = flags & ~kernel_access_flags;
  require(std::popcount(flags & kernel_access_flags) <= 1 &&
              (sharing == 0 ||
               (sharing & ~cl_svm_mem_flags{CL_MEM_SVM_ATOMICS}) == CL_MEM_SVM_FINE_GRAIN_BUFFER),
          CL_INVALID_VALUE, "flags has an unknown flag, or ones that do not go together");
  check_allocation_size(context, size);
  return {context.svm.allocate({.size = size}, alignment, flags)};
}

/// Does nothing with a pointer that clSVMAlloc did not return.
void free_svm(Context &context, void *pointer) { context.svm.free(pointer); }

using FreeFunction = void(CL_CALLBACK *)(cl_command_queue, cl_uint, void **, void *);

void enqueue_svm_free(Queue &queue, cl_uint count, void **pointers, FreeFunction function,
                      void *user, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_SVM_FREE, wait_count, wait_list, event);
  require((pointers == nullptr) == (count == 0), CL_INVALID_VALUE,
          "svm_pointers must be NULL exactly when num_svm_pointers is zero");
  command.submit_task(
      [=, owner = share(queue), list = std::vector<void *>(pointers, pointers + count)]() mutable {
        if (function != nullptr) {
          function(handle_of(owner), count, list.data(), user);
          return;
        }
        for (void *pointer : list) {
          free_svm(owner->context(), pointer);
        }
      });
}

void enqueue_svm_copy(Queue &queue, cl_bool blocking, void *destination, const void *source,
                      size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_SVM_MEMCPY, wait_count, wait_list, event, blocking);
  copy_svm(command, destination, source, size);
}

void enqueue_svm_map(Queue &queue, cl_bool blocking, cl_map_flags flags, void *pointer, size_t size,
                     cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_SVM_MAP, wait_count, wait_list, event, blocking);
  require(pointer != nullptr && size != 0, CL_INVALID_VALUE, "svm_ptr is NULL, or size is zero");
  check_map_flags(flags);
  command.submit_nothing();
}

void enqueue_svm_unmap(Queue &queue, void *pointer, cl_uint wait_count, const cl_event *wait_list,
                       cl_event *event) {
  Enqueue command(queue, CL_COMMAND_SVM_UNMAP, wait_count, wait_list, event);
  require(pointer != nullptr, CL_INVALID_VALUE, "svm_ptr is NULL");
  command.submit_nothing();
}

void enqueue_svm_migrate(Queue &queue, cl_uint count, const void **pointers, const size_t *sizes,
                         cl_mem_migration_flags flags, cl_uint wait_count,
                         const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_SVM_MIGRATE_MEM, wait_count, wait_list, event);
  require(count != 0 && pointers != nullptr, CL_INVALID_VALUE, "there are no pointers");
  check_migration_flags(flags);
  for (cl_uint i = 0; i < count; ++i) {
    const auto room = queue.context().svm.bytes_from(pointers[i]);
    require(room && (sizes == nullptr || sizes[i] <= *room), CL_INVALID_VALUE,
            "a range is not within one allocation of clSVMAlloc");
  }
  command.submit_nothing();
}

} // namespace

void copy_svm(Enqueue &command, void *destination, const void *source, size_t size) {
  require(destination != nullptr && source != nullptr, CL_INVALID_VALUE,
          "dst_ptr or src_ptr is NULL");
  submit_copy(command, destination, source, size);
}

void fill_svm(Enqueue &command, void *pointer, const void *pattern, size_t pattern_size,
              size_t size) {
  require(pointer != nullptr, CL_INVALID_VALUE, "svm_ptr is NULL");
  check_fill(pattern, pattern_size, address_of(pointer), size);
  submit_fill(command, pointer, pattern, pattern_size, size);
}

void add_svm_calls(cl_icd_dispatch &table) noexcept {
  // These two have no way to return an error code.
  table.clSVMAlloc = [](cl_context context, cl_svm_mem_flags flags, size_t size,
                        cl_uint alignment) {
    return entry<allocate_shared>(context, flags, size, alignment, nullptr);
  };
  table.clSVMFree = [](cl_context context, void *pointer) { entry<free_svm>(context, pointer); };
  table.clEnqueueSVMFree = entry<enqueue_svm_free>;
  table.clEnqueueSVMMemcpy = entry<enqueue_svm_copy>;
  table.clEnqueueSVMMemFill = entry<Enqueued<CL_COMMAND_SVM_MEMFILL, fill_svm>::call>;
  table.clEnqueueSVMMap = entry<enqueue_svm_map>;
  table.clEnqueueSVMUnmap = entry<enqueue_svm_unmap>;
  table.clEnqueueSVMMigrateMem = entry<enqueue_svm_migrate>;
}

} // namespace cpudev::opencl
