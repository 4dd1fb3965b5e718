pocl_icd = '/etc/OpenCL/vendors/pocl.icd'
if not is_variable('opencl_driver') or 'cpudev-cc' not in commands or not fs.exists(pocl_icd)
  message('Leaving out the differential test: it needs cpudev-cc, the driver and PoCL')
  subdir_done()
endif

test('differential', python, kwargs: each_test,
     args: ['-B', files('differential.py'), opencl_driver, '--compiler', cpudev_cc])
