#include "inline_parts.hpp"

const char *target_of_other_file() { return inline_target(); }

CPUDEV_DECLARE_KERNEL(identify);
CPUDEV_LIBRARY(&identify_kernel)
