#include "http/clips.h"

#include "base/lru.h"
#include "base/thread.h"
#include "blobs/copy.h"

#include <unistd.h>
#include <xxhash.h>

#define MAX_CLIPS 128

struct NewsClips
{
  GMutex lock; /* for the rest */
  GCond made;
  NewsLru *contents;  /* by the hashes of their keys */
  GHashTable *making; /* keys */
};

NewsClips *
news_clips_new (guint64 max_bytes)
{
  NewsClips *clips = g_new0 (NewsClips, 1);
  clips->contents = news_lru_new (MAX_CLIPS, max_bytes, (GDestroyNotify) news_content_unref);
  clips->making = g_hash_table_new (g_str_hash, g_str_equal);
  return clips;
}

void
news_clips_free (NewsClips *clips)
{
  news_lru_free (clips->contents);
  g_hash_table_unref (clips->making);
  g_free (clips);
}

static NewsContent *
make (NewsStore *store, const NewsNode *flv, const char *key, GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  g_autoptr (NewsBlob) source =
      scratch != NULL ? news_part_open (store, flv->version, flv->part, error) : NULL;
  if (source == NULL)
    return NULL;
  g_autofree char *path = g_build_filename (scratch, key, NULL);
  NewsBlob *mp4 =
      news_blob_save_as_mp4 (source, path, error) ? news_blob_open_file (path, error) : NULL;
  unlink (path);
  return news_content_for_blob (mp4, "video/mp4", key, error);
}

/* A version's number is never used again. */
static char *
key_of (const NewsNode *flv)
{
  return g_strdup_printf ("%" G_GINT64_FORMAT "-%" G_GUINT64_FORMAT "-%s.mp4", flv->version,
                          flv->size, flv->part);
}

static NewsContent *
find (NewsClips *clips, const char *key)
{
  NewsContent *content = news_lru_get (clips->contents, XXH3_64bits (key, strlen (key)));
  return content != NULL ? g_atomic_rc_box_acquire (content) : NULL;
}

NewsContent *
news_clips_peek (NewsClips *clips, const NewsNode *flv)
{
  g_autofree char *key = key_of (flv);
  NEWS_LOCKED (clips);
  return find (clips, key);
}

NewsContent *
news_clips_get (NewsClips *clips, NewsStore *store, const NewsNode *flv, GError **error)
{
  g_autofree char *key = key_of (flv);
  NEWS_LOCKED (clips);
  while (g_hash_table_contains (clips->making, key))
    g_cond_wait (&clips->made, &clips->lock);
  NewsContent *content = find (clips, key);
  if (content != NULL)
    return content;

  g_hash_table_add (clips->making, key);
  g_mutex_unlock (&clips->lock);
  content = make (store, flv, key, error);
  g_mutex_lock (&clips->lock);
  g_hash_table_remove (clips->making, key);
  if (content != NULL)
    news_lru_put (clips->contents, XXH3_64bits (key, strlen (key)),
                  g_atomic_rc_box_acquire (content), content->size);
  g_cond_broadcast (&clips->made);
  return content;
}
