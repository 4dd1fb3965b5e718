// Whatever parses as a built-in's overload has a canonical symbol, which means the same. The text
// is the input itself, or what the demangler makes of it.
#include "frontend/demangle.hpp"
#include "ir/builtin.hpp"

#include <cstdlib>

using namespace cpudev::compiler;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  // A symbol can repeat its own parts, so a long one can demangle to gigabytes.
  constexpr std::size_t longest_symbol = 100;
  const llvm::StringRef text(reinterpret_cast<const char *>(data), std::min(size, longest_symbol));
  const std::optional<Overload> overload = Overload::parse(readable_name(text));
  if (!overload) {
    return 0;
  }
  const std::optional<Overload> again =
      Overload::parse(overload->symbol().substr(builtin_prefix.size()));
  if (!again || again->name != overload->name || again->parameters != overload->parameters) {
    std::abort();
  }
  return 0;
}
