# The simulation takes the place of ThreadSanitizer's library, so it runs beside no sanitizer.
if get_option('b_sanitize') != 'none' or meson.is_cross_build() or c.sizeof('void *') != 8
  subdir_done()
endif
if not cpp.has_argument('-fsanitize=thread')
  message(leaving_out.format('the simulation', '-fsanitize=thread'))
  subdir_done()
endif

simulation = {
  'include_directories': [include_directories('.', 'stand_ins'), private_headers, runtime_headers],
  'dependencies': harness,
  'override_options': cpp20 + ['unity=off', 'optimization=1', 'b_lto=false'],
}
instrumented = static_library('simulated_scheduler', 'scheduler.cpp', 'scenarios.cpp',
                              cpp_args: '-fsanitize=thread', kwargs: simulation)
program = executable('test_simulation_many_cores', 'hooks.cpp', 'machine.cpp', 'many_cores.cpp',
                     link_whole: instrumented, kwargs: simulation)
test('simulation_many_cores', program, kwargs: each_test)
