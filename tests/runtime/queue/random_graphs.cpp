// Several threads build a random web of commands, with failures, cancellations and early releases,
// and each command checks a model of what the headers promise. Results are plain variables, so
// ThreadSanitizer also checks that each dependency orders memory.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <list>
#include <mutex>

using namespace harness;

namespace {

struct Dice {
  uint64_t seed;

  uint64_t below(uint64_t bound) { return next_random(&seed) % bound; }
  bool one_in(uint64_t odds) { return below(odds) == 0; }
};

/// The model of one command.
struct Node {
  Node(Dice &dice, uint64_t count)
      : items(count), visits(count), fails(count != 0 && dice.one_in(25)),
        dawdles(dice.one_in(10)) {}

  uint64_t items;
  Visits visits;
  bool fails;
  bool dawdles;
  /// What must be over first, and those of them whose failure this one shares.
  std::vector<const Node *> follows, needs;
  /// For a replay, its recorded commands; and for each of those, the replay.
  std::list<Node> parts;
  const Node *replay = nullptr;

  /// Empty once released. Guarded by the web's mutex.
  Event event;
  bool is_user_event = false;
  std::atomic<bool> was_cancelled{false};
  bool is_over = false;
  cpudev_status status = CPUDEV_SUCCESS;
  uint32_t destructors_given = 0;
  Counter destructors_run{0};

  bool need_failed() const {
    return std::ranges::any_of(needs, [](auto *node) { return node->status != CPUDEV_SUCCESS; });
  }

  void check_may_start() const {
    for (const Node *earlier : follows) {
      assert_true(replay != nullptr ? !earlier->fails && earlier->visits.all(1) : earlier->is_over);
    }
    assert_false(is_over || need_failed());
    if (replay != nullptr) {
      replay->check_may_start();
    }
  }

  int32_t run(uint64_t begin, uint64_t end) {
    check_may_start();
    if (dawdles) {
      sleep_us(30);
    }
    visits.add(begin, end);
    return fails && end == items ? cpudev_fail("planned") : 0;
  }

  void check_visits(cpudev_status result) const {
    assert_int_equal(visits.having(0) + visits.having(1), items);
    assert_true(result != CPUDEV_SUCCESS || (visits.all(1) && !fails));
    assert_true(result != CPUDEV_ERROR_DEPENDENCY_FAILED || visits.all(0));
    for (const Node &part : parts) {
      part.check_visits(result);
    }
  }

  void end(cpudev_status result) {
    assert_false(is_over);
    assert_true(std::ranges::all_of(follows, &Node::is_over));
    if (need_failed()) {
      assert_int_equal(result, CPUDEV_ERROR_DEPENDENCY_FAILED);
    } else if (!is_user_event && (result != CPUDEV_ERROR_CANCELLED || !was_cancelled)) {
      const bool must_fail = fails || std::ranges::any_of(parts, &Node::fails);
      assert_int_equal(result, must_fail ? CPUDEV_ERROR_KERNEL_FAILED : CPUDEV_SUCCESS);
    }
    check_visits(result);
    status = result;
    is_over = true;
  }

  void *as_user_data() {
    ++destructors_given;
    return this;
  }
  bool is_destroyed() const {
    return destructors_run == destructors_given && std::ranges::all_of(parts, &Node::is_destroyed);
  }
};

Node &node_of(void *user) { return *static_cast<Node *>(user); }
void destroy(void *user) { ++node_of(user).destructors_run; }

void watch_over(Node &node, cpudev_event event) {
  const auto end = [](void *user, cpudev_status status, const char *) {
    node_of(user).end(status);
  };
  assert_ok(cpudev_event_on_complete(event, end, node.as_user_data(), destroy));
}

/// Submits the node's items as a host call, a loop or a kernel.
Event submit_work(Dice &dice, cpudev_queue queue, Node &node, const WaitList &after) {
  const auto count = static_cast<uint32_t>(after.size());
  Event event;
  if (node.items == 1) {
    const auto run = [](void *user) { return node_of(user).run(0, 1); };
    assert_ok(cpudev_queue_call(queue, run, node.as_user_data(), destroy, count, after.data(),
                                event.out()));
  } else if (dice.one_in(2)) {
    const auto run = [](void *user, uint64_t begin, uint64_t end) {
      return node_of(user).run(begin, end);
    };
    assert_ok(cpudev_queue_parallel_for(queue, node.items, dice.below(4), run, node.as_user_data(),
                                        destroy, count, after.data(), event.out()));
  } else {
    auto desc = sized<cpudev_kernel_desc>();
    desc.entry = [](const cpudev_kernel_state *state, uint64_t first, uint64_t end) {
      return node_of(state->user).run(first, end);
    };
    Kernel kernel;
    assert_ok(cpudev_kernel_create(&desc, node.as_user_data(), destroy, kernel.out()));
    event = launch(queue, launch_of(kernel, node.items, 1), after);
  }
  return event;
}

uint64_t random_items(Dice &dice) { return dice.one_in(3) ? 1 : dice.below(200); }

/// A queue, and the model of its order.
struct Line {
  std::mutex mutex;
  Queue queue;
  bool is_out_of_order = false;
  const Node *fence = nullptr;
  std::vector<const Node *> unfollowed;

