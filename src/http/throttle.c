#include "http/throttle.h"

#define WINDOW (15 * G_TIME_SPAN_MINUTE)

typedef struct
{
  gint64 ends;
  guint attempts;
} Tally;

struct NewsThrottle
{
  GMutex lock; /* for the rest */
  GHashTable *tallies;
  gint64 next_sweep;
};

NewsThrottle *
news_throttle_new (void)
{
  NewsThrottle *throttle = g_new0 (NewsThrottle, 1);
  throttle->tallies = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return throttle;
}

void
news_throttle_free (NewsThrottle *throttle)
{
  g_hash_table_unref (throttle->tallies);
  g_free (throttle);
}

static gboolean
has_ended (gpointer key G_GNUC_UNUSED, gpointer tally, gpointer now)
{
  return ((Tally *) tally)->ends <= *(gint64 *) now;
}

guint
news_throttle_take (NewsThrottle *throttle, const char *key, guint limit)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&throttle->lock);
  gint64 now = g_get_monotonic_time ();
  if (now >= throttle->next_sweep)
    {
      g_hash_table_foreach_remove (throttle->tallies, has_ended, &now);
      throttle->next_sweep = now + G_TIME_SPAN_SECOND;
    }
  Tally *tally = g_hash_table_lookup (throttle->tallies, key);
  if (tally == NULL)
    {
      tally = g_memdup2 (&(Tally){ now + WINDOW }, sizeof (Tally));
      g_hash_table_insert (throttle->tallies, g_strdup (key), tally);
    }
  if (tally->attempts >= limit)
    return MAX (tally->ends - now, 0) / G_TIME_SPAN_SECOND + 1;
  tally->attempts++;
  return 0;
}

void
news_throttle_refund (NewsThrottle *throttle, const char *key)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&throttle->lock);
  Tally *tally = g_hash_table_lookup (throttle->tallies, key);
  if (tally != NULL && tally->attempts > 0)
    tally->attempts--;
}
