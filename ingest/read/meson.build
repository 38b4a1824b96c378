read_deps = [
  base_dep,
  media_dep,
]

read_sources = files(
  'media.c',
  'subtitles.c',
)

# The table, text, JSON and pages.
read_deps += [
  dependency('gmime-3.0'),
  dependency('gumbo'),
  dependency('libcmark'),
  dependency('libmagic'),
  dependency('yaml-0.1'),
  dependency('zlib'),
]
read_sources += files(
  'fields.c',
  'gzip.c',
  'html-text.c',
  'json/document.c',
  'json/lines.c',
  'json/row.c',
  'json/syntax.c',
  'markdown.c',
  'page/article.c',
  'page/charset.c',
  'page/dateline.c',
  'page/document.c',
  'page/headline.c',
  'page/html.c',
  'page/metadata.c',
  'page/mhtml.c',
  'page/phrases.c',
  'page/prune.c',
  'page/roles.c',
  'page/warc.c',
  'prose.c',
  'reader.c',
  'sniff.c',
  'stream.c',
  'text.c',
)

read_dep = declare_dependency(
  link_with: static_library('read', read_sources, dependencies: read_deps),
  dependencies: read_deps,
)
