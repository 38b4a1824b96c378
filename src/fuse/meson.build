fuse_deps = [
  ingest_dep,
  layout_dep,
  dependency('fuse3', version: '>= 3.12'),
]

fuse_sources = files(
  'browse.c',
  'content.c',
  'edit.c',
  'folder-attributes.c',
  'folder-files.c',
  'folder-names.c',
  'folders.c',
  'guard.c',
  'inodes.c',
  'known-items.c',
  'known-paths.c',
  'loop.c',
  'mount-point.c',
  'mount.c',
  'names.c',
  'notifier.c',
  'operations.c',
  'refresh.c',
  'standby.c',
  'visit.c',
  'writing.c',
)

fuse_dep = declare_dependency(
  link_with: static_library('fuse', fuse_sources, dependencies: fuse_deps),
  dependencies: fuse_deps,
)

# What `mount -t newsfs` and fstab call.
foreach name : ['mount.newsfs', 'mount.fuse.newsfs']
  configure_file(input: 'mount.newsfs.in', output: name, configuration: paths,
    install_dir: get_option('sbindir'),
    install_mode: 'rwxr-xr-x',
  )
endforeach
