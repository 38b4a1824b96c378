/* newsfs favourite: bookmarks and saved keywords. */

#include "cli/listing.h"
#include "render/naming.h"
#include "users/favourites.h"
#include "users/users.h"

static gboolean is_keyword;

static const GOptionEntry options[] = {
  { "keyword", 'k', 0, G_OPTION_ARG_NONE, &is_keyword, "The operands are one query", NULL },
  { NULL },
};

enum
{
  ADD,
  REMOVE
};

static gint64
find_item (NewsStore *store, const char *id_or_file, GError **error)
{
  const char *extension;
  g_autofree char *name = g_path_get_basename (id_or_file);
  return news_item_from_file_name (store, name, &extension)
             ?: news_item_find (store, id_or_file, error);
}

static gboolean
change (NewsCall *call, GError **error)
{
  gboolean adds = call->command->variant == ADD;
  const char *user = news_local_user (call->store);
  g_autofree char *query = g_strstrip (g_strjoinv (" ", call->args));
  if (is_keyword)
    return (adds ? news_keyword_add : news_keyword_remove) (call->store, user, query, error);

  for (guint i = 0; i < call->n_args; i++)
    {
      g_autoptr (GError) failure = NULL;
      gint64 item = find_item (call->store, call->args[i], &failure);
      if (item == 0
          || !(adds ? news_favourite_add : news_favourite_remove) (call->store, user, item,
                                                                   &failure))
        news_call_complain (call, "%s: %s", call->args[i], failure->message);
    }
  return TRUE;
}

static gboolean
list (NewsCall *call, GError **error)
{
  GArray *items = news_favourite_items (call->store, news_local_user (call->store), error);
  return news_print_items (call, items, error);
}

static gboolean
list_keywords (NewsCall *call, GError **error)
{
  g_autoptr (GPtrArray) keywords =
      news_keywords_list (call->store, news_local_user (call->store), error);
  for (guint i = 0; keywords != NULL && i < keywords->len; i++)
    {
      const NewsKeyword *keyword = keywords->pdata[i];
      g_autoptr (json_t) object = json_pack ("{ss}", "query", keyword->query);
      if (call->as_json)
        news_print_json (object);
      else
        news_print ("%s\n", keyword->query);
    }
  return keywords != NULL;
}

#define CHANGE_USAGE "ID|FILE… or --keyword QUERY"

static const NewsCommand actions[] = {
  { "add", change, CHANGE_USAGE, 1, NEWS_ANY, "Bookmarks items, or saves a keyword.", options,
    .variant = ADD },
  { "rm", change, CHANGE_USAGE, 1, NEWS_ANY,
    "Removes bookmarks or a saved keyword. The items stay in the store.", options,
    .variant = REMOVE },
  { "list", list, "", 0, 0, "Lists your bookmarks, the latest first.", .flags = NEWS_TAKES_JSON },
  { "keywords", list_keywords, "", 0, 0, "Lists your saved keywords.", .flags = NEWS_TAKES_JSON },
  { NULL },
};

NEWS_COMMAND (favourite, .usage = "add|rm|list|keywords …",
              .description = "Keeps what favourites/ shows.\n\n"
                             "  add|rm ID…               bookmarks\n"
                             "  add|rm --keyword QUERY   saved keywords\n"
                             "  list, keywords           what is kept",
              .actions = actions);
