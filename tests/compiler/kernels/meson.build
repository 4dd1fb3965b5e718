if 'cpudev-cc' not in commands or meson.is_cross_build()
  absent_helpers += 'cc'
  subdir_done()
endif

definitions = ['-DCOMPILER="@0@"'.format(cpudev_cc.full_path()),
               f'-DCC_TESTS_DIR="@top@/tests/compiler/kernels"']
helpers += {'cc': declare_dependency(compile_args: definitions, link_with: static_library(
  'cc_support', 'support.c', c_args: definitions, dependencies: harness,
  override_options: test_options))}
run_after += {'cc': [cpudev_cc]}
