if 'cpudev-cc' not in commands or meson.is_cross_build()
  subdir_done()
endif

if get_option('b_sanitize') == 'none'
  test('cpudev-cc_linkage', find_program('sh'), kwargs: each_test,
       args: [files('linkage.sh'), cpudev_cc, shared_libcpudev])
  test('cpudev-cc_launchers', find_program('sh'), kwargs: each_test,
       args: [files('launchers.sh'), cpudev_cc, shared_libcpudev])
endif
if cmake.found()
  test('cpudev-cc_add_kernels', find_program('sh'), kwargs: each_test,
       args: [files('add_kernels.sh'), cpudev_cc, shared_libcpudev])
endif
