project('newsfs', 'c',
  version: '0.3.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
python = find_program('python3')
prefix = get_option('prefix')
helper_dir = prefix / get_option('libexecdir') / 'newsfs'
doc_dir = get_option('datadir') / 'doc/newsfs'
paths = {'bindir': prefix / get_option('bindir'), 'docdir': prefix / doc_dir}

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DNEWS_VERSION="@0@"'.format(meson.project_version()),
  '-DNEWS_HELPER_DIR="@0@"'.format(helper_dir),
  '-Wno-missing-field-initializers',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wformat-security',
  language: 'c',
)

# Headers are named from the top ("ingest/filer.h") or from src ("base/error.h").
includes = include_directories('.', 'src')

# Turns a file into the NUL-terminated array news_embedded_NAME_EXT (see base/embedded.h).
embed = generator(python,
  output: '@PLAINNAME@.c',
  arguments: [meson.project_source_root() / 'scripts/build/embed.py', '@INPUT@', '@OUTPUT@'],
)

# Each layer may use only those above it, as scripts/check-layers verifies.
subdir('src/base')
subdir('src/net')
subdir('src/s3')
subdir('src/db')
subdir('src/blobs')
subdir('src/replica')
subdir('src/catalogue')
subdir('src/index')
subdir('src/query')
subdir('src/report')
subdir('src/users')
subdir('src/upkeep')
subdir('src/render')
subdir('ingest')
subdir('fs-layout')
subdir('src/deliver')
subdir('src/export')
subdir('src/fuse')
subdir('src/http')
subdir('src/cli')

# Several programs, so that a short command maps few libraries and parsers run apart from the store.
newsfs = executable('newsfs', quick_command_sources, 'src/cli/lazy-decode.c',
  dependencies: layout_dep,
  install: true,
)
service = executable('newsfs-service', quick_command_sources, service_command_sources,
  dependencies: service_deps,
  install: true,
  install_dir: helper_dir,
)
server = executable('newsfs-server', server_command_sources,
  objects: service.extract_all_objects(recursive: false),
  dependencies: server_deps,
  install: true,
  install_dir: helper_dir,
)
executable('newsfs-mp4', 'ingest/media/av/mp4-main.c',
  dependencies: mp4_dep,
  install: true,
  install_dir: helper_dir,
)
executable('newsfs-pcm', 'ingest/media/av/pcm-main.c', 'ingest/media/av/resampler.c',
  dependencies: [mp4_dep, confine_dep, dependency('libswresample')],
  install: true,
  install_dir: helper_dir,
)
reader = executable('newsfs-reader', worker_sources,
  dependencies: worker_deps,
  install: true,
  install_dir: helper_dir,
)

decode_module = {'sources': files('src/base/decode.c'), 'dependencies': base_dep}
modules = {'newsfs-decode': decode_module, 'newsfs-pdf': pdf_module, 'newsfs-s3': s3_module}
foreach name, module : modules + media_modules
  shared_module(name, kwargs: module, name_prefix: '', install: true, install_dir: helper_dir)
endforeach

executable('bench-plan', 'scripts/benchmarks/plan.c', slicing_sources, dependencies: base_dep)
executable('bench-word-index', 'scripts/benchmarks/word-index.c', dependencies: query_dep)

subdir('docs')
subdir('src/completions')
subdir('src/systemd')
subdir('tests/unit')
subdir('tests/fuzz')
subdir('tests/faults')
