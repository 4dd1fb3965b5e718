/* Updating the launches of a command buffer. */
#include "command_buffer.h"

#include <pthread.h>

static const char source[] =
    "kernel void tell(global uint *to, uint number, local uint *room) {\n"
    "  if (get_global_id(0) == get_global_offset(0)) {\n"
    "    *room = number;\n"
    "    vstore4((uint4)(*room, get_global_offset(0), get_global_size(0), get_local_size(0)), 0,\n"
    "            to);\n"
    "  }\n"
    "}\n"
    "kernel void add(global uint *to, uint number) { atomic_add(to, number); }\n"
    "kernel void follow(global uintptr_t *at) { ++*(global uint *)*at; }\n"
    "kernel void paint(write_only image2d_t to) { write_imageui(to, (int2)0, 7); }\n";
static cl_program program;

enum {
  QUEUE = 0x12A0,
  OWNER,
  COMMAND_PROPERTIES,
  KERNEL,
  RANK,
  TOLD_OFFSET,
  TOLD_GLOBAL,
  TOLD_LOCAL
};
enum { COMMAND_TYPE = 0x12AD };

#define SETTING(key, type, value) (&(dispatch_setting){key, sizeof(type), &(type){value}})
#define UPDATE(...) update_one(commands, &(dispatch_config){__VA_ARGS__})

