blobs_deps = [db_dep, s3_dep, dependency('nettle')]

blobs_sources = files(
  'blob-move.c',
  'blob-rows.c',
  'blobs.c',
  'block-cache.c',
  'object-reader.c',
  'owned-prefixes.c',
  'scratch.c',
  'staging.c',
  'upload-batches.c',
  'upload.c',
)

blobs_dep = declare_dependency(
  link_with: static_library('blobs', blobs_sources, dependencies: blobs_deps),
  dependencies: blobs_deps,
)
