export_deps = [report_dep, dependency('zlib')]

export_dep = declare_dependency(
  link_with: static_library('export',
    files('hive.c', 'schema.c', 'tables.c', 'target.c'),
    dependencies: export_deps,
  ),
  dependencies: export_deps,
)
