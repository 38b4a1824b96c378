#include "ingest/sources/feed-table.h"

#include "catalogue/items.h"
#include "db/db.h"

#include <xxhash.h>

#define SELECT_FEEDS                                                                               \
  "SELECT feed, origin, url, login, name, folder, schedule, by_owner, wants_pages,"                \
  " wants_enclosures, etag, modified, due, not_before, answered, had_news, failures, is_gone,"     \
  " entries, problem, zone FROM feeds"

/* A link that is set aside has its feed's number negated, so that the search for due links, which
 * runs each second, never meets it. */
#define LINKS_DUE                                                                                  \
  "feed_links INDEXED BY feed_links_by_feed CROSS JOIN items USING (item) WHERE feed > 0 AND due " \
  "<= ?1 AND state = ?2"

void
news_feed_free (NewsFeed *feed)
{
  char *texts[] = { feed->origin,   feed->url,  feed->login,    feed->name,    feed->folder,
                    feed->schedule, feed->etag, feed->modified, feed->problem, feed->zone };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
  g_free (feed);
}

static NewsFeed *
feed_of_row (NewsRows *row)
{
  NewsFeed *feed = g_new (NewsFeed, 1);
  *feed = (NewsFeed){ .feed = news_rows_number (row, 0),
                      .origin = g_strdup (news_rows_text (row, 1)),
                      .url = g_strdup (news_rows_text (row, 2)),
                      .login = g_strdup (news_rows_text (row, 3)),
                      .name = g_strdup (news_rows_text (row, 4)),
                      .folder = g_strdup (news_rows_text (row, 5)),
                      .schedule = g_strdup (news_rows_text (row, 6)),
                      .by_owner = news_rows_number (row, 7),
                      .wants_pages = news_rows_number (row, 8),
                      .wants_enclosures = news_rows_number (row, 9),
                      .etag = g_strdup (news_rows_text (row, 10)),
                      .modified = g_strdup (news_rows_text (row, 11)),
                      .due = news_rows_number (row, 12),
                      .not_before = news_rows_number (row, 13),
                      .answered = news_rows_number (row, 14),
                      .had_news = news_rows_number (row, 15),
                      .failures = news_rows_number (row, 16),
                      .is_gone = news_rows_number (row, 17),
                      .entries = news_rows_number (row, 18),
                      .problem = g_strdup (news_rows_text (row, 19)),
                      .zone = g_strdup (news_rows_text (row, 20)) };
  return feed;
}

GPtrArray *
news_feeds_list (NewsStore *store, GError **error)
{
  g_autoptr (GPtrArray) feeds = g_ptr_array_new_with_free_func ((GDestroyNotify) news_feed_free);
  g_autoptr (NewsRows) rows = news_db_query (store, SELECT_FEEDS " ORDER BY feed");
  while (news_rows_next (rows))
    g_ptr_array_add (feeds, feed_of_row (rows));
  return news_db_ok (store, error) ? g_steal_pointer (&feeds) : NULL;
}

static gboolean
fail_unknown (gint64 feed, GError **error)
{
  return news_fail (error, NEWS_ERROR_NOT_FOUND, "There is no feed %" G_GINT64_FORMAT, feed);
}

NewsFeed *
news_feed_load (NewsStore *store, gint64 feed, GError **error)
{
  g_autoptr (NewsRows) rows = news_db_query (store, SELECT_FEEDS " WHERE feed = ?1", feed);
  if (news_rows_next (rows))
    return feed_of_row (rows);
  if (news_db_ok (store, error))
    fail_unknown (feed, error);
  return NULL;
}

gint64
news_feed_of_url (NewsStore *store, const char *url)
{
  return news_db_number (
      store, "SELECT feed FROM feeds WHERE ?1 IN (origin, url) ORDER BY origin != ?1", url);
}

GArray *
news_feeds_due (NewsStore *store, gint64 now, GError **error)
{
  g_autoptr (GArray) feeds =
      news_db_numbers (store,
                       "SELECT feed FROM feeds WHERE due <= ?1 AND NOT is_gone"
                       " UNION SELECT feed FROM " LINKS_DUE,
                       now, NEWS_STATE_VISIBLE);
  return news_db_ok (store, error) ? g_steal_pointer (&feeds) : NULL;
}

void
news_feed_save_choices (NewsStore *store, NewsFeed *feed)
{
  if (feed->feed == 0)
    feed->feed = news_db_insert (store,
                                 "INSERT INTO feeds (origin, url, by_owner, wants_pages,"
                                 " wants_enclosures) VALUES (?1, ?1, 0, 0, 0)",
                                 feed->origin);
  news_db_run (store,
               "UPDATE feeds SET login = ?2, name = ?3, folder = ?4, schedule = ?5, by_owner = ?6,"
               " wants_pages = ?7, wants_enclosures = ?8, due = not_before, is_gone = 0,"
               " origin = ?9, zone = ?10"
               " WHERE feed = ?1",
               feed->feed, feed->login, feed->name, feed->folder, feed->schedule, feed->by_owner,
               feed->wants_pages, feed->wants_enclosures, feed->origin, feed->zone);
}

