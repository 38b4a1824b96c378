compare_deps = [
  analyse_dep,
  index_dep,
]

compare_sources = files(
  'chaining.c',
  'comparer.c',
  'grouping.c',
  'category-model.c',
  'group.c',
  'likeness.c',
  'neighbours.c',
  'event-split.c',
  'topic.c',
)

compare_sources += embed.process('../data/words/matters.txt', 'day.regex')

compare_dep = declare_dependency(
  link_with: static_library('compare', compare_sources, dependencies: compare_deps),
  dependencies: compare_deps,
)
