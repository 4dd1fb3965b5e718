project('cpudev', 'c', 'cpp',
  version: '.'.join(run_command(
    'sed', '-nE', 's/^#define CPUDEV_VERSION_(MAJOR|MINOR|PATCH) ([0-9]+).*/\\2/p',
    files('include/cpudev/version.h'), check: true).stdout().split()),
  license: 'Apache-2.0 WITH LLVM-exception',
  meson_version: '>=1.0',
  default_options: ['buildtype=release', 'b_ndebug=if-release', 'warning_level=2',
                    'c_std=gnu11', 'cpp_std=c++20'])

fs = import('fs')
c = meson.get_compiler('c')
cpp = meson.get_compiler('cpp')
list_files = find_program('meson/list-files')
add_project_arguments('-Wshadow', language: ['c', 'cpp'])
# In a subproject, the standard is otherwise the outer project's.
cpp20 = ['cpp_std=c++20']

libm = c.find_library('m')
libdl = dependency('dl')
threads = dependency('threads')
public_headers = include_directories('include')

# Inside another project, the default is the library alone.
wanted = {}
foreach part : ['tools', 'compiler', 'opencl', 'docs', 'examples', 'tests']
  wanted += {part: get_option(part).disable_auto_if(meson.is_subproject())}
endforeach
leaving_out = 'Leaving out @0@, since this is missing: @1@'

# Installed files find one another by relative paths, so that a prefix can be moved as a whole.
prefix = get_option('prefix')
relative = {}
foreach pair : [['bindir', 'libdir'], ['includedir', 'libdir'], ['libdir', 'bindir'],
                ['prefix', 'libdir']]
  relative += {'_from_'.join(pair): run_command(
    'realpath', '-ms', '--relative-to', prefix / get_option(pair[1]), prefix / get_option(pair[0]),
    check: true).stdout().strip()}
endforeach
# The loader searches /usr by itself.
rpath_in_bindir = prefix == '/usr' ? '' : '$ORIGIN' / relative['libdir_from_bindir']
rpath_in_libdir = prefix == '/usr' ? '' : '$ORIGIN'

subdir('lib')
subdir('cmake')
subdir('meson/kernels')
commands = {}
subdir('lib/compiler')
subdir('tools/cpudev-cc')
subdir('tools/cpudev-opt')
subdir('tools/cpudev')
subdir('tools/help')
subdir('bindings/opencl')
subdir('docs')
subdir('examples')
subdir('tests')
