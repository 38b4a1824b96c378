# These need only the catalogue and start in a few milliseconds.
quick_command_sources = files(
  'command.c',
  'favourite.c',
  'habits.c',
  'index.c',
  'listing.c',
  'main.c',
  'owner.c',
  'progress.c',
  'report.c',
  'show.c',
  'search.c',
)

service_command_sources = files(
  'mount.c',
  'blobs.c',
  'bulk.c',
  'config.c',
  'edit.c',
  'hidden.c',
)

service_command_sources += files(
  'add.c',
  'export.c',
  'import.c',
  'inputs.c',
  'inspect.c',
  'replicate.c',
  'services.c',
  'split.c',
  'status.c',
  'sweeper.c',
  'story.c',
  'subscribe.c',
  'transcribe.c',
  'wait.c',
  'worker.c',
)

# These need libmicrohttpd, GnuTLS, libsodium or libxml2, which would slow the start of the others.
server_command_sources = files(
  'feed.c',
  'serve.c',
  'user.c',
)

service_command_sources += files(
  'backup.c',
  'check.c',
  'reindex.c',
  'upgrade.c',
)

service_deps = [
  ingest_dep,
  layout_dep,
  deliver_dep,
  export_dep,
  fuse_dep,
  net_dep,
  replica_dep,
]
