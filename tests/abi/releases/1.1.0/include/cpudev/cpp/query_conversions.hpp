/// @file
/// The ways in which a typed result differs from the answer that the C API gives.
#ifndef CPUDEV_CPP_QUERY_CONVERSIONS_HPP
#define CPUDEV_CPP_QUERY_CONVERSIONS_HPP

#include <cpudev/cpp/capabilities.hpp>
#include <cpudev/cpp/query.hpp>
#include <cpudev/cpp/range.hpp>
#include <cpudev/cpp/topology.hpp>

#include <algorithm>
#include <climits>

CPUDEV_BEGIN_NAMESPACE

namespace detail {

/// The base of a conversion that needs only the answer: `Derived::convert<Result>(Raw)`.
template <class Derived, class Raw> struct from {
  template <class Result> using raw = Raw;

  template <class Result, class Source>
  static Result read(const Source &source, std::uint32_t query) {
    return Derived::template convert<Result>(detail::read<Raw>(source, query));
  }

private:
  friend Derived;
  from() = default;
};

struct each_bit : from<each_bit, std::uint32_t> {
  template <class List> static List convert(std::uint32_t bits) {
    List flags;
    for (; bits != 0; bits &= bits - 1) {
      flags.push_back(static_cast<typename List::value_type>(bits & (0U - bits)));
    }
    return flags;
  }
};

/// As each_bit, but empty if the answer to `Gate` is zero.
template <std::uint32_t Gate> struct each_bit_if : each_bit {
  template <class List, class Source> static List read(const Source &source, std::uint32_t query) {
    return detail::read<bool>(source, Gate) ? each_bit::read<List>(source, query) : List{};
  }
};

template <std::uint32_t Mask> struct has_bit : from<has_bit<Mask>, std::uint32_t> {
  template <class> static bool convert(std::uint32_t bits) { return (bits & Mask) != 0; }
};

template <std::uint32_t Mask> struct lacks_bits : from<lacks_bits<Mask>, std::uint32_t> {
  template <class> static bool convert(std::uint32_t bits) { return (bits & Mask) == 0; }
};

template <char Separator> struct split_at : from<split_at<Separator>, std::string> {
  template <class List> static List convert(const std::string &text) {
    List pieces;
    std::size_t begin = 0;
    while ((begin = text.find_first_not_of(Separator, begin)) != std::string::npos) {
      pieces.push_back(text.substr(begin, text.find(Separator, begin) - begin));
      begin += pieces.back().size();
    }
    return pieces;
  }
};

struct widened : from<widened, std::vector<std::uint32_t>> {
  template <class List> static List convert(const std::vector<std::uint32_t> &values) {
    return List(values.begin(), values.end());
  }
};

struct clamped_to_int : from<clamped_to_int, std::size_t> {
  template <class> static std::size_t convert(std::size_t value) {
    return std::min<std::size_t>(value, INT_MAX);
  }
};

template <class> inline constexpr int rank_of = 0;
template <template <int> class Typed, int Rank> inline constexpr int rank_of<Typed<Rank>> = Rank;

template <class T, T Most = ~T{0}> struct axes : from<axes<T, Most>, std::array<T, 3>> {
  template <class Range> static Range convert(std::array<T, 3> sizes) {
    for (T &size : sizes) {
      size = std::min(size, Most);
    }
    return from_c_order<range, rank_of<Range>>(sizes);
  }
};

template <std::size_t Pair> struct progress_at : from<progress_at<Pair>, std::array<progress, 6>> {
  template <class List> static List convert(const std::array<progress, 6> &strongest) {
    List offered;
    for (const progress each :
         {progress::concurrent, progress::parallel, progress::weakly_parallel}) {
      if (each >= std::get<Pair>(strongest)) {
        offered.push_back(each);
      }
    }
    return offered;
  }
};

struct known_schemes : from<known_schemes, std::vector<partition_scheme>> {
  template <class List> static List convert(List schemes) {
    const auto unknown = [](partition_scheme scheme) {
      return scheme < partition_scheme::equally || scheme > partition_scheme::by_core_kind;
    };
    schemes.erase(std::remove_if(schemes.begin(), schemes.end(), unknown), schemes.end());
    return schemes;
  }
};

struct scheme_used : from<scheme_used, std::vector<partition_property>> {
  template <class> static partition_scheme convert(const std::vector<partition_property> &request) {
    return request.empty() ? partition_scheme::no_partition : request[0].scheme;
  }
};

struct domain_used : from<domain_used, std::vector<partition_property>> {
  template <class> static affinity_domain convert(const std::vector<partition_property> &request) {
    return !request.empty() && request[0].scheme == partition_scheme::by_affinity_domain
               ? static_cast<affinity_domain>(request[0].value)
               : affinity_domain::not_applicable;
  }
};

/// False only where the machine has no answer. Any other failure throws.
template <class Source> bool answers(const Source &source, std::uint32_t query) {
  std::size_t size = 0;
  const cpudev_status result = source(query, 0, nullptr, &size);
  if (result == CPUDEV_ERROR_UNSUPPORTED_ENUMERATION) {
    return false;
  }
  check(result);
  return true;
}

struct required_device : as_is {
  template <class Device, class Source>
  static Device read(const Source &source, std::uint32_t query) {
    Device found = answers(source, query) ? detail::read<Device>(source, query) : Device{};
    if (!found) {
      throw error(status::invalid_operation, query == CPUDEV_DEVICE_INFO_PARENT_DEVICE
                                                 ? "the root device has no parent"
                                                 : "the device is no component of another");
    }
    return found;
  }
};

struct devices_or_none {
  template <class> using raw = std::vector<cpudev_device>;

  template <class List, class Source> static List read(const Source &source, std::uint32_t query) {
    List devices;
    if (answers(source, query)) {
      for (const cpudev_device each : detail::read<raw<List>>(source, query)) {
        devices.emplace_back(retain, each);
      }
    }
    return devices;
  }
};

/// For a feature that the C API has no query for. A bad handle is still an error.
struct never : as_is {
  template <class, class Source> static bool read(const Source &source, std::uint32_t) {
    answers(source, CPUDEV_DEVICE_INFO_TYPE);
    return false;
  }
};

} // namespace detail

CPUDEV_END_NAMESPACE

#endif
