/* What the steps of a load share. */
#pragma once

#include "ingest/load/format.h"
#include "ingest/load/load.h"
#include "ingest/load/stage.h"

typedef struct
{
  const NewsLoad *load;
  NewsStore *store;
  NewsFormat *format;
  NewsStage *stage;
  const char *source; /* the call's, else the format's, else NULL */
  char **names;       /* of the files, as text */
  gint64 began;       /* microseconds */
  NewsLoadReport *report;

  GArray *ends;     /* NewsFileEnd, of the files that could be cut unseen */
  const char *cut;  /* the name of one that is visibly cut short, or NULL */
  gboolean removes; /* the entries that the stage found to be leaving */
} NewsLoading;

/* extract.c: stages the rows of one file. */
gboolean news_load_extract (NewsLoading *loading, guint file, GError **error);

/* merge.c: files the staged changes, and commits them together with the load's record.
 * A dry run rolls them back. */
gboolean news_load_merge (NewsLoading *loading, guint64 n_changes, GError **error);

/* load.c: writes that record in the open transaction. */
void news_load_write_record (NewsLoading *loading, const char *failure);
