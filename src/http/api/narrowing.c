#include "http/api/narrowing.h"

#include "base/fields.h"
#include "http/routes.h"

/* @length bytes of the tag's key name the tag itself, or one above it. */
static char *
condition_for (const NewsTag *tag, gsize length)
{
  g_autofree char *key = g_strndup (tag->key, length);
  if (tag->facet == NEWS_FACET_DATE)
    return g_strconcat ("date:", g_strdelimit (key, "/", '-'), NULL);
  /* A value cannot hold a quote, and names are compared without their punctuation. */
  g_auto (GStrv) pieces = g_regex_split_simple ("[\"“”„＂「」『』«»]", key, 0, 0);
  g_autofree char *plain = g_strjoinv (" ", pieces);
  /* A slash in front keeps the country Georgia apart from the state. */
  return g_strdup_printf ("%s:\"%s%s\"", news_facet_key (tag->facet),
                          news_facet_is (tag->facet, NEWS_LEVELS) ? "/" : "", plain);
}

/* Takes @text, which may be NULL. */
static char *
edit (char *text, NewsQueryEdit how, const NewsTag *tag, gsize length)
{
  g_autofree char *taken = text;
  g_autofree char *condition = condition_for (tag, length);
  g_autoptr (NewsQuery) query = taken != NULL ? news_query_parse (taken, NULL) : NULL;
  return query != NULL ? news_query_edit (query, how, condition, NULL) : NULL;
}

char *
news_query_narrowed (const NewsQuery *query, const NewsTag *tag)
{
  g_autofree char *condition = condition_for (tag, strlen (tag->key));
  char *text = news_query_edit (query, NEWS_QUERY_ADD, condition, NULL);
  /* A month makes its year needless, and a city its country. */
  if (tag->facet == NEWS_FACET_DATE || news_facet_is (tag->facet, NEWS_LEVELS))
    for (const char *slash = tag->key; (slash = strchr (slash, '/')) != NULL; slash++)
      text = edit (text, NEWS_QUERY_REMOVE, tag, slash - tag->key);
  return text;
}

/* {"key", "names"}, with a name for each level; or null for tag 0. */
static json_t *
tag_json (NewsStore *store, gint64 number)
{
  g_autoptr (NewsTag) own = number != 0 ? news_tag_load (store, number, NULL) : NULL;
  if (own == NULL)
    return json_null ();
  json_t *names = json_pack ("[o]", news_json_text (own->name));
  for (gint64 above = own->parent; above != 0;)
    {
      g_autoptr (NewsTag) tag = news_tag_load (store, above, NULL);
      if (tag != NULL)
        json_array_insert_new (names, 0, news_json_text (tag->name));
      above = tag != NULL ? tag->parent : 0;
    }
  return json_pack ("{so so}", "key", news_json_text (own->key), "names", names);
}

gboolean
news_get_query (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsQuery) query = news_query_parse (news_request_text (request, "q") ?: "", error);
  if (query == NULL)
    return FALSE;
  g_autoptr (GPtrArray) parts = news_query_parts (query);
  json_t *tags = json_array ();
  for (guint i = 0; i < parts->len; i++)
    json_array_append_new (
        tags, tag_json (request->store, news_query_part_tag (request->store, query, i)));
  return news_reply_json (request,
                          json_pack ("{so so}", "parts", news_json_texts (parts), "tags", tags));
}
