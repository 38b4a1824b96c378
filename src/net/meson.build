net_deps = [base_dep, dependency('libcurl', version: '>= 7.87')]

net_dep = declare_dependency(
  link_with: static_library('net', files('address.c', 'fetch.c'), dependencies: net_deps),
  dependencies: net_deps,
)