void
news_feed_save_progress (NewsStore *store, const NewsFeed *feed)
{
  news_db_run (store,
               "UPDATE feeds SET url = ?2, name = coalesce(name, ?3), etag = ?4, modified = ?5,"
               " due = ?6, not_before = ?7, answered = ?8, had_news = ?9, failures = ?10,"
               " is_gone = ?11, entries = ?12, problem = ?13 WHERE feed = ?1",
               feed->feed, feed->url, feed->name, feed->etag, feed->modified, feed->due,
               feed->not_before, feed->answered, feed->had_news, feed->failures, feed->is_gone,
               feed->entries, feed->problem);
}

gboolean
news_feed_remove (NewsStore *store, gint64 feed, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  news_db_run (store, "DELETE FROM feed_links WHERE feed IN (?1, -?1)", feed);
  gboolean existed = news_db_run (store, "DELETE FROM feeds WHERE feed = ?1", feed) > 0;
  return news_store_commit (store, error) && (existed || fail_unknown (feed, error));
}

/* Entries. */

static gint64
hash_of (const char *text, gint64 seed)
{
  return XXH3_64bits_withSeed (text, strlen (text), seed);
}

gboolean
news_feed_entry_is_wanted (NewsStore *store, const NewsEntryKey *key)
{
  gint64 entry = hash_of (key->identity, 0);
  /* An id that has named several items does not keep new stories out because one was deleted. */
  return !news_db_number (store,
                          "SELECT 1 FROM feed_entries AS e WHERE entry = ?1 AND iif("
                          " NOT EXISTS (SELECT 1 FROM items WHERE item = e.item)"
                          "  OR EXISTS (SELECT 1 FROM holds WHERE item = e.item AND state = ?3),"
                          " wording = ?2 OR NOT EXISTS (SELECT 1 FROM feed_entries WHERE entry = "
                          "?1 AND item != e.item),"
                          " wording = ?2 AND NOT (?4 AND EXISTS (SELECT 1 FROM feed_entries"
                          "  WHERE entry = ?1 AND item = e.item AND wording != ?2)))",
                          entry, hash_of (key->wording, 0), NEWS_STATE_TRASHED, key->is_alone);
}

/* Earlier wordings are forgotten, so that a return to one is noticed. */
void
news_feed_entry_remember (NewsStore *store, const NewsEntryKey *key, gint64 item)
{
  if (key->is_alone)
    news_db_run (store, "DELETE FROM feed_entries WHERE entry = ?1 AND item = ?2",
                 hash_of (key->identity, 0), item);
  news_db_run (store, "REPLACE INTO feed_entries VALUES (?1, ?2, ?3)", hash_of (key->identity, 0),
               hash_of (key->wording, 0), item);
}

/* Links. */

void
news_link_free (NewsLink *link)
{
  g_free (link->url);
  g_free (link);
}

/* A page is fetched again for each wording of its entry. */
static gint64
hash_of_link (const NewsLink *link)
{
  return hash_of (link->url, link->is_page ? link->version : 0);
}

static gint64
hash_for_entry (const NewsLink *link)
{
  return hash_of (link->url, -link->item);
}

void
news_link_queue (NewsStore *store, gint64 feed, const NewsLink *link)
{
  news_db_run (
      store,
      "REPLACE INTO feed_links SELECT ?1, iif(?10, -feed, feed), ?3, ?4, ?5, ?6, ?7, ?8 FROM feeds"
      " WHERE feed = ?2 AND ?1 NOT IN fetched_links AND ?9 NOT IN fetched_links",
      hash_of_link (link), feed, link->item, link->version, link->url, link->is_page, link->due,
      link->failures, hash_for_entry (link), link->is_set_aside);
}

void
news_link_drop (NewsStore *store, const NewsLink *link)
{
  news_db_run (store, "DELETE FROM feed_links WHERE link = ?1", hash_of_link (link));
}

void
news_link_finish (NewsStore *store, const NewsLink *link, gboolean may_change)
{
  news_link_drop (store, link);
  news_db_run (store, "REPLACE INTO fetched_links VALUES (?1)",
               may_change ? hash_for_entry (link) : hash_of_link (link));
}

gboolean
news_links_revive (NewsStore *store, gint64 feed, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  news_db_run (store, "UPDATE feed_links SET feed = ?1, due = 0 WHERE feed IN (?1, -?1)", feed);
  return news_store_commit (store, error);
}

NewsLink *
news_link_next (NewsStore *store, gint64 feed, gint64 now)
{
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT feed_links.url, item, feed_links.version, is_page, due, failures FROM " LINKS_DUE
      " AND feed = ?3 ORDER BY item DESC LIMIT 1",
      now, NEWS_STATE_VISIBLE, feed);
  if (!news_rows_next (rows))
    return NULL;
  NewsLink *link = g_new (NewsLink, 1);
  *link = (NewsLink){ g_strdup (news_rows_text (rows, 0)), news_rows_number (rows, 1),
                      news_rows_number (rows, 2),          news_rows_number (rows, 3),
                      news_rows_number (rows, 4),          news_rows_number (rows, 5) };
  return link;
}

gint64
news_links_count (NewsStore *store, gint64 feed, gboolean set_aside)
{
  return news_db_number (store, "SELECT count(*) FROM feed_links WHERE feed = ?1",
                         set_aside ? -feed : feed);
}
