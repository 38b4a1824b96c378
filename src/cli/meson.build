# These need only the catalogue and start in a few milliseconds.
quick_command_sources = files(
  'command.c',
  'main.c',
  'search.c',
)

service_command_sources = files(
  'mount.c',
)

service_command_sources += files(
  'add.c',
  'inputs.c',
  'inspect.c',
  'progress.c',
  'status.c',
  'wait.c',
)

service_deps = [
  ingest_dep,
  layout_dep,
  fuse_dep,
]
