/// @file
/// Building OpenCL C at run time.
#ifndef CPUDEV_CPP_BUILD_HPP
#define CPUDEV_CPP_BUILD_HPP

#include <cpudev/cpp/device.hpp>

CPUDEV_BEGIN_NAMESPACE

/// What a build makes.
enum class build_kind : std::uint32_t {
  program = CPUDEV_BUILD_PROGRAM, ///< A kernel library for the device's CPU.
  object = CPUDEV_BUILD_OBJECT,   ///< An object, for any CPU, to be an input of later builds.
  /// A program whose kernels are each compiled at their first launch.
  on_demand = CPUDEV_BUILD_ON_DEMAND,
};

/// Build options that the caller must act on, since the compiler's output does not record them.
enum class build_flag : std::uint32_t {
  flush_to_zero = CPUDEV_BUILD_FLUSH_TO_ZERO,   ///< Subnormals may be flushed.
  partial_groups = CPUDEV_BUILD_PARTIAL_GROUPS, ///< Groups may be partial.
  argument_info = CPUDEV_BUILD_ARGUMENT_INFO,   ///< The names and types of parameters are wanted.
  create_library = CPUDEV_BUILD_CREATE_LIBRARY, ///< A link is to make a library.
  /// The options of a later link may change that library.
  enable_link_options = CPUDEV_BUILD_ENABLE_LINK_OPTIONS,
  uniform_groups = CPUDEV_BUILD_UNIFORM_GROUPS, ///< Groups are whole, even in SPIR-V.
};

/// What to build: a source, objects to link, or both.
struct build_request {
  build_kind kind = build_kind::program; ///< What to make.
  std::optional<std::string> source;     ///< OpenCL C.
  std::string options;                   ///< OpenCL's build options.
  /// Names and texts that `#include` finds before any file.
  std::vector<std::pair<std::string, std::string>> headers;
  /// Outputs of builds of build_kind::object, or SPIR-V modules.
  std::vector<std::vector<std::byte>> objects;
};

/// Throws status::invalid_binary or status::unsupported_format unless a SPIR-V module is whole, and
/// of a kind that the device runs. This needs no compiler.
inline void check_spirv(const std::vector<std::byte> &spirv) {
  check(cpudev_spirv_check(spirv.data(), spirv.size()));
}

/// Writes a specialization constant into a SPIR-V module. May throw status::not_found, or
/// status::invalid_size if the constant's type has another size.
template <class T>
void set_spirv_constant(std::vector<std::byte> &spirv, std::uint32_t id, const T &value) {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                "give a number or a bool");
  check(cpudev_spirv_set_constant(spirv.data(), spirv.size(), id, &value, sizeof value));
}

namespace detail {

/// The C API would stop at a NUL, and build only the text before it.
inline const char *whole_text(const std::string &text, const char *what) {
  if (text.find('\0') != std::string::npos) {
    throw error(status::invalid_value, std::string("there is a NUL in ") + what);
  }
  return text.c_str();
}

} // namespace detail

/// The result of a build. program::load_build() loads it.
class build : public handle<cpudev_build, cpudev_build_retain, cpudev_build_release> {
public:
  using handle::handle;

  /// Runs the compiler, unless the cache has the result. A fault in the source or the options does
  /// not throw: see build_info::status. May throw status::compiler_not_available.
  build(const device &where, const build_request &request)
      : handle(adopt, create(where, request)) {}

  /// Reads options exactly as a build would, with no compiler. May throw
  /// status::invalid_build_options.
  static std::vector<build_flag> parse_options(const std::string &options) {
    cpudev_build_flags flags = 0;
    check(cpudev_build_parse_options(detail::whole_text(options, "the options"), &flags));
    std::vector<build_flag> listed;
    for (; flags != 0; flags &= flags - 1) {
      listed.push_back(static_cast<build_flag>(flags & ~(flags - 1)));
    }
    return listed;
  }

  /// Answers a query from #cpudev::build_info.
  template <class Tag> info_result_t<build, Tag> get_info() const {
    return detail::ask<Tag>(detail::source_of(cpudev_build_get_info, get()));
  }

private:
  static cpudev_build create(const device &where, const build_request &request) {
    std::vector<cpudev_build_input> inputs;
    inputs.reserve(request.headers.size() + request.objects.size());
    for (const auto &[name, text] : request.headers) {
      inputs.push_back({detail::whole_text(name, "a header's name"), text.data(), text.size()});
    }
    for (const std::vector<std::byte> &object : request.objects) {
      inputs.push_back({nullptr, object.data(), object.size()});
    }
    cpudev_build_desc desc{};
    desc.struct_size = sizeof desc;
    desc.kind = static_cast<cpudev_build_kind>(request.kind);
    desc.source = request.source ? detail::whole_text(*request.source, "the source") : nullptr;
    desc.options = detail::whole_text(request.options, "the options");
    desc.headers = inputs.data();
    desc.objects = inputs.data() + request.headers.size();
    desc.header_count = detail::count_of(request.headers.size());
    desc.object_count = detail::count_of(request.objects.size());
    cpudev_build made{};
    check(cpudev_build_create(where.get(), &desc, &made));
    return made;
  }
};

CPUDEV_END_NAMESPACE

#endif
