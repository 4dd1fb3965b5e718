// CPUDEV_TRACE. Settings are read once, so each test traces a child and then reads its file.
#include <nlohmann/json.hpp>

#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <filesystem>
#include <fstream>

#include <unistd.h>

using namespace harness;
using nlohmann::json;

namespace {

namespace fs = std::filesystem;

fs::path folder;

fs::path trace_path() { return folder / "a trace.json"; }

void start_traced() {
  setenv("CPUDEV_TRACE", trace_path().c_str(), 1);
  open_root();
}

json read_trace(const fs::path &path = trace_path()) { return json::parse(std::ifstream(path)); }

json trace_of(const std::function<void()> &body) {
  in_child([&] {
    start_traced();
    body();
  });
  return read_trace();
}

std::vector<json> events(const json &trace, const char *key, const char *value) {
  std::vector<json> found;
  for (const json &event : trace["traceEvents"]) {
    if (event.value(key, "") == value) {
      found.push_back(event);
    }
  }
  return found;
}

void run_named(cpudev_queue queue, const char *name, const WaitList &after = {}) {
  auto desc = sized<cpudev_kernel_desc>();
  desc.name = name;
  const Kernel kernel = make_kernel([](auto &, uint64_t, uint64_t) {}, desc);
  assert_ok(cpudev_event_wait(launch(queue, launch_of(kernel, 1), after)));
}

bool encloses(const json &slice, const json &point) {
  const double offset = point["ts"].get<double>() - slice["ts"].get<double>();
  return slice["pid"] == point["pid"] && slice["tid"] == point["tid"] && offset >= 0 &&
         offset <= slice["dur"];
}

void is_off_by_default(void **) {
  in_child([] {
    open_root();
    assert_int_equal(cpudev_trace_enabled(), 0);
    assert_ok(cpudev_trace_flush());
  });
}

void shows_commands_on_their_queues_at_their_times(void **) {
  const uint64_t before = now_ns();
  const json trace = trace_of([] {
    assert_int_equal(cpudev_trace_enabled(), 1);
    const Queue first = make_queue();
    const Queue second = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
    run_named(first, "one");
    run_named(second, "two");
    assert_ok(cpudev_event_wait(call(first, [] { sleep_us(20'000); })));
    assert_fails(cpudev_event_wait(failing_call(first, "no")), CPUDEV_ERROR_KERNEL_FAILED, "no");
  });
  auto commands = events(trace, "cat", "command");
  std::ranges::sort(commands, {}, [](const json &event) { return event["ts"].get<double>(); });
  assert_int_equal(commands.size(), 4);
  assert_true(commands[0]["name"] == "one" && commands[1]["name"] == "two");
  assert_true(commands[0]["pid"] != commands[1]["pid"] && commands[0]["pid"] == commands[2]["pid"]);
  assert_true(commands[2]["dur"] >= 19'000);
  assert_true(commands[3]["args"]["status"] == CPUDEV_ERROR_KERNEL_FAILED);
  assert_true(commands[0]["ts"] >= before / 1000 && commands[3]["ts"] <= now_ns() / 1000);
  assert_true(trace["otherData"]["dropped_records"] == 0);
}

void shows_each_workers_chunks(void **) {
  constexpr uint32_t threads = 3;
  const json trace = trace_of([] { on_threads_at_once(root, threads, [] {}); });
  assert_int_equal(events(trace, "cat", "loop").size(), 1);
  std::map<int, int> items_of_thread;
  for (const json &chunk : events(trace, "cat", "chunk")) {
    items_of_thread[chunk["tid"]] +=
        chunk["args"]["end"].get<int>() - chunk["args"]["begin"].get<int>();
  }
  assert_int_equal(items_of_thread.size(), threads);
  assert_true(std::ranges::all_of(items_of_thread, [](auto entry) { return entry.second == 1; }));
}

void names_every_track(void **) {
  const json trace = trace_of([] {
    run_named(make_queue(), "one");
    run_named(make_queue(CPUDEV_QUEUE_OUT_OF_ORDER), "two");
  });
  std::map<int, std::string> names;
  for (const json &name : events(trace, "name", "thread_name")) {
    names[name["tid"]] = name["args"]["name"];
  }
  for (const json &slice : events(trace, "ph", "X")) {
    const bool is_in_order = slice["name"] == "one" && slice["cat"] == "command";
    assert_true(names[slice["tid"]].starts_with(is_in_order ? "commands" : "worker "));
    assert_true(slice["tid"] != slice["pid"]);
  }
  assert_true(names.size() >= 3);
}

void joins_dependencies_with_flows(void **) {
  const json trace = trace_of([] {
    const Queue first = make_queue();
    const Queue second = make_queue();
    const Event gate = make_user_event();
    const Event middle = call(first, [] {}, {gate});
    succeed(gate);
    assert_ok(cpudev_event_wait(middle));
    run_named(second, "last", {middle});
  });
  const auto name_at = [&](const json &point) {
    for (const json &command : events(trace, "cat", "command")) {
      if (encloses(command, point)) {
        return command["name"].get<std::string>();
      }
    }
    return std::string("nothing");
  };
  std::vector<std::string> flows;
  for (const json &out : events(trace, "ph", "s")) {
    for (const json &in : events(trace, "ph", "f")) {
      if (out["id"] == in["id"]) {
        flows.push_back(name_at(out) + " > " + name_at(in));
      }
    }
  }
  std::ranges::sort(flows);
  assert_string_equal(json(flows).dump().c_str(),
                      R"(["host function > last","user event > host function"])");
}

void names_stay_text(void **) {
  const std::string accented = "\"},{\\ \t\x01 h\xc3\xa9 \xf0\x9f\x98\x80";
  const json trace = trace_of([&] {
    const Queue queue = make_queue();
    run_named(queue, accented.c_str());
    run_named(queue, "a\xff\xc0\x80\xed\xa0\x80z\xe2\x82");
    uint64_t seed = 1;
    for (int round = 0; round < 200; ++round) {
      std::string name(next_random(&seed) % 400 + 1, ' ');
      std::ranges::generate(name, [&] { return static_cast<char>(next_random(&seed) % 195 + 60); });
      run_named(queue, name.c_str());
    }
  });
  assert_int_equal(events(trace, "cat", "command").size(), 202);
  assert_int_equal(events(trace, "name", accented.c_str()).size(), 2);
  assert_int_equal(
      events(trace, "name", "a\ufffd\ufffd\ufffd\ufffd\ufffd\ufffdz\ufffd\ufffd").size(), 2);
}

void a_flush_leaves_a_whole_file(void **) {
  const json trace = trace_of([] {
    const Queue queue = make_queue();
    assert_int_equal(events(read_trace(), "cat", "command").size(), 0);
    for (size_t count = 1; count <= 3; ++count) {
      run_named(queue, "kept");
      assert_ok(cpudev_trace_flush());
      assert_int_equal(events(read_trace(), "cat", "command").size(), count);
    }
    _exit(0);
  });
  assert_int_equal(events(trace, "cat", "command").size(), 3);
}

void drops_and_counts_what_does_not_fit(void **) {
  constexpr uint64_t launches = 250'000;
  in_child([] {
    start_traced();
    // Long names fill the memory sooner.
    const std::string name(255, 'k');
    auto desc = sized<cpudev_kernel_desc>();
    desc.name = name.c_str();
    const Kernel kernel = make_kernel([](auto &, uint64_t, uint64_t) {}, desc);
    const cpudev_launch one = launch_of(kernel, 1);
    for (uint64_t i = 0; i < launches; ++i) {
      assert_ok(cpudev_device_launch(root, &one));
    }
    assert_ok(cpudev_trace_flush());
    assert_ok(cpudev_device_launch(root, &one));
  });
  // The file is too large to parse quickly, and has an event on each line.
  std::ifstream file(trace_path());
  uint64_t kept = 0;
  std::string last;
  for (std::string line; std::getline(file, line); last = line) {
    kept += line.find(R"("cat":"loop")") != std::string::npos ? 1 : 0;
  }
  const uint64_t dropped = json::parse(R"({"events":[)" + last)["otherData"]["dropped_records"];
  assert_in_range(dropped, 1, launches / 2);
  assert_int_equal(kept + dropped, launches + 1);
}

void short_lived_threads_lose_no_records(void **) {
  constexpr size_t threads = 1200;
  const json trace = trace_of([] {
    for (size_t i = 0; i < threads; ++i) {
      const Thread thread([] { assert_ok(parallel_for(root, 1, 0, [](uint64_t, uint64_t) {})); });
    }
  });
  assert_int_equal(events(trace, "cat", "loop").size(), threads);
}

void a_forked_child_leaves_the_file_alone(void **) {
  const json trace = trace_of([] {
    const Queue queue = make_queue();
    run_named(queue, "parent");
    in_child([&] {
      assert_int_equal(cpudev_trace_enabled(), 0);
      run_named(queue, "child");
      assert_ok(cpudev_trace_flush());
    });
    assert_int_equal(events(read_trace(), "cat", "command").size(), 0);
    run_named(queue, "parent");
  });
  assert_int_equal(events(trace, "cat", "command").size(), 2);
  assert_int_equal(events(trace, "name", "child").size(), 0);
}

void a_second_process_gets_a_file_of_its_own(void **) {
  in_child([] {
    const pid_t second = fork_child();
    if (second == 0) {
      assert_true(
          eventually([] { return fs::exists(trace_path()) && fs::file_size(trace_path()) > 0; }));
      start_traced();
      run_named(make_queue(), "second");
      exit(0);
    }
    start_traced();
    run_named(make_queue(), "first");
    expect_clean_exit(second);
    const json other = read_trace(trace_path().string() + "." + std::to_string(second));
    assert_true(events(other, "cat", "command").at(0)["name"] == "second");
  });
  assert_true(events(read_trace(), "cat", "command").at(0)["name"] == "first");
}

void an_unwritable_path_fails_at_the_start(void **) {
  for (const fs::path &path : {folder / "missing" / "trace.json", folder, fs::path("/dev/full")}) {
    in_child([&] {
      setenv("CPUDEV_TRACE", path.c_str(), 1);
      const std::string message = "CPUDEV_TRACE: cannot write '" + path.string();
      cpudev_platform platform{};
      assert_fails(cpudev_platform_get(1, &platform, nullptr), CPUDEV_ERROR_INVALID_SETTING,
                   message.c_str());
      assert_int_equal(platform.id, 0);
    });
  }
}

int make_folder(void **) {
  std::string name = fs::absolute("trace-XXXXXX");
  const bool made = mkdtemp(name.data()) != nullptr;
  folder = name;
  return made ? 0 : 1;
}

int remove_folder(void **) { return fs::remove_all(folder) > 0 ? 0 : 1; }

} // namespace

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

int main(int argc, char **argv) {
  configure(argc, argv);
  const CMUnitTest tests[] = {
      IN_FOLDER(is_off_by_default),
      IN_FOLDER(shows_commands_on_their_queues_at_their_times),
      IN_FOLDER(shows_each_workers_chunks),
      IN_FOLDER(names_every_track),
      IN_FOLDER(joins_dependencies_with_flows),
      IN_FOLDER(names_stay_text),
      IN_FOLDER(a_flush_leaves_a_whole_file),
      IN_FOLDER(drops_and_counts_what_does_not_fit),
      IN_FOLDER(short_lived_threads_lose_no_records),
      IN_FOLDER(a_forked_child_leaves_the_file_alone),
      IN_FOLDER(a_second_process_gets_a_file_of_its_own),
      IN_FOLDER(an_unwritable_path_fails_at_the_start),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
