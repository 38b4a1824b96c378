/* The tags and the events as rows of the table of indexes. Items join and leave them whenever their
 * row is derived, so they have no `add` and no `remove`. */
#include "catalogue/derive.h"
#include "catalogue/name-rules.h"
#include "catalogue/tag-sets.h"
#include "db/db.h"
#include "index/indexes.h"

#define EVENTS_IN_BATCH 4096

/* Takes @query, whose rows hold packed tags. */
static void
spare_tags (NewsSet *unused, NewsRows *query)
{
  g_autoptr (NewsRows) rows = query;
  while (!roaring_bitmap_is_empty (unused) && news_rows_next (rows))
    {
      g_autoptr (GArray) tags = news_rows_tags (rows, 0);
      for (guint i = 0; i < tags->len; i++)
        roaring_bitmap_remove (unused, g_array_index (tags, gint64, i));
    }
}

/* A name is part of the text that was purged. One that a remaining item once had stays for reports
 * of the past, unless it is a subject's, whose old spelling would lead there and not to an alias.
 */
static NewsSet *
unused_names (NewsStore *store)
{
  NewsSet *unused = roaring_bitmap_create ();
  g_autoptr (NewsSet) subjects = roaring_bitmap_create ();
  g_autoptr (NewsRows) rows = news_db_query (store, "SELECT tag, facet FROM tags WHERE items = 0");
  while (news_rows_next (rows))
    if (!news_facet_is (news_rows_number (rows, 1), NEWS_FIXED))
      roaring_bitmap_add (news_facet_is (news_rows_number (rows, 1), NEWS_SUBJECT) ? subjects
                                                                                   : unused,
                          news_rows_number (rows, 0));
  spare_tags (unused, news_db_query (store, "SELECT tags FROM history"
                                            " WHERE +item IN (SELECT item FROM items)"));
  spare_tags (subjects, news_db_query (store, "SELECT tags FROM items WHERE state != 0"));
  roaring_bitmap_or_inplace (unused, subjects);
  news_name_rules_spare (store, unused);
  return unused;
}

static void
tidy_tags (NewsStore *store)
{
  g_autoptr (NewsSet) unused = unused_names (store);
  NEWS_SET_EACH (each, unused)
    news_tag_delete (store, each.current_value);
  news_db_run (store, "DELETE FROM cities WHERE key NOT IN (SELECT key FROM tags WHERE facet = ?1)",
               NEWS_FACET_PLACE);
  news_db_run (store, "DELETE FROM spellings WHERE tag NOT IN (SELECT tag FROM tags)");
}

static gboolean
verify_tags (NewsStore *store, NewsSet **items G_GNUC_UNUSED, GError **error)
{
  guint64 wrong = news_tag_sets_count_wrong (store);
  return wrong == 0
         || news_fail (error, NEWS_ERROR_STORAGE,
                       "Directories that list other items than they should: %" G_GUINT64_FORMAT,
                       wrong);
}

static gboolean
rebuild_tags (NewsStore *store, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  news_tag_sets_rebuild (store);
  news_tags_spell_sources (store);
  return news_store_commit (store, error);
}

const NewsIndex news_tag_index = {
  .name = "The directories' lists",
  .tidy = tidy_tags,
  .verify = verify_tags,
  .begin_rebuild = rebuild_tags,
};

static void
tidy_events (NewsStore *store)
{
  news_db_run (store,
               "DELETE FROM event_keys"
               " WHERE NOT EXISTS (SELECT 1 FROM items WHERE event = event_keys.event)"
               " AND (SELECT merged_into FROM events WHERE event = event_keys.event) IS NULL");
}

static gboolean
rebuild_events (NewsStore *store, GError **error)
{
  gint64 last = news_db_number (store, "SELECT max(event) FROM events");
  for (gint64 first = 1; first <= last; first += EVENTS_IN_BATCH)
    {
      if (!news_store_begin (store, error))
        return FALSE;
      for (gint64 event = first; event < first + EVENTS_IN_BATCH && event <= last; event++)
        news_derive_event_afresh (store, event);
      if (!news_store_commit (store, error))
        return FALSE;
    }
  return news_db_ok (store, error);
}

const NewsIndex news_event_index = {
  .name = "The events",
  .tidy = tidy_events,
  .finish_rebuild = rebuild_events,
};
