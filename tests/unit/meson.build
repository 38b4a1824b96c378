# test-NAME.c and the layer that it tests.
unit_tests = {
  'date': base_dep,
  'read-json': read_dep,
  'read-page': read_dep,
  'read-text': read_dep,
  'media': [read_dep, mp4_dep],
  'index': store_dep,
  'words': store_dep,
}

foreach name, layer : unit_tests
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: layer), timeout: 300)
endforeach
