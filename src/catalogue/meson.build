catalogue_deps = [blobs_dep]

catalogue_sources = files(
  'browse.c',
  'bulk-changes.c',
  'counts.c',
  'derive-event.c',
  'derive-story.c',
  'derive.c',
  'drops.c',
  'event-claims.c',
  'enclosures.c',
  'events.c',
  'facets.c',
  'history.c',
  'holds.c',
  'items.c',
  'name-rules.c',
  'outlines.c',
  'recent-files.c',
  'records.c',
  'speech-queue.c',
  'standing.c',
  'stars.c',
  'stories.c',
  'tag-sets.c',
  'tags.c',
  'versions.c',
  'watch.c',
)

catalogue_dep = declare_dependency(
  link_with: static_library('catalogue', catalogue_sources, dependencies: catalogue_deps),
  dependencies: catalogue_deps,
)
