custom_target('completions',
  input: ['newsfs.bash.in', 'newsfs.zsh.in'],
  output: ['newsfs', '_newsfs'],
  command: from_help,
  depends: [service, server],
  install: true,
  install_dir: [
    get_option('datadir') / 'bash-completion/completions',
    # Debian keeps site-functions for /usr/local.
    get_option('datadir') / (prefix == '/usr' ? 'zsh/vendor-completions' : 'zsh/site-functions'),
  ],
)