  void place(Node &node, bool follows_all, bool precedes_all) {
    if (fence != nullptr) {
      node.follows.push_back(fence);
    }
    if (follows_all || !is_out_of_order) {
      node.follows.insert(node.follows.end(), unfollowed.begin(), unfollowed.end());
      unfollowed.clear();
    }
    unfollowed.push_back(&node);
    fence = precedes_all ? &node : fence;
  }
};

class Web {
public:
  explicit Web(uint64_t seed) : devices_(single_cpu_parts()) {
    devices_.push_back(capped(root, 0));
    devices_.push_back(capped(root, 0, CPUDEV_SPIN_NONE));
    devices_.push_back(capped(root, 2));
    Dice dice{seed};
    for (Line &line : lines_) {
      renew(dice, line);
    }
    on_new_threads(submitters + 1, [&](uint32_t thread) {
      Dice own{seed * 100 + thread};
      thread < submitters ? act(own) : settle_user_events(own);
    });
    for (const Node &node : nodes_) {
      assert_true(eventually([&] { return node.is_destroyed(); }));
      assert_true(node.is_over);
    }
  }

private:
  static constexpr uint32_t submitters = 3;

  cpudev_device any_device(Dice &dice) { return devices_[dice.below(devices_.size())]; }

  void renew(Dice &dice, Line &line, cpudev_graph graph = {}) {
    const auto flags = static_cast<cpudev_queue_flags>(dice.below(4));
    line.queue = make_recorder(graph, flags, any_device(dice));
    line.is_out_of_order = (flags & CPUDEV_QUEUE_OUT_OF_ORDER) != 0;
    line.fence = nullptr;
    line.unfollowed.clear();
  }

  Node &add_node(Dice &dice, uint64_t items) {
    const std::scoped_lock lock(mutex_);
    return nodes_.emplace_back(dice, items);
  }

  void publish(Node &node, Event event) {
    const std::scoped_lock lock(mutex_);
    node.event = std::move(event);
    published_.push_back(&node);
    if (node.is_user_event) {
      unsettled_.push_back(&node);
    }
  }

  /// A recent node with a reference to its event, or null. It may take the web's own reference.
  std::pair<Node *, Event> pick(Dice &dice) {
    const std::scoped_lock lock(mutex_);
    const uint64_t age = dice.below(12);
    Node *node = age < published_.size() ? published_.rbegin()[static_cast<int>(age)] : nullptr;
    if (node == nullptr || node->event.out()->id == 0) {
      return {};
    }
    Event event;
    if (!node->is_user_event && dice.one_in(4)) {
      event = std::move(node->event);
    } else {
      assert_ok(cpudev_event_retain(*event.out() = node->event));
    }
    return {node, std::move(event)};
  }

  Graph record(Dice &dice, Node &replay) {
    Graph graph = make_graph();
    std::array<Line, 2> recorders;
    for (Line &line : recorders) {
      renew(dice, line, graph);
    }
    for (uint64_t left = dice.below(7); left != 0; --left) {
      Node &part = replay.parts.emplace_back(dice, 1 + random_items(dice));
      part.replay = &replay;
      WaitList after;
      for (const Node &earlier : replay.parts) {
        if (&earlier != &part && dice.one_in(3)) {
          part.follows.push_back(&earlier);
          after.push_back(earlier.event);
        }
      }
      Line &line = recorders[dice.below(2)];
      line.place(part, false, false);
      part.event = submit_work(dice, line.queue, part, after);
    }
    assert_ok(cpudev_graph_finalize(graph));
    return graph;
  }

