users_deps = [query_dep, dependency('libsodium')]

users_sources = files(
  'accounts.c',
  'credentials.c',
  'favourites.c',
  'habits.c',
  'headlines.c',
  'marks.c',
  'pictures.c',
  'preferences.c',
  'routes.c',
  'shared.c',
  'standby-sessions.c',
  'subscriptions.c',
  'upgrade.c',
)

users_dep = declare_dependency(
  link_with: static_library('users', users_sources, dependencies: users_deps),
  dependencies: users_deps,
)
