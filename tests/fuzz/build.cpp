// The parsers of a build: its options, the compiler's dependency file, and an entry of the cache.
#include "program/build_cache.hpp"
#include "program/build_options.hpp"

#include <cstdlib>

using namespace cpudev;
using namespace cpudev::program;

namespace {

void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

/// Accepted options, quoted, give themselves, and none is one that the library alone may pass.
void check_options(std::string_view text) {
  std::vector<std::string> arguments;
  try {
    arguments = BuildOptions::parse(text).arguments;
  } catch (const Error &) {
    return;
  }
  std::string quoted;
  for (const std::string &argument : arguments) {
    require(argument != "-" && argument != "-c" && !argument.starts_with("-o") &&
            !argument.starts_with('@'));
    quoted += " \"";
    for (const char each : argument) {
      quoted += concat(each == '"' || each == '\\' ? "\\" : "", each);
    }
    quoted += '"';
  }
  require(BuildOptions::parse(quoted).arguments == arguments);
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
  check_entry(text);
  for (const std::string &path : parse_prerequisites(text)) {
    require(!path.empty() && path.find('\n') == path.npos);
  }
  return 0;
}
