// Sorting, hashing and number theory.
#include "suites/kernels/workload.hpp"

#include <array>
#include <bit>
#include <functional>

namespace {

void bitonic_sort(Job &job) {
  constexpr uint32_t n = 1 << 16;
  auto keys = random_values<uint32_t>(n, 0, 0x1p32);
  const auto out = job.output<uint32_t>(n);
  job.add_copy(job.input(keys), out);
  for (uint32_t block = 2; block <= n; block *= 2) {
    for (uint32_t distance = block / 2; distance > 0; distance /= 2) {
      job.add_launch({{n}}, out, block, distance);
    }
  }
  std::sort(keys.begin(), keys.end());
  expect(job.result(out), 0, [&](int i) { return keys[i]; });
}

std::array<uint32_t, 5> sha1_of_block(const uint32_t *block) {
  constexpr uint32_t constants[] = {0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6};
  constexpr std::array<uint32_t, 5> start = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476,
                                             0xC3D2E1F0};
  uint32_t w[80];
  auto state = start;
  for (int t = 0; t < 80; ++t) {
    w[t] = t < 16 ? block[t] : std::rotl(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
    const auto [a, b, c, d, e] = state;
    const uint32_t mixes[] = {d ^ (b & (c ^ d)), b ^ c ^ d, (b & c) | (d & (b | c)), b ^ c ^ d};
    const uint32_t next = std::rotl(a, 5) + mixes[t / 20] + e + constants[t / 20] + w[t];
    state = {next, a, std::rotl(b, 30), c, d};
  }
  std::transform(state.begin(), state.end(), start.begin(), state.begin(), std::plus());
  return state;
}

void sha1(Job &job) {
  constexpr size_t n = 1 << 16;
  const auto blocks = random_values<uint32_t>(16 * n, 0, 0x1p32);
  const auto out = job.output<uint32_t>(5 * n);
  job.add_launch({{n}, {64}}, job.input(blocks), out);
  std::array<uint32_t, 5> digest = {};
  expect(job.result(out), 0, [&](size_t i) {
    if (i % 5 == 0) {
      digest = sha1_of_block(&blocks[i / 5 * 16]);
    }
    return digest[i % 5];
  });
}

void crc32(Job &job) {
  constexpr size_t n = 40'000, length = 100;
  std::vector<uint32_t> table(256);
  for (uint32_t byte = 0; byte < 256; ++byte) {
    table[byte] = byte;
    for (int bit = 0; bit < 8; ++bit) {
      table[byte] = (table[byte] >> 1) ^ (table[byte] % 2 * 0xEDB88320);
    }
  }
  const auto records = random_values<uint8_t>(n * length, 0, 256);
  const auto out = job.output<uint32_t>(n);
  job.add_launch({{n}}, job.input(records), uint32_t{length}, job.input(table), out);
  expect(job.result(out), 0, [&](size_t record) {
    uint32_t crc = ~0U;
    for (const uint8_t byte : std::span(records).subspan(record * length, length)) {
      crc = table[(crc ^ byte) % 256] ^ (crc >> 8);
    }
    return ~crc;
  });
}

void collatz(Job &job) {
  constexpr size_t n = 100'000;
  const auto out = job.output<uint32_t>(n);
  job.add_launch({{n}}, out);
  expect(job.result(out), 0, [](int i) {
    int steps = 0;
    for (uint64_t value = i + 1; value != 1; ++steps) {
      value = value % 2 == 0 ? value / 2 : 3 * value + 1;
    }
    return steps;
  });
}

} // namespace

std::span<const Workload> integer_workloads() {
  static constexpr Workload workloads[] = {
      {"bitonic_sort", bitonic_sort}, {"sha1", sha1}, {"crc32", crc32}, {"collatz", collatz}};
  return workloads;
}
