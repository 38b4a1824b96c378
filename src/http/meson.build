http_deps = [
  ingest_dep,
  layout_dep,
  dependency('libmicrohttpd', version: '>= 0.9.75'),
]

http_sources = files(
  'api/accounts.c',
  'api/edits.c',
  'api/events.c',
  'api/facets.c',
  'api/health.c',
  'api/held.c',
  'api/inbox.c',
  'api/items.c',
  'api/me.c',
  'api/news.c',
  'api/search.c',
  'api/selection.c',
  'api/session.c',
  'api/views.c',
  'cache.c',
  'clips.c',
  'content.c',
  'courier.c',
  'deadlines.c',
  'exchange.c',
  'gbk.c',
  'login.c',
  'reader-files.c',
  'request.c',
  'routes.c',
  'server.c',
  'throttle.c',
  'upload.c',
)

reader_files = files(
  'reader/index.html',
  'reader/sw.js',
)

http_sources += custom_target(
  input: reader_files,
  output: 'reader-table.c',
  command: [python, files('../../scripts/build/embed-reader.py'), '@OUTPUT@',
            meson.current_source_dir() / 'reader', '@INPUT@'],
)

http_dep = declare_dependency(
  link_with: static_library('http', http_sources, embed.process('../../docs/openapi.yaml'),
                            dependencies: http_deps),
  dependencies: http_deps,
)
