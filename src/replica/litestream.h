/* Running the program `litestream`. Each run has a folder to itself, and dies with this process. */
#pragma once

#include "replica/generations.h"

typedef struct
{
  char *folder;
  char *database;
  GPid pid; /* 0 if it is not running */
} NewsLitestream;

/* Runs `litestream ARGUMENTS` in the folder, which must be empty or missing, set up for the
 * database and
 * @generation. It reports its own errors on stderr. */
gboolean news_litestream_start (NewsLitestream *litestream, NewsReplica *replica,
                                const NewsGeneration *generation, const char *const *arguments,
                                GError **error);

/* Fails with NEWS_ERROR_UNAVAILABLE once it has ended. */
gboolean news_litestream_check (NewsLitestream *litestream, GError **error);

/* Returns once it has stopped or ended. SIGCONT lets it go on. */
void news_litestream_suspend (NewsLitestream *litestream);

/* Kills it, and removes its folder. */
void news_litestream_end (NewsLitestream *litestream);

void news_litestream_clear (NewsLitestream *litestream);

/* Whether `replicate` takes orders yet. */
gboolean news_litestream_listens (NewsLitestream *litestream);

/* Has `replicate` copy what is new in the log, which it does at no other time. It uploads that in
 * the background. Gives the last transaction that it has copied, and the last that is on S3. */
gboolean news_litestream_sync (NewsLitestream *litestream, guint64 *copied, guint64 *uploaded,
                               GError **error);

/* @least, and more for a large file: the time after which work on it is taken to hang. */
GTimeSpan news_litestream_patience (const char *path, GTimeSpan least);
