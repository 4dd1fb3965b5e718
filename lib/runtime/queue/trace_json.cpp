#include "queue/trace_json.hpp"

#include "support/json_text.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace cpudev::queue {
namespace {

using scheduler::trace::Record;
using scheduler::trace::Type;

template <class... Parts> void put(std::string &text, const Parts &...parts) {
  (cpudev::append(text, parts), ...);
}

std::string hex(std::uint64_t value) {
  char digits[16];
  return {digits, std::to_chars(digits, digits + sizeof digits, value, 16).ptr};
}

std::string microseconds(std::uint64_t ns) {
  return concat(ns / 1000, '.', std::to_string(1000 + ns % 1000).substr(1));
}

/// Viewers show each process as a group of tracks. They reserve process 0.
std::uint64_t process_of(std::uint32_t queue) noexcept { return std::uint64_t{queue} + 1; }

std::string process_name(std::uint32_t queue, const std::string &name) {
  return concat(R"({"ph":"M","name":"process_name","pid":)", process_of(queue),
                R"(,"args":{"name":")", name, R"("}})");
}

/// Unique in the file, and unlike the process's id, which a viewer would mark as the main thread.
std::uint64_t thread_of(scheduler::trace::Track track) noexcept {
  return process_of(track.queue) * 10000 + track.thread;
}

std::string thread_name(scheduler::trace::Track track) {
  return concat(R"({"ph":"M","name":"thread_name","pid":)", process_of(track.queue), R"(,"tid":)",
                thread_of(track), R"(,"args":{"name":")",
                track.thread == 0 ? "commands" : concat("worker ", track.thread), R"("}})");
}

} // namespace

TraceJson::TraceJson(Moment origin, Moment now) noexcept : origin_(origin) {
  // Integers only: the host may have asked for floating-point traps.
  const std::uint64_t exact = now.exact - origin.exact;
  const int shift = std::max(32 - std::countl_zero(exact), 0);
  rate_ = (exact >> shift << 32) / std::max<std::uint64_t>((now.rough - origin.rough) >> shift, 1);
}

std::uint64_t TraceJson::exact_ns(std::uint64_t rough) const noexcept {
  const std::uint64_t since = std::max(rough, origin_.rough) - origin_.rough;
  const std::uint64_t low = since & UINT32_MAX;
  return origin_.exact + (since >> 32) * rate_ + low * (rate_ >> 32) +
         (low * (rate_ & UINT32_MAX) >> 32);
}

std::string TraceJson::head() {
  return concat(R"({"displayTimeUnit":"ns","traceEvents":[)", '\n', process_name(0, "workers"),
                ",\n", process_name(1, "user events"));
}

std::string TraceJson::tail(std::uint64_t dropped) {
  return concat("\n", R"(],"otherData":{"dropped_records":)", dropped, "}}\n");
}

void TraceJson::append(std::string &text, const Record &record, std::string_view name) {
  append_event(text, record, name);
  if (record.type == Type::command) {
    Record on_worker = record;
    on_worker.track = {0, record.worker};
    append_event(text, on_worker, name);
  }
}

void TraceJson::append_event(std::string &text, const Record &record, std::string_view name) {
  text += ",\n";
  if (record.type == Type::queue) {
    text +=
        process_name(record.track.queue, concat("queue ", record.track.queue - 1, " (", name, ')'));
    return;
  }
  const std::uint64_t thread = thread_of(record.track);
  if (named_threads_.insert(thread).second) {
    put(text, thread_name(record.track), ",\n");
  }
  put(text, R"({"pid":)", process_of(record.track.queue), R"(,"tid":)", thread);
  const std::uint64_t begin = exact_ns(record.begin);
  if (record.type == Type::flow_out || record.type == Type::flow_in) {
    // A flow binds to the slice that encloses it.
    put(text, R"(,"ts":)", microseconds(begin + 1), R"(,"cat":"dependency","name":"wait","id":"0x)",
        hex(record.first),
        record.type == Type::flow_out ? R"(","ph":"s"})" : R"(","ph":"f","bp":"e"})");
    return;
  }
  const std::uint64_t duration = std::max(exact_ns(record.end), begin + 2) - begin;
  put(text, R"(,"ts":)", microseconds(begin), R"(,"dur":)", microseconds(duration),
      R"(,"ph":"X","name":")", name.empty() ? "loop" : escaped_for_json(name));
  if (record.type == Type::loop) {
    put(text, R"(","cat":"loop","args":{"count":)", record.first, "}}");
  } else if (record.type == Type::chunk) {
    put(text, R"(","cat":"chunk","args":{"begin":)", record.first, R"(,"end":)", record.second,
        "}}");
  } else {
    put(text, R"(","cat":")", record.track.queue != 0 ? "command" : "work",
        R"(","args":{"event":"0x)", hex(record.first), R"(","status":)",
        static_cast<std::int32_t>(record.second), "}}");
  }
}

} // namespace cpudev::queue
