query_deps = [index_dep, cc.find_library('stemmer')]

query_sources = files(
  'bits.c',
  'closeness.c',
  'conditions.c',
  'days.c',
  'edits.c',
  'evaluate.c',
  'forms.c',
  'keys.c',
  'lookup.c',
  'names.c',
  'node.c',
  'occurrences.c',
  'order.c',
  'outcome.c',
  'parse.c',
  'pattern.c',
  'print.c',
  'proximity.c',
  'query.c',
  'rank.c',
  'scores.c',
  'snippet.c',
  'suggest.c',
  'term-lists.c',
  'texts.c',
  'tones.c',
  'topic.c',
  'translate.c',
  'words.c',
)

query_dep = declare_dependency(
  link_with: static_library('query', query_sources, dependencies: query_deps),
  dependencies: query_deps,
)
