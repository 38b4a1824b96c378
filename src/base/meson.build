base_deps = [
  dependency('glib-2.0', version: '>= 2.74'),
  dependency('jansson'),
  cc.find_library('m'),
]

base_sources = files(
  'boot.c',
  'cues.c',
  'dimensions.c',
  'error.c',
  'fields.c',
  'files.c',
  'event-name.c',
  'furniture.c',
  'helper.c',
  'json.c',
  'lru.c',
  'media-fingerprint.c',
  'photo-size.c',
  'schedule.c',
  'setting-file.c',
  'settings.c',
  'positions.c',
  'record.c',
  'thread.c',
  'varint.c',
)
base_sources += embed.process('clutter.regex', 'furniture.regex')

# Dates and decoding. Only a program that calls news_text_decode() maps these libraries.
base_deps += [dependency('icu-uc'), dependency('uchardet')]
base_sources += files(
  'common-words.c',
  'date.c',
  'date-clock.c',
  'date-parse.c',
  'decode.c',
  'extra.c',
  'text.c',
)

# Folding and search terms.
base_sources += files(
  'fold.c',
  'terms.c',
  'thesaurus.c',
  'tokens.c',
  'tones.c',
)
base_sources += embed.process(meson.project_source_root() / 'ingest/data/words/thesaurus.bin')
fold_table = executable('fold-table', meson.project_source_root() / 'scripts/build/fold-table.c',
  dependencies: [
    dependency('glib-2.0', native: true),
    dependency('icu-i18n', native: true),
    dependency('opencc', native: true),
  ],
  include_directories: includes,
  native: true,
)
base_sources += custom_target(output: 'fold-table.c', command: [fold_table, '@OUTPUT@'])

base_dep = declare_dependency(
  link_with: static_library('base', base_sources, dependencies: base_deps, include_directories: includes),
  dependencies: base_deps,
  include_directories: includes,
)
