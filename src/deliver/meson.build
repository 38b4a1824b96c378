deliver_deps = [layout_dep, net_dep]

deliver_sources = files(
  'atom.c',
  'command.c',
  'mail.c',
  'delivery.c',
  'program.c',
  'round.c',
  'service.c',
  'subscribe.c',
  'webhook.c',
)

deliver_dep = declare_dependency(
  link_with: static_library('deliver', deliver_sources, dependencies: deliver_deps),
  dependencies: deliver_deps,
)
