#include "api/program_calls.hpp"
#include "device/platform.hpp"
#include "program/build_cache.hpp"
#include "program/on_demand.hpp"
#include "target/spirv.hpp"

#include <cpudev/build.h>
#include <cpudev/spirv.h>

#include <cstring>
#include <unordered_set>

using namespace cpudev;
using program::BuildRequest;
using program::PublicBuild;

namespace {

/// Reads no further than is needed to refuse the text.
std::string_view read_text(const char *text, const limits::Limit &limit) {
  const std::size_t size = strnlen(text, static_cast<std::size_t>(limit.most) + 1);
  limit.check(size);
  return {text, size};
}

std::string_view read_options(const char *options) {
  return read_text(options != nullptr ? options : "", limits::build_options);
}

std::span<const cpudev_build_input> read_inputs(const cpudev_build_input *inputs,
                                                std::uint32_t count, const char *name) {
  if (count != 0) {
    api::require(inputs, name);
  }
  return {inputs, count};
}

/// Adds its size to `total`.
std::string_view read_input(const cpudev_build_input &input, std::uint64_t &total) {
  if (input.size != 0) {
    api::require(input.data, "the data of a header or object");
  }
  limits::build_bytes.check(input.size);
  limits::build_bytes.check(total += input.size);
  return {static_cast<const char *>(input.data), input.size};
}

std::string_view read_header_name(const char *given) {
  constexpr std::size_t longest = 4096;
  api::require(given, "the name of a header");
  const std::string_view name(given, strnlen(given, longest));
  if (name.empty() || name.size() == longest) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "a header's name is empty or too long: ", name);
  }
  return name;
}

BuildRequest read_request(const cpudev_build_desc &desc) {
  if (desc.kind > CPUDEV_BUILD_ON_DEMAND) {
    fail(CPUDEV_ERROR_INVALID_ENUMERATION, desc.kind, " is not a kind of build");
  }
  if (desc.source == nullptr && desc.object_count == 0) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "there is nothing to build: give a source or objects");
  }
  limits::build_inputs.check(std::uint64_t{desc.header_count} + desc.object_count);
  BuildRequest request;
  request.makes_object = desc.kind == CPUDEV_BUILD_OBJECT;
  if (desc.source != nullptr) {
    request.source = read_text(desc.source, limits::build_bytes);
  }
  request.options = read_options(desc.options);
  std::uint64_t total = request.source.value_or("").size();
  std::unordered_set<std::string_view> names;
  for (const auto &input : read_inputs(desc.headers, desc.header_count, "desc->headers")) {
    const BuildRequest::Header header{read_header_name(input.name), read_input(input, total)};
    limits::build_bytes.check(total += header.name.size());
    if (names.insert(header.name).second) {
      request.headers.push_back(header);
    }
  }
  for (const auto &input : read_inputs(desc.objects, desc.object_count, "desc->objects")) {
    request.objects.push_back(read_input(input, total));
  }
  return request;
}

} // namespace

cpudev_status cpudev_program_build(cpudev_device device, const char *source, const char *options,
                                   cpudev_program *program) {
  return api::guard([&] {
    const host::Machine &machine = api::machine_of(device);
    api::require(source, "source");
    api::require(program, "program");
    cpudev_build_desc desc{};
    desc.source = source;
    desc.options = options;
    *program = {publish(PublicBuild(machine, read_request(desc), false).load(machine))};
  });
}

cpudev_status cpudev_program_build_spirv(cpudev_device device, const void *spirv, size_t size,
                                         const char *options, cpudev_program *program) {
  return api::guard([&] {
    const host::Machine &machine = api::machine_of(device);
    api::require(size != 0 ? spirv : "", "spirv");
    api::require(program, "program");
    const cpudev_build_input module{nullptr, spirv, size};
    cpudev_build_desc desc{};
    desc.options = options;
    desc.objects = &module;
    desc.object_count = 1;
    BuildRequest request = read_request(desc);
    target::check_spirv(request.objects.front());
    *program = {publish(PublicBuild(machine, std::move(request), false).load(machine))};
  });
}

cpudev_status cpudev_build_create(cpudev_device device, const cpudev_build_desc *desc,
                                  cpudev_build *build) {
  return api::guard([&] {
    const host::Machine &machine = api::machine_of(device);
    const cpudev_build_desc &checked = api::read_struct(desc, "desc");
    BuildRequest request = read_request(checked);
    api::require(build, "build");
    *build = {publish(Ref<PublicBuild>::make(machine, std::move(request),
                                             checked.kind == CPUDEV_BUILD_ON_DEMAND))};
  });
}

cpudev_status cpudev_build_parse_options(const char *options, cpudev_build_flags *flags) {
  return api::guard([&] {
    api::require(flags, "flags");
    *flags = target::BuildOptions::parse(read_options(options)).flags();
  });
}

cpudev_status cpudev_build_retain(cpudev_build build) {
  return api::guard([&] { retain_handle<PublicBuild>(build.id); });
}

cpudev_status cpudev_build_release(cpudev_build build) {
  return api::guard([&] { release_handle<PublicBuild>(build.id); });
}

cpudev_status cpudev_build_get_info(cpudev_build build, cpudev_build_info query, size_t size,
                                    void *value, size_t *size_ret) {
  return api::guard([&] {
    const Ref<PublicBuild> built = resolve<PublicBuild>(build.id);
    const api::Reply reply{size, value, size_ret};
    switch (query) {
    case CPUDEV_BUILD_INFO_STATUS:
      return reply(built->status);
    case CPUDEV_BUILD_INFO_LOG:
      return reply(built->log);
    case CPUDEV_BUILD_INFO_OUTPUT:
      return api::deliver(std::as_bytes(std::span(built->stored_output())), size, value, size_ret);
    case CPUDEV_BUILD_INFO_IS_CACHED:
      return reply(cpudev_bool{built->is_cached});
    case CPUDEV_BUILD_INFO_REFERENCE_COUNT:
      return reply(handle_count(*built));
    default:
      fail(CPUDEV_ERROR_INVALID_ENUMERATION, query, " is not a build query");
    }
  });
}

cpudev_status cpudev_program_load_build(cpudev_device device, cpudev_build build,
                                        cpudev_program *program) {
  return api::guard([&] {
    const host::Machine &machine = api::machine_of(device);
    const Ref<PublicBuild> built = resolve<PublicBuild>(build.id);
    api::require(program, "program");
    *program = {publish(built->load(machine))};
  });
}

cpudev_status cpudev_platform_clear_build_cache(cpudev_platform platform) {
  return api::guard(
      [&] { program::BuildCache(device::resolve_platform(platform.id).machine()).clear(); });
}
