opencl_loader = dependency('OpenCL', method: 'pkg-config', required: false)
if not is_variable('opencl_driver') or not opencl_loader.found()
  message('Leaving out the tests of the OpenCL driver, which need it and an ICD loader')
  absent_helpers += ['opencl', 'opencl_c']
  subdir_done()
endif

# OCL_ICD_VENDORS can name this folder.
opencl_vendors = meson.current_build_dir()
configure_file(output: 'cpudev.icd', capture: true, command: ['echo', opencl_driver.full_path()])

helpers += {'opencl': declare_dependency(dependencies: opencl_loader, link_with: static_library(
  'opencl', 'support.c', dependencies: [harness, opencl_loader], override_options: test_options,
  c_args: [f'-DICD_FOLDER="@opencl_vendors@"', f'-DCACHE_FOLDER="@opencl_vendors@/cache"']))}
run_after += {'opencl': opencl_driver}

if 'cpudev-cc' in commands
  helpers += {'opencl_c': declare_dependency(dependencies: [helpers['opencl'], dependency('libxxhash')])}
  run_after += {'opencl_c': [opencl_driver, cpudev_cc]}
else
  absent_helpers += 'opencl_c'
endif
