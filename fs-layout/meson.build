layout_deps = [
  store_dep,
]

layout_sources = files(
  'feature.c',
  'item-json.c',
  'digest-feed.c',
  'digest-html.c',
  'digest-text.c',
  'digest.c',
  'naming.c',
)

layout_dep = declare_dependency(
  link_with: static_library('layout', layout_sources, dependencies: layout_deps),
  dependencies: layout_deps,
)
