read_deps = [
  base_dep,
  media_dep,
]

read_sources = files(
  'media.c',
  'subtitles.c',
)

# The table, text, JSON and pages.
read_deps += [
  dependency('gmime-3.0'),
  dependency('gumbo'),
  dependency('libcmark'),
  dependency('libmagic'),
  dependency('yaml-0.1'),
  dependency('zlib'),
]
read_sources += files(
  'fields.c',
  'gzip.c',
  'html-text.c',
  'json/decoded.c',
  'json/dialects.c',
  'json/document.c',
  'json/lines.c',
  'json/order.c',
  'json/row.c',
  'json/syntax.c',
  'markdown.c',
  'match.c',
  'page/article.c',
  'page/barrier.c',
  'page/body.c',
  'page/charset.c',
  'page/dateline.c',
  'page/document.c',
  'page/headline.c',
  'page/html.c',
  'page/metadata.c',
  'page/mhtml.c',
  'page/phrases.c',
  'page/places.c',
  'page/prune.c',
  'page/roles.c',
  'page/single-file.c',
  'page/warc.c',
  'page/wechat.c',
  'prose.c',
  'input.c',
  'reader.c',
  'sniff.c',
  'split/databases.c',
  'split/download.c',
  'split/headings.c',
  'split/split.c',
  'stream.c',
  'text.c',
)

# Wire formats, feeds, documents, mail and archives.
read_deps += [
  dependency('libarchive'),
  dependency('libgsf-1', include_type: 'system'),
  dependency('libxml-2.0', include_type: 'system'),
  dependency('poppler-glib', include_type: 'system'),
]
read_sources += files(
  'container/archive.c',
  'container/forward.c',
  'container/mail.c',
  'container/mbox.c',
  'container/mime.c',
  'container/unpack.c',
  'document/doc-hidden.c',
  'document/doc.c',
  'document/document.c',
  'document/drop-caps.c',
  'document/layout.c',
  'document/newspaper.c',
  'document/ocr.c',
  'document/office.c',
  'document/pdf.c',
  'document/rtf.c',
  'document/scan.c',
  'draft.c',
  'feed/entry.c',
  'feed/json-feed.c',
  'feed/xml-feed.c',
  'wire/anpa-1312.c',
  'wire/iptc-7901.c',
  'wire/newsml-1.c',
  'wire/newsml-g2.c',
  'wire/ninjs.c',
  'wire/nitf.c',
  'wire/teleprinter.c',
  'wire/wire.c',
  'xml/markup.c',
  'xml/parts.c',
  'xml/prose.c',
  'xml/records.c',
  'xml/repair.c',
  'xml/tree.c',
)

# Tables.
read_deps += cc.find_library('csv')
read_sources += files(
  'table/cells.c',
  'table/csv.c',
  'table/dates.c',
  'table/json-lines.c',
  'table/reader.c',
  'table/scanner.c',
  'table/table.c',
  'table/workbook.c',
)

read_dep = declare_dependency(
  link_with: static_library('read', read_sources, dependencies: read_deps),
  dependencies: read_deps,
)
