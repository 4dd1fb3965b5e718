/* A host that links neither the library nor oneTBB, and closes the library while a kernel runs. */
#include "harness/harness.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <unistd.h>

#define CALL(function, ...)                                                                        \
  assert_int_equal(((__typeof__(function) *)dlsym(library, #function))(__VA_ARGS__), CPUDEV_SUCCESS)

static atomic_int stage;

static void await_stage(int wanted) {
  while (stage != wanted) {
    usleep(20);
  }
}

static void start_a_kernel_and_release_everything(void *library) {
  cpudev_platform platform;
  cpudev_device device;
  cpudev_program program;
  cpudev_queue queue;
  atomic_int *address = &stage;
  const cpudev_argument argument = {&address, sizeof(void *)};
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .global_size = {1},
                          .arguments = &argument,
                          .argument_count = 1};
  CALL(cpudev_platform_get, 1, &platform, NULL);
  CALL(cpudev_device_get, platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL);
  CALL(cpudev_program_load_file, device, GUEST_LIBRARY, &program);
  CALL(cpudev_program_get_kernel, program, "stay", &launch.kernel);
  CALL(cpudev_queue_create, device, NULL, &queue);
  CALL(cpudev_queue_launch, queue, &launch, 0, NULL, NULL);
  CALL(cpudev_queue_release, queue);
  CALL(cpudev_kernel_release, launch.kernel);
  CALL(cpudev_program_release, program);
}

static void closing_never_unmaps_running_code(void **state) {
  (void)state;
  for (int round = 0; round < 1000; ++round) {
    void *library = dlopen(CPUDEV_LIBRARY_FILE, RTLD_NOW | RTLD_LOCAL);
    assert_non_null(library);
    start_a_kernel_and_release_everything(library);
    await_stage(1);
    assert_int_equal(dlclose(library), 0);
    stage = 2;
    await_stage(3);
  }
}

/* A process can hold only one oneTBB, and a library that comes later may need a newer one. */
static void onetbb_is_never_loaded(void **state) {
  (void)state;
  void *library = dlopen(CPUDEV_LIBRARY_FILE, RTLD_NOW | RTLD_LOCAL);
  start_a_kernel_and_release_everything(library);
  await_stage(1);
  stage = 2;
  await_stage(3);
  assert_null(dlopen("libtbb.so.12", RTLD_LAZY | RTLD_NOLOAD));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(closing_never_unmaps_running_code),
                                     cmocka_unit_test(onetbb_is_never_loaded)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
