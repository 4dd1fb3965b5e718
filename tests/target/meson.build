program = executable('test_target_isa', 'isa.cpp', dependencies: [harness, internals],
                     link_args: '-Wl,--wrap=syscall', override_options: test_options)
test('target_isa', program, kwargs: each_test)
