#include "http/clips.h"

#include "blobs/copy.h"

#include <unistd.h>

#define MAX_CLIPS 128

typedef struct
{
  char *key;
  NewsContent *content; /* NULL while it is being made */
} Clip;

struct NewsClips
{
  guint64 max_bytes;
  GMutex lock; /* for the rest */
  GCond made;
  GQueue clips; /* the last used first */
};

static void
free_clip (gpointer data)
{
  Clip *clip = data;
  g_clear_pointer (&clip->content, news_content_unref);
  g_free (clip->key);
  g_free (clip);
}

NewsClips *
news_clips_new (guint64 max_bytes)
{
  NewsClips *clips = g_new0 (NewsClips, 1);
  clips->max_bytes = max_bytes;
  return clips;
}

void
news_clips_free (NewsClips *clips)
{
  g_queue_clear_full (&clips->clips, free_clip);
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
  return mp4 != NULL ? news_content_for_blob (mp4, "video/mp4", key, error) : NULL;
}

/* A version's number is never used again. */
static char *
key_of (const NewsNode *flv)
{
  return g_strdup_printf ("%" G_GINT64_FORMAT "-%" G_GUINT64_FORMAT "-%s.mp4", flv->version,
                          flv->size, flv->part);
}

static Clip *
find (NewsClips *clips, const char *key)
{
  for (GList *link = clips->clips.head; link != NULL; link = link->next)
    if (g_str_equal (((Clip *) link->data)->key, key))
      {
        g_queue_unlink (&clips->clips, link);
        g_queue_push_head_link (&clips->clips, link);
        return link->data;
      }
  return NULL;
}

/* The first stays whatever its size, as it is being watched. */
static void
trim (NewsClips *clips)
{
  guint64 bytes = 0;
  guint count = 0;
  for (GList *link = clips->clips.head, *next; link != NULL; link = next)
    {
      Clip *clip = link->data;
      next = link->next;
      if (clip->content == NULL)
        continue;
      bytes += clip->content->size;
      if (++count > 1 && (bytes > clips->max_bytes || count > MAX_CLIPS))
        {
          g_queue_delete_link (&clips->clips, link);
          free_clip (clip);
        }
    }
}

NewsContent *
news_clips_peek (NewsClips *clips, const NewsNode *flv)
{
  g_autofree char *key = key_of (flv);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&clips->lock);
  const Clip *clip = find (clips, key);
  return clip != NULL && clip->content != NULL ? g_atomic_rc_box_acquire (clip->content) : NULL;
}

NewsContent *
news_clips_get (NewsClips *clips, NewsStore *store, const NewsNode *flv, GError **error)
{
  g_autofree char *key = key_of (flv);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&clips->lock);
  Clip *clip;
  while ((clip = find (clips, key)) != NULL && clip->content == NULL)
    g_cond_wait (&clips->made, &clips->lock);
  if (clip != NULL)
    return g_atomic_rc_box_acquire (clip->content);

  clip = g_memdup2 (&(Clip){ g_strdup (key) }, sizeof (Clip));
  g_queue_push_head (&clips->clips, clip);
  g_mutex_unlock (&clips->lock);
  NewsContent *content = make (store, flv, key, error);
  g_mutex_lock (&clips->lock);
  g_queue_remove (&clips->clips, clip);
  if (content != NULL)
    {
      clip->content = g_atomic_rc_box_acquire (content);
      g_queue_push_head (&clips->clips, clip);
      trim (clips);
    }
  else
    free_clip (clip);
  g_cond_broadcast (&clips->made);
  return content;
}
