if meson.is_cross_build() or get_option('b_sanitize') != 'none'
  subdir_done()
endif

flags = run_command('pkg-config', '--cflags', '--libs', 'cmocka', 'hwloc', check: true,
                    env: {'PKG_CONFIG_PATH': ':'.join(get_option('pkg_config_path'))})
strictness = get_option('werror') ? ['-Werror'] : []
test('docs', python, kwargs: each_test, args: [
  '-B', files('check_pages.py'),
  '--cc=' + ' '.join(plain['c'] + get_option('c_args') + strictness),
  '--cxx=' + ' '.join(plain['cpp'] + get_option('cpp_args') + strictness), '--',
  harness_library.full_path(), shared_libcpudev.full_path(),
  '-Wl,-rpath,' + fs.parent(shared_libcpudev.full_path()),
  flags.stdout().split(),
], depends: [harness_library, shared_libcpudev])
