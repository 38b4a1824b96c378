/* XML files that hold stories: feeds and wire messages. */
#pragma once

#include "ingest/read/reader.h"
#include "ingest/read/xml/tree.h"

/* Whether the file's first element has one of the @names, such as "rss|feed". */
gboolean news_xml_root_is (const NewsInput *input, const char *names);

typedef struct
{
  const char *names;          /* of the elements that are stories */
  const char *noun;           /* for them, in messages: "entries" */
  gboolean lone_part_is_file; /* a file of one story is that story's original */
  /* @frame is the root with the parts taken out, or NULL if the part is the root. */
  void (*fill) (NewsRecord *record, xmlNode *part, xmlNode *frame, const NewsInput *input);
  /* Nullable. A second record that the part holds, about another story, or NULL. */
  NewsRecord *(*notice) (const NewsRecord *record, xmlNode *part);
} NewsXmlFormat;

/* Adds one story for each part, with that part's own bytes as its original. */
gboolean news_xml_read_parts (const NewsXmlFormat *format, const NewsInput *input, NewsSink *sink,
                              GError **error);
