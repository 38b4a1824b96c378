/* Verifying a store while it is in use, and the store's part in mending it. */
#pragma once

#include "catalogue/items.h"
#include "db/sweep.h"

/* By what mends it. */
typedef enum
{
  NEWS_FAULT_CATALOGUE, /* a page or a tree of SQLite's */
  NEWS_FAULT_ROWS,      /* rows that differ from their checksums */
  NEWS_FAULT_KEPT,      /* in what users and sources said, which nothing can derive again */
  NEWS_FAULT_PART,      /* an original or a rendition */
  NEWS_FAULT_RECORD,    /* what was read from an original */
  NEWS_FAULT_DERIVED,
  NEWS_FAULT_LEFTOVER, /* a blob that no item has */
} NewsFaultKind;

typedef struct
{
  NewsFaultKind kind;
  char *message;
  gint64 version; /* of a part or a record */
  char *part;
} NewsFault;

typedef struct
{
  /* A further test of each item, from any thread. Nullable. */
  gboolean (*verify_item) (NewsStore *store, const NewsItem *item, GError **error);
  NewsProgressFunc progress; /* nullable */
} NewsCheck;

typedef struct
{
  GPtrArray *faults; /* NewsFault, by kind */
  guint64 items;
  guint64 blobs;
  guint64 bytes;
} NewsFindings;

void news_findings_free (NewsFindings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsFindings, news_findings_free)

/* Reads everything once and changes no content. Damage is a finding, and no error. */
NewsFindings *news_check (NewsStore *store, const NewsCheck *check, GError **error);

typedef struct
{
  NewsStore *backup; /* nullable */
  gboolean may_lose; /* rows that cannot be derived, or take unproved ones from the backup */
} NewsSalvage;

/* These three take the write lock themselves. The first puts right the rows that differ from their
 * checksums, and the second also writes every page and index afresh. Both may leave rows to be
 * derived again. They fail, and change nothing, rather than lose rows that they may not. */
gboolean news_catalogue_mend_rows (NewsStore *store, const NewsSalvage *salvage, GError **error);
gboolean news_catalogue_rewrite (NewsStore *store, const NewsSalvage *salvage, GError **error);
gboolean news_blobs_remove_leftovers (NewsStore *store, GError **error);

/* Copies a version's part to a new file at @path, and fails unless it matches its hash. */
gboolean news_part_extract (NewsStore *store, gint64 version, const char *name, const char *path,
                            GError **error);

/* Puts a staged part in the place of the version's damaged one, for all that share that. It takes
 * the write lock itself. */
gboolean news_part_mend (NewsStore *store, gint64 version, NewsPart *staged, GError **error);

/* Whether a part of this name is a sidecar or subtitles that were dropped with the original. */
static inline gboolean
news_part_is_describer (const char *name)
{
  return g_str_has_prefix (name, "sidecar") || g_str_has_prefix (name, "subtitles.");
}

/* Whether the item's row proves that the version's text was not that of @record. It can tell only
 * of a text that is shown uncorrected. */
gboolean news_version_had_other_text (NewsStore *store, gint64 version, const NewsRecord *record);
