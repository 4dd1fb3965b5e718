if 'cpudev' not in commands
  absent_helpers += 'cli'
  subdir_done()
endif

definitions = ['-DCOMMAND="@0@"'.format(cpudev_cli.full_path()),
               f'-DKERNEL_STEM="@kernel_folder@/cli_kernels"']
helpers += {'cli': declare_dependency(compile_args: definitions, link_with: static_library(
  'run', 'run.c', c_args: definitions, dependencies: harness, override_options: test_options))}
run_after += {'cli': [cpudev_cli, kernels['cli_kernels']]}
