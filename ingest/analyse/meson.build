analyse_deps = [
  base_dep,
]

analyse_sources = files(
  'analyse.c',
  'category.c',
  'dating.c',
  'opening.c',
  'stems.c',
  'text-fingerprint.c',
  'tone.c',
  'wording.c',
)
analyse_sources += embed.process('boilerplate.regex', 'caption.regex', 'dateline.regex')

vocabulary_table = executable('vocabulary-table',
  meson.project_source_root() / 'scripts/build/vocabulary-table.c', 'stems.c',
  dependencies: base_dep,
)
analyse_sources += custom_target(
  output: 'vocabulary-table.c',
  input: files(
    '../data/words/categories.txt',
    '../data/words/grammar.txt',
    '../data/words/leanings.txt',
    '../data/words/rarity.txt',
    '../data/words/tone.txt',
  ),
  command: [vocabulary_table, '@OUTPUT@', '@INPUT@'],
)

gloss_table = executable('gloss-table',
  meson.project_source_root() / 'scripts/build/gloss-table.c', 'stems.c',
  dependencies: base_dep,
)
analyse_sources += embed.process(custom_target(
  output: 'glosses.bin',
  input: '../data/words/glosses.txt',
  command: [gloss_table, '@INPUT@', '@OUTPUT@'],
))

subdir('names')

analyse_dep = declare_dependency(
  link_with: static_library('analyse', analyse_sources, dependencies: analyse_deps),
  dependencies: analyse_deps,
)
