/// @file
/// Checking a launch's arguments against the parameters that its kernel declares.
#ifndef CPUDEV_CPP_ARGUMENTS_HPP
#define CPUDEV_CPP_ARGUMENTS_HPP

#include <cpudev/cpp/handle.hpp>
#include <cpudev/cpp/parameter.hpp>

#include <array>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

CPUDEV_BEGIN_NAMESPACE

/// The argument for a local-memory parameter: each group gets `count` uninitialised `T`s.
template <class T = std::byte> class local {
public:
  /// Room for `count` elements.
  explicit constexpr local(std::size_t count) noexcept : count_(count) {}

  /// The number of elements.
  constexpr std::size_t size() const noexcept { return count_; }

private:
  std::size_t count_;
};

namespace detail {

template <class T> std::size_t bytes_in(std::size_t count) {
  if (count > SIZE_MAX / sizeof(T)) {
    throw error(status::invalid_size, std::to_string(count) + " elements of " +
                                          std::to_string(sizeof(T)) + " bytes overflow a size_t");
  }
  return count * sizeof(T);
}

} // namespace detail

/// The argument for a pointer parameter, with the bounds that a checked kernel must keep within.
/// Elements that are const must not be written. Since 1.1.
template <class T> class extent {
public:
  /// The `count` elements at `first`.
  extent(T *first, std::size_t count)
      : raw_{first, detail::bytes_in<T>(count),
             std::is_const_v<T> ? cpudev_extent_flags{CPUDEV_EXTENT_READ_ONLY} : 0, 0} {}

  /// As the C API takes it.
  const cpudev_extent &to_c() const noexcept { return raw_; }

private:
  cpudev_extent raw_;
};

namespace detail {

template <class T> constexpr scalar_type scalar_of() {
  using plain = std::remove_cv_t<std::remove_all_extents_t<T>>;
  if constexpr (std::is_enum_v<plain>) {
    return scalar_of<std::underlying_type_t<plain>>();
  } else {
    return static_cast<scalar_type>(cpudev_type_<plain>::scalar);
  }
}

/// Zero for `void` and for a type that is only declared.
template <class T, class = void> inline constexpr std::size_t size_if_known = 0;
template <class T>
inline constexpr std::size_t
    size_if_known<T, std::enable_if_t<std::is_object_v<T>, std::void_t<decltype(sizeof(T))>>> =
        sizeof(T);

/// The size of the scalars that `T` is a flat run of, or 0 if it is a struct.
template <class T>
inline constexpr std::size_t flat_scalar_size = std::is_scalar_v<T> ? size_if_known<T> : 0;
template <class T, std::size_t N>
inline constexpr std::size_t flat_scalar_size<T[N]> = flat_scalar_size<T>;
template <class T, std::size_t N>
inline constexpr std::size_t flat_scalar_size<std::array<T, N>> = flat_scalar_size<T>;

/// What is known of an argument when the program is compiled.
struct argument_type {
  parameter_kind kind;
  scalar_type scalar;       // Of the value, or of what it points to.
  std::uint32_t size;       // Of its slot.
  bool is_const;            // It points to const.
  bool is_untyped;          // It points to void or to bytes.
  bool is_compound;         // It is, or points to, a type of the program's own.
  std::size_t element_size; // Of what it points to, or 0.
  std::size_t scalar_size;  // Of the scalars in that, or 0 in a struct.
};

template <class T> constexpr argument_type describe(parameter_kind kind, std::size_t size) {
  using plain = std::remove_cv_t<T>;
  return {kind,
          scalar_of<T>(),
          static_cast<std::uint32_t>(size),
          kind == parameter_kind::pointer && std::is_const_v<T>,
          std::is_void_v<plain> ||
              (kind != parameter_kind::value && std::is_same_v<plain, std::byte>),
          scalar_of<T>() == scalar_type::other || std::is_enum_v<plain>,
          kind == parameter_kind::value ? 0 : size_if_known<T>,
          flat_scalar_size<plain>};
}

template <class T>
inline constexpr argument_type type_of = describe<T>(parameter_kind::value, sizeof(T));
template <class T>
inline constexpr argument_type type_of<T *> = describe<T>(parameter_kind::pointer, sizeof(void *));
template <class T>
inline constexpr argument_type type_of<local<T>> =
    describe<T>(parameter_kind::local, sizeof(std::uint64_t));
template <class T> inline constexpr argument_type type_of<buffer<T>> = type_of<T *>;
template <class T> inline constexpr argument_type type_of<extent<T>> = type_of<T *>;

template <class> inline constexpr bool is_buffer = false;
template <class T> inline constexpr bool is_buffer<buffer<T>> = true;

struct parameter {
  parameter_kind kind;
  scalar_type scalar;
  std::uint32_t size;
  std::uint32_t lanes;
  std::uint64_t element_size;
  bool is_const;
  std::string name;
  std::string type_name;

