/* A replica on S3 is a series of generations. Each is what one run of Litestream has uploaded: a
 * whole catalogue, and the transactions that followed. No run writes to another's.
 *
 *   URL/generations/NAME.OWNER   empty; it is put once the generation can be restored
 *   URL/ltx/NAME/                Litestream's files
 *
 * Names sort by the number of promotions first, and a primary erases only what sorts before its own
 * generation. So one that was superseded cannot touch the work of its successor. */
#pragma once

#include "s3/s3.h"

typedef struct
{
  const char *store_dir;
  char *url;
  NewsS3 *s3;
} NewsReplica;

/* @url may be NULL for the one that the store has. @settings is nullable. */
NewsReplica *news_replica_new (const char *store_dir, const char *url, NewsSettings *settings,
                               NewsS3Patience patience, GError **error);
void news_replica_free (NewsReplica *replica);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsReplica, news_replica_free)

typedef struct
{
  guint promotions;
  gint64 serial;  /* 0 for the mere announcement of a promotion */
  char owner[13]; /* see news_owned_prefix_own_level(); empty if there is no generation */
} NewsGeneration;

/* Returns: (transfer full): the URL of its files, without a last slash. */
char *news_generation_url (NewsReplica *replica, const NewsGeneration *generation);

/* Finds the last generation, and the last that can be restored. Either may be NULL. */
gboolean news_generations_find (NewsReplica *replica, NewsGeneration *last,
                                NewsGeneration *restorable, GError **error);

gboolean news_generation_announce (NewsReplica *replica, const NewsGeneration *generation,
                                   GError **error);

/* Litestream's levels of compaction. */
typedef enum
{
  NEWS_LTX_TRANSACTIONS = 0,
  NEWS_LTX_SNAPSHOTS = 9
} NewsLtxLevel;

/* The number of the last transaction at that level, or 0. */
gboolean news_generation_last_txid (NewsReplica *replica, const NewsGeneration *generation,
                                    NewsLtxLevel level, guint64 *txid, GError **error);

gboolean news_generations_erase_before (NewsReplica *replica, const NewsGeneration *generation,
                                        GError **error);
