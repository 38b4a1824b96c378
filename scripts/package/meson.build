# What is installed beside the programs.
prefix = get_option('prefix')
data_dir = get_option('datadir')
doc_dir = data_dir / 'doc/newsfs'
paths = {'bindir': prefix / get_option('bindir'), 'docdir': prefix / doc_dir}

custom_target('manual',
  input: ['newsfs.1.in', 'completion.bash.in', 'completion.zsh.in'],
  output: ['newsfs.1', 'newsfs', '_newsfs'],
  command: [python, files('from-help.py'), newsfs, paths['docdir'], '@INPUT@', '@OUTPUT@'],
  depends: [service, server],
  install: true,
  install_dir: [
    get_option('mandir') / 'man1',
    data_dir / 'bash-completion/completions',
    # Debian keeps site-functions for /usr/local.
    data_dir / (prefix == '/usr' ? 'zsh/vendor-completions' : 'zsh/site-functions'),
  ],
)

install_man('mount.newsfs.8')
foreach name : ['mount.newsfs', 'mount.fuse.newsfs']
  configure_file(input: 'mount.newsfs.in', output: name, configuration: paths,
    install_dir: get_option('sbindir'),
    install_mode: 'rwxr-xr-x',
  )
endforeach

foreach unit : ['newsfs-mount', 'newsfs-serve', 'newsfs-worker']
  configure_file(input: 'systemd' / unit + '.service.in', output: '@BASENAME@', configuration: paths,
    install_dir: 'lib/systemd/system',
  )
endforeach
configure_file(input: 'systemd/newsfs.service.in', output: '@BASENAME@', configuration: paths,
  install_dir: 'lib/systemd/user',
)
install_data('systemd/newsfs.sysusers', rename: 'newsfs.conf', install_dir: 'lib/sysusers.d')

top = meson.project_source_root()
install_subdir(top / 'docs', install_dir: doc_dir)
install_data(top / 'LICENSE', 'copyright', install_dir: doc_dir)
install_data(top / 'ingest/data/names/CREDITS.md', install_dir: doc_dir)
foreach page : ['README.md', 'CHANGELOG.md']
  if import('fs').exists(top / page)
    install_data(top / page, install_dir: doc_dir)
  endif
endforeach