  /// Whether C++ has no arithmetic type for the scalar, so that a struct of the right size must
  /// serve.
  bool is_compound() const noexcept {
    return lanes > 1 || scalar == scalar_type::other || scalar == scalar_type::float16 ||
           scalar > scalar_type::boolean;
  }

  /// Zero unless it is a known scalar.
  std::size_t scalar_size() const noexcept {
    constexpr std::array<std::uint8_t, 13> sizes{0, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8, 1};
    const auto index = static_cast<std::size_t>(scalar);
    return index < sizes.size() ? sizes[index] : 0;
  }

  /// Whether the argument's element size suits the kernel, which would otherwise overrun the array
  /// or misread it. `may_be_one` is false if there are known to be several.
  bool lines_up_with(const argument_type &given, bool may_be_one) const noexcept {
    const std::size_t step = given.element_size;
    if (step == element_size || element_size == 0 || given.is_untyped || step % element_size == 0) {
      return true;
    }
    if (scalar != scalar_type::other) {
      return step == scalar_size();
    }
    // A struct may be stored as scalars, or be the start of one larger object.
    return step == given.scalar_size || (given.scalar_size != 0 && element_size % step == 0) ||
           (may_be_one && step > element_size);
  }

  bool accepts(const argument_type &given) const noexcept {
    if (kind != given.kind || size != given.size) {
      return false;
    }
    if (kind == parameter_kind::value) {
      return is_compound() ? given.is_compound : scalar == given.scalar;
    }
    return (is_const || !given.is_const) &&
           (scalar == given.scalar || scalar == scalar_type::other || given.is_untyped ||
            (given.is_compound && is_compound()));
  }
};

inline std::string spell(parameter_kind kind, scalar_type scalar, std::uint32_t size,
                         bool is_const) {
  constexpr std::array names{"void",    "int8_t",   "uint8_t", "int16_t",  "uint16_t",
                             "int32_t", "uint32_t", "int64_t", "uint64_t", "half",
                             "float",   "double",   "bool"};
  const auto index = static_cast<std::size_t>(scalar);
  const bool is_named = index != 0 && index < names.size();
  if (kind == parameter_kind::value) {
    return is_named ? names[index] : "a value of " + std::to_string(size) + " bytes";
  }
  const std::string element = is_named ? names[index] : "another type";
  return kind == parameter_kind::local
             ? "local memory of " + element
             : (is_const ? "a pointer to const " : "a pointer to ") + element;
}

/// A kernel's name and parameters, read once so that a launch makes no query.
struct signature {
  std::string name;
  std::vector<parameter> parameters;

  std::string label(std::size_t index) const {
    const std::string &declared = parameters[index].name;
    return "parameter " + std::to_string(index) + (declared.empty() ? "" : " '" + declared + "'");
  }

