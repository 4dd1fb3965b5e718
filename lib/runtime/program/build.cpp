#include "program/build.hpp"

#include "os/clock.hpp"
#include "os/file_system.hpp"
#include "os/thread.hpp"
#include "program/build_cache.hpp"
#include "program/load.hpp"
#include "support/parse.hpp"
#include "target/spirv.hpp"
#include "target/spirv_translator.hpp"

#include <cpudev/version.h>

namespace cpudev::program {
namespace {

[[noreturn]] void fail_without_compiler(const Settings &settings, std::string_view reason) {
  fail(CPUDEV_ERROR_COMPILER_NOT_AVAILABLE, "building from source needs a compiler, but ", reason,
       settings.compiler.empty() ? "; install the package cpudev-cc, or set CPUDEV_CC"
                                 : "; set CPUDEV_CC to the program of the package cpudev-cc");
}

template <class Test> bool any_text(const BuildRequest &request, Test test) {
  return test(request.source.value_or("")) || test(request.options) ||
         std::ranges::any_of(request.headers, test, &BuildRequest::Header::text);
}

std::string identity_of(const std::string &program) {
  const os::FileFacts file = os::examine_file(program).value_or(os::FileFacts{});
  return concat(file.size, ' ', file.modified_ns, ' ', program);
}

/// The key covers all that the result depends on, except included files, which the entry lists.
Digest key_of(const Compiler &compiler, const BuildRequest &request,
              const target::BuildOptions &options) {
  const auto may_include = [](std::string_view text) { return text.find("include") != text.npos; };
  const bool sees_directory = options.has_debug_info || any_text(request, may_include);
  Digest key = Digest::of(concat(CPUDEV_VERSION, ' ', options.arguments.size(), ' ',
                                 request.arguments.size(), ' ', request.headers.size(),
                                 request.source ? " source " : " ",
                                 request.makes_object ? "object" : compiler.target))
                   .then(identity_of(compiler.path))
                   .then(identity_of(compiler.spirv_translator))
                   .then(sees_directory ? os::real_path(".") : "")
                   .then(request.source.value_or(""));
  for (const std::string &argument : options.arguments) {
    key = key.then(argument);
  }
  for (const std::string &argument : request.arguments) {
    key = key.then(argument);
  }
  for (const auto &[name, text] : request.headers) {
    key = key.then(name).then(text);
  }
  for (const std::string_view object : request.objects) {
    key = key.then(object);
  }
  return key;
}

/// A debugger lists a source only from a file.
void add_source_path(BuildRequest &request, const target::BuildOptions &options,
                     const BuildCache &cache) {
  if (request.source && options.has_debug_info && !options.optimize) {
    if (const std::optional<std::string> path = cache.store_source(*request.source)) {
      request.arguments.insert(request.arguments.end(), {"--source-path", *path});
    }
  }
}

Build find_or_compile(const Compiler &compiler, const host::Machine &machine, BuildRequest request,
                      Origin origin) {
  const BuildCache cache(machine);
  target::BuildOptions options = target::BuildOptions::parse(request.options);
  if (machine.settings.debug) {
    // These come after the caller's options, and so prevail.
    request.arguments.insert(request.arguments.end(), {"-g", "-cl-opt-disable"});
    options.has_debug_info = true;
    options.optimize = false;
  }
  add_source_path(request, options, cache);
  const Digest key = key_of(compiler, request, options);
  Build built;
  built.is_object = request.makes_object;
  std::optional<CacheEntry> entry = cache.find(key);
  bool is_stored = built.is_cached = entry.has_value();
  if (!entry && origin == Origin::cache) {
    built.status = CPUDEV_ERROR_NOT_FOUND;
    return built;
  }
  if (!entry) {
    const std::uint64_t started_ns = os::wall_clock_ns();
    Compilation done = compiler.run(request, options);
    built.status = done.status;
    built.timed_out = done.timed_out;
    entry = CacheEntry{std::move(done.output), std::move(done.log), {}};
    if (done.status == CPUDEV_SUCCESS && !any_text(request, is_volatile)) {
      if (auto watched = watch_includes(done.included, options.include_directories, started_ns)) {
        entry->watched = std::move(*watched);
        is_stored = cache.store(key, *entry);
      }
    }
  }
  built.output = std::move(entry->output);
  built.log = std::move(entry->log);
  // Profilers read symbols only from files. Other builds run from a copy in memory, which
  // truncating the file cannot harm.
  if (is_stored && (options.has_debug_info || machine.settings.profile)) {
    built.file = cache.path_of(key);
  }
  return built;
}

Ref<Program> load_output(const target::Isa &isa, const Build &build) {
  cpudev_binary binary{};
  if (const auto file = os::read_file(build.file, limits::library_bytes.most);
      file && file->facts.is_trusted && file->bytes.starts_with(build.output)) {
    try {
      binary.path = build.file.c_str();
      return load_best(isa, {&binary, 1});
    } catch (const Error &) {
      binary.path = nullptr; // It has just been evicted, or its mount forbids execution.
    }
  }
  binary.image = build.output.data();
  binary.image_size = build.output.size();
  return load_best(isa, {&binary, 1});
}

} // namespace

void Build::check_success() const {
  if (status != CPUDEV_SUCCESS) {
    fail(status, "the build failed: ", parse::trim(log));
  }
}

Build run_build(const host::Machine &machine, const BuildRequest &request, Origin origin) {
  const os::NoCancelScope no_cancel;
  const Settings &settings = machine.settings;
  if (!machine.has_compiler()) {
    fail_without_compiler(settings, settings.compiler.empty()
                                        ? "none is installed beside the library"
                                        : concat('"', settings.compiler, "\" is no program"));
  }
  const bool has_spirv = std::ranges::any_of(request.objects, target::is_spirv);
  if (has_spirv && !machine.runs_spirv()) {
    fail(CPUDEV_ERROR_COMPILER_NOT_AVAILABLE, "building SPIR-V needs a translator; ",
         target::spirv_translator_advice);
  }
  const Compiler compiler{
      machine.build_paths().compiler, has_spirv ? machine.build_paths().spirv_translator : "",
      request.target.empty() ? machine.isa.build_target().name() : std::string(request.target),
      settings.build_seconds, machine.launch_threads};
  try {
    // The compiler gets none of our environment. As an option, a setting is in the cache's key,
    // and yields to the caller's own.
    std::string options(request.options);
    if (machine.sub_group_size != target::default_sub_group_size) {
      options = concat("--sub-group-size=", machine.sub_group_size, ' ', options);
    }
    if (machine.checking.checks != 0) {
      options = concat("--check=", target::text_of_checks(machine.checking.checks), ' ', options);
    }
    BuildRequest with_setting = request;
    with_setting.options = options;
    return find_or_compile(compiler, machine, std::move(with_setting), origin);
  } catch (const Error &error) {
    if (error.status() == CPUDEV_ERROR_NOT_FOUND) {
      fail_without_compiler(settings, error.what());
    }
    if (error.status() != CPUDEV_ERROR_INVALID_BUILD_OPTIONS) {
      throw;
    }
    Build refused;
    refused.status = error.status();
    refused.log = concat("error: ", error.what(), '\n');
    return refused;
  }
}

Ref<Program> load_library(const target::Isa &isa, const Build &build) {
  const os::NoCancelScope no_cancel;
  build.check_success();
  if (build.is_object) {
    fail(CPUDEV_ERROR_INVALID_OPERATION, "the build made an object; link it into a program first");
  }
  return load_output(isa, build);
}

} // namespace cpudev::program
