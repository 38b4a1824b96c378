# test-NAME.c and the layer that it tests.
unit_tests = {
  'cluster': ingest_dep,
  'confine': confine_dep,
  'pipeline': ingest_dep,
  'analyse': analyse_dep,
  'date': base_dep,
  'read-document': read_dep,
  'read-feed': read_dep,
  'names': analyse_dep,
  'read-json': read_dep,
  'read-page': read_dep,
  'read-text': read_dep,
  'read-wire': read_dep,
  'media': [read_dep, mp4_dep],
  'index': query_dep,
  'log': upkeep_dep,
  'schema': upkeep_dep,
  'standing': catalogue_dep,
  'naming': layout_dep,
  'words': query_dep,
  'query-edit': query_dep,
  'schedule': base_dep,
  'fetch': net_dep,
}

seeds = '-DNEWS_SEEDS="@0@"'.format(meson.project_source_root() / 'tests/fuzz/seeds')
foreach name, layer : unit_tests
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: layer, c_args: seeds),
    timeout: 300,
  )
endforeach

# The pipeline looks for its reader beside the running program.
custom_target('reader-beside-tests',
  input: reader,
  output: 'newsfs-reader',
  command: ['ln', '-sfr', '@INPUT@', '@OUTPUT@'],
  build_by_default: true,
)
