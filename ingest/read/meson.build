read_deps = [
  base_dep,
  media_dep,
]

read_sources = files(
  'media.c',
  'subtitles.c',
)

# The table, text, JSON and pages.
read_deps += [dependency('libmagic'), dependency('gumbo'), dependency('zlib')]
read_sources += files(
  'fields.c',
  'html-text.c',
  'page/document.c',
  'page/prune.c',
  'prose.c',
  'reader.c',
  'sniff.c',
  'text.c',
)

read_dep = declare_dependency(
  link_with: static_library('read', read_sources, dependencies: read_deps),
  dependencies: read_deps,
)
