render_deps = [report_dep, users_dep]

render_sources = files(
  'briefing.c',
  'bulletin.c',
  'csv.c',
  'diff.c',
  'digest-feed.c',
  'digest-html.c',
  'digest-text.c',
  'digest.c',
  'feature.c',
  'item-json.c',
  'naming.c',
  'passage.c',
  'report-chart.c',
  'report-text.c',
  'table.c',
  'template.c',
  'timeline.c',
  'vtt.c',
)

render_dep = declare_dependency(
  link_with: static_library('render', render_sources, dependencies: render_deps),
  dependencies: render_deps,
)
