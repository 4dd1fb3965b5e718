if wanted['compiler'].disabled()
  subdir_done()
endif

# Finds LLVM by its files, as CMakeLists.txt does. Each is listed with its package on Debian.
llvm_root = get_option('llvm_root')
llvm_folders = [llvm_root / 'lib', llvm_root / 'lib64']
opencl_base_header = llvm_root / 'lib/clang/19/include/opencl-c-base.h'
missing = []
foreach file, package : {
  llvm_root / 'include/llvm/IR/Module.h': 'llvm-19-dev',
  llvm_root / 'include/clang/Frontend/CompilerInstance.h': 'libclang-19-dev',
  llvm_root / 'include/lld/Common/Driver.h': 'liblld-19-dev',
  llvm_root / 'bin/clang': 'clang-19',
  opencl_base_header: 'libclang-common-19-dev',
}
  missing += fs.is_file(file) ? [] : package
endforeach
libraries = []
foreach row : [['lldELF', 'liblld-19-dev'], ['lldCommon', 'liblld-19-dev'],
               ['clang-cpp', 'libclang-cpp19-dev'], ['LLVM-19', 'llvm-19-dev'],
               ['z', 'zlib1g-dev'], ['zstd', 'libzstd-dev']]
  library = cpp.find_library(row[0], dirs: llvm_folders, required: false)
  libraries += library
  missing += library.found() or row[1] in missing ? [] : row[1]
endforeach
if baseline == 'native_cpu'
  missing = ['x86-64 or AArch64']
endif
if missing != []
  wanted['compiler'].require(false, error_message: 'this is missing: ' + ', '.join(missing))
  message(leaving_out.format('cpudev-cc', ', '.join(missing)))
  subdir_done()
endif
llvm = declare_dependency(dependencies: libraries, include_directories:
                          include_directories(llvm_root / 'include', is_system: true))

shared_sources = []
foreach line : fs.read('shared_sources.txt').strip().split('\n')
  shared_sources += line.startswith('#') ? [] : files('../../lib' / line)
endforeach

clang = find_program(llvm_root / 'bin/clang')
subdir('builtins')

cpudev_cc = executable('cpudev-cc',
  run_command(list_files, meson.current_source_dir(), '*/*.cpp', check: true).stdout().split(),
  shared_sources, builtins_bitcode, 'source/base_header.c',
  c_args: f'-DOPENCL_BASE_HEADER="@opencl_base_header@"',
  include_directories: [private_headers, public_headers],
  dependencies: [llvm, threads],
  override_options: cpp20,
  install: true)
installed_targets += cpudev_cc
commands += {'cpudev-cc': cpudev_cc}
meson.override_find_program('cpudev-cc', cpudev_cc)
