worker_deps = [
  analyse_dep,
  read_dep,
]

worker_sources = files(
  'main.c',
)
