store_deps = [
  base_dep,
  dependency('sqlite3', version: '>= 3.40'),
  dependency('libzstd'),
  dependency('libxxhash'),
  cc.find_library('roaring'),
]

store_sources = files(
  'schema.c',
  'store.c',
)

store_sources += files(
  'search/batch.c',
  'search/index.c',
  'search/merge.c',
  'search/segment.c',
)

store_schema = embed.process(
  'schema/index.sql',
  'schema/items.sql',
)

store_dep = declare_dependency(
  link_with: static_library('store', store_sources, store_schema, dependencies: store_deps),
  dependencies: store_deps,
)
