if wanted['opencl'].disabled()
  subdir_done()
endif
opencl_headers = dependency('OpenCL-Headers', required: wanted['opencl'])
if not opencl_headers.found()
  message(leaving_out.format('the OpenCL driver', 'the OpenCL headers'))
  subdir_done()
endif

opencl_driver = shared_module('cpudev-opencl',
  run_command(list_files, meson.current_source_dir(), 'api/*.cpp', 'core/*.cpp',
              check: true).stdout().split(),
  # Of lib/, the driver includes only the headers of os/, support/ and target/ that stand alone.
  include_directories: private_headers,
  cpp_args: ['-Wconversion', '-Wno-sign-conversion'],
  dependencies: [cpudev_dep, opencl_headers, xxhash_header, threads],
  gnu_symbol_visibility: 'inlineshidden',
  # nodelete: commands in flight call back into the driver, even after a loader has closed it.
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'opencl.map',
              '-Wl,-z,nodelete'],
  link_depends: 'opencl.map',
  override_options: cpp20,
  install_rpath: rpath_in_libdir,
  install: true)
installed_targets += opencl_driver

# The bare name serves every architecture, but only where the dynamic linker looks by itself.
folder = prefix == '/usr' ? '' : prefix / get_option('libdir')
configure_file(output: 'cpudev.icd', capture: true,
               command: ['echo', folder / 'libcpudev-opencl.so'],
               install_dir: get_option('sysconfdir') / 'OpenCL/vendors', install_tag: 'runtime')
