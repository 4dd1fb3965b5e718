if 'cpudev-cc' not in commands or meson.is_cross_build()
  subdir_done()
endif
if 'test_tools' not in llvm_facts or 'lit' not in llvm_facts
  message(leaving_out.format('the IR tests', 'LLVM\'s FileCheck and lit'))
  subdir_done()
endif

run = find_program(configure_file(input: 'run.in', output: 'run', configuration: {
  'build': meson.project_build_root(),
  'lit': llvm_facts['lit'][0],
  'test_tools': llvm_facts['test_tools'][0],
}))
foreach file : run_command(list_files, meson.current_source_dir(), '*.ll', '*/*.ll', '*/*/*.ll',
                           '*.cl', '*/*.cl', '*/*/*.cl', check: true).stdout().split()
  test('passes' / file, run, args: meson.current_source_dir() / file, suite: 'passes',
       depends: [cpudev_cc, cpudev_opt], kwargs: each_test)
endforeach
