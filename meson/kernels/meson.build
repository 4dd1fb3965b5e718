# Meson has no functions, so every kernel library of the project is built here, from one table. This
# is what cpudev_add_kernels does for CMake. Nothing is built until something uses it.
#
#   kernels[NAME]       a dependency that defines NAME_variants, if 'linked'; or else the list of
#                       the files NAME.TARGET.so, which are in kernel_folder
#   kernel_targets[NAME]  the targets, which are those of its row that suit this machine

# The options that hold the compiler to exactly a target. A later -march overrides the user's, but
# not an option such as -mavx2.
if host_machine.cpu_family() == 'x86_64' and c.sizeof('void *') == 8
  default_targets = ['x86-64', 'x86-64-v2', 'x86-64-v3', 'x86-64-v4']
  never = ['-mno-gfni', '-mno-sse4a', '-mno-tbm', '-mno-fma4']
  below_v3 = never + ['-mno-avx', '-mno-bmi', '-mno-bmi2', '-mno-lzcnt', '-mno-movbe']
  target_options = {
    'x86-64': ['-march=x86-64', below_v3, '-mno-sse3', '-mno-popcnt', '-mno-cx16', '-mno-sahf'],
    'x86-64-v2': ['-march=x86-64-v2', below_v3],
    'x86-64-v3': ['-march=x86-64-v3', never, '-mno-avx512f'],
    'x86-64-v4': ['-march=x86-64-v4', never],
  }
  if c.has_argument('-mavx512fp16')
    target_options += {'x86-64-v4+avx512_fp16': ['-march=x86-64-v4', never, '-mavx512fp16']}
  endif
elif host_machine.cpu_family() == 'aarch64'
  default_targets = ['aarch64']
  target_options = {
    'aarch64': ['-march=armv8-a'],
    'aarch64+asimdhp': ['-march=armv8-a+fp16'],
    'aarch64+sve': ['-march=armv8-a+sve'],
    'aarch64+sve_bits512': ['-march=armv8-a+sve', '-msve-vector-bits=512'],
  }
else
  default_targets = ['native_cpu']
  target_options = {'native_cpu': []}
endif

baseline = default_targets[0]
tested_targets = default_targets + ['aarch64+sve', 'aarch64+sve_bits512']
samples = '../../tests/runtime/program/kernels'
sample = samples / 'sample.c'
tripwire = samples / 'tripwire.c'
strict = ['-D_GNU_SOURCE', '-Wpedantic', '-Wconversion', '-Wcast-qual', '-Wundef']
oldest = ['c_std=c99', 'cpp_std=c++11']

table = {
  # These measure the CPU, so they are optimised in every kind of build.
  'peak_kernels': {
    'linked': true,
    'sources': ['../../tools/cpudev/peak/kernels.c'],
    'targets': ['x86-64', 'x86-64-v3', 'x86-64-v4', 'x86-64-v4+avx512_fp16',
                'aarch64', 'aarch64+asimdhp', 'native_cpu'],
    'arguments': fs.read('../../tools/cpudev/peak/flags.txt').split(),
    # Without this, Clang splits each 512-bit vector in two.
    'v4_arguments': ['-mprefer-vector-width=512'],
  },

  'blur_kernels': {'linked': true, 'sources': ['../../examples/blur/kernels.c']},
  'matmul_kernels': {'linked': true, 'sources': ['../../examples/matmul/kernels.c']},

  'cli_kernels': {'sources': [sample]},
  'cpp_shared': {'sources': ['../../tests/bindings/cpp/kernels.c'], 'targets': [baseline]},
  'cpp_linked': {'linked': true, 'sources': ['../../tests/bindings/cpp/kernels.c'], 'targets': [baseline]},
  'variants': {
    'sources': [sample, tripwire], 'targets': tested_targets, 'arguments': ['-D_GNU_SOURCE'],
  },
  'linked_c': {'linked': true, 'sources': [sample], 'targets': tested_targets},
  'linked_cxx': {
    'linked': true, 'sealed': true, 'targets': tested_targets,
    'sources': [samples / 'inline_kernel.cpp', samples / 'inline_table.cpp'],
  },
}
sample_libraries = {
  'first_edition': [sample],
  'second_edition': [sample],
  'as_cxx': [samples / 'sample_as_cxx.cpp'],
  'with_tripwire': [sample, tripwire],
  'demanding': [sample, samples / 'demanding.c', tripwire],
}
foreach name, sources : sample_libraries
  table += {name: {
    'sources': sources, 'targets': [baseline], 'options': oldest,
    'arguments': strict + (name == 'second_edition' ? ['-DEDITION=2'] : []),
  }}
endforeach

variant_list = files('variants.c.in')
kernels = {}
kernel_targets = {}
kernel_folder = meson.current_build_dir()
objcopy = find_program('objcopy', required: wanted['tests'], disabler: true)
no_unique_symbols = cpp.get_supported_arguments('-fno-gnu-unique')

foreach name, row : table
  linked = row.get('linked', false)
  if row.get('sealed', false) and not objcopy.found()
    continue
  endif
  targets = []
  variants = []
  sealed = []
  symbols = []
  foreach target : row.get('targets', default_targets)
    if target not in target_options
      continue
    endif
    targets += target
    symbol = f'@name@_@target@'.underscorify()
    symbols += symbol
    # GCC's -O2, which distributions use, leaves most loops scalar.
    arguments = get_option('optimization') in ['0', 'g', 's'] ? [] : ['-O3']
    arguments += [target_options[target], row.get('arguments', [])]
    if target.startswith('x86-64-v4')
      arguments += row.get('v4_arguments', [])
    endif
    if target.contains('+')
      arguments += '-DCPUDEV_BUILD_FEATURES="+@0@"'.format(target.split('+')[1])
    endif
    common = {
      'sources': row['sources'],
      'include_directories': public_headers,
      'dependencies': libm,
      'gnu_symbol_visibility': 'inlineshidden',
      'override_options': ['unity=off', 'b_lto=false'] + row.get('options', []),
      'build_by_default': false,
    }

    if not linked
      variants += shared_module(f'@name@.@target@', name_prefix: '',
                                c_args: arguments, cpp_args: arguments, kwargs: common)
      continue
    endif
    arguments += ['-fno-lto', f'-DCPUDEV_LIBRARY_SYMBOL=@symbol@']
    variant = static_library(symbol, c_args: arguments, cpp_args: arguments + no_unique_symbols,
                             kwargs: common)
    if row.get('sealed', false)
      # The linker would otherwise keep one copy of each inline function for all the variants.
      merged = custom_target(input: variant, output: symbol + '.merged', command: [
        c.cmd_array(), get_option('c_args'), '-r', '-nostdlib', '-Wl,--whole-archive', '@INPUT@',
        '-o', '@OUTPUT@'])
      sealed += custom_target(input: merged, output: symbol + '.o', command: [
        objcopy, '--remove-section=.group', '--keep-global-symbol=' + symbol, '@INPUT@', '@OUTPUT@'])
    else
      variants += variant
    endif
  endforeach

  if linked
    list = configure_file(input: variant_list, output: name + '_variants.c', configuration: {
      'name': name, 'symbols': ', '.join(symbols), 'addresses': '&' + ', &'.join(symbols)})
    variants = declare_dependency(link_with: static_library(
      name, list, sealed, link_with: variants, include_directories: public_headers,
      override_options: ['unity=off'], build_by_default: false))
  endif
  kernels += {name: variants}
  kernel_targets += {name: targets}
endforeach
