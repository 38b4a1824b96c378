analyse_deps = [
  base_dep,
]

analyse_sources = files(
)

analyse_dep = declare_dependency(
  link_with: static_library('analyse', analyse_sources, dependencies: analyse_deps),
  dependencies: analyse_deps,
)
