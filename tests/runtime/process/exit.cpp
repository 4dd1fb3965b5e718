// Leaving the process. Each test starts the library in a child of its own.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <cstdlib>

using namespace harness;

namespace {

void use_the_library() {
  open_root();
  on_threads_at_once(root, workers, [] {});
  assert_ok(watch(call(make_queue(), [] {})));
  assert_fails(cpudev_event_wait(failing_call(make_queue(), "late")), CPUDEV_ERROR_KERNEL_FAILED,
               "late");
}

void static_destructors_and_exit_handlers_may_use_and_release_objects(void **) {
  in_child([] {
    // Both come before the library's start, and so run after anything that it registers.
    static struct Holder {
      Queue queue;
      Event hold, pending;

      ~Holder() {
        succeed(hold);
        assert_ok(cpudev_queue_finish(queue));
      }
    } holder;
    assert_int_equal(atexit(use_the_library), 0);
    use_the_library();
    holder.queue = make_queue();
    holder.hold = make_user_event();
    holder.pending = call(holder.queue, [] {}, {holder.hold});
  });
}

void the_first_call_may_come_during_exit(void **) {
  in_child([] { assert_int_equal(atexit(use_the_library), 0); });
}

void a_thread_may_use_the_library_as_it_ends(void **) {
  in_child([] {
    pthread_key_t key;
    use_the_library();
    assert_int_equal(pthread_key_create(&key, [](void *) { use_the_library(); }), 0);
    const Thread thread([&] {
      use_the_library();
      pthread_setspecific(key, &key);
    });
  });
}

void an_unsignalled_event_does_not_hold_up_exit(void **) {
  in_child([] {
    open_root();
    const Event never = make_user_event();
    call(make_queue(), must_not_run, {never});
    exit(0);
  });
}

void commands_that_never_end_do_not_hold_up_exit(void **) {
  in_child([] {
    open_root();
    const Queue queue = make_queue();
    Gate gate;
    loop(queue, 1000, 1, [&](uint64_t, uint64_t) { gate.pass(); });
    call(queue, must_not_run);
    gate.await_arrival();
    exit(0);
  });
}

void a_busy_queue_does_not_upset_exit(void **) {
  for (int round = 0; round < 5; ++round) {
    in_child([] {
      open_root();
      const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
      for (int i = 0; i < 2000; ++i) {
        loop(queue, 8, 1, [](uint64_t, uint64_t) { sleep_us(10); });
      }
      exit(0);
    });
  }
}

void user_code_on_a_helper_may_exit(void **) {
  in_child([] {
    open_root();
    watch(call(make_queue(), [] { exit(0); }));
    abort();
  });
  in_child([] {
    open_root();
    const Event hold = make_user_event();
    const Event event = call(make_queue(), [] {}, {hold});
    on_complete(event, [](cpudev_status, const char *) { exit(0); });
    succeed(hold);
    watch(call(make_queue(), must_not_run, {event}));
    abort();
  });
}

} // namespace

int main(int argc, char **argv) {
  configure(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(static_destructors_and_exit_handlers_may_use_and_release_objects),
      cmocka_unit_test(the_first_call_may_come_during_exit),
      cmocka_unit_test(a_thread_may_use_the_library_as_it_ends),
      cmocka_unit_test(an_unsignalled_event_does_not_hold_up_exit),
      cmocka_unit_test(commands_that_never_end_do_not_hold_up_exit),
      cmocka_unit_test(a_busy_queue_does_not_upset_exit),
      cmocka_unit_test(user_code_on_a_helper_may_exit),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
