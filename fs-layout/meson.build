layout_deps = [
  render_dep,
]

layout_sources = files(
)

layout_sources += files(
  'attributes.c',
  'dir-digests.c',
  'dir.c',
  'excerpt.c',
  'node.c',
  'periods.c',
  'views.c',
  'views/events.c',
  'views/fixed.c',
  'views/item.c',
  'views/latest.c',
  'views/quarantine.c',
  'views/reports.c',
  'views/search.c',
  'views/stories.c',
  'views/tags.c',
)

layout_sources += files(
  'reading.c',
  'views/favourites.c',
  'views/picks.c',
  'views/saved-names.c',
  'views/subscriptions.c',
)

layout_sources += embed.process('README.txt')

layout_dep = declare_dependency(
  link_with: static_library('layout', layout_sources, dependencies: layout_deps),
  dependencies: layout_deps,
)
