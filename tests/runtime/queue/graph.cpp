// Graphs: recording, replaying, and what each refuses.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <string>

using namespace harness;

namespace {

void a_chain_runs_only_when_replayed_and_then_in_order(void **) {
  const Graph graph = make_graph();
  const Queue recorder = make_recorder(graph);
  std::string log;
  for (const char name : {'a', 'b', 'c'}) {
    call(recorder, [&log, name] { log += name; });
  }
  assert_ok(cpudev_graph_finalize(graph));
  const Queue queue = make_queue();
  const Event hold = make_user_event();
  replay(queue, graph, {hold});
  call(queue, [&] { log += '-'; });
  replay(queue, graph);
  linger();
  assert_true(log.empty());
  succeed(hold);
  assert_ok(cpudev_queue_finish(queue));
  assert_string_equal(log.c_str(), "abc-abc");
}

void an_empty_graph_replays(void **) {
  const Graph graph = make_graph();
  assert_ok(cpudev_graph_finalize(graph));
  assert_ok(cpudev_event_wait(replay(make_queue(), graph)));
}

void branches_run_at_once_and_join(void **) {
  const Graph graph = make_graph();
  const Queue recorder = make_recorder(graph, CPUDEV_QUEUE_OUT_OF_ORDER);
  Rendezvous all{0};
  const Event first = call(recorder, [&] { all.expected += workers; });
  for (uint32_t i = 0; i < workers; ++i) {
    call(recorder, [&] { all.meet(); }, {first});
  }
  barrier(recorder);
  call(recorder, [&] { assert_int_equal(all.arrived, all.expected); });
  assert_ok(cpudev_graph_finalize(graph));
  const Queue queue = make_queue();
  for (int round = 0; round < 5; ++round) {
    replay(queue, graph);
  }
  assert_ok(cpudev_queue_finish(queue));
  assert_int_equal(all.arrived, 5 * workers);
}

void replays_overlap(void **) {
  for (const cpudev_queue_flags flags : both_kinds) {
    const Graph graph = make_graph();
    const Queue recorder = make_recorder(graph, flags);
    Rendezvous all{std::min(workers, 4U)};
    Counter items{0};
    call(recorder, [&] { all.meet(); });
    assert_ok(cpudev_queue_parallel_for(recorder, 1000, 0, count_items, &items, {}, 0, {}, {}));
    assert_ok(cpudev_graph_finalize(graph));
    on_new_threads(4, [&](uint32_t) {
      const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
      for (int round = 0; round < 50; ++round) {
        replay(queue, graph);
      }
      assert_ok(cpudev_queue_finish(queue));
    });
    assert_int_equal(items, 4 * 50 * 1000);
  }
}

void a_failure_stops_what_follows_it_in_that_replay(void **) {
  for (const cpudev_queue_flags flags : both_kinds) {
    const Graph graph = make_graph();
    const Queue recorder = make_recorder(graph, flags);
    bool fails = true;
    Counter runs{0};
    const auto body = [](void *flag) {
      return *static_cast<bool *>(flag) ? cpudev_fail("why") : 0;
    };
    assert_ok(cpudev_queue_call(recorder, body, &fails, nullptr, 0, nullptr, nullptr));
    barrier(recorder);
    call(recorder, [&] { ++runs; });
    call(recorder, [&] { ++runs; });
    assert_ok(cpudev_graph_finalize(graph));
    const Queue queue = make_queue();
    const Event failed = replay(queue, graph);
    assert_fails(cpudev_event_wait(failed), CPUDEV_ERROR_KERNEL_FAILED, "why");
    assert_fails(cpudev_queue_finish(queue), CPUDEV_ERROR_KERNEL_FAILED, "why");
    fails = false;
    assert_fails(watch(replay(queue, graph, {failed})), CPUDEV_ERROR_DEPENDENCY_FAILED, "why");
    assert_int_equal(runs, 0);
    assert_ok(cpudev_event_wait(replay(queue, graph)));
    assert_int_equal(runs, 2);
  }
}

void cancelling_a_replay_stops_commands_that_have_not_begun(void **) {
  for (const cpudev_queue_flags flags : both_kinds) {
    const Graph graph = make_graph();
    const Queue recorder = make_recorder(graph, flags);
    Gate gate;
    const Event first = call(recorder, [&] { gate.pass(); });
    call(recorder, must_not_run, {first});
    call(recorder, must_not_run, {first});
    assert_ok(cpudev_graph_finalize(graph));
    const Event event = replay(make_queue(), graph);
    gate.await_arrival();
    assert_int_equal(state_of(event), CPUDEV_EVENT_RUNNING);
    assert_ok(cpudev_event_cancel(event));
    gate.open();
    assert_fails(cpudev_event_wait(event), CPUDEV_ERROR_CANCELLED, "cancelled");
  }
}

void destructors_run_once_the_graph_its_recorders_and_replays_are_gone(void **) {
  for (const cpudev_queue_flags flags : both_kinds) {
    Graph graph = make_graph();
    Queue recorder = make_recorder(graph, flags);
    Counter destroyed{0};
    for (int i = 0; i < 3; ++i) {
      assert_ok(cpudev_queue_call(recorder, [](void *) { return 0; }, &destroyed, count_destruction,
                                  0, {}, {}));
    }
    assert_ok(cpudev_graph_finalize(graph));
    const Event hold = make_user_event();
    assert_ok(cpudev_event_wait(replay(make_queue(), graph)));
    const Event last = replay(make_queue(), graph, {hold});
    graph.reset();
    recorder.reset();
    assert_int_equal(destroyed, 0);
    succeed(hold);
    assert_ok(cpudev_event_wait(last));
    assert_int_equal(destroyed, 3);
  }
}

void misuse_is_refused_and_loses_nothing(void **) {
  const Graph graph = make_graph();
  const Queue recorder = make_recorder(graph);
  const Queue queue = make_queue();
  Counter runs{0};
  Counter destroyed{0};
  const Event recorded = call(recorder, [&] { ++runs; });
  const Event foreign = marker(make_recorder(make_graph()));
  const auto submit = [&](cpudev_queue to, cpudev_event after) {
    return cpudev_queue_call(to, count_call, &destroyed, count_destruction, 1, &after, nullptr);
  };
  const auto refused = [](cpudev_status status, const char *text) {
    assert_fails(status, CPUDEV_ERROR_INVALID_OPERATION, text);
  };
  refused(cpudev_queue_replay(queue, graph, 0, nullptr, nullptr), "not finalized");
  refused(submit(recorder, foreign), "same graph");
  refused(submit(recorder, marker(queue)), "same graph");
  refused(submit(queue, recorded), "recorded");
  refused(cpudev_event_wait(recorded), "recorded");
  refused(cpudev_event_cancel(recorded), "recorded");
  refused(cpudev_queue_finish(recorder), "records");
  assert_ok(cpudev_graph_finalize(graph));
  refused(cpudev_graph_finalize(graph), "finalized");
  refused(submit(recorder, recorded), "finalized");
  refused(cpudev_queue_replay(make_recorder(make_graph()), graph, 0, nullptr, nullptr), "records");
  assert_ok(cpudev_event_wait(replay(queue, graph)));
  assert_int_equal(runs, 1);
  assert_int_equal(destroyed, 4);
}

void a_kernel_that_was_tiny_sees_its_replay_cancelled(void **) {
  static Gate gate;
  static std::atomic<bool> is_long{false};
  auto desc = sized<cpudev_kernel_desc>();
  desc.entry = [](const cpudev_kernel_state *state, uint64_t, uint64_t) {
    if (is_long) {
      gate.pass();
      assert_true(cpudev_cancelled(state));
    }
    return 0;
  };
  Kernel kernel;
  assert_ok(cpudev_kernel_create(&desc, nullptr, nullptr, kernel.out()));
  const Graph graph = make_graph();
  const Queue recorder = make_recorder(graph);
  for (int i = 0; i < 16; ++i) {
    launch(recorder, launch_of(kernel, 1));
  }
  assert_ok(cpudev_graph_finalize(graph));
  const Queue queue = make_queue();
  for (int i = 0; i < 100; ++i) {
    assert_ok(cpudev_event_wait(replay(queue, graph)));
  }
  is_long = true;
  const Event event = replay(queue, graph);
  gate.await_arrival();
  assert_ok(cpudev_event_cancel(event));
  gate.open();
  assert_fails(cpudev_event_wait(event), CPUDEV_ERROR_CANCELLED, "cancelled");
  assert_int_equal(gate.reached, 1);
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(a_chain_runs_only_when_replayed_and_then_in_order),
      cmocka_unit_test(an_empty_graph_replays),
      cmocka_unit_test(branches_run_at_once_and_join),
      cmocka_unit_test(replays_overlap),
      cmocka_unit_test(a_failure_stops_what_follows_it_in_that_replay),
      cmocka_unit_test(cancelling_a_replay_stops_commands_that_have_not_begun),
      cmocka_unit_test(destructors_run_once_the_graph_its_recorders_and_replays_are_gone),
      cmocka_unit_test(misuse_is_refused_and_loses_nothing),
      cmocka_unit_test(a_kernel_that_was_tiny_sees_its_replay_cancelled),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
