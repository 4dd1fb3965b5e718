# The files by which other builds find the library, from the templates that Install.cmake fills in.
values = {
  'CPUDEV_VERSION': meson.project_version(),
  'CPUDEV_LIBRARY_VERSION': library_version,
  'CPUDEV_SOVERSION': soversion,
  'CPUDEV_BINDIR_FROM_LIBDIR': relative['bindir_from_libdir'],
  'CPUDEV_INCLUDEDIR_FROM_LIBDIR': relative['includedir_from_libdir'],
  'CMAKE_SIZEOF_VOID_P': c.sizeof('void *'),
  'private_modules': '',
  'private_libraries': '',
}
if has_static
  runtime = cpp.get_define('_LIBCPP_VERSION', prefix: '#include <version>') == '' ? 'stdc++' : 'c++'
  values += {'private_modules': ', '.join(private_modules),
             'private_libraries': f'-l@runtime@ -lm -ldl -pthread'}
endif

pc_prefix = '${pcfiledir}/..' / relative['prefix_from_libdir']
if prefix == '/usr' or fs.is_absolute(get_option('libdir'))
  pc_prefix = prefix
endif
values += {'pc_runpath': prefix in ['/', '/usr'] ? '' : '-Wl,-rpath,${libdir} '}
foreach name, path : {'pc_prefix': pc_prefix,
                      'pc_libdir': '${prefix}' / get_option('libdir'),
                      'pc_includedir': '${prefix}' / get_option('includedir')}
  values += {name: path.replace(' ', '\\ ')}
endforeach

package_folder = get_option('libdir') / 'cmake/cpudev'
foreach file, folder : {'cpudev.pc': get_option('libdir') / 'pkgconfig',
                        'cpudevConfig.cmake': package_folder,
                        'cpudevConfigVersion.cmake': package_folder}
  configure_file(input: file + '.in', output: file, configuration: values,
                 install_dir: folder, install_tag: 'devel')
endforeach
install_data(
  run_command(list_files, meson.current_source_dir(), 'CpudevKernels*', check: true).stdout().split(),
  install_dir: package_folder, install_tag: 'devel')
