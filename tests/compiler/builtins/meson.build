if 'cpudev-cc' not in commands or meson.is_cross_build()
  absent_helpers += 'builtins'
  subdir_done()
endif

definitions = ['-DCLANG="@0@"'.format(clang.full_path()),
               f'-DBUILTINS_TESTS_DIR="@top@/tests/compiler/builtins"']
helpers += {'builtins': declare_dependency(
  compile_args: definitions,
  dependencies: meson.get_compiler('c').find_library('m'),
  link_with: static_library('builtins_support', 'builds.c', 'support.c',
                            c_args: definitions + '-DCOMPILER="@0@"'.format(cpudev_cc.full_path()),
                            dependencies: harness, override_options: test_options))}
