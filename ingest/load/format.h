/* Format files: how to read one system's exports. docs/reference/import.md lists the keys. */
#pragma once

#include "ingest/read/table/table.h"

/* A row of a look-up table, as news_stage_add_code() takes it. */
typedef struct
{
  const char *field;
  char *code;
  char *value;
} NewsCode;

typedef struct
{
  NewsLayout layout;
  char *source; /* these two are nullable */
  char *query;
  GArray *codes;        /* NewsCode; the defaults of their fields come last */
  NewsRecord *defaults; /* for the other fields */
  guint64 digest;       /* of all that it was read from */
} NewsFormat;

/* A NULL @path leaves everything to be found out. A faulty file is NEWS_ERROR_USAGE. */
NewsFormat *news_format_read (const char *path, NewsSettings *settings, GError **error);
void news_format_free (NewsFormat *format);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsFormat, news_format_free)

/* Gives @record those of `defaults` that it lacks. */
void news_format_fill_in (const NewsFormat *format, NewsRecord *record);
