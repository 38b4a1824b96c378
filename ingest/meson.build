subdir('media')
subdir('read')
subdir('analyse')
subdir('compare')
subdir('worker')
subdir('pipeline/cluster')

ingest_deps = [
  compare_dep,
  hiredis_dep,
  query_dep,
  read_dep,
  upkeep_dep,
]

ingest_sources = files(
  'filing/adoption.c',
  'filing/bulk.c',
  'filing/choice.c',
  'filing/corrected.c',
  'filing/corrections.c',
  'filing/filer.c',
  'filing/filter.c',
  'filing/grouping.c',
  'filing/identity.c',
  'filing/names.c',
  'filing/regrouping.c',
  'filing/retraction.c',
  'filing/review.c',
  'filing/spelling.c',
  'filing/story-corrections.c',
  'filing/transfer.c',
)

ingest_sources += files(
  'bag/bagit.c',
  'bag/take.c',
  'bag/write.c',
  'load/extract.c',
  'load/format.c',
  'load/load-table.c',
  'load/load.c',
  'load/merge.c',
  'load/query-table.c',
  'load/stage.c',
)

ingest_sources += worker_protocol_sources + cluster_sources + files(
  'pipeline/companions.c',
  'pipeline/conversation.c',
  'pipeline/time-slice.c',
  'pipeline/describe.c',
  'pipeline/file-names.c',
  'pipeline/filing.c',
  'pipeline/intake.c',
  'pipeline/pipeline.c',
  'pipeline/process.c',
  'pipeline/runner.c',
  'pipeline/schedule.c',
  'pipeline/split-item.c',
  'pipeline/task.c',
  'pipeline/walk.c',
)

ingest_sources += files(
  'inbox/thread.c',
  'inbox/client.c',
  'inbox/control.c',
  'inbox/inbox.c',
  'inbox/journal.c',
  'inbox/ledger.c',
  'inbox/receipts.c',
  'inbox/rejected.c',
)

ingest_sources += files(
  'upkeep/backup-files.c',
  'upkeep/old-purges.c',
  'filing/reindex.c',
  'upkeep/repair.c',
  'filing/upgrade-versions.c',
  'upkeep/upgrade.c',
)

ingest_deps += net_dep
ingest_sources += files(
  'sources/address.c',
  'sources/download.c',
  'sources/entries.c',
  'sources/feed-table.c',
  'sources/feeds.c',
  'sources/folder-watch.c',
  'sources/links.c',
  'sources/opml.c',
  'sources/poller.c',
  'sources/secrets.c',
  'sources/visit.c',
  'sources/watched-table.c',
)

ingest_sources += files(
  'speech/client.c',
  'speech/passages.c',
  'speech/screen.c',
  'speech/script.c',
  'speech/service.c',
  'speech/transcriber.c',
)
ingest_sources += embed.process('speech/invented.regex', 'speech/stock.regex')

ingest_dep = declare_dependency(
  link_with: static_library('ingest', ingest_sources, dependencies: ingest_deps),
  dependencies: ingest_deps,
)
