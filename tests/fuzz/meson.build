# fuzz-NAME.c and the layer that it tests; its seeds are in seeds/NAME/.
fuzz_targets = {
  'date': base_dep,
  'query': query_dep,
  'read': read_dep,
  'table': read_dep,
}

# An ordinary build links each target with mutate.c, as a quick and repeatable test.
foreach name, layer : fuzz_targets
  source = 'fuzz-' + name + '.c'
  if get_option('c_args').contains('-fsanitize=fuzzer-no-link')
    executable('fuzz-' + name, source, dependencies: layer, link_args: '-fsanitize=fuzzer')
  else
    test('fuzz-' + name, executable('fuzz-' + name, source, 'mutate.c', dependencies: layer),
      args: meson.current_source_dir() / 'seeds' / name,
      timeout: 300,
    )
  endif
endforeach
