definitions = [f'-DBUILD_DIRECTORY="@kernel_folder@"']
libraries = []
foreach name : sample_libraries.keys()
  definitions += '-D@0@="@1@"'.format(name.to_upper(), kernels[name][0].full_path())
  libraries += kernels[name]
endforeach
helpers += {'programs': declare_dependency(
  compile_args: definitions, dependencies: libm,
  link_with: static_library('programs', 'support.c', c_args: definitions, dependencies: harness,
                            override_options: test_options))}
run_after += {'programs': libraries}

program = executable('test_program_variants', 'variants.c',
  c_args: '-DTARGETS="@0@"'.format('","'.join(kernel_targets['variants'])),
  dependencies: [harness, helpers['programs'], kernels['linked_c'], kernels['linked_cxx'],
                 cpudev_dep],
  override_options: test_options)
test('program_variants', program, depends: kernels['variants'], kwargs: each_test)
test('program_variants_capped', program, args: baseline, depends: kernels['variants'],
     env: {'CPUDEV_MAX_ISA': baseline})

qemu = find_program('qemu-' + host_machine.cpu_family(), required: false)
foreach line : fs.read('emulated.txt').split('\n')
  if not line.startswith(baseline + ' ')
    continue
  endif
  row = line.split()
  if qemu.found() and not meson.is_cross_build()
    test('program_variants_' + row[1], qemu, args: ['-cpu', row[2], program, row[3]],
         depends: kernels['variants'], kwargs: each_test)
  else
    test('program_variants_' + row[1], find_program('sh'),
         args: ['-c', 'echo qemu is missing; exit 77'])
  endif
endforeach

if baseline == 'x86-64' and cmake.found()
  test('program_user_flags', find_program('ctest'), depends: shared_libcpudev, timeout: 300,
    env: {'CC': ' '.join(plain['c']), 'CXX': ' '.join(plain['cpp'])},
    args: ['--build-and-test', meson.current_source_dir() / 'user_flags',
           meson.current_build_dir() / 'user flags', '--build-generator', 'Ninja', '--build-noclean',
           '--build-options', '-DLIBRARY=' + shared_libcpudev.full_path(),
           '--test-command', 'test_variants'])
  test('program_coverage', find_program('sh'), timeout: 300,
       args: [files('coverage.sh'), shared_libcpudev])
endif
