// From candidates to a program.
#pragma once

#include "host/isa.hpp"
#include "program/program.hpp"

namespace cpudev::program {

/// Checks a binary, without running any of it. Exactly one of its sources is set, here and below.
host::Target target_of(const cpudev_binary &binary);

/// `candidates` is not empty.
Ref<Program> load_best(const host::Isa &isa, std::span<const cpudev_binary> candidates);

/// Chooses among the files STEM.TARGET.so.
Ref<Program> load_best_variant(const host::Isa &isa, std::string_view stem);

} // namespace cpudev::program
