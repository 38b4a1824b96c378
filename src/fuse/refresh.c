#include "fuse/refresh.h"

#include "base/thread.h"
#include "catalogue/history.h"
#include "catalogue/watch.h"
#include "fuse/inodes.h"
#include "fuse/notifier.h"

struct NewsRefresher
{
  NewsMount *mount;
  NewsWatch *watch;

  GMutex lock; /* over the rest, which is the store as last seen */
  NewsStore *store;
  gint64 outside_changes;
  gint64 last_change;
  gint64 latest_first;
  char *shape;
};

/* The settings on which listings depend. */
static char *
shape_of (NewsStore *store)
{
  NewsSettings *settings = news_store_settings (store);
  return g_strconcat (news_settings_text (settings, "language"),
                      news_settings_text (settings, "tree.split"), NULL);
}

static void
drop_vanished (NewsMount *mount, const GArray *doubtful)
{
  g_auto (NewsVisit) visit = news_visit_begin_reading (mount);
  for (guint i = 0; visit.store != NULL && i < doubtful->len; i++)
    {
      fuse_ino_t ino = g_array_index (doubtful, fuse_ino_t, i);
      g_auto (NewsNode) node = { NEWS_NODE_NONE };
      if (news_inodes_resolve (&visit, ino, &node))
        continue;
      g_clear_error (&visit.error);
      g_autofree char *name = NULL;
      fuse_ino_t parent = news_inodes_parent (mount->inodes, ino, &name);
      if (name != NULL)
        news_notifier_queue_entry (mount->notifier, parent, name);
    }
}

static gboolean
outdate (NewsRefresher *refresher, GError **error)
{
  NewsStore *store = refresher->store;
  g_autoptr (NewsTouched) touched = news_touched_since (store, refresher->last_change, error);
  g_autoptr (NewsSet) visible = touched != NULL ? news_all_items (store, error) : NULL;
  if (visible == NULL)
    return FALSE;
  refresher->last_change = touched->last_change;

  /* Items that entered or left latest/ have one link more or less. */
  gint64 first = news_latest_first (store);
  g_autoptr (NewsSet) relinked = roaring_bitmap_create ();
  roaring_bitmap_add_range (relinked, MIN (first, refresher->latest_first),
                            MAX (first, refresher->latest_first));
  refresher->latest_first = first;

  g_autofree char *old_shape = refresher->shape;
  refresher->shape = shape_of (store);
  g_autoptr (GArray) doubtful = news_inodes_outdate (refresher->mount, touched, visible, relinked,
                                                     !g_str_equal (old_shape, refresher->shape));
  if (doubtful->len > 0)
    drop_vanished (refresher->mount, doubtful);
  return TRUE;
}

static gboolean
catch_up (NewsRefresher *refresher, GError **error)
{
  if (refresher->store == NULL
      && (refresher->store = news_store_open (refresher->mount->store_dir, error)) == NULL)
    return FALSE;
  news_store_begin_reading (refresher->store);
  gint64 outside_changes = news_store_outside_changes (refresher->store);
  gboolean has_caught_up =
      outside_changes == refresher->outside_changes || outdate (refresher, error);
  if (has_caught_up)
    refresher->outside_changes = outside_changes;
  news_store_end_reading (refresher->store);
  return has_caught_up;
}

void
news_refresher_catch_up (NewsRefresher *refresher)
{
  g_autoptr (GError) error = NULL;
  NEWS_LOCKED (refresher);
  if (!catch_up (refresher, &error))
    g_printerr ("newsfs: Cannot follow the store's changes: %s\n", error->message);
}

void
news_refresher_close_store (NewsRefresher *refresher)
{
  NEWS_LOCKED (refresher);
  g_clear_pointer (&refresher->store, news_store_close);
  refresher->outside_changes = -1;
}

static void
on_commit (gpointer data)
{
  NewsRefresher *refresher = data;
  news_refresher_catch_up (refresher);
  news_notifier_flush (refresher->mount->notifier);
}

gboolean
news_refresher_start (NewsRefresher *refresher, GError **error)
{
  refresher->watch = news_watch_start (refresher->mount->store_dir, on_commit, refresher, error);
  return refresher->watch != NULL;
}

NewsRefresher *
news_refresher_new (NewsMount *mount, GError **error)
{
  NewsStore *store = news_store_open (mount->store_dir, error);
  if (store == NULL)
    return NULL;
  NewsRefresher *refresher = g_new0 (NewsRefresher, 1);
  refresher->mount = mount;
  refresher->store = store;
  refresher->outside_changes = news_store_outside_changes (store);
  refresher->last_change = news_history_last (store);
  refresher->latest_first = news_latest_first (store);
  refresher->shape = shape_of (store);

  /* A watch is a socket in the store, so a mount that stands by has none. */
  if (!mount->is_standing_by && !news_refresher_start (refresher, error))
    g_clear_pointer (&refresher, news_refresher_free);
  return refresher;
}

void
news_refresher_stop (NewsRefresher *refresher)
{
  g_clear_pointer (&refresher->watch, news_watch_stop);
}

void
news_refresher_free (NewsRefresher *refresher)
{
  news_refresher_stop (refresher);
  news_store_close (refresher->store);
  g_free (refresher->shape);
  g_free (refresher);
}
