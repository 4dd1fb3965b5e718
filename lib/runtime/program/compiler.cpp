#include "program/compiler.hpp"

#include "os/subprocess.hpp"
#include "program/build_includes.hpp"
#include "support/limits.hpp"
#include "target/input_bundle.hpp"

namespace cpudev::program {
namespace {

/// Linux may allow a command line only 128 KiB, with a pointer to each word.
constexpr std::size_t longest_options_as_arguments = 16 << 10;

void add_inputs(const BuildRequest &request, os::Subprocess &process,
                std::vector<std::string> &arguments) {
  std::string bundle;
  for (const auto &[name, text] : request.headers) {
    target::add_to_bundle(bundle, {name, text});
  }
  for (const std::string_view object : request.objects) {
    target::add_to_bundle(bundle, {"", object});
  }
  if (request.source) {
    arguments.emplace_back("-");
  }
  if (!bundle.empty()) {
    arguments.insert(arguments.end(), {"--bundle", process.share(bundle).path});
  }
}

template <class... Parts> void add_to_log(std::string &log, const Parts &...parts) {
  log += concat(log.empty() || log.ends_with('\n') ? "" : "\n", parts..., '\n');
}

} // namespace

Compilation Compiler::run(const BuildRequest &request, const target::BuildOptions &options) const {
  os::Subprocess process;
  // A host that ignores or reaps SIGCHLD loses the exit status, so the compiler also writes it to a
  // file.
  const auto status = process.share();
  const auto output = process.share();
  const auto rule = process.share();
  std::vector<std::string> arguments{path, "--status-file", status.path, "-o", output.path};
  if (request.makes_object) {
    arguments.emplace_back("-c");
  } else {
    arguments.insert(arguments.end(), {"--target", target});
  }
  if (request.source) {
    arguments.insert(arguments.end(), {"-MD", "-MF", rule.path});
  }
  if (request.options.size() <= longest_options_as_arguments) {
    arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
  } else {
    arguments.insert(arguments.end(), {"--options", process.share(request.options).path});
  }
  if (!spirv_translator.empty()) {
    arguments.insert(arguments.end(), {"--translator", spirv_translator});
  }
  add_inputs(request, process, arguments);
  arguments.insert(arguments.end(), request.arguments.begin(), request.arguments.end());
  if (!request.makes_object) {
    arguments.push_back(concat("--jobs=", threads));
  }

  os::Subprocess::Result result = process.run(arguments, request.source.value_or(""),
                                              most_seconds * 1'000'000'000ULL, limits::log_bytes);
  Compilation done;
  done.status = CPUDEV_ERROR_BUILD_FAILED;
  done.log = std::move(result.output);
  if (result.is_output_cut) {
    add_to_log(done.log, "note: the log was cut after ", limits::log_bytes, " bytes");
  }
  const std::string verdict = process.read(status).substr(0, 1);
  if (result.timed_out) {
    done.timed_out = true;
    add_to_log(done.log, "error: the build was stopped after ", most_seconds,
               " s; CPUDEV_BUILD_SECONDS sets that limit");
  } else if (verdict == "0") {
    limits::library_bytes.check(process.size_of(output));
    done.status = CPUDEV_SUCCESS;
    done.output = process.read(output);
    done.included = parse_prerequisites(process.read(rule));
    std::erase_if(done.included, [](const std::string &file) {
      return file.starts_with(os::Subprocess::shared_prefix);
    });
  } else if (verdict == "2") {
    done.status = CPUDEV_ERROR_INVALID_BUILD_OPTIONS;
  } else if (verdict != "1") {
    add_to_log(done.log, "error: ", path, ' ', result.ending, " before it had finished");
  }
  return done;
}

} // namespace cpudev::program
