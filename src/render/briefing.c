/* briefing.txt and briefing.html: an entry for each event, the weightiest first. An entry shows the
 * event's leading item, and sums up its other items among those asked for. */
#include "render/briefing.h"

#include "catalogue/events.h"
#include "render/digest-parts.h"
#include "users/leading.h"

#define MAX_SOURCES 8

/* Mentions are counted in this many of a query's best hits, since each takes a reading. */
#define MAX_READ 500

void
news_coverage_clear (NewsCoverage *coverage)
{
  g_clear_pointer (&coverage->sources, g_ptr_array_unref);
  g_clear_pointer (&coverage->askers, g_ptr_array_unref);
}

gboolean
news_coverage_measure (NewsCoverage *coverage, NewsStore *store, const NewsItem *leader,
                       const NewsSet *items, const GPtrArray *queries, GError **error)
{
  g_autoptr (NewsSet) members = news_event_items (store, leader->entry.event, error);
  if (members == NULL)
    return FALSE;
  roaring_bitmap_and_inplace (members, items);
  g_autoptr (NewsSet) tags = roaring_bitmap_create ();
  NEWS_SET_EACH (each, members)
    {
      g_auto (NewsEntry) entry = { 0 };
      if (!news_entry_load (store, each.current_value, &entry, error))
        return FALSE;
      coverage->items++;
      coverage->reports += 1 + entry.copies;
      if (entry.day != 0 && (coverage->first_day == 0 || entry.day < coverage->first_day))
        coverage->first_day = entry.day;
      coverage->last_day = MAX (coverage->last_day, entry.day);
      for (guint i = 0; i < entry.tags->len; i++)
        roaring_bitmap_add (tags, g_array_index (entry.tags, gint64, i));
    }

  news_texts_add (&coverage->sources, leader->record->source);
  NEWS_SET_EACH (each, tags)
    {
      g_autoptr (NewsTag) tag = news_tag_load (store, each.current_value, NULL);
      if (tag != NULL && tag->facet == NEWS_FACET_SOURCE)
        news_texts_add (&coverage->sources, tag->name);
    }
  for (guint i = 0; queries != NULL && i < queries->len; i++)
    {
      const NewsNamedQuery *query = queries->pdata[i];
      if (query->items != NULL && roaring_bitmap_intersect (query->items, members))
        news_texts_add (&coverage->askers, query->name);
    }
  return TRUE;
}

/* Returns: (transfer full): the event's days, stars, reports and sources, and who asked for it. */
static char *
describe (const NewsDigest *digest, const NewsItem *leader, const NewsSet *items, GError **error)
{
  g_auto (NewsCoverage) coverage = { 0 };
  if (!news_coverage_measure (&coverage, digest->store, leader, items, digest->options->queries,
                              error))
    return NULL;
  GString *line =
      news_digest_span (digest, coverage.first_day, coverage.last_day, leader->entry.stars);
  g_string_append_printf (line, NEWS_BETWEEN "%s%u", digest->words->reports, coverage.reports);
  news_digest_append_list (digest, line, digest->words->sources, coverage.sources, MAX_SOURCES);
  news_digest_append_list (digest, line, digest->words->subscriptions, coverage.askers, G_MAXUINT);
  return g_string_free (line, FALSE);
}

static gboolean
count_mentions (NewsStore *store, const NewsNamedQuery *asked, const NewsSet *items,
                GHashTable *mentions, GError **error)
{
  g_autoptr (NewsSet) own = roaring_bitmap_and (items, asked->items ?: items);
  g_autoptr (GArray) best =
      news_query_page (store, asked->query, own, NEWS_ORDER_RANK, MAX_READ, error);
  for (guint i = 0; best != NULL && i < best->len; i++)
    {
      gint64 item = g_array_index (best, gint64, i);
      g_autoptr (NewsRecord) record = news_item_load_record (store, item, error);
      if (record == NULL)
        return FALSE;
      guint count =
          news_query_mentions (store, asked->query, &(NewsItem){ { item }, .record = record });
      if (count > GPOINTER_TO_UINT (g_hash_table_lookup (mentions, GUINT_TO_POINTER (item))))
        g_hash_table_insert (mentions, GUINT_TO_POINTER (item), GUINT_TO_POINTER (count));
    }
  return best != NULL;
}

GArray *
news_briefing_leaders (NewsStore *store, const NewsSet *items, const GPtrArray *queries,
                       GError **error)
{
  g_autoptr (GHashTable) mentions = g_hash_table_new (NULL, NULL);
  for (guint i = 0; queries != NULL && i < queries->len; i++)
    if (!count_mentions (store, queries->pdata[i], items, mentions, error))
      return NULL;
  return news_events_by_weight (store, items, mentions, error);
}

gboolean
news_briefing_load (NewsDigest *digest, const NewsSet *items, GError **error)
{
  g_autoptr (GArray) leaders =
      news_briefing_leaders (digest->store, items, digest->options->queries, error);
  if (leaders == NULL)
    return FALSE;
  digest->total_events = leaders->len;
  for (guint i = 0; i < MIN (leaders->len, digest->options->max_events ?: NEWS_BRIEFING_EVENTS);
       i++)
    {
      const NewsItem *leader =
          news_digest_add_item (digest, g_array_index (leaders, gint64, i), error);
      char *line = leader != NULL ? describe (digest, leader, items, error) : NULL;
      if (line == NULL)
        return FALSE;
      g_hash_table_insert (digest->lines, (gpointer) leader, line);
    }
  return TRUE;
}
