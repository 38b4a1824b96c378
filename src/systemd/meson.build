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
# It is loaded into another project's program, which has no sanitizer's runtime.
shared_module('newsfs-speech-arguments', meson.project_source_root() / 'scripts/speech-arguments.c',
  name_prefix: '',
  override_options: ['b_sanitize=none'],
  install: true,
  install_dir: helper_dir,
)
install_data('newsfs.sysusers', rename: 'newsfs.conf', install_dir: 'lib/sysusers.d')