static int set_up(void **state) {
  const int status = start_opencl(state);
  program = make_program(source);
  assert_works(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
  return status;
}

static int tear_down(void **state) {
  assert_works(clReleaseProgram(program));
  return stop_opencl(state);
}

/* Records `tell` with the number 1, on 8 work-items in groups of 4. */
static mutable_command record_tell(command_buffer commands, const cl_properties *list, void *to) {
  cl_kernel kernel = make_kernel(program, "tell");
  assert_works(clSetKernelArgSVMPointer(kernel, 0, to));
  assert_works(clSetKernelArg(kernel, 1, 4, &(cl_uint){1}));
  assert_works(clSetKernelArg(kernel, 2, 4, NULL));
  mutable_command command = NULL;
  assert_works(record_kernel(commands, NULL, list, kernel, 1, NULL, SIZES(8), SIZES(4), 0, NULL,
                             NULL, &command));
  assert_ptr_equal(INFO(cl_kernel, command_info, command, KERNEL), kernel);
  assert_works(clReleaseKernel(kernel));
  return command;
}

#define assert_told(told, ...) assert_memory_equal(told, ((cl_uint[]){__VA_ARGS__}), 16)

static void updates_add_up_and_queries_follow_them(void **state) {
  (void)state;
  cl_uint first[4];
  cl_uint second[4];
  const cl_properties given[] = {COMMAND_ASSERTS, 0, FIELDS, ALL_FIELDS, 0};
  command_buffer commands = make_command_buffer(queue, MUTABLE);
  mutable_command command = record_tell(commands, given, first);
  assert_works(finalize(commands));
  assert_works(update_commands(commands, 0, NULL, NULL));
  assert_works(UPDATE(command, .work_dim = 1, .offset = SIZES(5)));
  run_commands(commands);
  assert_told(first, 1, 5, 8, 4);

  /* Only the last sizes have to suit each other. */
  const void *both[] = {&(dispatch_config){command, .num_args = 1, .args = SETTING(1, cl_uint, 2),
                                           .global_size = SIZES(6)},
                        &(dispatch_config){command, .num_svm_args = 1,
                                           .svm_args = &(dispatch_setting){0, 0, second},
                                           .local_size = SIZES(3)}};
  assert_works(update_commands(commands, 2, (cl_uint[]){0, 0}, both));
  run_commands(commands);
  assert_told(first, 1, 5, 8, 4);
  assert_told(second, 2, 5, 6, 3);

  assert_int_equal(INFO(size_t, command_info, command, TOLD_OFFSET), 5);
  assert_int_equal(INFO(size_t, command_info, command, TOLD_GLOBAL), 6);
  assert_int_equal(INFO(size_t, command_info, command, TOLD_LOCAL), 3);
  assert_int_equal(INFO(cl_uint, command_info, command, RANK), 1);
  assert_int_equal(INFO(cl_uint, command_info, command, COMMAND_TYPE), CL_COMMAND_NDRANGE_KERNEL);
  assert_ptr_equal(INFO(cl_command_queue, command_info, command, QUEUE), queue);
  assert_ptr_equal(INFO(command_buffer, command_info, command, OWNER), commands);
  cl_properties told[8];
  size_t size = 0;
  assert_works(command_info(command, COMMAND_PROPERTIES, sizeof told, told, &size));
  assert_int_equal(size, sizeof given);
  assert_memory_equal(told, given, size);
  assert_gives(command_info(command, 0, 0, NULL, &size), CL_INVALID_VALUE);
  assert_works(release_commands(commands));
  assert_gives(command_info(command, RANK, 0, NULL, &size), BAD_MUTABLE_COMMAND);
}

static void an_update_with_any_fault_changes_nothing(void **state) {
  (void)state;
  cl_uint told[3][4];
  command_buffer commands = make_command_buffer(queue, MUTABLE);
  mutable_command good = record_tell(commands, NULL, told[0]);
  mutable_command open = record_tell(commands, NULL, told[1]);
  mutable_command closed = record_tell(commands, PROPERTIES(FIELDS, 0), told[2]);
  assert_gives(UPDATE(.command = good), CL_INVALID_OPERATION);
  assert_works(finalize(commands));
  command_buffer fixed = make_command_buffer(queue, 0);
  mutable_command foreign = record_tell(fixed, NULL, NULL);
  assert_works(finalize(fixed));
  assert_gives(update_one(fixed, &(dispatch_config){.command = foreign}), CL_INVALID_OPERATION);

  const dispatch_setting *number = SETTING(1, cl_uint, 9);
  const dispatch_setting *info = SETTING(CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, cl_bool, 1);
  const struct {
    dispatch_config config;
    cl_int error;
  } rows[] = {
      {{.command = NULL}, BAD_MUTABLE_COMMAND},
      {{.command = foreign}, BAD_MUTABLE_COMMAND},
      {{closed, .offset = SIZES(1)}, CL_INVALID_OPERATION},
      {{closed, .global_size = SIZES(4)}, CL_INVALID_OPERATION},
      {{closed, .local_size = SIZES(2)}, CL_INVALID_OPERATION},
      {{closed, .num_args = 1, .args = number}, CL_INVALID_OPERATION},
      {{closed, .num_svm_args = 1, .svm_args = number}, CL_INVALID_OPERATION},
      {{closed, .num_exec_infos = 1, .exec_infos = info}, CL_INVALID_OPERATION},
      {{open, .work_dim = 2}, CL_INVALID_OPERATION},
      {{open, .local_size = SIZES(3)}, CL_INVALID_OPERATION},
      {{open, .local_size = SIZES(0)}, CL_INVALID_WORK_GROUP_SIZE},
      {{open, .offset = SIZES(SIZE_MAX)}, CL_INVALID_GLOBAL_OFFSET},
      {{open, .num_args = 1}, CL_INVALID_VALUE},
      {{open, .svm_args = number}, CL_INVALID_VALUE},
      {{open, .num_exec_infos = 1, .exec_infos = number}, CL_INVALID_VALUE},
      {{open, .num_args = 1, .args = SETTING(3, cl_uint, 0)}, CL_INVALID_ARG_INDEX},
      {{open, .num_args = 1, .args = SETTING(1, cl_long, 0)}, CL_INVALID_ARG_SIZE},
      {{open, .num_svm_args = 1, .svm_args = number}, CL_INVALID_ARG_VALUE},
      {{open, .num_args = 1, .args = &(dispatch_setting){2, 1 << 30, NULL}}, CL_OUT_OF_RESOURCES},
  };
  const cl_uint types[] = {0, 0};
  const void *configs[] = {
      &(dispatch_config){good, .num_args = 1, .args = number, .global_size = SIZES(16)}, NULL};
  assert_gives(update_commands(commands, 2, types, configs), CL_INVALID_VALUE);
  assert_gives(update_commands(commands, 1, &(cl_uint){1}, configs), CL_INVALID_VALUE);
  assert_gives(update_commands(commands, 1, NULL, configs), CL_INVALID_VALUE);
  assert_gives(update_commands(commands, 1, types, NULL), CL_INVALID_VALUE);
  for (size_t i = 0; i < COUNT_OF(rows); ++i) {
    configs[1] = &rows[i].config;
    assert_gives(update_commands(commands, 2, types, configs), rows[i].error);
  }
  assert_works(UPDATE(open, .num_exec_infos = 1, .exec_infos = info));
  run_commands(commands);
  for (size_t i = 0; i < COUNT_OF(told); ++i) {
    assert_told(told[i], 1, 0, 8, 4);
  }
  assert_int_equal(INFO(size_t, command_info, good, TOLD_GLOBAL), 8);
  assert_works(release_commands(commands));
  assert_works(release_commands(fixed));
}

static void arguments_may_be_set_after_finalizing(void **state) {
  (void)state;
  cl_kernel add = make_kernel(program, "add");
  cl_kernel paint = make_kernel(program, "paint");
  command_buffer commands = make_command_buffer(queue, MUTABLE);
  mutable_command adding = NULL;
  mutable_command painting = NULL;
  assert_gives(record_kernel(commands, NULL, PROPERTIES(FIELDS, ALL_FIELDS - ARGUMENTS), add, 1,
                             NULL, SIZES(2), NULL, ALONE),
               CL_INVALID_KERNEL_ARGS);
  assert_gives(record_kernel(commands, NULL, NULL, add, 3, NULL, SIZES(1 << 30, 1 << 30, 1 << 30),
                             NULL, ALONE),
               CL_INVALID_GLOBAL_WORK_SIZE);
  assert_works(
      record_kernel(commands, NULL, NULL, add, 1, NULL, SIZES(2), NULL, 0, NULL, NULL, &adding));
  assert_works(record_kernel(commands, NULL, NULL, paint, 1, NULL, SIZES(1), NULL, 0, NULL, NULL,
                             &painting));
  assert_works(finalize(commands));

  cl_uint pixel = 0;
  cl_mem image =
      clCreateImage2D(context, CL_MEM_USE_HOST_PTR, &(cl_image_format){CL_R, CL_UNSIGNED_INT32}, 1,
                      1, 0, &pixel, NULL);
  cl_uint sum = 0;
  const dispatch_config configs[] = {
      {adding, .num_args = 1, .args = SETTING(1, cl_uint, 3)},
      {painting, .num_args = 1, .args = SETTING(0, cl_mem, image)},
      {painting, .num_args = 1, .args = SETTING(0, cl_mem, image)},
      {adding, .num_svm_args = 1, .svm_args = &(dispatch_setting){0, 0, &sum}}};
  for (size_t i = 0; i < COUNT_OF(configs); ++i) {
    assert_int_equal(state_of(commands), FINALIZED);
    assert_gives(replay(0, NULL, commands, 0, NULL, NULL), CL_INVALID_OPERATION);
    assert_works(update_one(commands, configs + i));
  }
  assert_int_equal(state_of(commands), EXECUTABLE);
  run_commands(commands);
  assert_int_equal(sum, 6);
  assert_int_equal(pixel, 7);
  assert_gives(clEnqueueTask(queue, add, 0, NULL, NULL), CL_INVALID_KERNEL_ARGS);
  assert_works(release_commands(commands));
  assert_works(clReleaseMemObject(image));
  assert_works(clReleaseKernel(add));
  assert_works(clReleaseKernel(paint));
}

static void CL_CALLBACK ask_for_state(cl_mem buffer, void *commands) {
  (void)buffer;
  commands_info(commands, STATE, 0, NULL, NULL);
}

static void a_replaced_buffer_lives_only_for_earlier_replays(void **state) {
  (void)state;
  command_buffer commands = make_command_buffer(queue, MUTABLE);
  mutable_command command = record_tell(commands, NULL, NULL);
  assert_works(finalize(commands));
  atomic_int destroyed = 0;
  cl_uint told[3][4] = {{0}};
  cl_event gate = make_user_event();
  for (size_t i = 0; i < COUNT_OF(told); ++i) {
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof told[i], told[i], NULL);
    assert_works(clSetMemObjectDestructorCallback(buffer, count_destruction, &destroyed));
    assert_works(UPDATE(command, .num_args = 1, .args = SETTING(0, cl_mem, buffer)));
    if (i == 1) {
      /* The next update destroys it, and must not hold a lock meanwhile. */
      assert_works(clSetMemObjectDestructorCallback(buffer, ask_for_state, commands));
    } else {
      assert_works(replay(0, NULL, commands, 1, &gate, NULL));
    }
    assert_works(clReleaseMemObject(buffer));
  }
  assert_int_equal(destroyed, 1);
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_works(clFinish(queue));
  assert_true(comes_to(&destroyed, 2));
  assert_told(told[0], 1, 0, 8, 4);
  assert_told(told[1], 0, 0, 0, 0);
  assert_told(told[2], 1, 0, 8, 4);
  assert_works(release_commands(commands));
  assert_true(comes_to(&destroyed, 3));
  assert_works(clReleaseEvent(gate));
}

