# Libraries that tests preload. They stand beneath the sanitizers, and so are built without them.
foreach name : ['disk-faults', 'glib-locks']
  shared_module(name, name + '.c',
    dependencies: dependency('glib-2.0').partial_dependency(compile_args: true),
    name_prefix: '',
    override_options: ['b_sanitize=none'],
  )
endforeach
