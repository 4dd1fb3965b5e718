// Choosing the best of several binaries, and loading it as a program.
#pragma once

#include "program/program.hpp"
#include "target/isa.hpp"

namespace cpudev::program {

/// Checks a binary, without running any of it. Exactly one of its sources is set, here and below.
target::Target target_of(const cpudev_binary &binary);

/// `candidates` is not empty.
Ref<Program> load_best(const target::Isa &isa, std::span<const cpudev_binary> candidates);

/// Chooses among the files STEM.TARGET.so.
Ref<Program> load_best_variant(const target::Isa &isa, std::string_view stem);

} // namespace cpudev::program
