/* The readers, one for each format. Their order is in reader.c. */
#pragma once

#include "ingest/read/reader.h"

/* Pictures, sound, video and subtitles. */
extern const NewsReader news_reader_picture;
extern const NewsReader news_reader_xmp;
extern const NewsReader news_reader_av;
extern const NewsReader news_reader_subtitles;
extern const NewsReader news_reader_playlist;

/* Wire formats, feeds, documents, mail and archives. */
extern const NewsReader news_reader_feed;
extern const NewsReader news_reader_json_feed;
extern const NewsReader news_reader_opml;
extern const NewsReader news_reader_records;
extern const NewsReader news_reader_newsml_g2;
extern const NewsReader news_reader_newsml_1;
extern const NewsReader news_reader_nitf;
extern const NewsReader news_reader_ninjs;
extern const NewsReader news_reader_iptc_7901;
extern const NewsReader news_reader_anpa_1312;
extern const NewsReader news_reader_pdf;
extern const NewsReader news_reader_docx;
extern const NewsReader news_reader_odt;
extern const NewsReader news_reader_xlsx;
extern const NewsReader news_reader_rtf;
extern const NewsReader news_reader_doc;
extern const NewsReader news_reader_mbox;
extern const NewsReader news_reader_mail;
extern const NewsReader news_reader_archive;

/* Pages, JSON and text. */
extern const NewsReader news_reader_csv;
extern const NewsReader news_reader_gzip;
extern const NewsReader news_reader_html;
extern const NewsReader news_reader_json;
extern const NewsReader news_reader_json_lines;
extern const NewsReader news_reader_markdown;
extern const NewsReader news_reader_mhtml;
extern const NewsReader news_reader_text;
extern const NewsReader news_reader_warc;
