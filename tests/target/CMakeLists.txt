cpudev_add_test(target_isa SOURCES isa.cpp INTERNAL)
target_link_options(test_target_isa PRIVATE LINKER:--wrap=syscall)
