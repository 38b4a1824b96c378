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
  'add.c',
  'backup.c',
  'blobs.c',
  'bulk.c',
  'check.c',
  'edit.c',
  'export.c',
  'hidden.c',
  'import.c',
  'inputs.c',
  'inspect.c',
  'reindex.c',
  'replicate.c',
  'split.c',
  'story.c',
  'wait.c',
  'worker.c',
)

# These need libcurl, libmicrohttpd or libfuse, which would more than double the start of the others.
server_command_sources = files(
  'config.c',
  'feed.c',
  'mount.c',
  'serve.c',
  'services.c',
  'status.c',
  'subscribe.c',
  'sweeper.c',
  'transcribe.c',
  'upgrade.c',
  'user.c',
)

service_deps = [ingest_dep, layout_dep, export_dep, replica_dep]
server_deps = [service_deps, deliver_dep, fuse_dep, http_dep]
