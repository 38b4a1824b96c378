db_deps = [
  base_dep,
  dependency('sqlite3', version: '>= 3.40'),
  dependency('libzstd'),
  dependency('libxxhash'),
  cc.find_library('roaring'),
]

db_sources = files(
  'checksums.c',
  'compress.c',
  'config.c',
  'db.c',
  'format-1.c',
  'ids.c',
  'item-rows.c',
  'memo.c',
  'notify.c',
  'owner.c',
  'replication.c',
  'schema.c',
  'standby-vfs.c',
  'store.c',
  'sweep.c',
  'tables.c',
  'transaction.c',
  'upgrade.c',
  'wal.c',
  'write-lock.c',
)

db_schema = embed.process(
  'schema/accounts.sql',
  'schema/browse.sql',
  'schema/checksums.sql',
  'schema/drops.sql',
  'schema/format-2.sql',
  'schema/index.sql',
  'schema/items.sql',
  'schema/loads.sql',
  'schema/mending.sql',
  'schema/objects.sql',
  'schema/prints.sql',
  'schema/readers.sql',
  'schema/reports.sql',
  'schema/sources.sql',
  'schema/speech.sql',
  'schema/stage.sql',
  'schema/subscriptions.sql',
  'schema/versions.sql',
  'schema/views.sql',
)

db_dictionaries = embed.process('dictionaries/chinese.zdict', 'dictionaries/english.zdict')

db_dep = declare_dependency(
  link_with: static_library('db', db_sources, db_schema, db_dictionaries, dependencies: db_deps),
  dependencies: db_deps,
)
