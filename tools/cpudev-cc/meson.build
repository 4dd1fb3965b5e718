if not is_variable('compiler_dep')
  subdir_done()
endif

cpudev_cc = executable('cpudev-cc',
  run_command(list_files, meson.current_source_dir(), '*.cpp', check: true).stdout().split(),
  get_option('b_sanitize') == 'none' ? [] : 'sanitizer_options.c',
  dependencies: compiler_dep,
  override_options: cpp20,
  build_rpath: llvm_libdir,
  # The loader may not know LLVM's folder. In a cross build, it has another path at run time.
  install_rpath: prefix == '/usr' or meson.is_cross_build() ? '' : llvm_libdir,
  install: true)
installed_targets += cpudev_cc
commands += {'cpudev-cc': cpudev_cc}
meson.override_find_program('cpudev-cc', cpudev_cc)
