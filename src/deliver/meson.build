deliver_deps = [layout_dep, net_dep]

deliver_sources = files(
  'subscribe.c',
)

deliver_dep = declare_dependency(
  link_with: static_library('deliver', deliver_sources, dependencies: deliver_deps),
  dependencies: deliver_deps,
)
