// --partition, for any subcommand.
#pragma once

#include "command.hpp"
#include "device.hpp"

namespace cli {

class Partition {
public:
  /// The option stores its value in this object.
  Option option(const std::string &purpose);

  /// The parts that the option asks for: none if it was not given, and otherwise at least one.
  std::vector<Device> split(const Device &device) const;

private:
  std::optional<std::string> scheme_;
};

} // namespace cli
