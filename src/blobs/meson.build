blobs_deps = [db_dep, s3_dep, dependency('nettle')]

blobs_sources = files(
  'blob-move.c',
  'blob-rows.c',
  'blobs.c',
  'block-cache.c',
  'copy.c',
  'hash.c',
  'object-reader.c',
  'object-sweep.c',
  'owned-prefixes.c',
  'scratch.c',
  'staging.c',
  'upgrade.c',
  'upload-batches.c',
  'upload-send.c',
  'upload.c',
  'verify.c',
)

blobs_dep = declare_dependency(
  link_with: static_library('blobs', blobs_sources, dependencies: blobs_deps),
  dependencies: blobs_deps,
)
