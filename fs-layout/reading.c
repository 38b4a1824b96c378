#include "fs-layout/reading.h"

#include "base/thread.h"
#include "users/habits.h"
#include "users/users.h"

#include <unistd.h>

#define PAUSE (G_TIME_SPAN_SECOND * 2 / 3)
#define MOST_WITHOUT_PAUSE 10

/* The opens of one process group since it last paused. */
typedef struct
{
  int group; /* first, as the table's key */
  gint64 last_open;
  guint n_items; /* past MOST_WITHOUT_PAUSE it is a scan */
  NewsItemOpening items[MOST_WITHOUT_PAUSE];
} Burst;

struct NewsReadingWatch
{
  char *store_dir;
  NewsTicker *ticker;

  GMutex lock; /* over the rest */
  GHashTable *bursts;
  gboolean is_stopping;
};

static NewsReadingWatch *current; /* atomic */

/* By the name of the thread that opens, of which the kernel keeps 15 bytes. */
static gboolean
is_scanner (const char *name)
{
  static const char *const names[] = {
    "ack",     "ag",   "awk",    "b2sum",   "borg",   "bsdtar", "cksum",    "cmp",      "cp",
    "cpio",    "dd",   "diff",   "ffprobe", "file",   "find",   "gawk",     "git",      "gzip",
    "install", "mawk", "md5sum", "mv",      "rclone", "restic", "rg",       "rsync",    "scp",
    "tar",     "wc",   "xz",     "zip",     "zstd",   "7z",     "exiftool", "identify", NULL,
  };
  /* "-thu" is what is left of totem-video-thumbnailer. File managers open files only to preview. */
  static const char *const parts[] = { "grep",     "thumb",     "-thu",    "tumbler",
                                       "nautilus", "thunar",    "Thunar",  "pcmanfm",
                                       "kioslave", "kioworker", "tracker", "localsearch",
                                       "baloo",    "recoll",    "clam",    "syncthing",
                                       "newsfs" };
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (strstr (name, parts[i]) != NULL)
      return TRUE;
  return g_strv_contains (names, name)
         || (g_str_has_prefix (name, "sha") && g_str_has_suffix (name, "sum"));
}

static gboolean
is_scanning (int pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/comm", pid), *name = NULL;
  return g_file_get_contents (path, &name, NULL, NULL) && is_scanner (g_strchomp (name));
}

/* A scan opens thousands of files a second, so each thread remembers its last caller for a while.
 */
static gboolean
identify (int pid, gint64 now, int *group)
{
  static _Thread_local struct
  {
    int pid;
    gint64 until;
    gboolean is_scanner;
    int group;
  } last;
  if (pid != last.pid || now > last.until)
    {
      last.pid = pid;
      last.until = now + PAUSE;
      last.is_scanner = is_scanning (pid);
      last.group = pid != 0 ? getpgid (pid) : 0;
    }
  *group = last.group;
  return !last.is_scanner;
}

static void
add_to_burst (Burst *burst, gint64 item)
{
  if (burst->n_items > MOST_WITHOUT_PAUSE)
    return;
  guint place = 0;
  while (place < burst->n_items && burst->items[place].item != item)
    place++;
  if (place < MOST_WITHOUT_PAUSE)
    burst->items[place] = (NewsItemOpening){ item, g_get_real_time () };
  burst->n_items = MAX (burst->n_items, place + 1);
}

void
news_reading_opened (gint64 item, int pid)
{
  NewsReadingWatch *watch = g_atomic_pointer_get (&current);
  gint64 now = g_get_monotonic_time ();
  int group;
  if (watch == NULL || !identify (pid, now, &group))
    return;

  NEWS_LOCKED (watch);
  Burst *burst = g_hash_table_lookup (watch->bursts, &group);
  if (burst == NULL)
    {
      burst = g_memdup2 (&(Burst){ group }, sizeof (Burst));
      g_hash_table_add (watch->bursts, burst);
      news_ticker_wake (watch->ticker);
    }
  burst->last_open = now;
  add_to_burst (burst, item);
}

/* Moves what the groups that have paused have read to @read. Returns when the next may pause. */
static gint64
take_ended (NewsReadingWatch *watch, GArray *read)
{
  NEWS_LOCKED (watch);
  gint64 now = g_get_monotonic_time ();
  gint64 next = now + G_TIME_SPAN_HOUR;
  GHashTableIter iter;
  Burst *burst;
  for (g_hash_table_iter_init (&iter, watch->bursts);
       g_hash_table_iter_next (&iter, (gpointer *) &burst, NULL);)
    {
      if (burst->last_open + PAUSE > now && !watch->is_stopping)
        {
          next = MIN (next, burst->last_open + PAUSE);
          continue;
        }
      if (burst->n_items <= MOST_WITHOUT_PAUSE)
        g_array_append_vals (read, burst->items, burst->n_items);
      g_hash_table_iter_remove (&iter);
    }
  return next;
}

static void
record (const char *store_dir, const GArray *read)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (NewsStore) store = news_store_open (store_dir, &error);
  if (store == NULL || !news_note_openings (store, news_local_user (store), read, &error))
    g_printerr ("newsfs: Cannot record what was read: %s\n", error->message);
}

static GTimeSpan
record_ended (gpointer data)
{
  NewsReadingWatch *watch = data;
  g_autoptr (GArray) read = g_array_new (FALSE, FALSE, sizeof (NewsItemOpening));
  gint64 next = take_ended (watch, read);
  if (read->len > 0)
    record (watch->store_dir, read);
  return next - g_get_monotonic_time ();
}

NewsReadingWatch *
news_reading_start (const char *store_dir)
{
  NewsReadingWatch *watch = g_new0 (NewsReadingWatch, 1);
  watch->store_dir = g_strdup (store_dir);
  watch->bursts = g_hash_table_new_full (g_int_hash, g_int_equal, g_free, NULL);
  watch->ticker = news_ticker_start ("reading", 0, record_ended, watch);
  g_atomic_pointer_set (&current, watch);
  return watch;
}

void
news_reading_stop (NewsReadingWatch *watch)
{
  g_atomic_pointer_set (&current, NULL);
  news_ticker_stop (watch->ticker);
  watch->is_stopping = TRUE;
  record_ended (watch);
  g_hash_table_unref (watch->bursts);
  g_free (watch->store_dir);
  g_free (watch);
}
