export_deps = [report_dep, dependency('zlib')]

export_dep = declare_dependency(
  link_with: static_library('export',
    files('hive.c', 'package.c', 'schema.c', 'tables.c', 'target.c'),
    dependencies: export_deps,
  ),
  dependencies: export_deps,
)

# libxlsxwriter maps OpenSSL, so only newsfs-server has it.
workbook_deps = [render_dep, cc.find_library('xlsxwriter')]

workbook_dep = declare_dependency(
  link_whole: static_library('workbook', files('sheets.c', 'workbook.c'), dependencies: workbook_deps),
  dependencies: workbook_deps,
)
