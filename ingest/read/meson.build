read_deps = [
  base_dep,
  media_dep,
]

read_sources = files(
)

read_dep = declare_dependency(
  link_with: static_library('read', read_sources, dependencies: read_deps),
  dependencies: read_deps,
)
