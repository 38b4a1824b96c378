#include "catalogue/stars.h"

#include "db/db.h"

/* So that one source, however busy, stays below five stars. */
#define MOST_POINTS_FOR_ITEMS 12

typedef struct
{
  int corrected;
  int stated;
  int urgency;
} Claims;

int
news_stars_stated (int stars, int urgency)
{
  static const int for_urgency[] = { 0, 5, 5, 4, 3, 3, 2, 1 };
  return stars > 0 ? MIN (stars, 5) : for_urgency[CLAMP (urgency, 0, 7)];
}

static Claims
load_claims (NewsStore *store, gint64 item, gint64 shown_version)
{
  Claims claims = { news_db_number (
      store, "SELECT value FROM corrections WHERE item = ?1 AND field = 'stars'", item) };
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT stars, urgency, version FROM versions WHERE item = ?1 ORDER BY version", item);
  while (news_rows_next (rows))
    {
      int stars = news_rows_number (rows, 0), urgency = news_rows_number (rows, 1);
      if (stars > 0)
        claims.stated = stars;
      if (urgency > 0 && (claims.urgency == 0 || news_rows_number (rows, 2) == shown_version))
        claims.urgency = urgency;
    }
  return claims;
}

int
news_stars_of_item (NewsStore *store, gint64 item, gint64 shown_version)
{
  Claims claims = load_claims (store, item, shown_version);
  return news_stars_stated (claims.corrected > 0 ? claims.corrected : claims.stated,
                            claims.urgency);
}

int
news_stars_for_coverage (const NewsEvent *event)
{
  if (event->items == 0)
    return 1;
  guint points = 2 * (MAX (event->sources, 1) - 1) + 2 * (event->media - 1)
                 + MIN (event->items - 1, MOST_POINTS_FOR_ITEMS);
  return 1 + (points >= 2) + (points >= 6) + (points >= 12) + (points >= 24);
}

char *
news_stars_reason (NewsStore *store, const NewsEntry *entry, const NewsEvent *event)
{
  Claims claims = load_claims (store, entry->item, entry->version);
  if (claims.corrected > 0)
    return g_strdup ("set by a user");
  if (claims.stated > 0)
    return g_strdup ("stated in the file");
  if (claims.urgency > 0)
    return g_strdup_printf ("wire urgency %d", claims.urgency);
  if (event == NULL)
    return g_strdup ("coverage: none while hidden");
  return g_strdup_printf ("coverage: %u %s, %u %s, %u %s", event->sources,
                          event->sources == 1 ? "source" : "sources", event->items,
                          event->items == 1 ? "item" : "items", event->media,
                          event->media == 1 ? "medium" : "media");
}
