# The binding promises C++17, and silence under the warnings that its users turn on.
cpp17 = test_options + ['cpp_std=c++17']
headers = top / 'include'

tag_headers = []
foreach file : run_command(list_files, headers, 'cpudev/cpp/*_info*.hpp', check: true).stdout().split()
  tag_headers += headers / file
endforeach
tags = custom_target(input: ['tags.awk', tag_headers], output: 'tags.inc',
                     command: ['awk', '-f', '@INPUT@'], capture: true)

foreach name, row : {
  'queries': {'sources': tags},
  'work': {},
  'launches': {'dependencies': kernels['cpp_linked'], 'depends': kernels['cpp_shared']},
}
  program = executable('test_cpp_' + name, name + '.cpp', row.get('sources', []),
    cpp_args: f'-DSTEM="@kernel_folder@/cpp_shared"',
    dependencies: [harness, cpudev_dep, row.get('dependencies', [])], override_options: cpp17)
  test('cpp_' + name, program, depends: row.get('depends', []), kwargs: each_test)
endforeach

# The quick start is the manual's first block of C++, and the next block of text is what it prints.
page = top / 'docs/guide/cpp.md'
source = custom_target(input: page, output: 'quick_start.cpp', capture: true, command: [
  'awk', '/^```cpp$/ { inside = 1; next } inside && /^```$/ { exit } inside', '@INPUT@'])
program = executable('test_cpp_quick_start', source, dependencies: cpudev_dep,
  cpp_args: ['-Wpedantic', '-Wsign-conversion', c.sizeof('void *') == 8 ? '-Wconversion' : []],
  override_options: cpp17)
printed = fs.read(page).split('```text\n')[1].split('\n```')[0]
test('cpp_quick_start', expect_output, args: [printed.replace('[', '[[]'), program],
     kwargs: each_test)

test('cpp_coverage', cmake, kwargs: each_test,
     args: [f'-DHEADERS=@headers@/cpudev', '-P', files('Coverage.cmake')])
test('cpp_rejected', cmake, kwargs: each_test,
     args: ['-DCOMPILER=' + ';'.join(plain['cpp']), f'-DHEADERS=@headers@',
            f'-DSOURCE=@top@/tests/bindings/cpp/rejected.cpp', '-P', files('Rejected.cmake')])
