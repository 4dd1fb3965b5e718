if wanted['docs'].disabled()
  subdir_done()
endif
doxygen = find_program('doxygen', required: wanted['docs'])
if not doxygen.found()
  message(leaving_out.format('the HTML manual', 'Doxygen'))
  subdir_done()
endif

top = meson.project_source_root()
doxyfile = configure_file(input: 'Doxyfile.in', output: 'Doxyfile', configuration: {
  'CPUDEV_VERSION': meson.project_version(),
  'output_folder': meson.current_build_dir()})
inputs = []
foreach file : run_command(list_files, top, '*.md', 'docs/*', 'docs/*/*', 'examples/*/*',
                           'include/cpudev/*', 'include/cpudev/*/*', check: true).stdout().split()
  inputs += top / file
endforeach

installed_targets += custom_target('manual',
  output: 'html',
  command: ['env', '-C', top, doxygen, meson.current_build_dir() / 'Doxyfile'],
  depend_files: [doxyfile, inputs],
  install: true,
  install_dir: get_option('datadir') / 'doc/cpudev',
  install_tag: 'doc')
