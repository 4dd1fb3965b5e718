/* Buffers, transfers, mappings and shared virtual memory. */
#include "support.h"

static void fill_randomly(unsigned char *bytes, size_t size, uint64_t *seed) {
  for (size_t i = 0; i < size; ++i) {
    bytes[i] = (unsigned char)next_random(seed);
  }
}

static cl_mem sub_buffer(cl_mem buffer, cl_mem_flags flags, size_t origin, size_t size) {
  const cl_buffer_region region = {origin, size};
  return clCreateSubBuffer(buffer, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
}

static char *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size) {
  return clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL, &error);
}

static cl_int unmap(cl_mem buffer, void *pointer) {
  return clEnqueueUnmapMemObject(queue, buffer, pointer, 0, NULL, NULL);
}

static void creation_checks_flags_size_and_pointer(void **state) {
  (void)state;
  char host[16];
  const struct {
    cl_mem_flags flags;
    size_t size;
    void *pointer;
    cl_int code;
  } cases[] = {
      {CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 16, NULL, CL_INVALID_VALUE},
      {CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 16, NULL, CL_INVALID_VALUE},
      {CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 16, host, CL_INVALID_VALUE},
      {CL_MEM_SVM_ATOMICS, 16, NULL, CL_INVALID_VALUE},
      {0, 0, NULL, CL_INVALID_BUFFER_SIZE},
      {CL_MEM_USE_HOST_PTR, SIZE_MAX, host, CL_INVALID_BUFFER_SIZE},
      {CL_MEM_COPY_HOST_PTR, 16, NULL, CL_INVALID_HOST_PTR},
      {CL_MEM_ALLOC_HOST_PTR, 16, host, CL_INVALID_HOST_PTR},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    assert_refused(clCreateBuffer(context, cases[i].flags, cases[i].size, cases[i].pointer, &error),
                   cases[i].code);
  }
  const cl_mem_properties unknown[] = {0x7777, 1, 0};
  assert_refused(clCreateBufferWithProperties(context, unknown, 0, 16, NULL, &error),
                 CL_INVALID_PROPERTY);
}

static void buffers_are_aligned_and_padded_and_large_ones_ask_for_huge_pages(void **state) {
  (void)state;
  for (size_t size = 1; size <= 16 << 20; size *= 16) {
    cl_mem buffer = make_buffer(size, NULL);
    char *start = map(buffer, CL_MAP_READ, 0, 1);
    assert_int_equal((uintptr_t)start % 128, 0);
    assert_ptr_equal(
        INFO(void *, cpudev_memory_get_info, start + size + 127, CPUDEV_MEMORY_INFO_BASE),
        INFO(void *, cpudev_memory_get_info, start, CPUDEV_MEMORY_INFO_BASE));
    assert_int_equal(INFO(uint32_t, cpudev_memory_get_info, start, CPUDEV_MEMORY_INFO_FLAGS),
                     size > 1 << 20 ? CPUDEV_MEMORY_HUGE_PAGES : 0);
    assert_works(clReleaseMemObject(buffer));
  }
}

static void a_small_buffer_starts_as_zeros(void **state) {
  (void)state;
  static const char zeros[4096];
  char bytes[sizeof zeros];
  for (size_t size = 1; size <= sizeof bytes; size += 63) {
    memset(bytes, 1, size);
    assert_works(clReleaseMemObject(make_buffer(size, bytes)));
    cl_mem buffer = make_buffer(size, NULL);
    read_buffer(buffer, size, bytes);
    assert_memory_equal(bytes, zeros, size);
    assert_works(clReleaseMemObject(buffer));
  }
}

static void released_memory_is_reused_but_only_so_much_is_kept(void **state) {
  (void)state;
  enum { count = 20, size = 32 << 20 };
  cl_mem buffers[count];
  char *starts[count];
  for (int i = 0; i < count; ++i) {
    buffers[i] = make_buffer(size, NULL);
    starts[i] = map(buffers[i], CL_MAP_READ, 0, 1);
  }
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    assert_works(clReleaseMemObject(buffers[i]));
  }
  for (int i = 0; i < count; ++i) {
    size_t needed = 0;
    kept += cpudev_memory_get_info(starts[i], CPUDEV_MEMORY_INFO_SIZE, 0, NULL, &needed) ==
            CPUDEV_SUCCESS;
  }
  assert_in_range(kept, 2, 16);
  for (int i = 0; i < 2; ++i) {
    buffers[i] = make_buffer(size, NULL);
    assert_ptr_equal(map(buffers[i], CL_MAP_READ, 0, 1), starts[count - 1 - i]);
  }
  assert_works(clReleaseMemObject(buffers[0]));
  assert_works(clReleaseMemObject(buffers[1]));
}

