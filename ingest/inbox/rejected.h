/* The rejected folder: what could not be read, under its dropped path, beside NAME.why.txt.
 * Nothing in it is ever overwritten: a second "a.txt" becomes "a.2.txt". */
#pragma once

#include "ingest/pipeline/pipeline.h"

#include <stdio.h>

#define NEWS_WHY_ENDING ".why.txt"

/* Moves the file @source there, as @path. */
gboolean news_reject_file (const char *rejected_dir, const char *path, const char *source,
                           const char *why, GError **error);

/* The files there, without their reasons. */
guint64 news_rejected_count (const char *store_dir);

/* The bad rows and members of one file, on disk until its fate is known. Start with zeroes. */
typedef struct
{
  FILE *spool;
  GError *error;
  GString *summary; /* the first few reasons, a line each */
} NewsRefusals;

void news_refusals_add (NewsRefusals *refusals, const char *store_dir, const NewsRefusal *refusal);
void news_refusals_clear (NewsRefusals *refusals);

/* Writes them durably: each member as a file, and the bad rows of a file as a file of its name. */
gboolean news_refusals_keep (NewsRefusals *refusals, const char *rejected_dir, GError **error);
