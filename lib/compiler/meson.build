if wanted['compiler'].disabled()
  subdir_done()
endif

# For each key that find-llvm prints, the list of its values.
llvm_facts = {}
foreach line : run_command('sh', files('find-llvm'), get_option('llvm_root'),
                           meson.get_external_property('sys_root', []),
                           check: true).stdout().strip().split('\n')
  key = line.split('=')[0]
  llvm_facts += {key: llvm_facts.get(key, []) + [line.replace(key + '=', '')]}
endforeach

missing = llvm_facts.get('missing', [])
if baseline == 'native_cpu'
  missing = ['x86-64 or AArch64']
elif missing == [] and meson.is_cross_build()
  # The search ends with this machine's own LLVM.
  if not cpp.links('int main() {}', args: llvm_facts['library'] + ['-Wl,--allow-shlib-undefined'])
    missing = ['LLVM 19 for ' + baseline]
  endif
endif
system_libraries = []
foreach row : missing == [] ? llvm_facts.get('system_library', []) : []
  library = cpp.find_library(row.split(':')[0], required: false)
  system_libraries += library
  missing += library.found() ? [] : row.split(':')[1]
endforeach
if missing != []
  wanted['compiler'].require(false, error_message: 'this is missing: ' + ', '.join(missing))
  message(leaving_out.format('cpudev-cc', ', '.join(missing)))
  subdir_done()
endif
# Loading the shared libraries takes a third of a small kernel's build. Linking the archives takes
# seconds, which a build for debugging should not.
llvm_link_args = llvm_facts['library']
if (get_option('static_llvm') and 'archive' in llvm_facts and get_option('b_sanitize') == 'none'
    and not meson.is_cross_build() and get_option('buildtype') != 'debug')
  llvm_link_args = ['-no-pie', '-Wl,--gc-sections'] + llvm_facts['archive']
  foreach library : llvm_facts['library']
    llvm_link_args += fs.name(library).startswith('libz') ? library : []
  endforeach
endif
llvm = declare_dependency(
  include_directories: include_directories(llvm_facts['include'], is_system: true),
  link_args: llvm_link_args, dependencies: system_libraries)
llvm_libdir = llvm_facts['libdir'][0]

clang = find_program(llvm_facts['clang'])
subdir('builtins')

# Most of a source's time goes to LLVM's headers. A debug build is for editing, so it keeps the
# sources apart and recompiles less.
keeps_unity = get_option('buildtype') == 'debug' or get_option('unity') != 'off'
gathered = keeps_unity ? [] : ['unity=on', 'unity_size=16']
compiler_library = static_library('cpudev_compiler',
  run_command(list_files, meson.current_source_dir(), '*.cpp', '*/*.cpp', check: true).stdout().split(),
  builtins_bitcode, 'frontend/base_header.c',
  c_args: '-DOPENCL_BASE_HEADER="@0@"'.format(llvm_facts['base_header'][0]),
  dependencies: [base_dep, llvm],
  override_options: cpp20 + gathered)
compiler_dep = declare_dependency(link_with: compiler_library, dependencies: [base_dep, llvm],
                                  include_directories: '.')
