#include "ingest/sources/feeds.h"

#include "base/record.h"
#include "base/schedule.h"
#include "base/text.h"
#include "ingest/sources/address.h"

#define DEAD_AFTER_FAILURES 5
#define QUIET_AFTER_SECONDS (24 * 3600)
#define PROBLEMS_SHOWN 10

static char *
tidy (const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;
  return news_text_tidy_line (valid);
}

static void
change_if_given (char **field, char *text)
{
  if (text != NULL)
    news_text_replace (field, text);
}

static gboolean
check_choices (const char *schedule, const char *zone_name, GError **error)
{
  gint64 next;
  g_autoptr (GTimeZone) zone = zone_name != NULL ? news_zone_parse (zone_name) : NULL;
  return (schedule == NULL || news_schedule_next (schedule, 1, &next, error))
         && (zone_name == NULL || zone != NULL
             || news_fail (error, NEWS_ERROR_USAGE,
                           "\"%s\" is no zone such as Asia/Shanghai or +08:00", zone_name));
}

gboolean
news_feed_change (NewsStore *store, NewsFeed *feed, GError **error)
{
  char **texts[] = { &feed->name, &feed->folder, &feed->schedule, &feed->zone };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    news_text_replace (texts[i], tidy (*texts[i]));
  if (!check_choices (feed->schedule, feed->zone, error))
    return FALSE;
  news_feed_save_choices (store, feed);
  return TRUE;
}

gint64
news_feed_add (NewsStore *store, const NewsFeedWish *wish, GError **error)
{
  g_autofree char *login = NULL;
  g_autofree char *url = news_address_parse (wish->url, &login, error);
  g_autofree char *zone_name = tidy (wish->zone);
  if (url == NULL || !check_choices (wish->schedule, zone_name, error))
    return 0;
  gint64 known = news_feed_of_url (store, url);
  if (known != 0 && (wish->keeps_old || !wish->by_owner))
    return news_fail (error, NEWS_ERROR_EXISTS, "That is feed %" G_GINT64_FORMAT " already", known);

  g_autoptr (NewsFeed) feed =
      known != 0 ? news_feed_load (store, known, error) : g_new0 (NewsFeed, 1);
  if (feed == NULL)
    return 0;
  /* Added again where it has moved to, it keeps the origin by which its entries are known. But a
   * login and the owner's trust are for the server that the owner names now. */
  gboolean is_elsewhere = known != 0 && !news_address_shares_login (feed->origin, url);
  if (known == 0 || (is_elsewhere && (login != NULL || !feed->by_owner)))
    {
      g_clear_pointer (&feed->login, g_free);
      news_text_replace (&feed->origin, g_steal_pointer (&url));
    }
  change_if_given (&feed->login, g_steal_pointer (&login));
  change_if_given (&feed->name, tidy (wish->name));
  change_if_given (&feed->folder, tidy (wish->folder));
  change_if_given (&feed->schedule, tidy (wish->schedule));
  if (wish->zone != NULL)
    news_text_replace (&feed->zone, g_steal_pointer (&zone_name));
  feed->by_owner = wish->by_owner;
  feed->wants_pages = wish->wants_pages;
  feed->wants_enclosures = !wish->skips_enclosures;
  news_feed_save_choices (store, feed);
  if (feed->feed == 0)
    news_fail (error, NEWS_ERROR_STORAGE, "Cannot save the feed");
  return feed->feed;
}

static gboolean
answers_to (NewsStore *store, const NewsFeed *feed, const char *text, const char *url)
{
  g_autofree char *shown = news_address_show (store, feed->url);
  return g_strcmp0 (feed->name, text) == 0 || g_str_equal (shown, text)
         || g_strcmp0 (feed->origin, url) == 0 || g_strcmp0 (feed->url, url) == 0;
}

