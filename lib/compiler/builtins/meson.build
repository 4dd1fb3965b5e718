# Bitcode records the path of its main file, which would tie cpudev-cc to the checkout's place.
builtins_library = custom_target(
  input: ['library/library.cl', 'library/flags.txt'],
  output: 'builtins.bc',
  depfile: 'builtins.bc.d',
  command: [clang, '@' + meson.current_source_dir() / 'library/flags.txt',
            '-include', '@INPUT0@', '/dev/null', '-o', '@OUTPUT@', '-MD', '-MF', '@DEPFILE@'])

builtins_bitcode = custom_target(
  input: builtins_library,
  output: 'bitcode.c',
  command: ['sh', files('embed.sh'), '@INPUT@', '@OUTPUT@'])
