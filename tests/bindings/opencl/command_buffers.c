/* Recording and replaying command buffers. */
#include "command_buffer.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static const char source[] =
    "kernel void mix(global uint *to, global const uint *from, uint salt) {\n"
    "  const size_t i = get_global_id(0);\n"
    "  to[i] = to[i] * 3 + from[i] + salt + get_local_id(0);\n"
    "}\n"
    "kernel void say(int number) { printf(\"<%d>\", number); }\n";
static cl_program program;
static cl_kernel mix;
static cl_command_queue unordered;

enum { SIDE = 16, WORDS = SIDE * SIDE, BYTES = 4 * WORDS, ROW_BYTES = 4 * SIDE };

static int set_up(void **state) {
  const int status = start_opencl(state);
  program = make_program(source);
  assert_works(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  mix = make_kernel(program, "mix");
  unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  return status;
}

static int tear_down(void **state) {
  assert_works(clReleaseCommandQueue(unordered));
  assert_works(clReleaseKernel(mix));
  assert_works(clReleaseProgram(program));
  return stop_opencl(state);
}

static void set_arguments(cl_kernel kernel, cl_mem to, cl_mem from, cl_uint salt) {
  assert_works(clSetKernelArg(kernel, 0, sizeof(cl_mem), &to));
  assert_works(clSetKernelArg(kernel, 1, sizeof(cl_mem), &from));
  assert_works(clSetKernelArg(kernel, 2, sizeof salt, &salt));
}

static cl_uint first_word(cl_mem buffer) {
  cl_uint word = 0;
  read_buffer(buffer, sizeof word, &word);
  return word;
}

static void the_device_tells_its_revisions_and_capabilities(void **state) {
  (void)state;
  cl_name_version list[128];
  size_t size = 0;
  assert_works(
      clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof list, list, &size));
  cl_version base = 0;
  cl_version dispatch = 0;
  for (const cl_name_version *row = list; row != list + size / sizeof *row; ++row) {
    if (strcmp(row->name, "cl_khr_command_buffer") == 0) {
      base = row->version;
    } else if (strcmp(row->name, "cl_khr_command_buffer_mutable_dispatch") == 0) {
      dispatch = row->version;
    }
  }
  assert_int_equal(base, CL_MAKE_VERSION(0, 9, 8));
  assert_int_equal(dispatch, CL_MAKE_VERSION(0, 9, 5));
  /* printf and simultaneous use; both properties of a queue, and none required; every field. */
  const cl_bitfield answers[][2] = {{0x12A9, 5}, {0x129A, 3}, {0x12AA, 0}, {0x12B0, ALL_FIELDS}};
  for (size_t i = 0; i < COUNT_OF(answers); ++i) {
    assert_int_equal(INFO(cl_bitfield, clGetDeviceInfo, device, (cl_uint)answers[i][0]),
                     answers[i][1]);
  }
}

static void a_command_buffer_describes_itself(void **state) {
  (void)state;
  const cl_properties given[] = {BUFFER_ASSERTS, 1, BUFFER_FLAGS, SIMULTANEOUS | MUTABLE, 0};
  command_buffer commands = create_commands(1, &queue, given, NULL);
  cl_properties told[8];
  size_t size = 0;
  assert_works(commands_info(commands, PROPERTIES_ARRAY, sizeof told, told, &size));
  assert_int_equal(size, sizeof given);
  assert_memory_equal(told, given, size);
  assert_ptr_equal(INFO(cl_command_queue, commands_info, commands, QUEUES), queue);
  assert_int_equal(INFO(cl_uint, commands_info, commands, NUM_QUEUES), 1);
  assert_ptr_equal(INFO(cl_context, commands_info, commands, CONTEXT), context);
  assert_gives(commands_info(commands, CONTEXT, 1, told, NULL), CL_INVALID_VALUE);
  assert_gives(commands_info(commands, 0, 0, NULL, &size), CL_INVALID_VALUE);

  assert_int_equal(state_of(commands), RECORDING);
  assert_gives(replay(0, NULL, commands, 0, NULL, NULL), CL_INVALID_OPERATION);
  assert_works(finalize(commands));
  assert_int_equal(state_of(commands), EXECUTABLE);
  assert_gives(finalize(commands), CL_INVALID_OPERATION);
  assert_gives(record_barrier(commands, NULL, NULL, ALONE), CL_INVALID_OPERATION);
  run_commands(commands);

  assert_works(retain_commands(commands));
  assert_int_equal(INFO(cl_uint, commands_info, commands, REFERENCE_COUNT), 2);
  assert_works(release_commands(commands));
  assert_works(release_commands(commands));
  assert_gives(release_commands(commands), BAD_COMMAND_BUFFER);
  assert_gives(finalize(NULL), BAD_COMMAND_BUFFER);
  assert_gives(replay(0, NULL, (command_buffer)queue, 0, NULL, NULL), BAD_COMMAND_BUFFER);
}

