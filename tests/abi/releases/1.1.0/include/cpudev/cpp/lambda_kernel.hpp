/// @file
/// Kernels made from lambdas.
#ifndef CPUDEV_CPP_LAMBDA_KERNEL_HPP
#define CPUDEV_CPP_LAMBDA_KERNEL_HPP

#include <cpudev/cpp/kernel.hpp>

CPUDEV_BEGIN_NAMESPACE

namespace detail {

template <int Rank, class Body> void for_each_item(const cpudev_group &items, const Body &body) {
  CPUDEV_FOR_EACH_ITEM_IN (items, x, y, z) {
    const std::uint64_t position[]{x, y, z};
    body(from_c_order<id, Rank>(position));
  }
}

} // namespace detail

/// One work-group, as a lambda kernel sees it. It is valid during the call.
template <int Rank> class group {
public:
  /// Views a group of a kernel whose entry is written by hand.
  group(const cpudev_kernel_state &state, const cpudev_group &raw) noexcept
      : state_(state), raw_(raw) {}

  /// Its place among the launch's groups.
  id<Rank> index() const { return detail::from_c_order<id, Rank>(raw_.id); }

  /// The id of its first item.
  id<Rank> first() const { return detail::from_c_order<id, Rank>(raw_.begin); }

  /// Its items on each axis; fewer at the launch's far edge.
  range<Rank> size() const {
    const std::uint64_t items[]{raw_.end[0] - raw_.begin[0], raw_.end[1] - raw_.begin[1],
                                raw_.end[2] - raw_.begin[2]};
    return detail::from_c_order<range, Rank>(items);
  }

  /// Calls `body(id<Rank>)` for each item. The end of one such loop is a barrier to the next.
  template <class Body> void for_each_item(const Body &body) const {
    detail::for_each_item<Rank>(raw_, body);
  }

  /// Whether the launch was cancelled. A long loop may poll this, and return.
  bool cancelled() const noexcept {
    return __atomic_load_n(state_.cancelled, __ATOMIC_RELAXED) != 0;
  }

  /// The rest of what is known: the launch's sizes, the worker index, and its local memory.
  const cpudev_kernel_state &state() const noexcept { return state_; }

private:
  const cpudev_kernel_state &state_;
  const cpudev_group &raw_;
};

/// A lambda kernel's parameter that points to its group's local memory. The argument is a
/// cpudev::local.
template <class T> class local_ptr {
public:
  /// Points to `data`.
  explicit local_ptr(T *data) noexcept : data_(data) {}

  /// The first element.
  T *get() const noexcept { return data_; }

  /// One element.
  T &operator[](std::uint64_t index) const noexcept { return data_[index]; }

private:
  T *data_;
};

/// What make_kernel() cannot tell from a lambda.
struct kernel_options {
  std::string name = "lambda";                   ///< For messages.
  std::vector<std::string> parameter_names = {}; ///< For messages: none, or one for each.
  /// The only group size that works, the fastest axis last; empty if any will do.
  std::vector<std::uint64_t> required_group_size = {};
  std::uint64_t local_memory_size = 0; ///< Bytes that a group needs at its state's `local_memory`.
  std::uint64_t stack_size = 0; ///< Bytes of stack that a call needs, if that is unusually many.
  /// Start groups in the order of their numbers, so that each may wait for those before it.
  bool ordered_groups = false;
};

namespace detail {

/// How a lambda's parameter is stored among the packed arguments.
template <class T> struct slot {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 16,
                "a kernel's parameter must be trivially copyable, and aligned to at most 16 bytes");
  static constexpr argument_type type = type_of<T>;
  static constexpr std::size_t alignment = alignof(T);

  static T read(const cpudev_kernel_state &state, std::size_t offset) {
    return *reinterpret_cast<const T *>(static_cast<const std::byte *>(state.arguments) + offset);
  }
};

template <class T> struct slot<local_ptr<T>> {
  static constexpr argument_type type = type_of<local<T>>;
  static constexpr std::size_t alignment = alignof(std::uint64_t);

  static local_ptr<T> read(const cpudev_kernel_state &state, std::size_t offset) {
    void *memory =
        static_cast<std::byte *>(state.local_memory) + slot<std::uint64_t>::read(state, offset);
    return local_ptr<T>(static_cast<T *>(memory));
  }
};

