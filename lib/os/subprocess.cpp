#include "os/subprocess.hpp"

#include "os/clock.hpp"
#include "os/process.hpp"
#include "os/wait.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

namespace cpudev::os {
namespace {

template <class T, int (*initialize)(T *), int (*destroy)(T *)> struct SpawnSetting : T {
  SpawnSetting() { initialize(this); }
  SpawnSetting(const SpawnSetting &) = delete;
  ~SpawnSetting() { destroy(this); }
};

using FileActions = SpawnSetting<posix_spawn_file_actions_t, posix_spawn_file_actions_init,
                                 posix_spawn_file_actions_destroy>;
using SpawnAttributes =
    SpawnSetting<posix_spawnattr_t, posix_spawnattr_init, posix_spawnattr_destroy>;

void check_spawn(int error, const std::string &program) {
  if (error != 0) {
    const bool is_no_program = error == ENOENT || error == EACCES || error == ENOEXEC;
    fail(is_no_program ? CPUDEV_ERROR_NOT_FOUND : CPUDEV_ERROR_SYSTEM, "cannot start ", program,
         ": ", std::generic_category().message(error));
  }
}

std::vector<char *> null_terminated(const std::vector<std::string> &texts) {
  std::vector<char *> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(),
                         [](const std::string &text) { return const_cast<char *>(text.c_str()); });
  return pointers;
}

std::vector<std::string> minimal_environment() {
  std::vector<std::string> variables;
  for (const char *name : {"PATH", "LD_LIBRARY_PATH", "TMPDIR"}) {
    if (const char *value = environment_variable(name)) {
      variables.push_back(concat(name, '=', value));
    }
  }
  return variables;
}

/// This fails, and does no harm, if the child has ended or already has a lower limit.
void restrict_child(pid_t child, const Subprocess::Allowance &allowance) {
  for (const auto &[resource, most] :
       {std::pair(RLIMIT_CPU, allowance.cpu_seconds), std::pair(RLIMIT_DATA, allowance.data_bytes),
        std::pair(RLIMIT_CORE, std::uint64_t{0})}) {
    const rlimit64 limit{most, most};
    prlimit64(child, resource, &limit, nullptr);
  }
}

/// A child, which is killed if it would outlive this object.
class Child {
public:
  explicit Child(pid_t id) noexcept : id_(id) {}
  Child(const Child &) = delete;
  ~Child() {
    if (is_running()) {
      kill(id_, SIGKILL);
      TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
    }
  }

  bool is_running() noexcept {
    if (found_ == 0) {
      found_ = waitpid(id_, &status_, WNOHANG);
    }
    return found_ == 0;
  }

  std::string ending() const {
    if (found_ != id_) {
      return "ended";
    }
    return WIFEXITED(status_) ? concat("exited with status ", WEXITSTATUS(status_))
                              : concat("was killed by signal ", WTERMSIG(status_));
  }

private:
  pid_t id_;
  /// What waitpid gave: negative if the host has reaped the child.
  pid_t found_ = 0;
  int status_ = 0;
};

enum class Pipe : std::uint8_t { had_data, is_empty, is_closed };

Pipe read_pipe(const OpenFile &pipe, int wait_ms, std::size_t most, Subprocess::Result &result) {
  pollfd request{.fd = pipe.descriptor(), .events = POLLIN, .revents = 0};
  poll(&request, 1, wait_ms);
  char buffer[4096];
  const ssize_t count = ::read(pipe.descriptor(), buffer, sizeof buffer);
  if (count <= 0) {
    return count == 0 ? Pipe::is_closed : Pipe::is_empty;
  }
  const std::size_t taken = std::min<std::size_t>(count, most - result.output.size());
  result.output.append(buffer, taken);
  result.is_output_cut |= taken != static_cast<std::size_t>(count);
  return Pipe::had_data;
}

} // namespace

Subprocess::SharedFile Subprocess::share(std::string_view contents) {
  const int lowest = files_.empty() ? OpenFile::first_free_number : files_.back().descriptor() + 1;
  files_.push_back(OpenFile::in_memory("cpudev-build", contents, lowest));
  const std::size_t index = files_.size() - 1;
  return {index, concat(shared_prefix, OpenFile::first_free_number + index)};
}

std::uint64_t Subprocess::size_of(const SharedFile &file) const {
  return files_[file.index].status().st_size;
}

std::string Subprocess::read(const SharedFile &file) const {
  return files_[file.index].read(static_cast<std::size_t>(size_of(file)));
}

int Subprocess::spawn(const std::vector<std::string> &arguments, const OpenFile &input,
                      const OpenFile &output) const {
  const std::string &program = arguments.front();
  FileActions actions;
  int number = 0;
  const auto pass = [&](const OpenFile &file) {
    check_spawn(posix_spawn_file_actions_adddup2(&actions, file.descriptor(), number++), program);
  };
  pass(input);
  pass(output);
  pass(output);
  std::ranges::for_each(files_, pass);
  check_spawn(posix_spawn_file_actions_addclosefrom_np(&actions, number), program);

  SpawnAttributes attributes;
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t id = 0;
  check_spawn(posix_spawn(&id, program.c_str(), &actions, &attributes,
                          null_terminated(arguments).data(),
                          null_terminated(minimal_environment()).data()),
              program);
  if (allowance) {
    restrict_child(id, *allowance);
  }
  return id;
}

Subprocess::Result Subprocess::run(const std::vector<std::string> &arguments,
                                   std::string_view input, std::uint64_t timeout_ns,
                                   std::size_t most_output) const {
  const std::uint64_t deadline = now_ns() + timeout_ns;
  int ends[2] = {-1, -1};
  if (pipe2(ends, O_CLOEXEC) != 0) {
    fail_with_errno("make a pipe");
  }
  Descriptor writing(ends[1]);
  const OpenFile pipe(ends[0], "make a pipe");
  fcntl(pipe.descriptor(), F_SETFL, O_NONBLOCK);
  Child child([&] {
    const OpenFile output(std::exchange(writing.number, -1), "make a pipe");
    return spawn(arguments, OpenFile::in_memory("cpudev-build", input), output);
  }());

  // End of file on the pipe is only a hint: a fork of the host may hold the pipe open, and it
  // closes a moment before the child can be reaped.
  constexpr int poll_timeout_ms = 20;
  Result result;
  Pipe state = Pipe::is_empty;
  for (std::uint64_t backoff_ns = 50'000; child.is_running();) {
    if (now_ns() > deadline) {
      result.timed_out = true;
      return result;
    }
    if (state == Pipe::is_closed) {
      sleep_for(backoff_ns);
      backoff_ns =
          std::min<std::uint64_t>(backoff_ns + backoff_ns / 4, poll_timeout_ms * 1'000'000ULL);
    } else {
      state = read_pipe(pipe, poll_timeout_ms, most_output, result);
    }
  }
  while (!result.is_output_cut && read_pipe(pipe, 0, most_output, result) == Pipe::had_data) {
  }
  result.ending = child.ending();
  return result;
}

} // namespace cpudev::os
