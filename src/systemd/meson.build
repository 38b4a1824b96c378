foreach unit : ['newsfs-mount', 'newsfs-replicate', 'newsfs-serve', 'newsfs-speech', 'newsfs-worker']
  configure_file(input: unit + '.service.in', output: '@BASENAME@', configuration: paths,
    install_dir: 'lib/systemd/system',
  )
endforeach
configure_file(input: 'newsfs.service.in', output: '@BASENAME@', configuration: paths,
  install_dir: 'lib/systemd/user',
)
install_data(meson.project_source_root() / 'scripts/speech', rename: 'newsfs-speech',
  install_dir: get_option('bindir'),
)
install_data('newsfs.sysusers', rename: 'newsfs.conf', install_dir: 'lib/sysusers.d')
