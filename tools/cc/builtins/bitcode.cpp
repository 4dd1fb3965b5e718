#include "bitcode.hpp"

asm(".pushsection .rodata\n"
    ".balign 8\n"
    "cpudev_builtins_begin:\n"
    ".incbin \"" CPUDEV_BUILTINS_BITCODE "\"\n"
    "cpudev_builtins_end:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char cpudev_builtins_begin[], cpudev_builtins_end[];

namespace cpudev::cc {

std::string_view builtins_bitcode() { return {cpudev_builtins_begin, cpudev_builtins_end}; }

} // namespace cpudev::cc