template <class Body, class Unit, class... Parameters> struct lambda_kernel {
  static constexpr std::size_t count = sizeof...(Parameters);
  static constexpr int rank = std::is_integral_v<Unit> ? 1 : rank_of<Unit>;
  static_assert((std::is_integral_v<Unit> && sizeof(Unit) >= sizeof(std::size_t)) ||
                    std::is_same_v<Unit, id<rank>> || std::is_same_v<Unit, group<rank>>,
                "a kernel's first parameter must be a std::size_t, an id or a group");

  static constexpr std::array<std::size_t, count> offsets = [] {
    const std::array<std::size_t, count> sizes{slot<Parameters>::type.size...};
    const std::array<std::size_t, count> alignments{slot<Parameters>::alignment...};
    std::array<std::size_t, count> placed{};
    for (std::size_t i = 1; i < placed.size(); ++i) {
      placed[i] =
          (placed[i - 1] + sizes[i - 1] + alignments[i] - 1) / alignments[i] * alignments[i];
    }
    return placed;
  }();

  static void run(const cpudev_kernel_state &state, cpudev_group cursor, Parameters... arguments) {
    const Body &body = *static_cast<const Body *>(state.user);
    if constexpr (std::is_same_v<Unit, group<rank>>) {
      while (cpudev_next_group(&cursor)) {
        body(group<rank>(state, cursor), arguments...);
      }
    } else {
      while (cpudev_next_span(&cursor)) {
        for_each_item<rank>(cursor, [&](const id<rank> &item) {
          if constexpr (std::is_integral_v<Unit>) {
            body(static_cast<Unit>(item[0]), arguments...);
          } else {
            body(item, arguments...);
          }
        });
      }
    }
  }

  template <std::size_t... Index>
  static std::int32_t entry(const cpudev_kernel_state *state, std::uint64_t first,
                            std::uint64_t end) {
    if (state->rank != rank) {
      throw error(status::invalid_range, "its rank is " + std::to_string(rank) +
                                             ", and the launch's is " +
                                             std::to_string(state->rank));
    }
    run(*state, cpudev_groups(state, first, end),
        slot<Parameters>::read(*state, offsets[Index])...);
    return 0;
  }

  static cpudev_parameter record(const argument_type &type, std::size_t index,
                                 const kernel_options &options) {
    cpudev_parameter declared{};
    declared.struct_size = sizeof declared;
    declared.kind = static_cast<std::uint32_t>(type.kind);
    declared.offset = static_cast<std::uint32_t>(offsets[index]);
    declared.size = type.size;
    declared.scalar =
        static_cast<std::uint32_t>(type.is_untyped ? scalar_type::other : type.scalar);
    declared.qualifiers = type.is_const ? CPUDEV_QUALIFIER_CONST : 0;
    declared.name = options.parameter_names.empty() ? "" : options.parameter_names[index].c_str();
    declared.element_size =
        type.scalar == scalar_type::other && !type.is_untyped ? type.element_size : 0;
    return declared;
  }

  template <std::size_t... Index>
  static kernel make(Body &&body, const kernel_options &options, std::index_sequence<Index...>) {
    const auto require_size = [](const auto &list, std::size_t size, const char *field) {
      if (!list.empty() && list.size() != size) {
        throw error(status::invalid_value,
                    std::string(field) + " has " + std::to_string(list.size()) +
                        " entries, and the kernel needs " + std::to_string(size));
      }
    };
    require_size(options.parameter_names, count, "parameter_names");
    require_size(options.required_group_size, rank, "required_group_size");

    const std::array<cpudev_parameter, count> records{
        record(slot<Parameters>::type, Index, options)...};
    cpudev_kernel_desc desc{};
    desc.struct_size = sizeof desc;
    desc.parameter_count = count;
    desc.name = options.name.c_str();
    desc.entry = entry<Index...>;
    desc.parameters = records.data();
    std::copy(options.required_group_size.rbegin(), options.required_group_size.rend(),
              desc.required_group_size);
    desc.local_memory_size = options.local_memory_size;
    desc.stack_size = options.stack_size;
    desc.flags = options.ordered_groups ? cpudev_kernel_flags{CPUDEV_KERNEL_ORDERED_GROUPS} : 0;
    return kernel(desc, new Body(std::move(body)), destroy<Body>);
  }
};

template <class Body, class Unit, class... Parameters>
kernel make_kernel(Body body, void (*)(Unit, Parameters...), const kernel_options &options) {
  return lambda_kernel<Body, std::decay_t<Unit>, std::decay_t<Parameters>...>::make(
      std::move(body), options, std::index_sequence_for<Parameters...>{});
}

/// Only its type matters: the call operator's parameters, as those of a plain function.
template <class Class, class... Parameters>
constexpr auto as_function(void (Class::*)(Parameters...) const) -> void (*)(Parameters...) {
  return nullptr;
}

} // namespace detail

/// Makes a kernel of a lambda or function, which lives until the kernel and its launches have gone.
///
/// The first parameter says what one call does: a `std::size_t` or an id for one work-item, or a
/// group for all of a work-group. The rest become the kernel's parameters, so none may be `auto`.
/// The lambda returns nothing and is not `mutable`. If it throws, the launch fails with
/// status::kernel_failed and the exception's `what()`.
template <class Body> kernel make_kernel(Body body, const kernel_options &options = {}) {
  if constexpr (std::is_pointer_v<Body>) {
    return detail::make_kernel(body, body, options);
  } else {
    return detail::make_kernel(std::move(body), detail::as_function(&Body::operator()), options);
  }
}

CPUDEV_END_NAMESPACE

#endif
