replica_dep = declare_dependency(
  link_with: static_library('replica',
    files('generations.c', 'litestream.c', 'primary.c', 'standby.c'),
    dependencies: blobs_dep,
  ),
  dependencies: blobs_dep,
)
