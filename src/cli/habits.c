/* newsfs habits, and the lists that follow from what is read and reported. */

#include "users/habits.h"
#include "cli/listing.h"
#include "query/query.h"
#include "users/leading.h"
#include "users/users.h"

#include <stdio.h>

#define READINGS_SHOWN 20

static void
print_habits (json_t *habits)
{
  const json_t *preferences = json_object_get (habits, "preferences");
  const json_t *read = json_object_get (habits, "read");
  printf ("Habits are %s. Items remembered: %zu\n",
          json_is_true (json_object_get (habits, "on")) ? "on" : "off", json_array_size (read));

  const char *kind, *name, *id, *at;
  double weight;
  int readings;
  for (gsize i = 0; json_unpack (json_array_get (preferences, i), "{ss ss sF si}", "kind", &kind,
                                 "name", &name, "weight", &weight, "readings", &readings)
                    == 0;
       i++)
    news_print ("%s  %3.0f%%  %-8s  %s (%d read)\n", i == 0 ? "\nPreferences:\n" : "", 100 * weight,
                kind, name, readings);
  for (gsize i = 0;
       i < READINGS_SHOWN
       && json_unpack (json_array_get (read, i), "{ss ss ss}", "id", &id, "at", &at, "title", &name)
              == 0;
       i++)
    news_print ("%s  %s  %.10s  %s\n", i == 0 ? "\nLast read:\n" : "", id, at, name);
}

gboolean
news_command_habits (NewsCall *call, GError **error)
{
  if (!news_call_parse_listing (
          call, "[show|clear|on|off]",
          "Shows what you have read, and the preferences that fill for-you/.\n"
          "`clear` forgets it all. While habits are `off`, nothing is remembered.",
          0, 1, error))
    return FALSE;

  const char *user = news_local_user (call->store);
  const char *action = call->args[0] ?: "show";
  if (g_str_equal (action, "clear"))
    return news_habits_clear (call->store, user, error);
  if (g_str_equal (action, "on") || g_str_equal (action, "off"))
    return news_habits_switch (call->store, user, g_str_equal (action, "on"), error);
  if (!g_str_equal (action, "show"))
    return news_fail (error, NEWS_ERROR_USAGE, "habits takes show, clear, on or off, not \"%s\"",
                      action);

  g_autoptr (json_t) habits = news_habits_json (call->store, user, error);
  if (habits != NULL && call->as_json)
    news_print_json (habits);
  else if (habits != NULL)
    print_habits (habits);
  return habits != NULL;
}

typedef GArray *(*Ranking) (NewsStore *store, const NewsSet *within, guint limit, GError **error);

static gboolean
print_ranking (NewsCall *call, const char *description, Ranking rank, int limit, GError **error)
{
  const GOptionEntry options[] = {
    NEWS_JSON_OPTION (call->as_json),
    { "limit", 0, 0, G_OPTION_ARG_INT, &limit, "Only the first N", "N" },
    { NULL },
  };
  if (!news_call_parse (call, options, "[QUERY]", description, 0, G_MAXUINT, error))
    return FALSE;
  if (limit < 1)
    return news_fail (error, NEWS_ERROR_USAGE, "--limit takes a number from 1");
  g_autofree char *text = g_strjoinv (" ", call->args);
  g_autoptr (NewsQuery) query = news_query_parse (text, error);
  if (query == NULL || news_call_store (call, error) == NULL)
    return FALSE;
  g_autoptr (NewsSet) within = news_query_items (call->store, query, NULL, error);
  return within != NULL
         && news_print_items (call->store, rank (call->store, within, limit, error), call->as_json,
                              error);
}

gboolean
news_command_headlines (NewsCall *call, GError **error)
{
  return print_ranking (call, "Lists the top story of each leading event of the latest days.",
                        news_headlines, NEWS_HEADLINE_COUNT, error);
}

gboolean
news_command_pictures (NewsCall *call, GError **error)
{
  return print_ranking (call, "Lists the pictures most searched for and opened lately.",
                        news_hot_pictures, NEWS_HOT_PICTURE_COUNT, error);
}

gboolean
news_command_suggest (NewsCall *call, GError **error)
{
  return print_ranking (call, "Lists unread items that suit your habits, as for-you/ does.",
                        news_for_local_user, NEWS_FOR_YOU_COUNT, error);
}
