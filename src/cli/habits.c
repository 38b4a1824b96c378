/* newsfs habits, and the lists that follow from what is read and reported. */

#include "users/habits.h"
#include "cli/listing.h"
#include "fs-layout/views/picks.h"
#include "query/query.h"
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

static gboolean
run_habits (NewsCall *call, GError **error)
{

  const char *user = news_local_user (call->store);
  const char *action = call->args[0] ?: "show";
  if (g_str_equal (action, "clear"))
    return news_habits_clear (call->store, user, error);
  if (g_str_equal (action, "on") || g_str_equal (action, "off"))
    return news_habits_switch (call->store, user, g_str_equal (action, "on"), error);
  if (!g_str_equal (action, "show"))
    return news_fail (error, NEWS_ERROR_USAGE, "habits takes show, clear, on or off, not \"%s\"",
                      action);

  return news_print_one (call, news_habits_json (call->store, user, error), print_habits);
}

NEWS_COMMAND (habits, run_habits, "[show|clear|on|off]", 0, 1,
              "Shows what you have read, and the preferences that fill for-you/.\n"
              "`clear` forgets it all. While habits are `off`, nothing is remembered.",
              .flags = NEWS_TAKES_JSON);

static int limit;

static const GOptionEntry options[] = {
  { "limit", 0, 0, G_OPTION_ARG_INT, &limit, "Only the first N", "N" },
  { NULL },
};

static void
set_usual_limit (NewsCall *call)
{
  limit = news_picks[call->command->variant].count;
}

static gboolean
print_pick (NewsCall *call, GError **error)
{
  if (limit < 1)
    return news_fail (error, NEWS_ERROR_USAGE, "--limit takes a number from 1");
  g_autofree char *text = g_strjoinv (" ", call->args);
  g_autoptr (NewsSet) within = news_items_matching (call->store, text, NULL, error);
  return within != NULL
         && news_print_items (call,
                              news_picks[call->command->variant].pick (
                                  call->store, news_local_user (call->store), within, limit, error),
                              error);
}

NEWS_COMMAND (headlines, print_pick, "[QUERY]", 0, NEWS_ANY,
              "Lists the top story of each leading event of the latest days.", options,
              .flags = NEWS_TAKES_JSON | NEWS_TAKES_QUERY, .variant = NEWS_PICK_HEADLINES,
              .prepare = set_usual_limit);

NEWS_COMMAND (pictures, print_pick, "[QUERY]", 0, NEWS_ANY,
              "Lists the pictures most searched for and opened lately.", options,
              .flags = NEWS_TAKES_JSON | NEWS_TAKES_QUERY, .variant = NEWS_PICK_PICTURES,
              .prepare = set_usual_limit);

NEWS_COMMAND (suggest, print_pick, "[QUERY]", 0, NEWS_ANY,
              "Lists unread items that suit your habits, as for-you/ does.", options,
              .flags = NEWS_TAKES_JSON | NEWS_TAKES_QUERY, .variant = NEWS_PICK_FOR_YOU,
              .prepare = set_usual_limit);
