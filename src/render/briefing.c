/* briefing.txt and briefing.html: an entry for each event, the weightiest first. An entry shows the
 * event's leading item, and sums up its other items among those asked for. */
#include "catalogue/events.h"
#include "render/digest-parts.h"
#include "users/leading.h"

#define MAX_SOURCES 8

/* Mentions are counted in this many of a query's best hits, since each takes a reading. */
#define MAX_READ 500

/* An event's items, as far as they are in the briefing. */
typedef struct
{
  guint reports; /* with their copies */
  int first_day;
  int last_day;
  NewsSet *tags;
} Coverage;

static gboolean
measure_coverage (NewsStore *store, const NewsSet *items, Coverage *coverage, GError **error)
{
  NEWS_SET_EACH (each, items)
    {
      g_auto (NewsEntry) entry = { 0 };
      if (!news_entry_load (store, each.current_value, &entry, error))
        return FALSE;
      coverage->reports += 1 + entry.copies;
      if (entry.day != 0 && (coverage->first_day == 0 || entry.day < coverage->first_day))
        coverage->first_day = entry.day;
      coverage->last_day = MAX (coverage->last_day, entry.day);
      for (guint i = 0; i < entry.tags->len; i++)
        roaring_bitmap_add (coverage->tags, g_array_index (entry.tags, gint64, i));
    }
  return TRUE;
}

static void
append_list (const NewsDigest *digest, GString *line, const char *label, const GPtrArray *names,
             guint most)
{
  for (guint i = 0; names != NULL && i < MIN (names->len, most); i++)
    g_string_append_printf (line, "%s%s%s", i > 0 ? "" : NEWS_BETWEEN,
                            i > 0 ? digest->words->separator : label,
                            (const char *) names->pdata[i]);
  if (names != NULL && names->len > most)
    g_string_append_printf (line, " (+%u)", names->len - most);
}

/* Returns: (transfer full): the event's days, stars, reports and sources, and who asked for it. */
static char *
describe (const NewsDigest *digest, const NewsItem *leader, const NewsSet *items, GError **error)
{
  g_autoptr (NewsSet) tags = roaring_bitmap_create ();
  Coverage coverage = { .tags = tags };
  if (!measure_coverage (digest->store, items, &coverage, error))
    return NULL;
  g_autoptr (GPtrArray) sources = NULL, askers = NULL;
  news_texts_add (&sources, leader->record->source);
  NEWS_SET_EACH (each, tags)
    {
      g_autoptr (NewsTag) tag = news_tag_load (digest->store, each.current_value, NULL);
      if (tag != NULL && tag->facet == NEWS_FACET_SOURCE)
        news_texts_add (&sources, tag->name);
    }
  const GPtrArray *queries = digest->options->queries;
  for (guint i = 0; queries != NULL && i < queries->len; i++)
    {
      const NewsNamedQuery *query = queries->pdata[i];
      if (query->items != NULL && roaring_bitmap_intersect (query->items, items))
        news_texts_add (&askers, query->name);
    }

  GString *line =
      news_digest_span (digest, coverage.first_day, coverage.last_day, leader->entry.stars);
  g_string_append_printf (line, NEWS_BETWEEN "%s%u", digest->words->reports, coverage.reports);
  append_list (digest, line, digest->words->sources, sources, MAX_SOURCES);
  append_list (digest, line, digest->words->subscriptions, askers, G_MAXUINT);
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

gboolean
news_briefing_load (NewsDigest *digest, const NewsSet *items, GError **error)
{
  const GPtrArray *queries = digest->options->queries;
  g_autoptr (GHashTable) mentions = g_hash_table_new (NULL, NULL);
  for (guint i = 0; queries != NULL && i < queries->len; i++)
    if (!count_mentions (digest->store, queries->pdata[i], items, mentions, error))
      return FALSE;
  g_autoptr (GArray) leaders = news_events_by_weight (digest->store, items, mentions, error);
  if (leaders == NULL)
    return FALSE;
  digest->total_events = leaders->len;
  for (guint i = 0; i < MIN (leaders->len, digest->options->max_events ?: NEWS_BRIEFING_EVENTS);
       i++)
    {
      const NewsItem *leader =
          news_digest_add_item (digest, g_array_index (leaders, gint64, i), error);
      g_autoptr (NewsSet) members =
          leader != NULL ? news_event_items (digest->store, leader->entry.event, error) : NULL;
      if (members == NULL)
        return FALSE;
      roaring_bitmap_and_inplace (members, items);
      char *line = describe (digest, leader, members, error);
      if (line == NULL)
        return FALSE;
      g_hash_table_insert (digest->lines, (gpointer) leader, line);
    }
  return TRUE;
}

char *
news_briefing_extent (const NewsDigest *digest)
{
  const NewsDigestWords *words = digest->words;
  GString *line = g_string_new (NULL);
  g_string_printf (line, "%s%" G_GUINT64_FORMAT NEWS_BETWEEN "%s%u", words->items, digest->total,
                   words->events, digest->total_events);
  if (digest->total_events > digest->items->len)
    g_string_append_printf (line, NEWS_BETWEEN "%s%u", words->weightiest, digest->items->len);
  return g_string_free (line, FALSE);
}
