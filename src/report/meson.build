report_deps = [query_dep]

report_sources = files(
  'compare.c',
  'counts.c',
  'dimension.c',
  'facts.c',
  'field-axis.c',
  'first.c',
  'gaps.c',
  'groups.c',
  'history.c',
  'job.c',
  'json.c',
  'named-query.c',
  'past-query.c',
  'past.c',
  'periods.c',
  'publications.c',
  'report.c',
  'rising.c',
  'values.c',
)

report_dep = declare_dependency(
  link_with: static_library('report', report_sources, dependencies: report_deps),
  dependencies: report_deps,
)
