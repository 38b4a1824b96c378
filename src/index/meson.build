index_deps = [catalogue_dep]

index_sources = files(
  'filing.c',
  'indexes.c',
  'similar/candidates.c',
  'similar/fingerprints.c',
  'similar/row.c',
  'values.c',
  'words/batch.c',
  'words/index.c',
  'words/list.c',
  'words/merge.c',
  'words/row.c',
  'words/segment.c',
)

index_dep = declare_dependency(
  link_with: static_library('index', index_sources, dependencies: index_deps),
  dependencies: index_deps,
)
