s3_deps = [base_dep, dependency('nettle'), dependency('libcurl').partial_dependency(compile_args: true)]

s3_dep = declare_dependency(
  link_with: static_library('s3',
    files('client.c', 'document.c', 'listing.c', 'objects.c', 'request.c'),
    dependencies: s3_deps,
  ),
  dependencies: s3_deps,
)

# A module, so that a program maps libcurl only once it makes a request.
s3_module = {'sources': files('transport.c'), 'dependencies': net_dep}
