# The libraries of test_variants. tests/runtime/program/user_flags builds them too.
set(kernels ${CMAKE_CURRENT_LIST_DIR}/kernels)
set(wanted TARGETS x86-64 x86_64_v2 x86-64-v3 x86-64-v4 aarch64 aarch64+sve aarch64+sve_bits512)
cpudev_add_kernels(variants ${kernels}/sample.c ${kernels}/tripwire.c ${wanted}
                   COMPILE_DEFINITIONS _GNU_SOURCE)
cpudev_add_kernels(linked_c LINKED ${kernels}/sample.c ${wanted})
cpudev_add_kernels(linked_cxx LINKED ${kernels}/inline_kernel.cpp ${kernels}/inline_table.cpp
                   ${wanted})

get_target_property(targets variants CPUDEV_TARGETS)
list(JOIN targets "\",\"" quoted_targets)
set(variant_definitions "TARGETS=\"${quoted_targets}\"")
