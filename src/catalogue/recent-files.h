/* The files that were dropped lately, by stem. A fault sticks, so that the batch cannot commit. */
#pragma once

#include "base/record.h"
#include "db/store.h"

typedef struct
{
  gint64 row; /* 0 until it is stored */
  gboolean has_same_name;
  gint64 at; /* Unix time */
  gint64 item;
  gint64 version;
  gboolean is_new;
  NewsRecord *record; /* NULL unless it is a sidecar or subtitles */
} NewsRecentFile;

/* Returns: (transfer full): the NewsRecentFiles with @stem between two times, oldest first; @name
 * is what `has_same_name` compares with. */
GArray *news_recent_files_find (NewsStore *store, const char *stem, const char *name, gint64 from,
                                gint64 to);

/* Adds @file, or replaces the row that it names. */
void news_recent_files_put (NewsStore *store, const char *stem, const char *name,
                            const NewsRecentFile *file);
void news_recent_files_forget (NewsStore *store, gint64 row);

/* Records that a sidecar or subtitles are no item any more. */
void news_recent_files_detach (NewsStore *store, gint64 row);

/* Whether @file had other bytes than the staged @record. */
gboolean news_recent_file_had_other_bytes (NewsStore *store, const NewsRecentFile *file,
                                           const NewsRecord *record);

/* Whether the version has a part with the name of the staged @part and other bytes. */
gboolean news_part_would_replace (NewsStore *store, gint64 version, const NewsPart *part);

gboolean news_recent_files_expire (NewsStore *store, gint64 before, GError **error);
