// The tests of memory, of caches and of transfers.
#include "kernels.h"
#include "session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace cli::peak {
namespace {

using Word = std::uint32_t;

constexpr std::uint64_t block_words = PEAK_BLOCK_WORDS;
constexpr std::uint64_t block_bytes = block_words * sizeof(Word);

struct FreeWords {
  void operator()(Word *words) const noexcept { cpudev_memory_free(words); }
};
using Buffer = std::unique_ptr<Word[], FreeWords>;

Buffer allocate(const Device &device, std::uint64_t bytes, cpudev_memory_flags flags) {
  cpudev_memory_options options{};
  options.struct_size = sizeof options;
  options.flags = flags;
  void *pointer = nullptr;
  check(cpudev_memory_allocate(device.handle(), bytes, &options, &pointer));
  return Buffer(static_cast<Word *>(pointer));
}

/// Gives each word its index. Being the first write, it also puts pages near their readers.
void number(const Session &session, Word *data, std::uint64_t blocks, std::uint64_t words) {
  Runner(session.device, session.threads(), Clock::wall)
      .launch(session.kernels.get("number"), blocks, data, words);
}

Buffer numbered(const Session &session, std::uint64_t blocks, std::uint64_t words) {
  Buffer buffer = allocate(session.device, blocks * words * sizeof(Word), CPUDEV_MEMORY_HUGE_PAGES);
  number(session, buffer.get(), blocks, words);
  return buffer;
}

/// Throws unless each word is `first` plus `step` for each word before it.
void verify(std::string_view what, const Word *data, std::uint64_t words, Word first, Word step) {
  Word differences = 0;
  for (std::uint64_t i = 0; i < words; ++i) {
    differences |= data[i] ^ (first + static_cast<Word>(i) * step);
  }
  if (differences != 0) {
    throw std::runtime_error(fmt::format("the {} gave a wrong result", what));
  }
}

Answers read_answers(std::uint64_t words, std::uint64_t passes) {
  return Answers(static_cast<Word>(words * (words - 1) / 2 * passes));
}

/// Several threads go through all blocks in each repeat. A single thread could take too long for
/// that, so it resumes where it stopped, at blocks that are equally cold.
std::uint64_t least_blocks(const Runner &runner, std::uint64_t blocks) {
  return runner.threads() > 1 ? blocks : 1;
}

Figure read_memory(const Session &session, const Runner &runner, const std::string &name,
                   const Word *data, std::uint64_t blocks) {
  const Kernel kernel = session.kernels.get(name);
  constexpr std::uint64_t passes = 1;
  Answers answers = read_answers(block_words, passes);
  std::uint64_t done = 0;
  Figure better;
  for (const std::uint32_t in_streams : {0U, 1U}) {
    const auto run = [&](std::uint64_t items) {
      const double seconds = runner.launch(kernel, items, data, block_words, blocks, done, passes,
                                           in_streams, answers.blank(items));
      answers.verify(name);
      done += items;
      return seconds;
    };
    const Figure figure = session.measure({run, block_bytes, least_blocks(runner, blocks), blocks,
                                           blocks * block_bytes, runner.threads()});
    better = figure.best > better.best ? figure : better;
  }
  return better;
}

/// `blocks` is the length of each of the three arrays.
Figure triad(const Session &session, const Runner &runner, Word *data, std::uint64_t blocks) {
  const Kernel kernel = session.kernels.get("triad");
  number(session, data, 3 * blocks, block_words);
  std::uint64_t done = 0;
  const auto run = [&](std::uint64_t items) {
    const double seconds = runner.launch(kernel, items, data, block_words, blocks, done);
    done += items;
    return seconds;
  };
  const Figure figure = session.measure({run, 3 * block_bytes, least_blocks(runner, blocks), blocks,
                                         3 * blocks * block_bytes, runner.threads()});
  const auto length = static_cast<Word>(blocks * block_words);
  verify("triad", data, std::min(done, blocks) * block_words,
         length + PEAK_TRIAD_FACTOR * 2 * length, 1 + PEAK_TRIAD_FACTOR);
  return figure;
}

/// The bytes of a cache level that each of `threads` is sure to get; zero if there is no such
/// level.
std::uint64_t cache_share(const Device &device, std::uint32_t level, std::uint32_t threads) {
  std::uint64_t least = 0;
  for (const cpudev_cache &cache : device.list<cpudev_cache>(CPUDEV_DEVICE_INFO_CACHES)) {
    if (cache.level == level && cache.kind != CPUDEV_CACHE_INSTRUCTION && cache.size != 0) {
      const std::uint64_t share = cache.size / std::clamp(cache.cpu_count, 1U, threads);
      least = least == 0 ? share : std::min(least, share);
    }
  }
  return least;
}

/// The words for each thread that fit well into a level and not into the one below, or zero.
std::uint64_t words_for_level(const Session &session, std::uint32_t level, std::uint32_t threads) {
  const std::uint64_t share = cache_share(session.device, level, threads);
  const std::uint64_t below = cache_share(session.device, level - 1, threads);
  std::uint64_t bytes = share / 2;
  if (below != 0) {
    bytes = std::min(std::clamp(bytes, 2 * below, 8 * below), share);
  }
  const std::uint64_t words = std::min(bytes, session.settings.bytes / threads) / sizeof(Word) /
                              PEAK_WORD_MULTIPLE * PEAK_WORD_MULTIPLE;
  return words * sizeof(Word) > below ? words : 0;
}

Figure read_cache(const Session &session, const Runner &runner, std::uint64_t words) {
  const std::string name = "read_16";
  const Kernel kernel = session.kernels.get(name);
  const Buffer buffer = numbered(session, runner.threads(), words);
  // An even count would shift bits out of the checksum.
  const std::uint64_t passes = (4 * block_words / words) | 1;
  Answers answers = read_answers(words, passes);
  const auto run = [&](std::uint64_t items) {
    constexpr std::uint64_t no_ring = 0;
    const double seconds = runner.launch(kernel, items, buffer.get(), words, no_ring, no_ring,
                                         passes, std::uint32_t{0}, answers.blank(items));
    answers.verify(name);
    return seconds;
  };
  return session.measure({.run = run,
                          .amount = static_cast<double>(words * sizeof(Word) * passes),
                          .least_items = runner.threads(),
                          .bytes = runner.threads() * words * sizeof(Word),
                          .busy_threads = runner.threads()});
}

struct Transfer {
  Word *to;
  const Word *from;
  std::size_t bytes;
};

constexpr Word fill_pattern = 0x01020304;

cpudev_status submit_copy(Transfer &copy, cpudev_queue queue, cpudev_event *event) {
  return cpudev_queue_copy(queue, copy.to, copy.from, copy.bytes, 0, nullptr, event);
}

cpudev_status submit_fill(Transfer &fill, cpudev_queue queue, cpudev_event *event) {
  return cpudev_queue_fill(queue, fill.to, &fill_pattern, sizeof fill_pattern, fill.bytes, 0,
                           nullptr, event);
}

cpudev_status submit_memcpy(Transfer &copy, cpudev_queue queue, cpudev_event *event) {
  const auto call = [](void *user) {
    const Transfer &wanted = *static_cast<const Transfer *>(user);
    std::memcpy(wanted.to, wanted.from, wanted.bytes);
    return std::int32_t{0};
  };
  return cpudev_queue_call(queue, call, &copy, nullptr, 0, nullptr, event);
}

/// Each word of the source, if there is one, holds its index.
Figure transfer(const Session &session, const Runner &runner, Transfer what,
                decltype(submit_copy) submit) {
  std::memset(what.to, 0, what.bytes);
  const auto run = [&](std::uint64_t) {
    return runner.time(
        [&](cpudev_queue queue, cpudev_event *event) { return submit(what, queue, event); });
  };
  const Figure figure = session.measure({run, static_cast<double>(what.bytes), 1, 1, what.bytes});
  const bool is_copy = what.from != nullptr;
  verify("transfer", what.to, what.bytes / sizeof(Word), is_copy ? 0 : fill_pattern,
         is_copy ? 1 : 0);
  return figure;
}

} // namespace

