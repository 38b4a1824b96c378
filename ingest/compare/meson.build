compare_deps = [
  analyse_dep,
  index_dep,
]

compare_sources = files(
  'comparer.c',
  'grouping.c',
  'category-model.c',
  'likeness.c',
  'neighbours.c',
  'event-split.c',
  'topic.c',
)

compare_dep = declare_dependency(
  link_with: static_library('compare', compare_sources, dependencies: compare_deps),
  dependencies: compare_deps,
)
