/* The readers, one for each format. Their order is in reader.c. */
#pragma once

#include "ingest/read/reader.h"

/* Pictures, sound, video and subtitles. */
extern const NewsReader news_reader_picture;
extern const NewsReader news_reader_av;
extern const NewsReader news_reader_subtitles;
extern const NewsReader news_reader_playlist;

/* Wire formats, feeds, documents, mail and archives. */

/* Pages, JSON and text. */
extern const NewsReader news_reader_gzip;
extern const NewsReader news_reader_html;
extern const NewsReader news_reader_json;
extern const NewsReader news_reader_json_lines;
extern const NewsReader news_reader_markdown;
extern const NewsReader news_reader_mhtml;
extern const NewsReader news_reader_text;
extern const NewsReader news_reader_warc;