void test_memory(Session &session) {
  const std::uint64_t blocks = session.settings.bytes / block_bytes;
  const Buffer buffer = numbered(session, blocks, block_words);
  for (const unsigned width : session.settings.widths) {
    if (const std::string name = fmt::format("read_{}", width); session.kernels.has(name)) {
      session.add_row(fmt::format("width {}", width), [&](const Runner &runner) {
        return read_memory(session, runner, name, buffer.get(), blocks);
      });
    }
  }
  session.add_row("triad", [&](const Runner &runner) {
    return triad(session, runner, buffer.get(), blocks / 3);
  });
}

void test_cache(Session &session) {
  constexpr std::uint32_t last_level = 4;
  for (std::uint32_t level = 1; level <= last_level; ++level) {
    if (cache_share(session.device, level, 1) == 0) {
      continue;
    }
    session.add_row(fmt::format("L{}", level), [&](const Runner &runner) {
      const std::uint64_t words = words_for_level(session, level, runner.threads());
      return words != 0 ? std::optional(read_cache(session, runner, words)) : std::nullopt;
    });
    if (!session.section.rows.back().all_threads) {
      session.add_note(fmt::format("A thread's share of L{}, or of the memory that may be used, "
                                   "would fit into the level below.",
                                   level));
    }
  }
  if (session.section.rows.empty()) {
    session.add_note("Not measured: the machine does not tell the sizes of its caches.");
  }
}

void test_transfer(Session &session) {
  const std::uint64_t blocks = session.settings.bytes / block_bytes / 2;
  const auto bytes = static_cast<std::size_t>(blocks * block_bytes);
  const Buffer huge = numbered(session, blocks, block_words);
  const Buffer ordinary = allocate(session.device, bytes, 0);
  number(session, ordinary.get(), blocks, block_words);

  const auto add = [&](const char *name, Transfer what, decltype(submit_copy) submit) {
    session.add_row(name, [&](const Runner &runner) -> std::optional<Figure> {
      if (submit == submit_memcpy && runner.threads() > 1) {
        return std::nullopt;
      }
      return transfer(session, runner, what, submit);
    });
  };
  add("write", {huge.get(), ordinary.get(), bytes}, submit_copy);
  add("read", {ordinary.get(), huge.get(), bytes}, submit_copy);
  add("memcpy", {ordinary.get(), huge.get(), bytes}, submit_memcpy);
  add("fill", {huge.get(), nullptr, bytes}, submit_fill);
  session.add_note("There is no map or unmap to time: the device's memory is the host's.");
}

} // namespace cli::peak
