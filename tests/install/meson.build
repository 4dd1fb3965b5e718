if fs.is_absolute(get_option('libdir')) or fs.is_absolute(get_option('includedir'))
  message('The installation is not tested: its folders are absolute, so it cannot move')
  subdir_done()
endif
# The consumers are built as a user's are: natively, and without sanitizers.
if meson.is_cross_build() or meson.is_subproject() or get_option('b_sanitize') != 'none'
  subdir_done()
endif

variables = {
  'CMAKE_GENERATOR': 'Ninja', 'CC': plain['c'][0],
  'PREFIX': prefix, 'LIBDIR': get_option('libdir'),
  'SOURCE': top, 'BUILD': meson.project_build_root(),
}
consumers = ['pkg_config', 'by_hand', 'meson']
if cmake.found()
  variables += {'CMAKE': cmake.full_path()}
  consumers += ['find_package', 'static']
endif
if is_variable('opencl_driver')
  consumers += 'driver_entry'
endif
foreach consumer : consumers
  test('install_' + consumer, find_program(consumer + '.sh'), env: variables, timeout: 300,
       depends: installed_targets, is_parallel: false)
endforeach
