// The input is a set of system files. Each is "@", its path, a new line and its text.
#include "host/cgroup.hpp"
#include "../harness/captured_files.hpp"
#include "host/system.hpp"
#include "support/parse.hpp"

#include <cstdlib>

using namespace cpudev;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  CapturedFiles files{};
  for (std::string_view file : parse::split({reinterpret_cast<const char *>(data), size}, '@')) {
    const std::string path(parse::take_until(file, '\n'));
    files.contents[path] = file;
  }
  const host::Cgroups groups(files);
  static_cast<void>(groups.cpuset_size());
  const auto quota = groups.cpu_quota();
  constexpr std::uint64_t process_limit = 100;
  if ((quota && quota->cpus() == 0) || groups.memory_room() > groups.memory_limit() ||
      host::user_thread_room(files, 0, process_limit, 8) >= process_limit) {
    std::abort();
  }
  groups.thread_room();
  host::available_memory(files);
  host::kernel_clock_mhz(files);
  return 0;
}