static void a_blocking_free_waits_for_the_replays_that_may_use_it(void **state) {
  (void)state;
  cl_kernel follow = make_kernel(program, "follow");
  for (int use = 0; use < 3; ++use) {
    cl_uint *pointer = NULL;
    assert_works(clSetKernelArgSVMPointer(follow, 0, (void *)&pointer));
    command_buffer commands = make_command_buffer(queue, MUTABLE);
    mutable_command command = NULL;
    assert_works(record_kernel(commands, NULL, NULL, follow, 1, NULL, SIZES(1), NULL, 0, NULL, NULL,
                               &command));
    assert_works(finalize(commands));
    if (use == 0) {
      /* This covers allocations that do not exist yet. */
      assert_works(UPDATE(
          command, .num_exec_infos = 1,
          .exec_infos = SETTING(CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, cl_bool, 1)));
      pointer = &(cl_uint){0};
      run_commands(commands);
    }
    cl_uint **used = CALL(clSharedMemAllocINTEL)(context, device, NULL, 32, 0, NULL);
    void *unused = CALL(clHostMemAllocINTEL)(context, NULL, 4, 0, NULL);
    used[1] = pointer = (cl_uint *)used;
    if (use == 1) {
      assert_works(UPDATE(command, .num_exec_infos = 1,
                          .exec_infos = SETTING(CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, void *, used)));
    } else if (use == 2) {
      assert_works(
          UPDATE(command, .num_svm_args = 1, .svm_args = &(dispatch_setting){0, 0, used + 1}));
    }

    cl_event gate = make_user_event();
    cl_event user = NULL;
    assert_works(replay(0, NULL, commands, 1, &gate, &user));
    assert_works(CALL(clMemBlockingFreeINTEL)(context, unused));
    assert_free_waits(used, gate, user);
    assert_works(release_commands(commands));
  }
  assert_works(clReleaseKernel(follow));
}

