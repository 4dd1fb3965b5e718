# oneTBB's module is named for the width of a pointer.
tbb_module = c.sizeof('void *') == 4 ? 'tbb32' : 'tbb'
private_modules = []
private_dependencies = [threads, libdl]
foreach line : fs.read('dependencies.txt').strip().split('\n')
  if not line.startswith('#')
    words = line.split()
    private_modules += line
    private_dependencies += dependency(words[0], version: words[1] + words[2], method: 'pkg-config')
  endif
endforeach
tbb_headers = dependency(tbb_module, version: '>=2021.5', method: 'pkg-config').partial_dependency(
  compile_args: true, includes: true)
xxhash_header = dependency('libxxhash', version: '>=0.8').partial_dependency(
  compile_args: true, includes: true)

version_parts = meson.project_version().split('.')
soversion = '1'
library_version = '.'.join(soversion, version_parts[1], version_parts[2])
has_shared = get_option('default_library') != 'static'
has_static = get_option('default_library') != 'shared'
private_headers = include_directories('.')
runtime_headers = include_directories('runtime')
own_code = {
  'cpp_args': ['-Wconversion', '-Wno-sign-conversion',
               '-DCPUDEV_BINDIR_FROM_LIBDIR="@0@"'.format(relative['bindir_from_libdir'])],
  'gnu_symbol_visibility': 'inlineshidden',
}

# What the runtime and the compiler share. The runtime takes every object. The compiler links the
# archive, and so takes only the objects that it uses: neither hwloc nor the fork handlers.
dependency_headers = []
foreach each : private_dependencies
  dependency_headers += each.partial_dependency(compile_args: true, includes: true)
endforeach
base = static_library('cpudev_base',
  run_command(list_files, meson.current_source_dir(), 'target/*.cpp', 'os/*.cpp', 'support/*.cpp',
              check: true).stdout().split(),
  include_directories: public_headers,
  dependencies: dependency_headers,
  override_options: cpp20 + ['unity=off'],
  pic: true,
  kwargs: own_code)
base_dep = declare_dependency(link_with: base, dependencies: [threads, libdl],
                              include_directories: [private_headers, public_headers])

libcpudev = library('cpudev',
  run_command(list_files, meson.current_source_dir(), 'runtime/*/*.cpp', check: true).stdout().split(),
  objects: base.extract_all_objects(recursive: false),
  include_directories: [runtime_headers, public_headers],
  dependencies: [private_dependencies, tbb_headers, xxhash_header],
  kwargs: own_code,
  # nodelete: helper threads may still be inside our code when a host calls dlclose.
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'runtime/cpudev.map',
              '-Wl,-z,nodelete'],
  link_depends: 'runtime/cpudev.map',
  override_options: cpp20,
  soversion: soversion,
  version: library_version,
  install: true)
installed_targets = has_shared and has_static ? [libcpudev, libcpudev.get_static_lib()] : [libcpudev]
install_subdir('../include/cpudev', install_dir: get_option('includedir'), install_tag: 'devel')

cpudev_dep = declare_dependency(link_with: libcpudev, include_directories: public_headers)
if has_shared and has_static
  meson.override_dependency('cpudev', cpudev_dep, static: false)
  static_dep = declare_dependency(
    link_with: libcpudev.get_static_lib(), include_directories: public_headers)
  meson.override_dependency('cpudev', static_dep, static: true)
else
  meson.override_dependency('cpudev', cpudev_dep)
endif
