if not is_variable('compiler_dep')
  subdir_done()
endif

# It serves the IR tests and those who work on the compiler, and is not installed.
cpudev_opt = executable('cpudev-opt',
  run_command(list_files, meson.current_source_dir(), '*.cpp', check: true).stdout().split(),
  get_option('b_sanitize') == 'none' ? [] : '../cpudev-cc/sanitizer_options.c',
  dependencies: compiler_dep,
  override_options: cpp20,
  build_rpath: llvm_libdir,
  build_by_default: not wanted['tests'].disabled())
