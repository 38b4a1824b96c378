name_data = meson.project_source_root() / 'ingest/data/names'

name_tables = custom_target(
  output: 'names.bin',
  command: [executable('compile-names', 'compile.c', 'aliases.c', dependencies: base_dep), name_data, '@OUTPUT@'],
  depend_files: [
    name_data / 'borders.txt',
    name_data / 'cues-en.txt',
    name_data / 'cues-zh.txt',
    name_data / 'organisations-quoted.txt',
    name_data / 'organisations.txt',
    name_data / 'people-dictionary.txt',
    name_data / 'people.txt',
    name_data / 'places.tsv',
    name_data / 'verbs-zh.txt',
    name_data / 'words-en.txt',
    name_data / 'words-zh.txt',
  ],
)

analyse_sources += embed.process(name_tables, name_data / 'tagger-en.bin', name_data / 'tagger-zh.bin')
analyse_sources += files(
  '../names.c',
  'aliases.c',
  'borders.c',
  'chinese.c',
  'english.c',
  'gazetteer.c',
  'mentions.c',
  'organisations.c',
  'people.c',
  'places.c',
  'surroundings.c',
)

# The network's loops are several times slower unless they are vectorised.
analyse_deps += declare_dependency(
  link_with: static_library('tagger', 'tagger.c', dependencies: base_dep, override_options: ['optimization=3']),
)

executable('name-tokens',
  meson.project_source_root() / 'scripts/data/name-tagger/tokens.c', 'chinese.c', 'english.c',
  embed.process(name_tables),
  dependencies: base_dep,
  build_by_default: false,
)
