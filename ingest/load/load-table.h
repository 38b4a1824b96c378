/* What the catalogue keeps about loads: their record, their refused rows, and the keys that they
 * brought. Writes need a transaction, and a fault sticks. */
#pragma once

#include "db/store.h"

typedef struct
{
  guint64 read; /* the sum of the next four */
  guint64 inserted;
  guint64 updated;
  guint64 unchanged;
  guint64 refused;
  guint64 removed;
} NewsLoadCounts;

typedef struct
{
  gint64 load;
  gint64 began; /* Unix times */
  gint64 ended;
  const char *mode;
  const char *source; /* nullable */
  const char *files;  /* one a line */
  NewsLoadCounts counts;
  const char *failure; /* why it changed nothing, or NULL */
} NewsLoadRecord;

typedef struct
{
  const char *file;
  gint64 line;
  const char *cause;
  GBytes *raw;
  const char *ref; /* these three are nullable, and tell whose story it is */
  const char *source;
  const char *title;
} NewsRefusedRow;

/* Arguments are borrowed. */
typedef void (*NewsLoadFunc) (const NewsLoadRecord *record, gpointer data);
typedef void (*NewsRefusedFunc) (const NewsRefusedRow *row, gpointer data);

/* Loads take turns. Returns a descriptor to close at the end, or -1. */
int news_loads_lock (NewsStore *store, GError **error);

/* The number that the next load gets. */
gint64 news_load_next (NewsStore *store);
void news_load_record (NewsStore *store, const NewsLoadRecord *record);
void news_load_keep_refused (NewsStore *store, gint64 load, const NewsRefusedRow *row);

/* Deletes the refused rows that tell the story of a hidden item, before it is purged. */
void news_loads_purge_refused (NewsStore *store, gint64 item);

gboolean news_loads_each (NewsStore *store, NewsLoadFunc func, gpointer data, GError **error);

/* But for those of hidden items. */
gboolean news_load_each_refused (NewsStore *store, gint64 load, NewsRefusedFunc func, gpointer data,
                                 GError **error);

/* A row of `loaded_rows`; see schema/loads.sql. */
typedef struct
{
  char *origin;
  char *source;
  char *key;
  gint64 digest;
  gint64 content;
  gint64 version;
} NewsLoadedRow;

void news_loaded_row_put (NewsStore *store, gint64 load, const NewsLoadedRow *row);

/* Marks an entry as removed by a refresh. Returns its version. */
gint64 news_loaded_row_leave (NewsStore *store, gint64 load, gint64 entry);

/* Returns: (transfer full): the item's versions (gint64) whose rows are gone, oldest first. A row
 * with no id that a later row of its source has replaced is the item's past: it is left out
 * unless all the others are gone too. */
GArray *news_item_versions_gone (NewsStore *store, gint64 item);