static void bad_queues_and_properties_are_refused(void **state) {
  (void)state;
  cl_command_queue two[] = {queue, queue};
  cl_command_queue none = NULL;
  assert_refused(create_commands(0, two, NULL, &error), CL_INVALID_VALUE);
  assert_refused(create_commands(2, two, NULL, &error), CL_INVALID_VALUE);
  assert_refused(create_commands(1, NULL, NULL, &error), CL_INVALID_VALUE);
  assert_refused(create_commands(1, &none, NULL, &error), CL_INVALID_COMMAND_QUEUE);
  const cl_properties lists[][5] = {
      {FIELDS, 1}, {BUFFER_FLAGS, 4}, {BUFFER_ASSERTS, 2}, {BUFFER_FLAGS, 1, BUFFER_FLAGS, 1}};
  for (size_t i = 0; i < COUNT_OF(lists); ++i) {
    assert_refused(create_commands(1, two, lists[i], &error), CL_INVALID_VALUE);
  }

  command_buffer commands = make_command_buffer(queue, 0);
  assert_works(finalize(commands));
  assert_gives(replay(1, NULL, commands, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(replay(0, two, commands, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(replay(2, two, commands, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(replay(1, &none, commands, 0, NULL, NULL), CL_INVALID_COMMAND_QUEUE);
  assert_gives(replay(0, NULL, commands, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
  cl_context other = make_context();
  cl_command_queue foreign = clCreateCommandQueue(other, device, 0, NULL);
  cl_event event = clCreateUserEvent(other, NULL);
  assert_gives(replay(1, &foreign, commands, 0, NULL, NULL), CL_INVALID_CONTEXT);
  assert_gives(replay(0, NULL, commands, 1, &event, NULL), CL_INVALID_CONTEXT);
  assert_works(clReleaseEvent(event));
  assert_works(clReleaseCommandQueue(foreign));
  assert_works(clReleaseContext(other));
  assert_works(release_commands(commands));
}

static void a_replay_stays_on_its_device(void **state) {
  (void)state;
  const cl_device_partition_property one_core[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  cl_device_id devices[2] = {device};
  if (clCreateSubDevices(device, one_core, 1, devices + 1, NULL) != CL_SUCCESS) {
    skip();
  }
  cl_context both = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
  cl_command_queue on_whole = clCreateCommandQueue(both, devices[0], 0, NULL);
  cl_command_queue on_part = clCreateCommandQueue(both, devices[1], 0, NULL);
  command_buffer commands = make_command_buffer(on_part, 0);
  cl_uint word = 0;
  assert_works(record_svm_fill(commands, NULL, NULL, &word, &(cl_uint){7}, 4, 4, ALONE));
  assert_works(finalize(commands));
  assert_gives(replay(1, &on_whole, commands, 0, NULL, NULL), CL_INVALID_DEVICE);
  assert_works(clReleaseCommandQueue(on_whole));
  assert_works(clReleaseCommandQueue(on_part));
  assert_works(clReleaseContext(both));
  assert_works(clReleaseDevice(devices[1]));
  run_commands(commands);
  assert_int_equal(word, 7);
  assert_works(release_commands(commands));
}

static void a_refused_command_leaves_nothing(void **state) {
  (void)state;
  cl_mem buffer = make_buffer(BYTES, (cl_uint[WORDS]){5});
  command_buffer commands = make_command_buffer(unordered, 0);
  command_buffer other = make_command_buffer(unordered, 0);
  cl_uint own = 0;
  cl_uint foreign = 0;
  mutable_command handle = NULL;
  assert_works(record_barrier(commands, NULL, NULL, 0, NULL, &own, NULL));
  assert_works(record_barrier(other, NULL, NULL, 0, NULL, &foreign, NULL));
#define FILL(target, properties, size, ...)                                                        \
  record_fill(commands, target, properties, buffer, "x", 1, 0, size, __VA_ARGS__)
  assert_gives(FILL(unordered, NULL, 4, ALONE), CL_INVALID_COMMAND_QUEUE);
  assert_gives(FILL(NULL, PROPERTIES(FIELDS, 1), 4, ALONE), CL_INVALID_VALUE);
  assert_gives(FILL(NULL, NULL, BYTES + 1, ALONE), CL_INVALID_VALUE);
  assert_gives(FILL(NULL, NULL, 4, 0, NULL, NULL, &handle), CL_INVALID_VALUE);
  assert_gives(FILL(NULL, NULL, 4, 1, NULL, NULL, NULL), BAD_SYNC_POINTS);
  assert_gives(FILL(NULL, NULL, 4, 0, &own, NULL, NULL), BAD_SYNC_POINTS);
  const cl_uint unknown[] = {0, own + 1, foreign};
  for (size_t i = 0; i < COUNT_OF(unknown); ++i) {
    assert_gives(FILL(NULL, NULL, 4, 1, unknown + i, NULL, NULL), BAD_SYNC_POINTS);
  }
  assert_gives(record_copy(commands, NULL, NULL, buffer, buffer, 4, 0, 8, ALONE),
               CL_MEM_COPY_OVERLAP);
  assert_gives(record_copy(commands, NULL, NULL, buffer, NULL, 0, 0, 8, ALONE),
               CL_INVALID_MEM_OBJECT);

  cl_kernel kernel = make_kernel(program, "mix");
#define LAUNCH(properties, rank, group)                                                            \
  record_kernel(commands, NULL, properties, kernel, rank, NULL, SIZES(8), group, ALONE)
  assert_gives(LAUNCH(NULL, 1, NULL), CL_INVALID_KERNEL_ARGS);
  set_arguments(kernel, buffer, buffer, 1);
  assert_gives(LAUNCH(NULL, 4, NULL), CL_INVALID_WORK_DIMENSION);
  assert_gives(LAUNCH(NULL, 1, SIZES(3)), CL_INVALID_WORK_GROUP_SIZE);
  assert_gives(LAUNCH(PROPERTIES(FIELDS, 32), 1, NULL), CL_INVALID_VALUE);
  assert_gives(LAUNCH(PROPERTIES(COMMAND_ASSERTS, 1), 1, NULL), CL_INVALID_VALUE);

  assert_works(finalize(commands));
  run_commands(commands);
  assert_int_equal(first_word(buffer), 5);
  assert_works(clReleaseMemObject(buffer));
  assert_works(release_commands(commands));
  commands = other;
  assert_gives(LAUNCH(NULL, 1, NULL), CL_INVALID_KERNEL_ARGS);
  assert_works(release_commands(other));
  assert_works(clReleaseKernel(kernel));
}

static void commands_keep_what_they_use_until_the_last_replay(void **state) {
  (void)state;
  atomic_int destroyed = 0;
  cl_mem filled = make_buffer(4, NULL);
  cl_mem copied = make_buffer(4, NULL);
  cl_mem result = make_buffer(4, &(cl_uint){1});
  assert_works(clSetMemObjectDestructorCallback(filled, count_destruction, &destroyed));
  assert_works(clSetMemObjectDestructorCallback(copied, count_destruction, &destroyed));
  cl_command_queue own = make_queue(0);
  cl_kernel kernel = make_kernel(program, "mix");
  command_buffer commands = make_command_buffer(own, 0);
  cl_uint pattern = 20;
  assert_works(record_fill(commands, NULL, NULL, filled, &pattern, 4, 0, 4, ALONE));
  assert_works(record_copy(commands, NULL, NULL, filled, copied, 0, 0, 4, ALONE));
  set_arguments(kernel, result, copied, 100);
  assert_works(record_kernel(commands, NULL, NULL, kernel, 1, NULL, SIZES(1), NULL, ALONE));
  set_arguments(kernel, filled, filled, pattern = 0);
  assert_works(clReleaseKernel(kernel));
  assert_works(clReleaseMemObject(filled));
  assert_works(clReleaseMemObject(copied));
  assert_works(clReleaseCommandQueue(own));
  assert_works(finalize(commands));

  cl_event gate = make_user_event();
  assert_works(replay(1, &queue, commands, 1, &gate, NULL));
  assert_works(release_commands(commands));
  assert_int_equal(destroyed, 0);
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_int_equal(first_word(result), 123);
  assert_true(comes_to(&destroyed, 2));
  assert_works(clReleaseEvent(gate));
  assert_works(clReleaseMemObject(result));
}

static void a_replay_is_one_command_of_the_queue_that_takes_it(void **state) {
  (void)state;
  cl_command_queue profiled = make_queue(CL_QUEUE_PROFILING_ENABLE);
  cl_uint words[2] = {0};
  command_buffer commands = make_command_buffer(unordered, SIMULTANEOUS);
  for (size_t i = 0; i < COUNT_OF(words); ++i) {
    assert_works(record_svm_fill(commands, NULL, NULL, words + i, &(cl_uint){7}, 4, 4, ALONE));
  }
  assert_works(finalize(commands));

  cl_event gates[] = {make_user_event(), make_user_event()};
  cl_event failed = NULL;
  cl_event timed = NULL;
  assert_works(replay(0, NULL, commands, 1, gates, &failed));
  assert_works(replay(1, &profiled, commands, 1, gates + 1, &timed));
  assert_works(clSetUserEventStatus(gates[0], -1));
  assert_gives(clWaitForEvents(1, &failed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  assert_int_equal(words[0] + words[1], 0);
  assert_gives(status_of(timed), CL_QUEUED);
  assert_works(clSetUserEventStatus(gates[1], CL_COMPLETE));
  assert_works(clFinish(profiled));
  assert_int_equal(words[0] + words[1], 14);

  assert_int_equal(INFO(cl_command_type, clGetEventInfo, timed, CL_EVENT_COMMAND_TYPE), 0x12A8);
  assert_ptr_equal(INFO(cl_command_queue, clGetEventInfo, timed, CL_EVENT_COMMAND_QUEUE), profiled);
  cl_ulong before = 1;
  for (cl_uint query = CL_PROFILING_COMMAND_QUEUED; query <= CL_PROFILING_COMMAND_END; ++query) {
    const cl_ulong time = INFO(cl_ulong, clGetEventProfilingInfo, timed, query);
    assert_true(time >= before);
    before = time;
  }
  const cl_event events[] = {gates[0], gates[1], failed, timed};
  for (size_t i = 0; i < COUNT_OF(events); ++i) {
    assert_works(clReleaseEvent(events[i]));
  }
  assert_works(release_commands(commands));
  assert_works(clReleaseCommandQueue(profiled));
}

static void each_replay_prints(void **state) {
  (void)state;
  cl_kernel say = make_kernel(program, "say");
  command_buffer commands = make_command_buffer(queue, 0);
  for (cl_int number = 1; number <= 4; ++number) {
    assert_works(clSetKernelArg(say, 0, sizeof number, &number));
    assert_works(record_kernel(commands, NULL, NULL, say, 1, NULL, SIZES(1), NULL, ALONE));
  }
  assert_works(finalize(commands));
  const int file = memfd_create("output", 0);
  const int saved = dup(STDOUT_FILENO);
  if (file < 0 || saved < 0) {
    abort();
  }
  fflush(stdout);
  dup2(file, STDOUT_FILENO);
  replay(0, NULL, commands, 0, NULL, NULL);
  replay(0, NULL, commands, 0, NULL, NULL);
  clFinish(queue);
  dup2(saved, STDOUT_FILENO);
  char printed[64] = "";
  assert_true(pread(file, printed, sizeof printed - 1, 0) >= 0);
  close(file);
  close(saved);
  assert_string_equal(printed, "<1><2><3><4><1><2><3><4>");
  assert_works(release_commands(commands));
  assert_works(clReleaseKernel(say));
}

/* The memory of a random sequence of commands. Each object holds WORDS words. */
enum { BUFFERS = 4, IMAGES = 2, BLOCKS = 2, OBJECTS = BUFFERS + IMAGES + BLOCKS, COMMANDS = 40 };
typedef struct {
  cl_mem objects[BUFFERS + IMAGES];
  cl_uint blocks[BLOCKS][WORDS];
} world;

static void make_world(world *made, uint64_t seed) {
  cl_uint words[WORDS];
  for (size_t object = 0; object < OBJECTS; ++object) {
    for (size_t i = 0; i < WORDS; ++i) {
      words[i] = (cl_uint)next_random(&seed);
    }
    if (object < BUFFERS) {
      made->objects[object] = make_buffer(BYTES, words);
    } else if (object < BUFFERS + IMAGES) {
      made->objects[object] =
          clCreateImage2D(context, CL_MEM_COPY_HOST_PTR,
                          &(cl_image_format){CL_R, CL_UNSIGNED_INT32}, SIDE, SIDE, 0, words, NULL);
    } else {
      memcpy(made->blocks[object - BUFFERS - IMAGES], words, BYTES);
    }
  }
}

static void end_world(world *ended, cl_uint contents[OBJECTS][WORDS]) {
  for (size_t object = 0; object < BUFFERS + IMAGES; ++object) {
    if (object < BUFFERS) {
      read_buffer(ended->objects[object], BYTES, contents[object]);
    } else {
      assert_works(clEnqueueReadImage(queue, ended->objects[object], CL_TRUE, SIZES(0, 0, 0),
                                      SIZES(SIDE, SIDE, 1), 0, 0, contents[object], 0, NULL, NULL));
    }
    assert_works(clReleaseMemObject(ended->objects[object]));
  }
  memcpy(contents + BUFFERS + IMAGES, ended->blocks, sizeof ended->blocks);
}

enum Kind {
  launch,
  copy,
  rect_copy,
  fill,
  image_copy,
  from_image,
  to_image,
  image_fill,
  svm_copy,
  svm_fill,
  barrier,
  kind_count
};

typedef struct {
  enum Kind kind;
  /* Two different objects. A command waits for the last users of both, even if it uses one. */
  size_t to, from;
  cl_uint value;
  size_t x, y, width, height;
  mutable_command handle;
} command;

static size_t below(uint64_t *seed, size_t end) { return (size_t)(next_random(seed) >> 20) % end; }

/* Changes what an update of a launch can. */
static void vary(command *varied, uint64_t *seed) {
  varied->value = (cl_uint)next_random(seed);
  varied->x = below(seed, SIDE / 2);
  varied->y = below(seed, SIDE / 2);
  varied->width = 1 + below(seed, SIDE / 2);
  varied->height = 1 + below(seed, SIDE / 2);
}

static command random_command(uint64_t *seed) {
  const size_t drawn = below(seed, kind_count + 5);
  command made = {.kind = drawn < kind_count ? (enum Kind)drawn : launch};
  const size_t one = below(seed, BUFFERS);
  const size_t two = (one + 1 + below(seed, BUFFERS - 1)) % BUFFERS;
  const bool is_svm = made.kind == svm_copy || made.kind == svm_fill;
  const bool has_two_images = made.kind == image_copy || made.kind == image_fill;
  const size_t pair = is_svm ? BUFFERS + IMAGES : BUFFERS;
  made.to = is_svm || has_two_images || made.kind == to_image ? pair + one % 2 : one;
  made.from = is_svm || has_two_images || made.kind == from_image ? pair + 1 - one % 2 : two;
  vary(&made, seed);
  return made;
}

/* Records the command, or enqueues it if `commands` is NULL. */
static cl_int submit(command *c, world *on, command_buffer commands, cl_uint wait_count,
                     const cl_uint *wait_list, cl_uint *point) {
#define EITHER(record, enqueue, handle, ...)                                                       \
  (commands != NULL ? record(commands, NULL, NULL, __VA_ARGS__, wait_count,                        \
                             wait_count != 0 ? wait_list : NULL, point, handle)                    \
                    : enqueue(queue, __VA_ARGS__, 0, NULL, NULL))
#define enqueue_svm_copy(queue, ...) clEnqueueSVMMemcpy(queue, CL_FALSE, __VA_ARGS__)
  const bool is_svm = c->to >= BUFFERS + IMAGES;
  cl_mem to = is_svm ? NULL : on->objects[c->to];
  cl_mem from = is_svm ? NULL : on->objects[c->from];
  cl_uint *block = on->blocks[c->to % 2] + c->x;
  const size_t here[] = {c->x, c->y, 0};
  const size_t there[] = {c->y, c->x, 0};
  const size_t region[] = {c->width, c->height, 1};
  const size_t bytes = 4 * c->width * c->height;
  switch (c->kind) {
  case launch:
    set_arguments(mix, to, from, c->value);
    return EITHER(record_kernel, clEnqueueNDRangeKernel, &c->handle, mix, 1, SIZES(c->x + 1),
                  SIZES(16 * c->width), SIZES(16));
  case copy:
    return EITHER(record_copy, clEnqueueCopyBuffer, NULL, from, to, c->x, c->y, bytes);
  case rect_copy:
    return EITHER(record_rect_copy, clEnqueueCopyBufferRect, NULL, from, to, here, there, region,
                  ROW_BYTES, 0, SIDE, 0);
  case fill:
    return EITHER(record_fill, clEnqueueFillBuffer, NULL, to, &c->value, 4, 4 * c->x, bytes);
  case image_copy:
    return EITHER(record_image_copy, clEnqueueCopyImage, NULL, from, to, here, there, region);
  case from_image:
    return EITHER(record_copy_from_image, clEnqueueCopyImageToBuffer, NULL, from, to, here, region,
                  4 * c->y);
  case to_image:
    return EITHER(record_copy_to_image, clEnqueueCopyBufferToImage, NULL, from, to, 4 * c->y, here,
                  region);
  case image_fill:
    return EITHER(record_image_fill, clEnqueueFillImage, NULL, to, (cl_uint[4]){c->value}, here,
                  region);
  case svm_copy:
    return EITHER(record_svm_copy, enqueue_svm_copy, NULL, block, on->blocks[c->from % 2], bytes);
  case svm_fill:
    return EITHER(record_svm_fill, clEnqueueSVMMemFill, NULL, block, &c->value, 4, bytes);
  default:
    return commands != NULL ? record_barrier(commands, NULL, NULL, ALONE) : CL_SUCCESS;
  }
}

/* Only sync points and barriers say what depends on what. */
static void record_all(command *list, world *on, command_buffer commands) {
  cl_uint last_user[OBJECTS] = {0};
  for (command *c = list; c != list + COMMANDS; ++c) {
    cl_uint wait_list[2] = {last_user[c->to]};
    cl_uint count = wait_list[0] != 0;
    wait_list[count] = last_user[c->from];
    count += wait_list[count] != 0;
    cl_uint point = 0;
    assert_works(submit(c, on, commands, count, wait_list, &point));
    last_user[c->to] = last_user[c->from] = point;
    if (c->kind == barrier) {
      memset(last_user, 0, sizeof last_user);
    } else if (c->value % 8 == 0) {
      /* A barrier that waits for one command stands in for that command's sync point. */
      assert_works(record_barrier(commands, NULL, NULL, 1, &point, NULL, NULL));
      last_user[c->to] = last_user[c->from] = 0;
    }
  }
  assert_works(finalize(commands));
}

static void update_some(command *list, command_buffer commands, uint64_t *seed) {
  for (command *c = list; c != list + COMMANDS; ++c) {
    if (c->kind == launch && below(seed, 3) == 0) {
      vary(c, seed);
      const dispatch_config config = {
          c->handle, .num_args = 1, .args = &(dispatch_setting){2, 4, &c->value},
          .offset = SIZES(c->x + 1), .global_size = SIZES(16 * c->width)};
      assert_works(update_one(commands, &config));
    }
  }
}

static void random_replays_do_what_the_same_enqueues_do(void **state) {
  (void)state;
  for (uint64_t round = 1; round <= 100; ++round) {
    uint64_t seed = round;
    static world enqueued;
    static world replayed;
    make_world(&enqueued, seed);
    make_world(&replayed, seed);
    command list[COMMANDS];
    for (size_t i = 0; i < COMMANDS; ++i) {
      list[i] = random_command(&seed);
    }
    command_buffer commands = make_command_buffer(round % 2 == 0 ? queue : unordered, MUTABLE);
    record_all(list, &replayed, commands);

    /* No replay starts before all the updates have been made. */
    cl_event gate = make_user_event();
    for (int pass = 0; pass < 6; ++pass) {
      if (pass % 3 == 2) {
        update_some(list, commands, &seed);
      }
      assert_works(replay(1, &queue, commands, 1, &gate, NULL));
      for (size_t i = 0; i < COMMANDS; ++i) {
        assert_works(submit(list + i, &enqueued, NULL, 0, NULL, NULL));
      }
    }
    assert_works(release_commands(commands));
    assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_works(clReleaseEvent(gate));

    static cl_uint expected[OBJECTS][WORDS];
    static cl_uint found[OBJECTS][WORDS];
    end_world(&enqueued, expected);
    end_world(&replayed, found);
    if (memcmp(found, expected, sizeof found) != 0) {
      fail_msg("the replays of seed %d left other memory", (int)round);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_device_tells_its_revisions_and_capabilities),
      cmocka_unit_test(a_command_buffer_describes_itself),
      cmocka_unit_test(bad_queues_and_properties_are_refused),
      cmocka_unit_test(a_replay_stays_on_its_device),
      cmocka_unit_test(a_refused_command_leaves_nothing),
      cmocka_unit_test(commands_keep_what_they_use_until_the_last_replay),
      cmocka_unit_test(a_replay_is_one_command_of_the_queue_that_takes_it),
      cmocka_unit_test(each_replay_prints),
      cmocka_unit_test(random_replays_do_what_the_same_enqueues_do),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
