# The man page and the completions of each command that is built.
foreach name : commands.keys()
  install_man(name + '.1')
  install_data(name + '.bash', name + '.zsh', install_dir: get_option('datadir'),
               rename: [f'bash-completion/completions/@name@', f'zsh/site-functions/_@name@'])
endforeach
