/* newsfs subscribe: make, change, read and deliver subscriptions. */

#include "deliver/subscribe.h"
#include "cli/command.h"
#include "cli/listing.h"
#include "cli/status.h"
#include "deliver/round.h"
#include "deliver/ways.h"
#include "ingest/sources/address.h"
#include "query/query.h"
#include "render/bulletin.h"
#include "render/naming.h"
#include "users/marks.h"
#include "users/routes.h"
#include "users/users.h"

#define CUSTOM_HELP                                                                                \
  "A template is text with {field}, \\n and \\t. The fields are those of `search --fields`,\n"     \
  "such as title, date, source, url, abstract, snippet and body, and also link. A schedule is\n"   \
  "hourly, \"daily 08:00\", \"weekly mon 08:00\" or \"every 30m\"; with none, news is delivered "  \
  "as\n"                                                                                           \
  "it comes."

static NewsSubscriptionForm given;
static gboolean per_event, per_item, as_html, marks_all, is_early;

#define TEXT_OPTION(name, field, help, value)                                                      \
  {                                                                                                \
    name, 0, 0, G_OPTION_ARG_STRING, &given.field, help, value                                     \
  }

/* `add` takes those from the third on. */
static const GOptionEntry form_options[] = {
  TEXT_OPTION ("name", name, "Its new name", "NAME"),
  TEXT_OPTION ("query", query, "Its new query", "QUERY"),
  TEXT_OPTION ("kind", kind, "What it says of each item; detail by default",
               "abstract|detail|briefing|custom"),
  TEXT_OPTION ("fields", fields, "A custom one's fields", "title,date,…"),
  TEXT_OPTION ("template", template, "A custom one's text for each item", "TEXT"),
  TEXT_OPTION ("schedule", schedule, "When to deliver", "WHEN"),
  TEXT_OPTION ("min-mentions", min_mentions, "Only items with the query's words this often", "N"),
  { "per-event", 0, 0, G_OPTION_ARG_NONE, &per_event, "Deliver one message for each event", NULL },
  { "per-item", 0, 0, G_OPTION_ARG_NONE, &per_item, "Deliver every match, as by default", NULL },
  TEXT_OPTION ("atom", targets[NEWS_WAY_ATOM], "Keep this Atom file up to date", "FILE"),
  TEXT_OPTION ("mail", targets[NEWS_WAY_MAIL], "Mail it through sendmail", "ADDRESS,…"),
  TEXT_OPTION ("webhook", targets[NEWS_WAY_WEBHOOK], "POST it as JSON", "URL"),
  TEXT_OPTION ("command", targets[NEWS_WAY_COMMAND], "Run this, with the text on stdin", "LINE"),
  { NULL },
};

static const GOptionEntry briefing_options[] = {
  { "html", 0, 0, G_OPTION_ARG_NONE, &as_html, "Print a web page", NULL },
  { "read", 0, 0, G_OPTION_ARG_NONE, &marks_all, "Leave out no event, and mark all read", NULL },
  { NULL },
};

static const GOptionEntry deliver_options[] = {
  { "now", 0, 0, G_OPTION_ARG_NONE, &is_early, "Do not wait for schedules", NULL },
  { NULL },
};

enum
{
  LEAVE_UNREAD,
  MARK_READ
};

static gboolean
is_own_feed (const char *path)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  gsize size = file != NULL ? g_mapped_file_get_length (file) : 0;
  return file != NULL
         && (size == 0
             || g_strstr_len (g_mapped_file_get_contents (file), MIN (size, 256),
                              "urn:newsfs:feed:"));
}

/* The file is replaced at each delivery, so a slip of the hand must not name one that matters. */
static gboolean
check_atom_file (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    return news_fail (error, NEWS_ERROR_NOT_FOUND, "There is no folder %s", folder);
  return !g_file_test (path, G_FILE_TEST_EXISTS)
         || (g_file_test (path, G_FILE_TEST_IS_REGULAR) && is_own_feed (path))
         || news_fail (error, NEWS_ERROR_EXISTS,
                       "%s exists and is no feed of newsfs; remove it or name another file", path);
}

static gboolean
save (NewsStore *store, NewsSubscription *subscription, GError **error)
{
  if (per_event && per_item)
    return news_fail (error, NEWS_ERROR_USAGE, "Choose one of --per-event and --per-item");
  if (per_event || per_item)
    given.per_event = per_event ? "yes" : "no";
  char **atom = &given.targets[NEWS_WAY_ATOM];
  if (*atom != NULL && **atom != '\0')
    {
      news_text_replace (atom, g_canonicalize_filename (*atom, NULL));
      if (!check_atom_file (*atom, error))
        return FALSE;
    }
  /* An account's webhook stays guarded when the owner changes something else. */
  subscription->by_owner |=
      subscription->targets[NEWS_WAY_WEBHOOK] == NULL || given.targets[NEWS_WAY_WEBHOOK] != NULL;
  return news_subscribe (store, subscription, &given, error);
}

