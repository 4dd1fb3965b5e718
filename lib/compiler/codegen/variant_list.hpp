// The list of linked-in tables that cpudev_program_load_linked() takes.
#pragma once

#include "ir/machine.hpp"

#include <span>

namespace cpudev::compiler {

/// An ELF object that defines `symbol` as the addresses of `tables`, and a null.
std::string variant_list(const std::string &symbol, std::span<const std::string> tables,
                         const Machine &machine);

} // namespace cpudev::compiler
