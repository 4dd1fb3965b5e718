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
  objects = []
  symbols = []
  foreach target : default_targets
    symbol = 'histogram_kernels_' + target.underscorify()
    symbols += symbol
    objects += custom_target(input: 'histogram/kernels.cl', output: symbol + '.o', command: [
      cpudev_cc, '--target', target, '--table-symbol', symbol, '@INPUT@', '-o', '@OUTPUT@'])
  endforeach
  list = configure_file(input: variant_list, output: 'histogram_variants.c', configuration: {
    'name': 'histogram_kernels', 'symbols': ', '.join(symbols),
    'addresses': '&' + ', &'.join(symbols)})
  table += {'histogram': {'sources': ['histogram/histogram.c', list, objects],
                          'dependencies': [libm]}}
else
  message(leaving_out.format('the histogram example', 'cpudev-cc'))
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
