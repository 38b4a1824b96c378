report_deps = [query_dep]

report_sources = files(
  'counts.c',
  'dimension.c',
  'facts.c',
  'first.c',
  'gaps.c',
  'groups.c',
  'history.c',
  'job.c',
  'json.c',
  'past-query.c',
  'past.c',
  'publications.c',
  'report.c',
  'rising.c',
  'values.c',
)

report_dep = declare_dependency(
  link_with: static_library('report', report_sources, dependencies: report_deps),
  dependencies: report_deps,
)
