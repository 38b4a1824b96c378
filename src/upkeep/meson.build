upkeep_deps = [report_dep, users_dep]

upkeep_sources = files(
  'backup-rows.c',
  'backup.c',
  'check-blobs.c',
  'check-catalogue.c',
  'check-items.c',
  'check.c',
  'mend-rows.c',
  'purge.c',
  'rewrite.c',
)

upkeep_dep = declare_dependency(
  link_with: static_library('upkeep', upkeep_sources, dependencies: upkeep_deps),
  dependencies: upkeep_deps,
)
