#include "base/schedule.h"
#include "cli/command.h"
#include "ingest/sources/address.h"
#include "ingest/sources/folder-watch.h"
#include "ingest/sources/opml.h"
#include "ingest/sources/poller.h"

static NewsFeedWish choices = { .by_owner = TRUE };
static gboolean with_secrets, only_due, is_forced;

/* `import` takes those from the third on. */
static const GOptionEntry add_options[] = {
  { "name", 0, 0, G_OPTION_ARG_FILENAME, &choices.name, "What to call it; by default its title",
    "NAME" },
  { "zone", 0, 0, G_OPTION_ARG_FILENAME, &choices.zone,
    "The publisher's time zone, for times that name none or UTC", "ZONE" },
  { "every", 0, 0, G_OPTION_ARG_FILENAME, &choices.schedule,
    "When to poll: 10m, 2h, \"daily 08:00\"; by default the setting feed.interval", "SCHEDULE" },
  { "full", 0, 0, G_OPTION_ARG_NONE, &choices.wants_pages,
    "Fetch each entry's page for its full text", NULL },
  { "no-enclosures", 0, 0, G_OPTION_ARG_NONE, &choices.skips_enclosures,
    "Leave pictures, sound and video unfetched", NULL },
  { NULL },
};

static const GOptionEntry export_options[] = {
  { "passwords", 0, 0, G_OPTION_ARG_NONE, &with_secrets, "Include users, passwords and tokens",
    NULL },
  { NULL },
};

static const GOptionEntry poll_options[] = {
  { "due", 0, 0, G_OPTION_ARG_NONE, &only_due, "Only those whose time has come, for cron", NULL },
  { "force", 0, 0, G_OPTION_ARG_NONE, &is_forced,
    "Also those that are gone or paused, and the pages and enclosures that failed", NULL },
  { NULL },
};

enum
{
  ADD,
  IMPORT
};

static GBytes *
read_operand (const char *path, GError **error)
{
  char *data;
  gsize size;
  return g_file_get_contents (g_str_equal (path, "-") ? "/dev/stdin" : path, &data, &size, error)
             ? g_bytes_new_take (data, size)
             : NULL;
}

static gboolean
import_file (NewsCall *call, const char *path, GError **error)
{
  g_autoptr (json_t) refused = json_array ();
  NewsOpmlImport import = { call->store, choices, .refused = refused };
  g_autoptr (GError) fault = NULL;
  g_autoptr (GBytes) bytes = read_operand (path, &fault);
  if (!news_store_begin (call->store, error))
    return FALSE;
  gboolean is_whole = bytes != NULL && news_opml_import (&import, bytes, &fault);
  for (gsize i = 0; i < json_array_size (refused); i++)
    news_call_complain (call, "%s: %s", news_json_get_text (json_array_get (refused, i), "url"),
                        news_json_get_text (json_array_get (refused, i), "reason"));
  if (!news_store_commit (call->store, error))
    return FALSE;
  if (!is_whole)
    news_call_complain (call, "%s: %s", path, fault->message);
  if (is_whole || import.added > 0)
    news_print ("%s: %u added, %u there already\n", path, import.added, import.known);
  return TRUE;
}

static gboolean
add_address (NewsStore *store, const char *url, GError **error)
{
  g_autofree char *shown = news_address_show (store, url);
  choices.url = url;
  if (!news_store_begin (store, error))
    return FALSE;
  gint64 feed = news_feed_add (store, &choices, error);
  if (!news_store_finish (store, feed != 0, error))
    {
      g_prefix_error (error, "%s: ", shown);
      return FALSE;
    }
  news_print ("%" G_GINT64_FORMAT "\t%s\n", feed, shown);
  return TRUE;
}

static gboolean
add (NewsCall *call, GError **error)
{
  if (choices.schedule != NULL && !news_schedule_next (choices.schedule, 1, &(gint64){ 0 }, error))
    return FALSE;
  for (char **operand = call->args; *operand != NULL; operand++)
    {
      gboolean is_file =
          call->command->variant == IMPORT || g_file_test (*operand, G_FILE_TEST_EXISTS);
      if (!(is_file ? import_file (call, *operand, error)
                    : add_address (call->store, *operand, error)))
        return FALSE;
    }
  return TRUE;
}

static void
warn_of_secret (NewsStore *store, const NewsFeed *feed)
{
  g_autofree char *shown = news_address_show (store, feed->url);
  if (feed->login != NULL || !g_str_equal (shown, feed->url))
    news_warn ("%s: Its password or token is left out; --passwords includes it", shown);
}

static gboolean
print_opml (NewsCall *call, GError **error)
{
  g_autoptr (GPtrArray) feeds = news_feeds_list (call->store, error);
  if (feeds == NULL)
    return FALSE;
  g_autofree char *opml = news_opml_write (call->store, feeds, with_secrets);
  news_print ("%s", opml);
  for (guint i = 0; !with_secrets && i < feeds->len; i++)
    warn_of_secret (call->store, feeds->pdata[i]);
  return TRUE;
}

static void
print_feed (const NewsFeed *feed, const json_t *json)
{
  const char *last_news = news_json_get_text (json, "last_news");
  news_print ("%4" G_GINT64_FORMAT "  %-7s  %6" G_GINT64_FORMAT "  %-10.10s  %s%s%s\n", feed->feed,
              news_feed_state (feed), feed->entries, last_news ?: "-",
              news_json_get_text (json, "url"), feed->name != NULL ? "  " : "", feed->name ?: "");
  if (feed->problem != NULL)
    news_print ("      %s\n", feed->problem);
  gint64 failed = news_json_get_number (json, "links_failed");
  if (failed > 0)
    news_print ("      Pages and enclosures not fetched: %" G_GINT64_FORMAT
                "; `feed poll --force` tries again\n",
                failed);
}