gint64
news_feed_find (NewsStore *store, const char *text, GError **error)
{
  g_autoptr (GPtrArray) feeds = news_feeds_list (store, error);
  if (feeds == NULL)
    return 0;
  gint64 number = 0, found = 0;
  guint matches = 0;
  g_ascii_string_to_signed (text, 10, 1, G_MAXINT64, &number, NULL);
  g_autofree char *url = news_address_parse (text, NULL, NULL);
  for (guint i = 0; i < feeds->len; i++)
    {
      const NewsFeed *feed = feeds->pdata[i];
      if (feed->feed == number)
        return number;
      if (answers_to (store, feed, text, url))
        {
          found = feed->feed;
          matches++;
        }
    }
  g_autofree char *shown = news_address_show (store, text);
  if (matches == 0)
    return news_fail (error, NEWS_ERROR_NOT_FOUND,
                      "There is no feed \"%s\"; `newsfs feed list` shows them", shown);
  if (matches > 1)
    return news_fail (error, NEWS_ERROR_USAGE, "%u feeds are called \"%s\"; give a number", matches,
                      shown);
  return found;
}

const char *
news_feed_state (const NewsFeed *feed)
{
  if (feed->is_gone || feed->failures >= DEAD_AFTER_FAILURES)
    return "dead";
  if (feed->failures > 0)
    return "failing";
  if (feed->answered == 0)
    return "new";
  return feed->answered - feed->had_news < QUIET_AFTER_SECONDS ? "active" : "quiet";
}

static json_t *
time_or_null (gint64 time)
{
  return time != 0 ? news_json_time (time) : json_null ();
}

json_t *
news_feed_json (NewsStore *store, const NewsFeed *feed)
{
  g_autofree char *url = news_address_show (store, feed->url);
  /* clang-format off */
  return json_pack ("{sI so so so ss so so sb sb sb sI sI sI so so so sI so}",
                    "id", (json_int_t) feed->feed,
                    "name", news_json_text (feed->name),
                    "url", news_json_text (url),
                    "folder", news_json_text (feed->folder),
                    "state", news_feed_state (feed),
                    "every", news_json_text (feed->schedule),
                    "zone", news_json_text (feed->zone),
                    "full", feed->wants_pages,
                    "enclosures", feed->wants_enclosures,
                    "public_only", !feed->by_owner,
                    "entries", (json_int_t) feed->entries,
                    "links_waiting", (json_int_t) news_links_count (store, feed->feed, FALSE),
                    "links_failed", (json_int_t) news_links_count (store, feed->feed, TRUE),
                    "last_answer", time_or_null (feed->answered),
                    "last_news", time_or_null (feed->had_news),
                    "next_poll", time_or_null (feed->is_gone ? 0 : feed->due),
                    "failures", (json_int_t) feed->failures,
                    "problem", news_json_text (feed->problem));
  /* clang-format on */
}

gboolean
news_feeds_describe (NewsStore *store, json_t *status, json_t *problems, GError **error)
{
  g_autoptr (GPtrArray) feeds = news_feeds_list (store, error);
  if (feeds == NULL || feeds->len == 0)
    return feeds != NULL;
  json_t *counts =
      json_pack ("{si si si si si}", "new", 0, "active", 0, "quiet", 0, "failing", 0, "dead", 0);
  json_object_set_new (status, "feeds", counts);
  guint troubled = 0;
  for (guint i = 0; i < feeds->len; i++)
    {
      const NewsFeed *feed = feeds->pdata[i];
      json_t *count = json_object_get (counts, news_feed_state (feed));
      json_integer_set (count, json_integer_value (count) + 1);
      if (feed->failures == 0 || troubled++ >= PROBLEMS_SHOWN)
        continue;
      g_autofree char *url = news_address_show (store, feed->url);
      json_array_append_new (problems,
                             json_sprintf ("Feed %" G_GINT64_FORMAT " (%s) is %s: %s", feed->feed,
                                           url, news_feed_state (feed), feed->problem));
    }
  if (troubled > PROBLEMS_SHOWN)
    json_array_append_new (problems, json_sprintf ("%u more feeds fail; see `newsfs feed list`",
                                                   troubled - PROBLEMS_SHOWN));
  return TRUE;
}