  void submit(Dice &dice, Line &line) {
    enum : uint8_t { as_marker, as_barrier, as_replay, as_work };
    const uint64_t kind = std::min<uint64_t>(dice.below(10), as_work);
    Node &node = add_node(dice, kind == as_work ? random_items(dice) : 0);
    std::vector<Event> held;
    for (uint64_t left = dice.below(6) / 2; left != 0; --left) {
      if (auto [needed, event] = pick(dice); needed != nullptr) {
        node.needs.push_back(needed);
        held.push_back(std::move(event));
      }
    }
    node.follows = node.needs;
    const WaitList after(held.begin(), held.end());
    const Graph graph = kind == as_replay ? record(dice, node) : Graph();

    const std::scoped_lock lock(line.mutex);
    line.place(node, kind <= as_barrier && after.empty(), kind == as_barrier);
    Event event = kind == as_marker    ? marker(line.queue, after)
                  : kind == as_barrier ? barrier(line.queue, after)
                  : kind == as_replay  ? replay(line.queue, graph, after)
                                       : submit_work(dice, line.queue, node, after);
    watch_over(node, event);
    publish(node, std::move(event));
  }

  void finish(Line &line) {
    const std::scoped_lock lock(line.mutex);
    cpudev_queue_finish(line.queue);
    assert_true(std::ranges::all_of(line.unfollowed, &Node::is_over));
  }

  void act(Dice &dice) {
    for (int step = 0; step < 150; ++step) {
      Line &line = lines_[dice.below(lines_.size())];
      const uint64_t roll = dice.below(100);
      if (roll < 78) {
        submit(dice, line);
      } else if (roll < 83) {
        Node &node = add_node(dice, 0);
        node.is_user_event = true;
        Event event = make_user_event();
        watch_over(node, event);
        publish(node, std::move(event));
      } else if (roll < 85) {
        const std::scoped_lock lock(line.mutex);
        renew(dice, line);
      } else if (roll < 87) {
        finish(line);
      } else if (const auto [node, event] = pick(dice); node == nullptr || node->is_user_event) {
        continue;
      } else if (roll < 92) {
        node->was_cancelled = true;
        assert_ok(cpudev_event_cancel(event));
      } else {
        const cpudev_status status = roll < 97 ? cpudev_event_wait(event) : watch(event);
        assert_true(node->is_over);
        assert_int_equal(status, node->status);
      }
    }
    ++submitters_done_;
  }

  void settle_user_events(Dice &dice) {
    for (bool is_last_round = false; !is_last_round; sleep_us(dice.below(400))) {
      is_last_round = submitters_done_ == submitters;
      std::vector<Event> events;
      {
        const std::scoped_lock lock(mutex_);
        for (Node *node : std::exchange(unsettled_, {})) {
          events.push_back(std::move(node->event));
        }
      }
      for (const Event &event : events) {
        const cpudev_status status = dice.one_in(6) ? CPUDEV_ERROR_SYSTEM : CPUDEV_SUCCESS;
        assert_ok(dice.one_in(10) ? cpudev_event_cancel(event)
                                  : cpudev_user_event_signal(event, status, nullptr));
      }
    }
  }

  std::vector<Device> devices_;
  std::array<Line, 4> lines_;
  Counter submitters_done_{0};
  std::mutex mutex_;
  std::deque<Node> nodes_;
  std::vector<Node *> published_, unsettled_;
};

void random_webs_of_commands_keep_every_promise(void **) {
  const char *setting = getenv("TEST_SEEDS");
  const uint64_t seeds = setting != nullptr ? strtoull(setting, nullptr, 10) : 20;
  for (uint64_t seed = 1; seed <= seeds; ++seed) {
    print_message("seed %u\n", static_cast<unsigned>(seed));
    const Web web(seed);
  }
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(random_webs_of_commands_keep_every_promise),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
