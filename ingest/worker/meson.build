worker_protocol_sources = files(
  'channel.c',
  'protocol.c',
)

confine_dep = declare_dependency(
  sources: files('confine.c'),
  dependencies: [base_dep, dependency('libseccomp')],
)

worker_deps = [
  analyse_dep,
  read_dep,
  confine_dep,
]

worker_sources = worker_protocol_sources + files(
  'lazy-pdf.c',
  'main.c',
  'replies.c',
)
