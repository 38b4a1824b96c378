index_deps = [db_dep]

index_sources = files(
  'similar/candidates.c',
  'similar/fingerprints.c',
  'words/batch.c',
  'words/index.c',
  'words/merge.c',
  'words/segment.c',
)

index_dep = declare_dependency(
  link_with: static_library('index', index_sources, dependencies: index_deps),
  dependencies: index_deps,
)
