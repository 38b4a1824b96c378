media_deps = [
  base_dep,
  dependency('dl'),
]

media_sources = files(
  'framing.c',
  'job.c',
  'load.c',
  'tag-text.c',
  'transcript.c',
)

media_dep = declare_dependency(
  link_with: static_library('media', media_sources, dependencies: media_deps),
  dependencies: media_deps,
)

# Repackaging alone, with no filters or readers.
mp4_deps = [
  media_dep,
  dependency('libavformat', version: '>= 59.27'),
  dependency('libavcodec'),
  dependency('libavutil'),
]

mp4_sources = files(
  'av/clock.c',
  'av/libav.c',
  'av/mp4.c',
  'av/output.c',
  'av/source.c',
)

mp4_dep = declare_dependency(
  link_with: static_library('mp4', mp4_sources, dependencies: mp4_deps),
  dependencies: mp4_deps,
)

# The modules that load.c opens. They are built beside the programs.
media_modules = {
  'newsfs-pictures': {
    'sources': files(
      'picture/convert.c',
      'picture/decode.c',
      'picture/pages.c',
      'picture/fingerprint.c',
      'picture/raw.c',
      'picture/tags.c',
    ),
    'dependencies': [
      media_dep,
      dependency('vips', version: '>= 8.14', include_type: 'system'),
      dependency('libraw_r', version: '>= 0.20', include_type: 'system'),
      dependency('gexiv2', 'gexiv2-0.16', version: '>= 0.14', include_type: 'system'),
    ],
  },
  'newsfs-av': {
    'sources': files(
      'av/convert.c',
      'av/course.c',
      'av/filter.c',
      'av/listener.c',
      'av/mixer.c',
      'av/plan.c',
      'av/resampler.c',
      'av/sound.c',
      'av/survey.c',
      'av/tags.c',
      'av/thumbnail.c',
      'av/tracks.c',
      'av/video.c',
      'av/watcher.c',
    ),
    'dependencies': [
      media_dep,
      mp4_dep,
      dependency('libavfilter'),
      dependency('libswresample'),
    ],
  },
}