enum { REPLAYS = 500, TOTAL = 10 };

static void *replay_often(void *commands) {
  for (int i = 0; i < REPLAYS; ++i) {
    replay(0, NULL, commands, 0, NULL, NULL);
  }
  return NULL;
}

static void simultaneous_replays_see_whole_updates(void **state) {
  (void)state;
  cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  command_buffer commands = make_command_buffer(unordered, MUTABLE | SIMULTANEOUS);
  cl_kernel add = make_kernel(program, "add");
  cl_uint sum = 0;
  cl_uint numbers[2] = {TOTAL / 2, TOTAL / 2};
  const dispatch_setting settings[2] = {{1, 4, numbers}, {1, 4, numbers + 1}};
  dispatch_config configs[2];
  assert_works(clSetKernelArgSVMPointer(add, 0, &sum));
  assert_works(clSetKernelArg(add, 1, 4, numbers));
  for (size_t i = 0; i < 2; ++i) {
    configs[i] = (dispatch_config){.num_args = 1, .args = settings + i};
    assert_works(record_kernel(commands, NULL, NULL, add, 1, NULL, SIZES(1), NULL, 0, NULL, NULL,
                               &configs[i].command));
  }
  assert_works(finalize(commands));

  pthread_t other;
  assert_int_equal(pthread_create(&other, NULL, replay_often, commands), 0);
  for (cl_uint i = 0; i < REPLAYS; ++i) {
    numbers[0] = i;
    numbers[1] = TOTAL - i;
    assert_works(
        update_commands(commands, 2, (cl_uint[]){0, 0}, (const void *[]){configs, configs + 1}));
    assert_works(replay(0, NULL, commands, 0, NULL, NULL));
  }
  assert_int_equal(pthread_join(other, NULL), 0);
  assert_works(clFinish(unordered));
  assert_int_equal(sum, 2 * REPLAYS * TOTAL);
  assert_works(release_commands(commands));
  assert_works(clReleaseKernel(add));
  assert_works(clReleaseCommandQueue(unordered));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(updates_add_up_and_queries_follow_them),
      cmocka_unit_test(an_update_with_any_fault_changes_nothing),
      cmocka_unit_test(arguments_may_be_set_after_finalizing),
      cmocka_unit_test(a_replaced_buffer_lives_only_for_earlier_replays),
      cmocka_unit_test(a_blocking_free_waits_for_the_replays_that_may_use_it),
      cmocka_unit_test(simultaneous_replays_see_whole_updates),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