static gboolean
add (NewsCall *call, GError **error)
{
  given.name = call->args[0];
  given.query = g_strjoinv (" ", call->args + 1);
  g_autoptr (NewsSubscription) subscription = g_new0 (NewsSubscription, 1);
  subscription->user = g_strdup (news_local_user (call->store));
  return save (call->store, subscription, error);
}

static NewsSubscription *
find (NewsCall *call, const char *name, GError **error)
{
  return news_subscription_find (call->store, news_local_user (call->store), name, error);
}

static gboolean
edit (NewsCall *call, GError **error)
{
  g_autoptr (NewsSubscription) subscription = find (call, call->args[0], error);
  return subscription != NULL && save (call->store, subscription, error);
}

static gboolean
remove_named (NewsCall *call, GError **error G_GNUC_UNUSED)
{
  for (guint i = 0; i < call->n_args; i++)
    {
      g_autoptr (GError) failure = NULL;
      g_autoptr (NewsSubscription) subscription = find (call, call->args[i], &failure);
      if (subscription == NULL || !news_subscription_remove (call->store, subscription, &failure))
        news_call_complain (call, "%s", failure->message);
    }
  return TRUE;
}

static void
print_subscription (json_t *subscription)
{
  news_print ("%s  (%s, %" G_GINT64_FORMAT " unread)\n", news_json_get_text (subscription, "name"),
              news_json_get_text (subscription, "kind"),
              news_json_get_number (subscription, "unread"));
  for (const char *const *key = (const char *[]){ "query", "fields", "template", "schedule", NULL };
       *key != NULL; key++)
    if (news_json_get_text (subscription, *key) != NULL)
      news_print ("  %-9s %s\n", *key, news_json_get_text (subscription, *key));

  gint64 mentions = news_json_get_number (subscription, "min_mentions");
  if (mentions > 0)
    news_print ("  %-9s at least %" G_GINT64_FORMAT "\n", "mentions", mentions);
  if (json_is_true (json_object_get (subscription, "per_event")))
    news_print ("  %-9s one for each event\n", "messages");

  const json_t *deliveries = json_object_get (subscription, "deliveries");
  for (gsize i = 0; i < json_array_size (deliveries); i++)
    {
      const json_t *delivery = json_array_get (deliveries, i);
      news_print ("  %-9s %s\n", news_json_get_text (delivery, "by"),
                  news_json_get_text (delivery, "to"));
      if (news_json_get_text (delivery, "problem") != NULL)
        news_print ("            failed: %s\n", news_json_get_text (delivery, "problem"));
      if (news_json_get_text (delivery, "next") != NULL)
        news_print ("            next: %s\n", news_json_get_text (delivery, "next"));
    }
}

static void
hide_secrets (NewsStore *store, json_t *subscription)
{
  const json_t *deliveries = json_object_get (subscription, "deliveries");
  for (gsize i = 0; i < json_array_size (deliveries); i++)
    {
      json_t *delivery = json_array_get (deliveries, i);
      if (!g_str_equal (news_json_get_text (delivery, "by"), news_way_name (NEWS_WAY_WEBHOOK)))
        continue;
      g_autofree char *shown = news_address_show (store, news_json_get_text (delivery, "to"));
      json_object_set_new (delivery, "to", news_json_text (shown));
    }
}

static gboolean
list (NewsCall *call, GError **error)
{
  g_autoptr (GPtrArray) all =
      news_subscriptions_list (call->store, news_local_user (call->store), error);
  for (guint i = 0; all != NULL && i < all->len; i++)
    {
      json_t *object = news_subscription_json (call->store, all->pdata[i], error);
      hide_secrets (call->store, object);
      if (!news_print_one (call, object, print_subscription))
        return FALSE;
    }
  return all != NULL;
}

static char *
link_in_tree (const NewsItem *item, const char *part G_GNUC_UNUSED, gpointer store)
{
  return news_item_path (store, &item->entry);
}

static gboolean
print_news (NewsStore *store, const NewsSubscription *subscription, const NewsSet *items,
            gboolean as_json, GError **error)
{
  NewsDigestOptions options = { NEWS_DIGEST_TEXT, .link = link_in_tree, .link_data = store };
  if (!as_json)
    return news_print_bytes (news_bulletin (store, subscription, items, options, error));
  NEWS_SET_EACH (each, items)
    {
      g_autoptr (NewsItem) item = news_item_load (store, each.current_value, error);
      if (item == NULL)
        return FALSE;
      g_autoptr (json_t) object = news_bulletin_json (store, subscription, item, &options);
      news_print_json (object);
    }
  return TRUE;
}

/* In parts that a digest holds whole, so that none is marked read without having been printed. */
static gboolean
print_in_parts (NewsStore *store, const NewsSubscription *subscription, const NewsSet *items,
                gboolean as_json, GError **error)
{
  g_autoptr (NewsSet) part = roaring_bitmap_create ();
  roaring_uint32_iterator_t each;
  for (roaring_init_iterator (items, &each); each.has_value; roaring_bitmap_clear (part))
    {
      for (guint n = 0; n < NEWS_DIGEST_LIMIT && each.has_value;
           n++, roaring_advance_uint32_iterator (&each))
        roaring_bitmap_add (part, each.current_value);
      if (!print_news (store, subscription, part, as_json, error))
        return FALSE;
    }
  return news_print_flush (error);
}

