#include "inline_parts.hpp"

CPUDEV_KERNEL(identify, (const char **, target), (int *, edition)) {
  *target = inline_target();
  *edition = Counter<int>::next();
  if (*target != target_of_other_file()) {
    CPUDEV_FAIL("the files of one variant do not share an inline function");
  }
}
