fuse_deps = [
  ingest_dep,
  layout_dep,
]

fuse_sources = files(
)

fuse_dep = declare_dependency(
  link_with: static_library('fuse', fuse_sources, dependencies: fuse_deps),
  dependencies: fuse_deps,
)