static void a_sub_buffer_shares_bytes_and_inherits_flags(void **state) {
  (void)state;
  char host[512] = "";
  const cl_mem_flags flags = CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY;
  cl_mem whole = clCreateBuffer(context, flags, sizeof host, host, NULL);
  assert_refused(sub_buffer(whole, CL_MEM_READ_WRITE, 0, 8), CL_INVALID_VALUE);
  assert_refused(sub_buffer(whole, CL_MEM_HOST_READ_ONLY, 0, 8), CL_INVALID_VALUE);
  assert_refused(sub_buffer(whole, 0, 384, 129), CL_INVALID_VALUE);
  assert_refused(sub_buffer(whole, 0, 128, SIZE_MAX), CL_INVALID_VALUE);
  assert_refused(sub_buffer(whole, 0, 0, 0), CL_INVALID_BUFFER_SIZE);
  assert_refused(sub_buffer(whole, 0, 64, 8), CL_MISALIGNED_SUB_BUFFER_OFFSET);

  cl_mem part = sub_buffer(whole, 0, 128, 64);
  assert_refused(sub_buffer(part, 0, 0, 8), CL_INVALID_MEM_OBJECT);
  assert_gives(clEnqueueCopyBuffer(queue, whole, part, 120, 0, 9, 0, NULL, NULL),
               CL_MEM_COPY_OVERLAP);
  assert_works(clReleaseMemObject(whole));
  assert_int_equal(INFO(cl_mem_flags, clGetMemObjectInfo, part, CL_MEM_FLAGS), flags);
  assert_int_equal(INFO(size_t, clGetMemObjectInfo, part, CL_MEM_OFFSET), 128);
  assert_ptr_equal(INFO(void *, clGetMemObjectInfo, part, CL_MEM_HOST_PTR), host + 128);
  assert_works(clEnqueueWriteBuffer(queue, part, CL_TRUE, 2, 3, "hi", 0, NULL, NULL));
  assert_string_equal(host + 130, "hi");
  assert_works(clEnqueueWriteBuffer(queue, part, CL_TRUE, 2, 3, host + 130, 0, NULL, NULL));
  assert_gives(clEnqueueWriteBuffer(queue, part, CL_TRUE, 62, 3, "hi", 0, NULL, NULL),
               CL_INVALID_VALUE);
  assert_gives(clEnqueueReadBuffer(queue, part, CL_TRUE, 0, 1, host, 0, NULL, NULL),
               CL_INVALID_OPERATION);
  assert_refused(map(part, CL_MAP_READ, 0, 1), CL_INVALID_OPERATION);
  assert_works(clReleaseMemObject(part));
}

enum { box_bytes = 2048 };

struct side {
  size_t origin[3], row_pitch, slice_pitch;
};

static struct side random_side(const size_t region[3], uint64_t *seed) {
  struct side side = {{0}, region[0] + next_random(seed) % 4, 0};
  side.slice_pitch = side.row_pitch * (region[1] + next_random(seed) % 3);
  for (int axis = 0; axis < 3; ++axis) {
    side.origin[axis] = next_random(seed) % 3;
  }
  return side;
}

static size_t row_start(const struct side *side, size_t y, size_t z) {
  return side->origin[0] + (side->origin[1] + y) * side->row_pitch +
         (side->origin[2] + z) * side->slice_pitch;
}

static void rectangular_transfers_match_a_loop(void **state) {
  (void)state;
  uint64_t seed = 9;
  for (int round = 0; round < 150; ++round) {
    unsigned char source[box_bytes], expected[box_bytes], found[box_bytes];
    fill_randomly(source, box_bytes, &seed);
    fill_randomly(expected, box_bytes, &seed);
    memcpy(found, expected, box_bytes);
    cl_mem from_buffer = make_buffer(box_bytes, source);
    cl_mem to_buffer = make_buffer(box_bytes, expected);
    size_t region[3];
    for (int axis = 0; axis < 3; ++axis) {
      region[axis] = 1 + next_random(&seed) % 6;
    }
    const struct side from = random_side(region, &seed), to = random_side(region, &seed);
    for (size_t z = 0; z < region[2]; ++z) {
      for (size_t y = 0; y < region[1]; ++y) {
        memcpy(expected + row_start(&to, y, z), source + row_start(&from, y, z), region[0]);
      }
    }
    if (round % 3 == 0) {
      assert_works(clEnqueueReadBufferRect(queue, from_buffer, CL_TRUE, from.origin, to.origin,
                                           region, from.row_pitch, from.slice_pitch, to.row_pitch,
                                           to.slice_pitch, found, 0, NULL, NULL));
    } else if (round % 3 == 1) {
      assert_works(clEnqueueWriteBufferRect(queue, to_buffer, CL_FALSE, to.origin, from.origin,
                                            region, to.row_pitch, to.slice_pitch, from.row_pitch,
                                            from.slice_pitch, source, 0, NULL, NULL));
      read_buffer(to_buffer, box_bytes, found);
    } else {
      assert_works(clEnqueueCopyBufferRect(queue, from_buffer, to_buffer, from.origin, to.origin,
                                           region, from.row_pitch, from.slice_pitch, to.row_pitch,
                                           to.slice_pitch, 0, NULL, NULL));
      read_buffer(to_buffer, box_bytes, found);
    }
    assert_memory_equal(found, expected, box_bytes);
    assert_works(clReleaseMemObject(from_buffer));
    assert_works(clReleaseMemObject(to_buffer));
  }
}

