if wanted['tests'].disabled()
  subdir_done()
endif
cmocka = dependency('cmocka', method: 'pkg-config', required: wanted['tests'])
missing = cmocka.found() ? [] : ['cmocka']
missing += has_shared ? [] : 'the shared library'
if missing != []
  wanted['tests'].require(has_shared, error_message: 'the tests need the shared library')
  message(leaving_out.format('the tests', ', '.join(missing)))
  subdir_done()
endif

top = meson.project_source_root()
shared_libcpudev = has_static ? libcpudev.get_shared_lib() : libcpudev
expect_output = find_program('harness/expect_output.sh')
python = find_program('python3', required: false, disabler: true)
if not python.found()
  message(leaving_out.format('the tests that are Python scripts', 'Python 3'))
endif
cmake = find_program('cmake', version: '>=3.25', required: false, disabler: true)
if not cmake.found()
  message(leaving_out.format('the tests that are CMake scripts or projects', 'CMake 3.25'))
endif

# For the tests that compile. A cache in front of the compiler would need a writable home.
plain = {}
foreach language, compiler : {'c': c, 'cpp': cpp}
  words = []
  foreach word : compiler.cmd_array()
    words += fs.name(word) in ['ccache', 'sccache'] ? [] : word
  endforeach
  plain += {language: words}
endforeach

# For every test program, and for every test. Optimising a test takes longer than running it.
test_options = ['unity=off', 'optimization=0']
# Meson would have malloc fill each block, which touches the pages that some tests leave unused.
test_environment = {'MALLOC_PERTURB_': '0'}
each_test = {'timeout': 300, 'env': test_environment}

harness = declare_dependency(compile_args: '-D_GNU_SOURCE', dependencies: [cmocka, threads],
                             include_directories: [include_directories('.'), public_headers])
harness_library = static_library('harness', 'harness/harness.c', dependencies: harness,
                                 override_options: test_options)
harness = declare_dependency(dependencies: harness, link_with: harness_library)

tbb = dependency(tbb_module, method: 'pkg-config')
dispatch_sources = files('harness/dispatch.cpp', 'harness/process.cpp')
dispatch = declare_dependency(dependencies: tbb, link_with: static_library(
  'dispatch', dispatch_sources, dependencies: [harness, tbb], override_options: test_options))

internals = declare_dependency(
  include_directories: [private_headers, runtime_headers], dependencies: private_dependencies,
  link_whole: static_library('internals', objects: libcpudev.extract_all_objects(recursive: true)))

# The helpers of tests.txt. A folder may add its own, and name in `run_after` what must be built
# before their tests run.
helpers = {
  'checkout': declare_dependency(include_directories: [private_headers, runtime_headers],
                                 compile_args: [
    f'-DSOURCE_DIR="@top@"', f'-DMACHINES_DIR="@top@/../shared/machines"']),
  'discovery': declare_dependency(link_with: static_library(
    'discovery', 'harness/discovery.c', dependencies: harness, override_options: test_options)),
  'host_tools': declare_dependency(),
  'hwloc': dependency('hwloc'),
  'interposes': declare_dependency(link_args: '-rdynamic', dependencies: libdl),
}
run_after = {}
absent_helpers = meson.is_cross_build() ? ['host_tools'] : []
json = dependency('nlohmann_json', required: false)
if json.found()
  helpers += {'json': json}
else
  absent_helpers += 'json'
  message(leaving_out.format('the tests that read JSON', 'nlohmann-json'))
endif

foreach file : run_command(list_files, meson.current_source_dir(), '*/meson.build',
                           '*/*/meson.build', check: true).stdout().split()
  subdir(fs.parent(file))
endforeach

foreach line : fs.read('tests.txt').split('\n')
  words = line.split()
  if words == [] or line.startswith('#')
    continue
  endif
  source = words[0]
  name = fs.name(fs.parent(source)) + '_' + fs.stem(source)
  library = cpudev_dep
  dependencies = [harness]
  depends = []
  workers = []
  foreach word : words
    if word == source or word.startswith('not-in=')
      continue
    elif word.startswith('workers=')
      workers = word.split('=')[1].split(',')
      dependencies += dispatch
    elif word == 'internal'
      library = internals
    elif word in absent_helpers
      library = disabler()
      break
    else
      assert(word in helpers, f'tests/tests.txt: @source@ has the unknown word "@word@"')
      dependencies += helpers[word]
      depends += run_after.get(word, [])
    endif
  endforeach

  program = executable('test_' + name, source, dependencies: [dependencies, library],
                       override_options: test_options)
  if workers == []
    test(name, program, depends: depends, kwargs: each_test)
  endif
  foreach count : workers
    test(f'@name@.@count@', program, args: count, depends: depends, kwargs: each_test)
  endforeach
endforeach
