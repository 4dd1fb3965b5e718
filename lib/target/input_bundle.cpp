#include "target/input_bundle.hpp"

#include "support/parse.hpp"
#include "support/text.hpp"

namespace cpudev::target {

void add_to_bundle(std::string &bundle, const BundledInput &input) {
  bundle += concat(input.name, '\0', input.bytes.size(), '\0');
  bundle += input.bytes;
}

std::optional<std::vector<BundledInput>> read_bundle(std::string_view bundle) {
  std::vector<BundledInput> inputs;
  while (!bundle.empty()) {
    const std::string_view name = parse::take_until(bundle, '\0');
    const auto size = parse::number(parse::take_until(bundle, '\0'));
    if (!size || *size > bundle.size()) {
      return std::nullopt;
    }
    inputs.push_back({name, bundle.substr(0, static_cast<std::size_t>(*size))});
    bundle.remove_prefix(inputs.back().bytes.size());
  }
  return inputs;
}

} // namespace cpudev::target