static void rectangles_are_checked(void **state) {
  (void)state;
  static const struct {
    size_t to[3], region[3], row_pitch, slice_pitch;
    cl_int code;
  } cases[] = {
      {{4, 0, 0}, {4, 8, 1}, 8, 0, CL_SUCCESS},
      {{3, 0, 0}, {4, 8, 1}, 8, 0, CL_MEM_COPY_OVERLAP},
      {{5, 0, 0}, {4, 8, 1}, 8, 0, CL_INVALID_VALUE},
      {{4, 0, 0}, {4, 0, 1}, 8, 0, CL_INVALID_VALUE},
      {{32, 0, 0}, {4, 2, 1}, 3, 0, CL_INVALID_VALUE},
      {{4, 0, 0}, {4, 2, 2}, 8, 8, CL_INVALID_VALUE},
      {{4, 0, 0}, {4, 2, 2}, 8, 20, CL_INVALID_VALUE},
      {{4, SIZE_MAX / 8 + 1, 0}, {4, 2, 1}, 8, 0, CL_INVALID_VALUE},
  };
  cl_mem buffer = make_buffer(64, NULL);
  const size_t from[3] = {0};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    const size_t row = cases[i].row_pitch, slice = cases[i].slice_pitch;
    assert_gives(clEnqueueCopyBufferRect(queue, buffer, buffer, from, cases[i].to, cases[i].region,
                                         row, slice, row, slice, 0, NULL, NULL),
                 cases[i].code);
  }
  assert_works(clReleaseMemObject(buffer));
}

