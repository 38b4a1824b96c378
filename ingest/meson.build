subdir('media')
subdir('read')
subdir('analyse')
subdir('compare')
subdir('worker')

ingest_deps = [
  compare_dep,
]

ingest_sources = files(
)

ingest_dep = declare_dependency(
  link_with: static_library('ingest', ingest_sources, dependencies: ingest_deps),
  dependencies: ingest_deps,
)
