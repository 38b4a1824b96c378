# The manual, the manual pages and the licences.
from_help = [python, files('../scripts/build/from-help.py'), newsfs, paths['docdir'], '@INPUT@', '@OUTPUT@']
custom_target(input: 'man/newsfs.1.in', output: 'newsfs.1',
  command: from_help,
  depends: [service, server],
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
install_man('man/mount.newsfs.8')

top = meson.project_source_root()
install_subdir(top / 'docs',
  install_dir: doc_dir,
  exclude_directories: 'man',
  exclude_files: ['copyright', 'meson.build'],
)
install_data('copyright', top / 'LICENSE', top / 'README.md', top / 'CHANGELOG.md', install_dir: doc_dir)
install_data(top / 'ingest/data/names/CREDITS.md', install_dir: doc_dir)
