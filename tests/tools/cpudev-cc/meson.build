if 'cpudev-cc' in commands and cmake.found() and not meson.is_cross_build()
  test('cpudev-cc_add_kernels', find_program('sh'), kwargs: each_test,
       args: [files('add_kernels.sh'), cpudev_cc, shared_libcpudev])
endif
