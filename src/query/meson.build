query_deps = [index_dep, cc.find_library('stemmer')]

query_sources = files(
  'bits.c',
  'closeness.c',
  'conditions.c',
  'days.c',
  'evaluate.c',
  'forms.c',
  'keys.c',
  'lookup.c',
  'names.c',
  'node.c',
  'order.c',
  'parse.c',
  'pattern.c',
  'query.c',
  'rank.c',
  'snippet.c',
  'texts.c',
  'topic.c',
)

query_dep = declare_dependency(
  link_with: static_library('query', query_sources, dependencies: query_deps),
  dependencies: query_deps,
)
