guest_kernels = shared_module('guest_kernels', 'guest.c', include_directories: public_headers,
                              dependencies: libm, override_options: ['unity=off'])
helpers += {'guest': declare_dependency(
  compile_args: '-DGUEST_LIBRARY="@0@"'.format(guest_kernels.full_path()))}
run_after += {'guest': guest_kernels}

# ThreadSanitizer does not let a program replace operator new.
if get_option('b_sanitize') != 'thread'
  program = executable('test_process_allocation', 'allocation.cpp', override_options: test_options,
                       dependencies: [harness, dispatch, helpers['guest'], cpudev_dep])
  foreach count : ['1', '3']
    test('process_allocation.' + count, program, args: count, depends: guest_kernels,
         kwargs: each_test)
  endforeach
endif

program = executable('test_process_plugin_host', 'plugin_host.c', override_options: test_options,
  c_args: '-DCPUDEV_LIBRARY_FILE="@0@"'.format(shared_libcpudev.full_path()),
  dependencies: [harness, helpers['guest'], libdl])
test('process_plugin_host', program, depends: [shared_libcpudev, guest_kernels], kwargs: each_test)

test('process_exports', cmake, depends: shared_libcpudev, kwargs: each_test, args: [
  '-DLIBRARY=' + shared_libcpudev.full_path(), f'-DHEADERS=@top@/include/cpudev',
  '-DNM=' + find_program('nm').full_path(), '-DREADELF=' + find_program('readelf').full_path(),
  '-P', files('exports.cmake')])

# Clients built with ThreadSanitizer, against the ordinary library.
if get_option('b_sanitize') != 'none' or meson.is_cross_build()
  subdir_done()
endif
tsan = ['-fsanitize=thread', '-g1']
probe = c.run('int main(void) { return 0; }', args: tsan, name: 'ThreadSanitizer')
if not probe.compiled() or probe.returncode() != 0
  message(leaving_out.format('the tests of ThreadSanitizer clients', 'a working ThreadSanitizer'))
  subdir_done()
endif
client = {'c_args': tsan, 'cpp_args': tsan, 'link_args': tsan, 'override_options': test_options,
          'dependencies': [harness, cpudev_dep, tbb]}
program = executable('tsan_correct_client', '../queue/random_graphs.cpp', dispatch_sources,
                     kwargs: client)
test('process_tsan_correct_client', program, args: '3', kwargs: each_test)
program = executable('tsan_planted_race', 'planted_race.c', kwargs: client)
test('process_tsan_planted_race', expect_output,
     args: ['*data race*global \'contested\'*', program], kwargs: each_test)