static void fills_and_copies_touch_only_their_region(void **state) {
  (void)state;
  char found[13];
  cl_mem buffer = make_buffer(sizeof found, "............");
  assert_gives(clEnqueueFillBuffer(queue, buffer, "abc", 3, 0, 6, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(clEnqueueFillBuffer(queue, buffer, "ab", 2, 1, 4, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(clEnqueueFillBuffer(queue, buffer, "ab", 2, 10, 4, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_works(clEnqueueFillBuffer(queue, buffer, "ab", 2, 2, 4, 0, NULL, NULL));
  assert_works(clEnqueueCopyBuffer(queue, buffer, buffer, 3, 8, 3, 0, NULL, NULL));
  assert_works(clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, 0, NULL, NULL));
  read_buffer(buffer, sizeof found, found);
  assert_string_equal(found, "..abab..bab.");

  cl_context other = make_context();
  cl_mem foreign = clCreateBuffer(other, 0, 16, NULL, NULL);
  assert_gives(clEnqueueCopyBuffer(queue, buffer, foreign, 0, 0, 1, 0, NULL, NULL),
               CL_INVALID_CONTEXT);
  assert_works(clReleaseMemObject(foreign));
  assert_works(clReleaseContext(other));
  assert_works(clReleaseMemObject(buffer));
}

static void mappings_are_the_memory_itself_and_are_counted(void **state) {
  (void)state;
  char host[256];
  cl_mem whole = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, host, NULL);
  cl_mem part = sub_buffer(whole, 0, 128, 128);
  assert_refused(map(whole, 1 << 6, 0, 1), CL_INVALID_VALUE);
  assert_ptr_equal(map(part, CL_MAP_WRITE, 8, 8), host + 136);
  assert_ptr_equal(map(whole, CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION, 0, 137), host);
  assert_ptr_equal(map(whole, CL_MAP_WRITE, 0, 136), host);
  assert_ptr_equal(map(whole, CL_MAP_READ, 200, 8), host + 200);
  assert_ptr_equal(map(whole, CL_MAP_READ, 200, 8), host + 200);
  assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, whole, CL_MEM_MAP_COUNT), 4);
  assert_gives(unmap(whole, host + 136), CL_INVALID_VALUE);
  assert_works(unmap(whole, host));
  assert_works(unmap(whole, host));
  assert_gives(unmap(whole, host), CL_INVALID_VALUE);
  assert_works(clReleaseMemObject(part));
  assert_works(clReleaseMemObject(whole));
}

static void a_command_keeps_its_buffers_until_it_has_run(void **state) {
  (void)state;
  atomic_int destroyed = 0;
  char found[4] = "";
  cl_mem buffer = make_buffer(sizeof found, "abc");
  assert_works(clSetMemObjectDestructorCallback(buffer, count_destruction, &destroyed));
  cl_event gate = make_user_event();
  assert_works(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, found, 1, &gate, NULL));
  assert_works(clReleaseMemObject(buffer));
  assert_int_equal(destroyed, 0);
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_works(clFinish(queue));
  assert_string_equal(found, "abc");
  assert_true(comes_to(&destroyed, 1));
  assert_works(clReleaseEvent(gate));
}

static void CL_CALLBACK free_each(cl_command_queue from, cl_uint count, void **pointers,
                                  void *freed) {
  for (cl_uint i = 0; i < count && from == queue; ++i) {
    free(pointers[i]);
    ++*(atomic_int *)freed;
  }
}

static void shared_memory_is_filled_copied_and_freed(void **state) {
  (void)state;
  assert_null(clSVMAlloc(context, 0, 0, 0));
  assert_null(clSVMAlloc(context, 0, 16, 3));
  assert_null(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 16, 0));
  char *shared = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 64, 0);
  char *plain = calloc(1, 16);
  assert_works(clEnqueueSVMMemFill(queue, shared, "xy", 2, 64, 0, NULL, NULL));
  assert_gives(clEnqueueSVMMemFill(queue, shared + 1, "xy", 2, 2, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(clEnqueueSVMMemcpy(queue, CL_TRUE, shared, shared + 1, 2, 0, NULL, NULL),
               CL_MEM_COPY_OVERLAP);
  assert_works(clEnqueueSVMMemcpy(queue, CL_FALSE, plain, shared + 1, 3, 0, NULL, NULL));
  assert_works(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, plain, 3, 0, NULL, NULL));
  assert_string_equal(plain, "yxy");
  assert_works(clEnqueueSVMUnmap(queue, plain, 0, NULL, NULL));

  const void *inside = shared + 60;
  const size_t sizes[] = {4, 5};
  assert_works(clEnqueueSVMMigrateMem(queue, 1, &inside, sizes, 0, 0, NULL, NULL));
  assert_gives(clEnqueueSVMMigrateMem(queue, 1, &inside, sizes + 1, 0, 0, NULL, NULL),
               CL_INVALID_VALUE);
  assert_refused(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 65, shared, &error),
                 CL_INVALID_BUFFER_SIZE);
  cl_mem view = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 64, shared, NULL);
  assert_true(INFO(cl_bool, clGetMemObjectInfo, view, CL_MEM_USES_SVM_POINTER));
  assert_works(clReleaseMemObject(view));

  atomic_int freed = 0;
  assert_works(clEnqueueSVMFree(queue, 1, (void **)&plain, free_each, &freed, 0, NULL, NULL));
  assert_works(clEnqueueSVMFree(queue, 1, (void **)&shared, NULL, NULL, 0, NULL, NULL));
  assert_works(clFinish(queue));
  assert_int_equal(freed, 1);
  assert_gives(clEnqueueSVMMigrateMem(queue, 1, &inside, NULL, 0, 0, NULL, NULL), CL_INVALID_VALUE);
}

static void large_shared_memory_is_given_back(void **state) {
  (void)state;
  enum { size = 2 << 20 };
  /* Leaves a spare block, of the kind that only a buffer may take. */
  assert_works(clReleaseMemObject(make_buffer(size, NULL)));
  void *shared = clSVMAlloc(context, 0, size, 0);
  assert_ptr_equal(INFO(void *, cpudev_memory_get_info, shared, CPUDEV_MEMORY_INFO_BASE), shared);
  clSVMFree(context, shared);
  size_t needed = 0;
  assert_int_not_equal(cpudev_memory_get_info(shared, CPUDEV_MEMORY_INFO_SIZE, 0, NULL, &needed),
                       CPUDEV_SUCCESS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(creation_checks_flags_size_and_pointer),
      cmocka_unit_test(buffers_are_aligned_and_padded_and_large_ones_ask_for_huge_pages),
      cmocka_unit_test(a_small_buffer_starts_as_zeros),
      cmocka_unit_test(released_memory_is_reused_but_only_so_much_is_kept),
      cmocka_unit_test(a_sub_buffer_shares_bytes_and_inherits_flags),
      cmocka_unit_test(rectangular_transfers_match_a_loop),
      cmocka_unit_test(rectangles_are_checked),
      cmocka_unit_test(fills_and_copies_touch_only_their_region),
      cmocka_unit_test(mappings_are_the_memory_itself_and_are_counted),
      cmocka_unit_test(a_command_keeps_its_buffers_until_it_has_run),
      cmocka_unit_test(shared_memory_is_filled_copied_and_freed),
      cmocka_unit_test(large_shared_memory_is_given_back),
  };
  return cmocka_run_group_tests(tests, start_opencl, stop_opencl);
}
