base_deps = [
  dependency('glib-2.0', version: '>= 2.74'),
  dependency('jansson'),
  cc.find_library('m'),
]

base_sources = files(
  'error.c',
  'helper.c',
  'json.c',
  'settings.c',
  'story.c',
  'varint.c',
)

# Dates and decoding.
base_sources += files(
)

# Folding and search terms.
base_sources += files(
)

base_dep = declare_dependency(
  link_with: static_library('base', base_sources, dependencies: base_deps, include_directories: includes),
  dependencies: base_deps,
  include_directories: includes,
)
