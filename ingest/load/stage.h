/* The staging area of one load. Raw rows go in; SQL then cleans them, joins the look-up tables and
 * compares them with what earlier loads brought.
 *
 * It is a scratch database on a connection of its own, and only reads the catalogue, so it holds
 * up no writer. Its findings stay true for as long as the caller has news_loads_lock(). */
#pragma once

#include "base/record.h"
#include "ingest/load/load-table.h"

/* Fewer rows than this, missing from the end of a file, are taken for deleted. */
#define NEWS_ROWS_IN_ENDING 11

typedef struct NewsStage NewsStage;

typedef enum
{
  NEWS_ROW_KNOWN, /* loaded before, byte for byte; or a repeat of a later row */
  NEWS_ROW_SAME,  /* other bytes with the same meaning */
  NEWS_ROW_LEFT,  /* differs, but the load only inserts */
  NEWS_ROW_NEW,
  NEWS_ROW_CHANGED,
  NEWS_ROW_RETURNED, /* a refresh had removed it */
  NEWS_N_ROW_ACTIONS,
} NewsRowAction;

typedef struct
{
  guint file;
  gint64 line;
  gint64 digest;
  GBytes *raw;
  const char *fault;  /* nullable */
  NewsRecord *record; /* loses the fields that become columns */
} NewsRawRow;

/* How a file of text ends. */
typedef struct
{
  guint file;
  gint64 row; /* as news_stage_last_row() gave it */
  gboolean has_line_end;
} NewsFileEnd;

typedef struct
{
  const char *source; /* of the load; nullable */
  gboolean needs_id;
  gboolean only_inserts;
} NewsStageRules;

typedef struct
{
  guint64 read;
  guint64 refused;
  guint64 refused_without_id;
  guint64 rows[NEWS_N_ROW_ACTIONS];
  gboolean has_source; /* in any row */
} NewsStageCounts;

/* A row that changes the catalogue. */
typedef struct
{
  NewsRowAction action;
  guint file;
  NewsLoadedRow loaded; /* `version` is the one that the key has now, or 0 */
  NewsRecord *record;   /* cleaned, with its original */
} NewsCleanRow;

void news_clean_row_free (NewsCleanRow *row);

NewsStage *news_stage_new (const char *store_dir, GError **error);
void news_stage_free (NewsStage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsStage, news_stage_free)

/* Reports the first fault of the calls that have no @error. */
gboolean news_stage_ok (NewsStage *stage, GError **error);

/* @field is "source", "category", "places" or "people"; for @code see schema/stage.sql. The first
 * value for a code stands. */
void news_stage_add_code (NewsStage *stage, const char *field, const char *code, const char *value);

/* Stages the row by its digest alone, if that was loaded before. Returns whether it was. */
gboolean news_stage_add_known (NewsStage *stage, const NewsRawRow *row);
void news_stage_add (NewsStage *stage, const NewsRawRow *row);
gint64 news_stage_last_row (const NewsStage *stage);

/* After the last row. */
void news_stage_transform (NewsStage *stage, const NewsStageRules *rules);

/* Returns: (transfer full) (nullable): the row, if it changes a key. */
NewsCleanRow *news_stage_change_at (NewsStage *stage, gint64 row);
void news_stage_refuse (NewsStage *stage, gint64 row, const char *fault);

NewsStageCounts news_stage_count (NewsStage *stage);

/* Returns: (transfer full): sentences on the commonest codes that a look-up table lacks. */
GPtrArray *news_stage_unknown_codes (NewsStage *stage);

/* Finds the entries of the load's sources that no row has, and counts them. */
guint64 news_stage_find_leaving (NewsStage *stage, const char *source);

/* After that. Returns: (transfer full) (nullable): the source that loses the largest share of its
 * entries, which is @lost of @held. */
char *news_stage_worst_loss (NewsStage *stage, const char *source, guint64 *lost, guint64 *held);

/* After that: whether the file went on in earlier loads, with rows that are now all leaving. */
gboolean news_stage_stops_early (NewsStage *stage, const char *source, const NewsFileEnd *end);

/* Both write in the open transaction of @store: the new digests of the rows that mean the same as
 * before, and that the load's last rows are the last entries. */
void news_stage_note_same (NewsStage *stage, NewsStore *store, gint64 load);
void news_stage_note_ending (NewsStage *stage, NewsStore *store);

/* In the order of the files, which @files names. Changes are the new, changed and returned rows,
 * and @func takes each. FALSE stops. */
void news_stage_each_refused (NewsStage *stage, char **files, NewsRefusedFunc func, gpointer data);
void news_stage_each_change (NewsStage *stage, gboolean (*func) (NewsCleanRow *, gpointer),
                             gpointer data);

/* Returns: (transfer full): the entries (gint64) that news_stage_find_leaving() found. */
GArray *news_stage_leaving (NewsStage *stage);