static gboolean
show_unread (NewsCall *call, GError **error)
{
  g_autoptr (NewsSubscription) subscription = find (call, call->args[0], error);
  if (subscription == NULL)
    return FALSE;
  NewsStore *store = call->store;
  news_store_begin_reading (store);
  g_autoptr (NewsSet) unread = news_subscription_unread (store, subscription, NULL, error);
  gboolean printed =
      unread != NULL && print_in_parts (store, subscription, unread, call->as_json, error);
  news_store_end_reading (store);
  return printed
         && (call->command->variant == LEAVE_UNREAD || roaring_bitmap_is_empty (unread)
             || news_subscription_mark_read (store, subscription, unread, error));
}

static gboolean
print_briefing (NewsCall *call, GError **error)
{
  NewsStore *store = call->store;
  g_autoptr (NewsSet) unread = roaring_bitmap_create ();
  NewsDigestOptions how = news_delivery_options (
      &(NewsDelivery){ store }, as_html ? NEWS_DIGEST_BRIEFING_HTML : NEWS_DIGEST_BRIEFING_TEXT);
  how.title = "subscriptions";
  how.max_events = marks_all ? G_MAXUINT : 0;
  news_store_begin_reading (store);
  g_autoptr (GPtrArray) queries =
      news_subscriptions_match (store, news_local_user (store), TRUE, unread, error);
  how.queries = queries;
  GBytes *text = queries != NULL ? news_digest (store, unread, &how, error) : NULL;
  news_store_end_reading (store);
  if (!news_print_bytes (text) || !news_print_flush (error))
    return FALSE;
  return !marks_all
         || (news_store_begin (store, error)
             && news_store_finish (
                 store, news_mark_read_everywhere (store, news_local_user (store), unread, error),
                 error));
}

static gboolean
deliver (NewsCall *call, GError **error)
{
  g_autoptr (GPtrArray) problems = g_ptr_array_new_with_free_func (g_free);
  /* The first signal lets what is being sent be recorded, so that it is not sent again. */
  NewsRound round = { .early = is_early,
                      .impatient = TRUE,
                      .cancelled = news_catch_signals (TRUE),
                      .problems = problems };
  gboolean succeeded = news_deliver (call->store, &round, error);
  for (guint i = 0; i < problems->len; i++)
    news_call_complain (call, "%s", (const char *) problems->pdata[i]);
  return succeeded
         && (!*round.cancelled
             || news_fail (error, NEWS_ERROR_FAILED,
                           "Interrupted; the rest goes with the next delivery"));
}

gboolean
news_status_subscriptions (NewsStore *store, json_t *status, json_t *problems, GError **error)
{
  json_t *report = news_routes_report (store, problems, error);
  return report != NULL && json_object_set_new (status, "subscriptions", report) == 0;
}

static const NewsCommand actions[] = {
  { "add", add, "NAME QUERY", 2, NEWS_ANY,
    "Follows a query. What matches from now on is unread, and is delivered.\n\n" CUSTOM_HELP,
    form_options + 2 },
  { "edit", edit, "NAME", 1, 1,
    "Changes a subscription. An empty value removes an option.\n\n" CUSTOM_HELP, form_options },
  { "list", list, "", 0, 0, "Lists your subscriptions and how their deliveries stand.",
    .flags = NEWS_TAKES_JSON },
  { "rm", remove_named, "NAME…", 1, NEWS_ANY,
    "Ends subscriptions. Their items stay in the store." },
  { "new", show_unread, "NAME", 1, 1, "Prints what is unread, and leaves it so.",
    .flags = NEWS_TAKES_JSON, .variant = LEAVE_UNREAD },
  { "read", show_unread, "NAME", 1, 1, "Prints what is unread, and marks it read.",
    .flags = NEWS_TAKES_JSON, .variant = MARK_READ },
  { "briefing", print_briefing, "", 0, 0,
    "Prints what is unread in all your subscriptions: one entry for each event, the "
    "weightiest first.",
    briefing_options },
  { "deliver", deliver, "", 0, 0,
    "Delivers what is due, for all readers, and tries again what has failed.\n"
    "A mount or server does this by itself; without one, run it from cron.",
    deliver_options },
  { NULL },
};

NEWS_COMMAND (subscribe, .usage = "add|edit|list|rm|new|read|briefing|deliver …",
              .description = "Follows queries; each is also a directory in subscriptions/.\n\n"
                             "  add NAME QUERY   subscribe, and say how it is delivered\n"
                             "  edit NAME        change it\n"
                             "  list             all of yours, with their deliveries\n"
                             "  rm NAME…         unsubscribe\n"
                             "  new NAME         print what is unread\n"
                             "  read NAME        the same, and mark it read\n"
                             "  briefing         what is unread in all of them, by event\n"
                             "  deliver          send what is due, as from cron",
              .actions = actions);
