if wanted['tools'].disabled()
  subdir_done()
endif

dependencies = [cpudev_dep, kernels['peak_kernels']]
missing = []
foreach name, version : {'CLI11': '2.1', 'fmt': '9', 'nlohmann_json': '3.11'}
  dependency = dependency(name, version: '>=' + version, required: wanted['tools'])
  dependencies += dependency
  missing += dependency.found() ? [] : f'@name@ @version@'
endforeach
if missing != []
  message(leaving_out.format('the cpudev command', ', '.join(missing)))
  subdir_done()
endif

cpudev_cli = executable('cpudev',
  run_command(list_files, meson.current_source_dir(), '*.cpp', '*/*.cpp', check: true).stdout().split(),
  dependencies: dependencies,
  override_options: cpp20,
  install_rpath: rpath_in_bindir,
  install: true)
installed_targets += cpudev_cli
commands += {'cpudev': cpudev_cli}
