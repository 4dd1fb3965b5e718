/// @file
/// Kernels.
#ifndef CPUDEV_CPP_KERNEL_HPP
#define CPUDEV_CPP_KERNEL_HPP

#include <cpudev/cpp/arguments.hpp>
#include <cpudev/cpp/object_info.hpp>

CPUDEV_BEGIN_NAMESPACE

namespace detail {
struct launcher;
}

/// A function that runs work-groups. It comes from a program, from make_kernel() or from a
/// description, and runs on any device.
class kernel : public handle<cpudev_kernel, cpudev_kernel_retain, cpudev_kernel_release> {
public:
  /// The null handle.
  kernel() noexcept = default;

  /// Takes over a reference.
  kernel(adopt_t, cpudev_kernel raw) : handle(adopt, raw), signature_(read_signature()) {}

  /// Adds a reference.
  kernel(retain_t, cpudev_kernel raw) : handle(retain, raw), signature_(read_signature()) {}

  /// From a description, such as the `name_kernel` of a CPUDEV_KERNEL(). See
  /// cpudev_kernel_create().
  explicit kernel(const cpudev_kernel_desc &desc, void *user = nullptr,
                  cpudev_destructor_fn destroy = nullptr)
      : kernel(adopt, create(desc, user, destroy)) {}

  /// Answers a query from #cpudev::kernel_info.
  template <class Tag> info_result_t<kernel, Tag> get_info() const {
    return detail::ask<Tag>(detail::source_of(cpudev_kernel_get_info, get()));
  }

  /// Answers a query from #cpudev::parameter_info about the parameter at `index`.
  template <class Tag>
  info_result_t<detail::parameter, Tag> get_parameter_info(std::uint32_t index) const {
    return detail::ask<Tag>(detail::source_of(cpudev_kernel_get_parameter_info, get(), index));
  }

private:
  friend detail::launcher;

  static cpudev_kernel create(const cpudev_kernel_desc &desc, void *user,
                              cpudev_destructor_fn destroy) {
    cpudev_kernel raw{};
    check(cpudev_kernel_create(&desc, user, destroy, &raw));
    return raw;
  }

  detail::parameter read_parameter(std::uint32_t index) const {
    namespace tag = parameter_info;
    const auto qualifiers = get_parameter_info<tag::qualifiers>(index);
    const bool is_const =
        std::count(qualifiers.begin(), qualifiers.end(), qualifier::is_const) != 0 ||
        get_parameter_info<tag::address_space>(index) == address_space::constant_space;
    return {
        get_parameter_info<tag::kind>(index),         get_parameter_info<tag::scalar>(index),
        get_parameter_info<tag::size>(index),         get_parameter_info<tag::lanes>(index),
        get_parameter_info<tag::element_size>(index), is_const,
        get_parameter_info<tag::name>(index),         get_parameter_info<tag::type_name>(index)};
  }

  std::shared_ptr<const detail::signature> read_signature() const {
    if (!*this) {
      return nullptr;
    }
    auto declared = std::make_shared<detail::signature>();
    declared->name = get_info<kernel_info::name>();
    const std::uint32_t count = get_info<kernel_info::num_parameters>();
    for (std::uint32_t index = 0; index < count; ++index) {
      declared->parameters.push_back(read_parameter(index));
    }
    return declared;
  }

  std::shared_ptr<const detail::signature> signature_;
};

namespace detail {

struct launcher {
  /// Checks the arguments, and returns `run(launch)`.
  template <class Run, class... Arguments>
  static auto call(const Run &run, const kernel &code, const nd_range &items,
                   const Arguments &...arguments) {
    if (!code) {
      throw error(status::invalid_null_handle, "the kernel is null");
    }
    const signature &declared = *code.signature_;
    if (declared.parameters.size() != sizeof...(Arguments)) {
      declared.reject_count(sizeof...(Arguments));
    }
    [[maybe_unused]] std::size_t index = 0;
    const std::array<cpudev_argument, sizeof...(Arguments)> bound{
        detail::bind(declared, index++, arguments)...};
    cpudev_launch launch = items.to_c();
    launch.kernel = code.get();
    launch.arguments = bound.data();
    launch.argument_count = sizeof...(Arguments);
    return run(launch);
  }
};

} // namespace detail

CPUDEV_END_NAMESPACE

#endif