  [[noreturn, gnu::cold, gnu::noinline]] void reject_count(std::size_t given) const {
    std::string text = "kernel '" + name + "' takes " + std::to_string(parameters.size()) +
                       " arguments, and was given " + std::to_string(given);
    if (given < parameters.size()) {
      text += ": " + label(given) + " is missing";
    } else if (!parameters.empty()) {
      text += ": the last is " + label(parameters.size() - 1);
    }
    throw error(status::invalid_arguments, text);
  }

  [[noreturn, gnu::cold, gnu::noinline]] void reject(std::size_t index,
                                                     const std::string &given) const {
    const parameter &wanted = parameters[index];
    std::string type = spell(wanted.kind, wanted.scalar, wanted.size, wanted.is_const);
    if (!wanted.type_name.empty() && wanted.type_name != type) {
      type = wanted.kind == parameter_kind::value
                 ? wanted.type_name + " (" + std::to_string(wanted.size) + " bytes)"
                 : (wanted.kind == parameter_kind::local ? "local " : "") + wanted.type_name;
    }
    throw error(status::invalid_arguments, "kernel '" + name + "' takes " + type + " for " +
                                               label(index) + ", and was given " + given);
  }

  [[noreturn, gnu::cold, gnu::noinline]] void reject(std::size_t index,
                                                     const argument_type &given) const {
    reject(index, spell(given.kind, given.scalar, given.size, given.is_const));
  }

  [[noreturn, gnu::cold, gnu::noinline]] void reject_elements(std::size_t index,
                                                              const argument_type &given) const {
    reject(index, spell(given.kind, given.scalar, given.size, given.is_const) +
                      ", whose elements have " + std::to_string(given.element_size) +
                      " bytes and not " + std::to_string(parameters[index].element_size));
  }
};

/// Turns arrays and `nullptr` into pointers, and passes anything else on.
template <class T> decltype(auto) lower(T &argument) {
  if constexpr (std::is_array_v<T>) {
    return &argument[0];
  } else if constexpr (std::is_null_pointer_v<T>) {
    return static_cast<void *>(nullptr);
  } else {
    return std::as_const(argument);
  }
}

template <class T> cpudev_argument to_argument(const T &value) {
  static_assert(std::is_trivially_copyable_v<T>,
                "an argument must be trivially copyable: for a container, pass its data()");
  return {std::addressof(value), type_of<T>.size};
}

template <class T> cpudev_argument to_argument(const local<T> &memory) {
  return {nullptr, bytes_in<T>(memory.size())};
}

template <class T> cpudev_argument to_argument(const extent<T> &elements) {
  return {&elements.to_c(), sizeof(cpudev_extent)};
}

template <class T> cpudev_argument to_argument(const buffer<T> &memory) {
  return {&memory.data_, sizeof(void *)};
}

template <class T>
cpudev_argument bind(const signature &declared, std::size_t index, const T &argument) {
  if (!declared.parameters[index].accepts(type_of<T>)) {
    declared.reject(index, type_of<T>);
  }
  bool may_be_one = true;
  if constexpr (is_buffer<T>) {
    if (!argument) {
      declared.reject(index, "a null buffer");
    }
    may_be_one = argument.size() <= 1;
  }
  if (!declared.parameters[index].lines_up_with(type_of<T>, may_be_one)) {
    declared.reject_elements(index, type_of<T>);
  }
  return detail::to_argument(argument);
}

/// Has the launch share in the ownership of the arguments that are buffers.
template <class... Arguments>
void keep_buffers(cpudev_launch &launch, const Arguments &...arguments) {
  if constexpr ((is_buffer<Arguments> || ...)) {
    const auto share = [](const auto &argument) {
      if constexpr (is_buffer<std::decay_t<decltype(argument)>>) {
        return argument;
      } else {
        return nullptr;
      }
    };
    using kept = std::tuple<decltype(share(arguments))...>;
    launch.keep_alive = new kept(share(arguments)...);
    launch.destroy = destroy<kept>;
  }
}

} // namespace detail

CPUDEV_END_NAMESPACE

#endif
