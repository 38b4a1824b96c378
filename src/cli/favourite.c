/* newsfs favourite: bookmarks and saved keywords. */

#include "cli/listing.h"
#include "render/naming.h"
#include "users/favourites.h"
#include "users/users.h"

typedef gboolean (*ItemChange) (NewsStore *store, const char *user, gint64 item, GError **error);
typedef gboolean (*KeywordChange) (NewsStore *store, const char *user, const char *query,
                                   GError **error);

static gint64
find_item (NewsStore *store, const char *id_or_file, GError **error)
{
  const char *extension;
  g_autofree char *name = g_path_get_basename (id_or_file);
  return news_item_from_file_name (store, name, &extension)
             ?: news_item_find (store, id_or_file, error);
}

static gboolean
change (NewsCall *call, const char *description, ItemChange change_item,
        KeywordChange change_keyword, GError **error)
{
  gboolean is_keyword = FALSE;
  const GOptionEntry options[] = {
    { "keyword", 'k', 0, G_OPTION_ARG_NONE, &is_keyword, "The operands are one query", NULL },
    { NULL },
  };
  if (!news_call_parse (call, options, "ID|FILE… or --keyword QUERY", description, 1, G_MAXUINT,
                        error)
      || news_call_store (call, error) == NULL)
    return FALSE;
  const char *user = news_local_user (call->store);
  g_autofree char *query = g_strstrip (g_strjoinv (" ", call->args));
  if (is_keyword)
    return change_keyword (call->store, user, query, error);

  for (guint i = 0; i < call->n_args; i++)
    {
      g_autoptr (GError) failure = NULL;
      gint64 item = find_item (call->store, call->args[i], &failure);
      if (item == 0 || !change_item (call->store, user, item, &failure))
        news_call_complain (call, "%s: %s", call->args[i], failure->message);
    }
  return TRUE;
}

static gboolean
add (NewsCall *call, GError **error)
{
  return change (call, "Bookmarks items, or saves a keyword.", news_favourite_add, news_keyword_add,
                 error);
}

static gboolean
take_out (NewsCall *call, GError **error)
{
  return change (call, "Removes bookmarks or a saved keyword. The items stay in the store.",
                 news_favourite_remove, news_keyword_remove, error);
}

static gboolean
list (NewsCall *call, GError **error)
{
  if (!news_call_parse_listing (call, "", "Lists your bookmarks, the latest first.", 0, 0, error))
    return FALSE;
  GArray *items = news_favourite_items (call->store, news_local_user (call->store), error);
  return news_print_items (call->store, items, call->as_json, error);
}

static gboolean
list_keywords (NewsCall *call, GError **error)
{
  if (!news_call_parse_listing (call, "", "Lists your saved keywords.", 0, 0, error))
    return FALSE;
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

gboolean
news_command_favourite (NewsCall *call, GError **error)
{
  static const NewsAction actions[] = {
    { "add", add }, { "rm", take_out }, { "list", list }, { "keywords", list_keywords }, { NULL },
  };
  return news_call_action (call, actions, "add|rm|list|keywords …",
                           "Keeps what favourites/ shows.\n\n"
                           "  add|rm ID…               bookmarks\n"
                           "  add|rm --keyword QUERY   saved keywords\n"
                           "  list, keywords           what is kept",
                           error);
}
