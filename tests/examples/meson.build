if wanted['examples'].disabled()
  subdir_done()
endif

# These compare their result with a serial run or a formula, and fail if it differs.
foreach name : ['matmul', 'pipeline', 'reduction', 'stencil']
  test('example_' + name, examples[name], kwargs: each_test)
endforeach
test('example_stencil_per_unit', examples['stencil'], args: '--per-unit', kwargs: each_test)
if 'histogram' in examples
  test('example_histogram', examples['histogram'], kwargs: each_test)
endif

foreach name : ['monte_carlo', 'monte_carlo_openmp']
  if name in examples
    test('example_' + name, expect_output, kwargs: each_test,
         args: ['mean 100.0, 35.3% from 75 to 100, 6.7% above 150*', examples[name]])
  endif
endforeach

test('example_query', expect_output,
  args: ['*Compute units  6\n*L2 cache* 256 KiB, for 2 CPU(s) from CPU 4', examples['query']],
  env: {'HWLOC_SYNTHETIC': 'package:1 l2:3(size=262144) core:1 pu:2'})

if 'heat' in examples
  mpirun = find_program('mpirun.openmpi', 'mpirun', required: false)
  if mpirun.found()
    test('example_heat', python, kwargs: each_test,
         args: ['-B', files('test_heat.py'), mpirun.full_path(), examples['heat']])
  else
    message(leaving_out.format('the test of the heat example', 'mpirun'))
  endif
endif

if 'blur' in examples
  test('example_blur_generated', examples['blur'], kwargs: each_test)
  test('example_blur_files', python, args: ['-B', files('test_blur.py'), examples['blur']],
       kwargs: each_test)
endif
