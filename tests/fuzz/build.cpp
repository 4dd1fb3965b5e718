// The parsers of a build: its options, its inputs, a manifest, a launch shape, the dependency file,
// and an entry of the cache.
#include "program/build_cache.hpp"
#include "support/limits.hpp"
#include "target/build_options.hpp"
#include "target/input_bundle.hpp"
#include "target/launch_shape.hpp"
#include "target/manifest.hpp"

#include <cstdlib>

using namespace cpudev;
using namespace cpudev::program;
using namespace cpudev::target;

namespace {

void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

/// Accepted options, quoted, give themselves, and none is one that the library alone may pass.
void check_options(std::string_view text) {
  BuildOptions options;
  try {
    options = BuildOptions::parse(text);
  } catch (const Error &) {
    return;
  }
  std::string quoted;
  for (const std::string &argument : options.arguments) {
    require(argument != "-" && argument != "-c" && !argument.starts_with("-o") &&
            !argument.starts_with('@'));
    quoted += " \"";
    for (const char each : argument) {
      quoted += concat(each == '"' || each == '\\' ? "\\" : "", each);
    }
    quoted += '"';
  }
  const BuildOptions again = BuildOptions::parse(quoted);
  constexpr cpudev_build_flags not_passed =
      CPUDEV_BUILD_CREATE_LIBRARY | CPUDEV_BUILD_ENABLE_LINK_OPTIONS;
  require(again.arguments == options.arguments &&
          again.clang_arguments == options.clang_arguments &&
          again.flags() == (options.flags() & ~not_passed));
}

void check_bundle(std::string_view bytes) {
  for (const BundledInput &input : read_bundle(bytes).value_or(std::vector<BundledInput>())) {
    std::string alone;
    add_to_bundle(alone, input);
    const auto again = read_bundle(alone);
    require(again && again->size() == 1 && again->front().name == input.name &&
            again->front().bytes == input.bytes);
  }
}

void check_manifest(std::string_view bytes) {
  if (const auto manifest = Manifest::decode(bytes)) {
    const auto again = Manifest::decode(manifest->encode());
    require(again && again->encode() == manifest->encode());
  }
}

/// The compiler relies on these bounds.
void check_shape(std::string_view text) {
  if (const auto shape = LaunchShape::parse(text)) {
    const auto [x, y, z] = shape->local_size;
    const std::uint64_t items = std::uint64_t{x} * y * z;
    require(shape->rank >= 1 && shape->rank <= 3 && items <= limits::group_size.most &&
            (items != 0) == shape->has_local_size() && LaunchShape::parse(shape->text()) == shape);
  }
}

/// With a true checksum, so that the rest of the entry is read.
void check_entry(std::string_view bytes) {
  const Digest key = Digest::of("key");
  const std::string sealed = concat(bytes, key.then(bytes).view());
  require(!CacheEntry::decode(sealed, Digest::of("another")));
  if (const auto entry = CacheEntry::decode(sealed, key)) {
    require(CacheEntry::decode(entry->encode(key), key) == entry);
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char *>(data), size);
  check_options(text);
  check_bundle(text);
  check_manifest(text);
  check_shape(text);
  check_entry(text);
  for (const std::string &path : parse_prerequisites(text)) {
    require(!path.empty() && path.find('\n') == path.npos);
  }
  return 0;
}