static gboolean
list (NewsCall *call, GError **error)
{
  g_autoptr (GPtrArray) feeds = news_feeds_list (call->store, error);
  for (guint i = 0; feeds != NULL && i < feeds->len; i++)
    {
      g_autoptr (json_t) json = news_feed_json (call->store, feeds->pdata[i]);
      if (call->as_json)
        news_print_json (json);
      else
        print_feed (feeds->pdata[i], json);
    }
  return feeds != NULL;
}

/* Each operand that is no feed is complained of. */
static GArray *
named_feeds (NewsCall *call)
{
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (char **operand = call->args; *operand != NULL; operand++)
    {
      g_autoptr (GError) fault = NULL;
      gint64 feed = news_feed_find (call->store, *operand, &fault);
      if (feed != 0)
        g_array_append_val (numbers, feed);
      else
        news_call_complain (call, "%s", fault->message);
    }
  return numbers;
}

static gboolean
remove_feeds (NewsCall *call, GError **error)
{
  g_autoptr (GArray) numbers = named_feeds (call);
  for (guint i = 0; i < numbers->len; i++)
    if (!news_feed_remove (call->store, g_array_index (numbers, gint64, i), error))
      return FALSE;
  return TRUE;
}

static void
print_report (const NewsPollReport *report, gpointer data)
{
  NewsCall *call = data;
  const NewsFeed *feed = report->feed;
  g_autofree char *url =
      feed != NULL ? news_address_show (call->store, feed->url) : g_strdup ("feed");
  for (guint i = 0; report->notes != NULL && i < report->notes->len; i++)
    news_warn ("%s", (char *) report->notes->pdata[i]);
  gint64 pause = feed != NULL ? feed->not_before - g_get_real_time () / G_USEC_PER_SEC : 0;
  if (report->error != NULL)
    news_call_complain (call, "%s: %s", url, report->error->message);
  else if (report->was_asked || report->pages + report->enclosures > 0)
    news_print ("%s: %u new or changed, %u pages, %u enclosures\n", url, report->entries,
                report->pages, report->enclosures);
  else if (feed != NULL && feed->is_gone)
    news_warn ("%s: Not asked, as it is gone for good; --force asks", url);
  else if (pause > 0)
    news_warn ("%s: Not asked, as its server wants %" G_GINT64_FORMAT " more seconds of pause", url,
               pause);
}

static GArray *
feeds_to_poll (NewsCall *call, GError **error)
{
  if (call->n_args > 0)
    return named_feeds (call);
  if (only_due)
    return news_feeds_due (call->store, g_get_real_time () / G_USEC_PER_SEC, error);
  g_autoptr (GPtrArray) feeds = news_feeds_list (call->store, error);
  GArray *numbers = feeds != NULL ? g_array_new (FALSE, FALSE, sizeof (gint64)) : NULL;
  for (guint i = 0; feeds != NULL && i < feeds->len; i++)
    g_array_append_val (numbers, ((NewsFeed *) feeds->pdata[i])->feed);
  return numbers;
}

static gboolean
read_folders (NewsCall *call, GError **error)
{
  news_folders_watch (call->store, NULL, NULL);

  g_autoptr (json_t) status = json_object ();
  g_autoptr (json_t) problems = json_array ();
  gboolean described = news_folder_watch_describe (call->store, status, problems, error);
  for (gsize i = 0; i < json_array_size (problems); i++)
    news_call_complain (call, "%s", json_string_value (json_array_get (problems, i)));
  return described;
}

static gboolean
poll_feeds (NewsCall *call, GError **error)
{
  g_autoptr (GArray) feeds = feeds_to_poll (call, error);
  if (feeds == NULL)
    return FALSE;
  NewsPollUrge urge = is_forced ? NEWS_POLL_FORCED : only_due ? NEWS_POLL_DUE : NEWS_POLL_NOW;
  news_feeds_poll (call->store_dir, feeds, urge, print_report, call);
  return call->n_args > 0 || read_folders (call, error);
}

static const NewsCommand actions[] = {
  { "add", add, "URL…", 1, NEWS_ANY,
    "Follow RSS, Atom or JSON feeds, or those in an OPML file. They are polled "
    "while the store is mounted or served, and by `newsfs feed poll`.\nAdding "
    "a feed again changes its options.",
    add_options, .variant = ADD },
  { "list", list, "", 0, 0,
    "List the feeds: number, state, entries filed, day of the last news, "
    "address and name.",
    .flags = NEWS_TAKES_JSON },
  { "rm", remove_feeds, "FEED…", 1, NEWS_ANY,
    "Stop following feeds, given by number, address or name. Their items stay." },
  { "poll", poll_feeds, "[FEED…]", 0, NEWS_ANY,
    "Poll feeds now and file what is new. With no FEED, poll them all and read "
    "the watched folders.",
    poll_options },
  { "import", add, "FILE…", 1, NEWS_ANY,
    "Follow the feeds in OPML files; - is standard input. Feeds that are there "
    "already stay as they are.",
    add_options + 2, .variant = IMPORT },
  { "export", print_opml, "", 0, 0, "Print the feeds as OPML.", export_options },
  { NULL },
};

NEWS_COMMAND (feed, .usage = "add URL… | list | rm FEED… | poll [FEED…] | import FILE… | export",
              .description = "Follow RSS, Atom and JSON feeds.", .actions = actions);
