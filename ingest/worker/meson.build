worker_protocol_sources = files(
  'channel.c',
  'protocol.c',
)

worker_deps = [
  analyse_dep,
  read_dep,
  dependency('libseccomp'),
]

worker_sources = worker_protocol_sources + files(
  'confine.c',
  'main.c',
  'replies.c',
)
