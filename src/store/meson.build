store_deps = [
  base_dep,
  dependency('sqlite3', version: '>= 3.40'),
  dependency('libzstd'),
  dependency('libxxhash'),
  dependency('nettle'),
  cc.find_library('roaring'),
  cc.find_library('stemmer'),
]

store_sources = files(
  'blob-rows.c',
  'blobs.c',
  'browse.c',
  'compress.c',
  'config.c',
  'counts.c',
  'db.c',
  'derive.c',
  'derive-event.c',
  'drops.c',
  'events.c',
  'hints.c',
  'history.c',
  'holds.c',
  'ids.c',
  'items.c',
  'prints.c',
  'purge.c',
  'schema.c',
  'scratch.c',
  'staging.c',
  'stars.c',
  'store.c',
  'tag-sets.c',
  'tags.c',
  'versions.c',
  'watch.c',
)

store_sources += files(
  'search/batch.c',
  'search/bits.c',
  'search/conditions.c',
  'search/days.c',
  'search/evaluate.c',
  'search/forms.c',
  'search/index.c',
  'search/keys.c',
  'search/lookup.c',
  'search/merge.c',
  'search/names.c',
  'search/node.c',
  'search/order.c',
  'search/parse.c',
  'search/pattern.c',
  'search/query.c',
  'search/rank.c',
  'search/segment.c',
  'search/snippet.c',
  'search/texts.c',
)

store_sources += files(
  'follow/favourites.c',
  'follow/habits.c',
  'follow/headlines.c',
  'follow/marks.c',
  'follow/pictures.c',
  'follow/preferences.c',
  'follow/readers.c',
  'follow/shared.c',
  'follow/subscriptions.c',
)

store_schema = embed.process(
  'schema/drops.sql',
  'schema/browse.sql',
  'schema/index.sql',
  'schema/items.sql',
  'schema/prints.sql',
  'schema/readers.sql',
  'schema/subscriptions.sql',
)

store_dep = declare_dependency(
  link_with: static_library('store', store_sources, store_schema, dependencies: store_deps),
  dependencies: store_deps,
)
