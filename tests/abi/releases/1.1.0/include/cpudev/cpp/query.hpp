/// @file
/// Typed queries: how a tag turns the bytes of an answer into a value.
#ifndef CPUDEV_CPP_QUERY_HPP
#define CPUDEV_CPP_QUERY_HPP

#include <cpudev/cpp/handle.hpp>

#include <array>
#include <string>
#include <type_traits>
#include <vector>

CPUDEV_BEGIN_NAMESPACE

namespace detail {

struct allocation;
struct parameter;

/// How a type is read. `source(query, size, value, size_ret)` is a `get_info` call, and `element`
/// is the C type of the answer or of its elements.
template <class T> struct answer {
  static_assert(std::is_trivially_copyable_v<T>);
  using element = T;

  template <class Source> static T read(const Source &source, std::uint32_t query) {
    T value{};
    std::size_t size = 0;
    check(source(query, sizeof(T), static_cast<void *>(&value), &size));
    if (size != sizeof(T)) {
      throw error(status::invalid_size, "query " + std::to_string(query) + " gave " +
                                            std::to_string(size) + " bytes, not " +
                                            std::to_string(sizeof(T)));
    }
    return value;
  }
};

template <class T, class Source> T read(const Source &source, std::uint32_t query) {
  return answer<T>::read(source, query);
}

template <class T> struct answer<std::vector<T>> {
  using element = T[];

  template <class Source> static std::vector<T> read(const Source &source, std::uint32_t query) {
    std::size_t size = 0;
    check(source(query, 0, nullptr, &size));
    std::vector<T> values((size + sizeof(T) - 1) / sizeof(T));
    if (size != 0) {
      check(source(query, values.size() * sizeof(T), values.data(), &size));
    }
    if (size % sizeof(T) != 0) {
      throw error(status::invalid_size, "query " + std::to_string(query) + " gave " +
                                            std::to_string(size) + " bytes, not a multiple of " +
                                            std::to_string(sizeof(T)));
    }
    values.resize(size / sizeof(T));
    return values;
  }
};

template <> struct answer<std::string> {
  using element = char[];

  template <class Source> static std::string read(const Source &source, std::uint32_t query) {
    std::vector<char> text = detail::read<std::vector<char>>(source, query);
    text.push_back('\0');
    return text.data();
  }
};

template <> struct answer<bool> {
  using element = cpudev_bool;

  template <class Source> static bool read(const Source &source, std::uint32_t query) {
    return detail::read<cpudev_bool>(source, query) != 0;
  }
};

/// A conversion makes a tag's result from the answer, which it reads as a `raw<Result>`.
struct as_is {
  template <class Result> using raw = Result;

  template <class Result, class Source>
  static Result read(const Source &source, std::uint32_t query) {
    return detail::read<Result>(source, query);
  }
};

template <class Object, class Raw> struct object_answer {
  using element = Raw;

  template <class Source> static Object read(const Source &source, std::uint32_t query) {
    return Object(retain, detail::read<Raw>(source, query));
  }
};

template <> struct answer<device> : object_answer<device, cpudev_device> {};
template <> struct answer<platform> : object_answer<platform, cpudev_platform> {};

/// The source for a `get_info` function and the arguments that come before its query.
template <class Function, class... Subject> auto source_of(Function *function, Subject... subject) {
  return [=](std::uint32_t query, std::size_t size, void *value, std::size_t *size_ret) {
    return function(subject..., query, size, value, size_ret);
  };
}

/// The text from a function that follows the protocol, but takes no query.
template <class Function, class Subject>
std::string read_text(Function *function, Subject subject) {
  return read<std::string>(
      [=](std::uint32_t, std::size_t size, void *value, std::size_t *size_ret) {
        return function(subject, size, value, size_ret);
      },
      0);
}

inline std::vector<cpudev_query> list_queries(cpudev_status (*list)(const cpudev_query **,
                                                                    std::uint32_t *)) {
  const cpudev_query *queries = nullptr;
  std::uint32_t count = 0;
  check(list(&queries, &count));
  return {queries, queries + count};
}

} // namespace detail

/// A tag: it fixes the kind of object that is asked, the query and the type of the result.
template <class Object, std::uint32_t Id, class Result, class Conversion> struct descriptor {
  using object_type = Object;             ///< What it asks about.
  using return_type = Result;             ///< What `get_info` returns.
  static constexpr std::uint32_t id = Id; ///< The query of the C API, or zero if it needs none.
  /// @cond
  using conversion = Conversion;
  /// @endcond
};

/// The result of `Tag`, if that is a query about an `Object`. Any other tag fails to compile.
template <class Object, class Tag>
using info_result_t =
    std::enable_if_t<std::is_same_v<typename Tag::object_type, Object>, typename Tag::return_type>;

namespace detail {

template <class Tag, class Source> typename Tag::return_type ask(const Source &source) {
  return Tag::conversion::template read<typename Tag::return_type>(source, Tag::id);
}

} // namespace detail

CPUDEV_END_NAMESPACE

#endif
