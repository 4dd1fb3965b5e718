examples = {}
if wanted['examples'].disabled()
  subdir_done()
endif

table = {
  'query': {'sources': ['query/query.c']},
  'reduction': {'sources': ['reduction/reduction.c']},
  'pipeline': {'sources': ['pipeline/pipeline.c']},
  'stencil': {'sources': ['stencil/stencil.c']},
  'matmul': {'sources': ['matmul/matmul.c'], 'dependencies': [kernels['matmul_kernels']]},
}

if 'cpudev-cc' in commands and not meson.is_cross_build()
  compile = [cpudev_cc, '@INPUT@', '-o', '@OUTPUT0@']
  foreach target : default_targets
    compile += '--target=' + target
  endforeach
  histogram_kernels = custom_target(input: 'histogram/kernels.cl', output: 'histogram_kernels.o',
    command: compile + ['--table-symbol', 'histogram_kernels'])
  prices = custom_target(input: 'monte_carlo/prices.cl', output: ['prices.o', 'prices.h'],
    command: compile + ['--table-symbol', 'prices', '--emit-header', '@OUTPUT1@'])
  table += {
    'histogram': {'sources': ['histogram/histogram.c', histogram_kernels], 'dependencies': [libm]},
    'monte_carlo': {'sources': ['monte_carlo/monte_carlo.c', prices], 'dependencies': [libm]},
  }
  openmp = dependency('openmp', language: 'c', required: false)
  if openmp.found()
    table += {'monte_carlo_openmp': {'sources': 'monte_carlo/openmp.c',
                                     'dependencies': [openmp, libm]}}
  endif
else
  message(leaving_out.format('the examples in OpenCL C', 'cpudev-cc'))
endif

png = dependency('libpng', required: false)
if png.found()
  table += {'blur': {'sources': ['blur/blur.c', 'blur/image.c', 'blur/reference.c'],
                     'dependencies': [kernels['blur_kernels'], png, libm]}}
else
  message(leaving_out.format('the blur example', 'libpng'))
endif

mpi = dependency('ompi-c', required: get_option('mpi_example'))
if mpi.found()
  table += {'heat': {'sources': ['heat/heat.c'], 'dependencies': [mpi, libm]}}
elif get_option('mpi_example').allowed()
  message(leaving_out.format('the heat example', 'Open MPI'))
endif

foreach name, row : table
  examples += {name: executable(name, row['sources'], override_options: ['unity=off'],
                                dependencies: [cpudev_dep, row.get('dependencies', [])])}
endforeach
