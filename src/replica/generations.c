#include "replica/generations.h"

#include "db/replication.h"

#define NAME_FORMAT "%04u.%010" G_GINT64_FORMAT

NewsReplica *
news_replica_new (const char *store_dir, const char *url, NewsSettings *settings,
                  NewsS3Patience patience, GError **error)
{
  if (url != NULL && !news_s3_check_url (url, error))
    return NULL;
  g_autofree char *kept = news_store_read_note (store_dir, NEWS_REPLICA_URL);
  g_autofree char *given =
      url != NULL ? g_strndup (url, strlen (url) - g_str_has_suffix (url, "/")) : g_strdup (kept);
  if (given == NULL)
    news_fail (error, NEWS_ERROR_USAGE,
               "The store has no replica yet; name one as s3://BUCKET/PREFIX");
  else if (kept != NULL && !g_str_equal (kept, given))
    news_fail (error, NEWS_ERROR_USAGE, "The store's replica is %s, and it can have only one",
               kept);
  else
    return g_memdup2 (
        &(NewsReplica){ store_dir, g_steal_pointer (&given), news_s3_new (settings, patience) },
        sizeof (NewsReplica));
  return NULL;
}

void
news_replica_free (NewsReplica *replica)
{
  news_s3_free (replica->s3);
  g_free (replica->url);
  g_free (replica);
}

char *
news_generation_url (NewsReplica *replica, const NewsGeneration *generation)
{
  return g_strdup_printf ("%s/ltx/" NAME_FORMAT, replica->url, generation->promotions,
                          generation->serial);
}

/* S3 lists in the order of names. */
static gboolean
note_generation (const char *url, guint64 size G_GNUC_UNUSED, gpointer data,
                 GError **error G_GNUC_UNUSED)
{
  NewsGeneration *found = data;
  g_auto (GStrv) parts = g_strsplit (strrchr (url, '/') + 1, ".", -1);
  if (g_strv_length (parts) != 3)
    return TRUE;
  found[0] = (NewsGeneration){ g_ascii_strtoull (parts[0], NULL, 10),
                               g_ascii_strtoll (parts[1], NULL, 10) };
  g_strlcpy (found[0].owner, parts[2], sizeof found[0].owner);
  if (found[0].serial != 0)
    found[1] = found[0];
  return TRUE;
}

gboolean
news_generations_find (NewsReplica *replica, NewsGeneration *last, NewsGeneration *restorable,
                       GError **error)
{
  g_autofree char *prefix = g_strconcat (replica->url, "/generations/", NULL);
  NewsGeneration found[2] = { 0 };
  if (!news_s3_list (replica->s3, prefix, note_generation, found, error))
    return FALSE;
  if (last != NULL)
    *last = found[0];
  if (restorable != NULL)
    *restorable = found[1];
  return TRUE;
}

gboolean
news_generation_announce (NewsReplica *replica, const NewsGeneration *generation, GError **error)
{
  g_autofree char *url =
      g_strdup_printf ("%s/generations/" NAME_FORMAT ".%s", replica->url, generation->promotions,
                       generation->serial, generation->owner);
  return news_s3_put (replica->s3, url, 0, NULL, NULL, error);
}

/* A file is named FIRST-LAST.ltx, in hexadecimal. */
static gboolean
note_txid (const char *url, guint64 size G_GNUC_UNUSED, gpointer data, GError **error G_GNUC_UNUSED)
{
  guint64 *txid = data;
  const char *hyphen = strchr (strrchr (url, '/'), '-');
  if (hyphen != NULL)
    *txid = MAX (*txid, g_ascii_strtoull (hyphen + 1, NULL, 16));
  return TRUE;
}

gboolean
news_generation_last_txid (NewsReplica *replica, const NewsGeneration *generation,
                           NewsLtxLevel level, guint64 *txid, GError **error)
{
  g_autofree char *url = news_generation_url (replica, generation);
  g_autofree char *prefix = g_strdup_printf ("%s/%04x/", url, level);
  *txid = 0;
  return news_s3_list (replica->s3, prefix, note_txid, txid, error);
}

/* @bound ends in a generation's name. What is named otherwise is not ours. */
static gboolean
is_kept (const char *url, gpointer bound)
{
  const char *name = url + (strrchr (bound, '/') + 1 - (char *) bound);
  return strcmp (url, bound) >= 0 || !g_regex_match_simple ("^\\d{4}\\.\\d{10}[./]", name, 0, 0);
}

gboolean
news_generations_erase_before (NewsReplica *replica, const NewsGeneration *generation,
                               GError **error)
{
  static const char *const folders[] = { "/ltx/", "/generations/" };
  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *prefix = g_strconcat (replica->url, folders[i], NULL);
      g_autofree char *bound =
          g_strdup_printf ("%s" NAME_FORMAT, prefix, generation->promotions, generation->serial);
      if (!news_s3_remove_all (replica->s3, prefix, is_kept, bound, NULL, error))
        return FALSE;
    }
  return TRUE;
}
