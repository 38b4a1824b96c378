media_deps = [
  base_dep,
]

media_sources = files(
)

media_dep = declare_dependency(
  link_with: static_library('media', media_sources, dependencies: media_deps),
  dependencies: media_deps,
)
