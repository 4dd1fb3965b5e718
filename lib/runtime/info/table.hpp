// Turns rows of queries into a table that can be listed, and searched by id in constant time.
#pragma once

#include "device/device.hpp"
#include "info/answer.hpp"

#include <algorithm>

namespace cpudev::info {

using Getter = Answer (*)(const device::Device &, const host::Machine &);

struct Row {
  cpudev_query query;
  Getter get;
};

struct QueryTable {
  /// The position of a query in `queries` and `getters`. Throws if the id is unknown.
  std::size_t find(std::uint32_t id) const {
    if (id >= positions.size() || queries[positions[id]].id != id) [[unlikely]] {
      fail(CPUDEV_ERROR_INVALID_ENUMERATION, id, " is not a ", subject,
           " query that this library knows");
    }
    return positions[id];
  }

  const char *subject;
  std::span<const cpudev_query> queries;
  std::span<const Getter> getters;
  /// The position of each query, indexed by id. An unused id holds the position of some other
  /// query.
  std::span<const std::uint16_t> positions;
};

template <const auto &rows> class TableOf {
public:
  static constexpr QueryTable view(const char *subject) {
    return {subject, queries, getters, positions};
  }

private:
  template <class T> static constexpr auto column(T Row::*member) {
    std::array<T, std::size(rows)> values{};
    std::ranges::transform(rows, values.begin(), member);
    return values;
  }

  static constexpr auto queries = column(&Row::query);
  static constexpr auto getters = column(&Row::get);
  static_assert(std::ranges::adjacent_find(queries, std::greater_equal{}, &cpudev_query::id) ==
                    queries.end(),
                "rows must be in order of id, and no two may share one");

  static constexpr auto positions = [] {
    std::array<std::uint16_t, queries.back().id + 1> by_id{};
    for (std::size_t i = 0; i < queries.size(); ++i) {
      by_id[queries[i].id] = static_cast<std::uint16_t>(i);
    }
    return by_id;
  }();
};

} // namespace cpudev::info
