#include "queue/trace_file.hpp"

#include "os/mutex.hpp"
#include "os/output_file.hpp"
#include "queue/trace_json.hpp"
#include "support/error.hpp"

#include <memory>
#include <mutex>

namespace cpudev::queue {
namespace {

class TraceFile {
public:
  explicit TraceFile(const std::string &path) : file_(path), pending_(TraceJson::head()) {
    write();
  }

  void flush() {
    constexpr std::size_t piece_size = 1 << 20;
    TraceJson json(origin_, {});
    scheduler::trace::drain([&](const scheduler::trace::Record &record, std::string_view name) {
      if (pending_.size() >= piece_size) {
        write();
      }
      // A record is appended whole or not at all, in case memory runs out.
      line_.clear();
      json.append(line_, record, name);
      pending_ += line_;
    });
    write();
  }

private:
  /// The next write overwrites the tail.
  void write() {
    file_.write_at(size_, pending_ + TraceJson::tail(scheduler::trace::dropped()));
    size_ += pending_.size();
    pending_.clear();
  }

  os::OutputFile file_;
  Moment origin_;
  std::string pending_;
  std::string line_;
  std::uint64_t size_ = 0;
};

constinit os::Mutex mutex;
/// Never destroyed, so that static destructors are traced too.
constinit TraceFile *trace_file = nullptr;

[[gnu::destructor]] void flush_at_exit() noexcept try {
  flush_trace();
} catch (const std::exception &) { // NOLINT(bugprone-empty-catch): there is no caller to tell
}

} // namespace

void start_trace(const std::string &path) {
  const std::scoped_lock lock(mutex);
  if (trace_file != nullptr) {
    return;
  }
  try {
    auto file = std::make_unique<TraceFile>(path);
    os::in_forked_child([] { scheduler::trace::is_on = false; });
    trace_file = file.release();
    scheduler::trace::is_on = true;
  } catch (const Error &error) {
    fail(CPUDEV_ERROR_INVALID_SETTING, "CPUDEV_TRACE: ", error.what());
  }
}

void flush_trace() {
  const std::scoped_lock lock(mutex);
  if (scheduler::trace::is_on) {
    trace_file->flush();
  }
}

} // namespace cpudev::queue
