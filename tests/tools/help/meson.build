foreach name, program : meson.is_cross_build() ? {} : commands
  test('help_' + name, find_program('help.sh'), args: program, kwargs: each_test)
endforeach
