#include "render/bulletin.h"

#include "base/extra.h"
#include "render/table.h"
#include "render/template.h"

#define MAX_TEMPLATE_BYTES 4096
#define DEFAULT_FIELDS "title,date,source,abstract,moment,snippet,link"

static GStrv
split_fields (const NewsSubscription *subscription)
{
  g_autofree char *lower = g_ascii_strdown (subscription->fields ?: DEFAULT_FIELDS, -1);
  GStrv names = g_strsplit (lower, ",", -1);
  for (char **name = names; *name != NULL; name++)
    if (news_extra_is_key (g_strstrip (*name)))
      news_text_replace (name, news_extra_key (*name));
  return names;
}

gboolean
news_bulletin_check (const NewsSubscription *subscription, GError **error)
{
  const char *template = subscription->template ?: "";
  if (subscription->kind != NEWS_SUBSCRIPTION_CUSTOM)
    return (subscription->fields == NULL && subscription->template == NULL)
           || news_fail (error, NEWS_ERROR_USAGE, "Fields and a template need the kind custom");
  if (strlen (template) > MAX_TEMPLATE_BYTES || !g_utf8_validate (template, -1, NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "A template is UTF-8 text of at most %d bytes",
                      MAX_TEMPLATE_BYTES);
  for (const char *next = template; *next != '\0'; next++)
    if (g_ascii_iscntrl (*next) && *next != '\n' && *next != '\t')
      return news_fail (error, NEWS_ERROR_USAGE, "A template cannot hold control characters");

  g_auto (GStrv) names = split_fields (subscription);
  for (char **name = names; *name != NULL; name++)
    if (!news_template_check_field (*name, error))
      return FALSE;
  g_autoptr (GString) nowhere = g_string_new (NULL);
  return news_template_expand (template, NULL, nowhere, error);
}

static json_t *
all_values (NewsStore *store, const NewsSubscription *subscription, const NewsItem *item,
            const NewsDigestOptions *options)
{
  g_autoptr (NewsQuery) query = news_query_parse (subscription->query, NULL);
  json_t *values = news_item_columns (store, item, query);
  g_autofree char *link = options->link (item, NULL, options->link_data);
  json_object_set_new (values, "link", news_json_text (link));
  return values;
}

/* The template filled in, or else a line for each field that has a value. */
static char *
custom_text (const NewsSubscription *subscription, const json_t *values)
{
  GString *out = g_string_new (NULL);
  g_auto (GStrv) names = split_fields (subscription);
  if (subscription->template != NULL)
    news_template_expand (subscription->template, values, out, NULL);
  for (char **name = names; subscription->template == NULL && *name != NULL; name++)
    {
      g_autofree char *value = news_template_plain (json_object_get (values, *name));
      if (*value != '\0')
        g_string_append_printf (out, "%s: %s\n", *name, value);
    }
  return g_string_free (out, FALSE);
}

json_t *
news_bulletin_json (NewsStore *store, const NewsSubscription *subscription, const NewsItem *item,
                    const NewsDigestOptions *options)
{
  g_autoptr (json_t) values = all_values (store, subscription, item, options);
  if (subscription->kind != NEWS_SUBSCRIPTION_CUSTOM)
    {
      const char *key;
      json_t *value;
      void *next;
      json_object_foreach_safe (values, next, key, value)
      {
        if (news_extra_is_key (key) || g_str_equal (key, "comments")
            || (subscription->kind != NEWS_SUBSCRIPTION_DETAIL && g_str_equal (key, "body")))
          json_object_del (values, key);
      }
      return g_steal_pointer (&values);
    }

  json_t *chosen = json_pack ("{ss}", "id", item->id.text);
  g_auto (GStrv) names = split_fields (subscription);
  for (char **name = names; *name != NULL; name++)
    json_object_set (chosen, *name, json_object_get (values, *name) ?: json_null ());
  g_autofree char *text =
      subscription->template != NULL ? custom_text (subscription, values) : NULL;
  if (text != NULL)
    json_object_set_new (chosen, "text", news_json_text (text));
  return chosen;
}

typedef struct
{
  NewsStore *store;
  const NewsSubscription *subscription;
  const NewsDigestOptions *options;
} Custom;

static char *
describe (const NewsItem *item, gpointer data)
{
  const Custom *custom = data;
  g_autoptr (json_t) values =
      all_values (custom->store, custom->subscription, item, custom->options);
  return custom_text (custom->subscription, values);
}

/* Nothing but the items' own texts, oldest first, so that a template can make a table. */
static GBytes *
custom_document (Custom *custom, const NewsSet *items, GError **error)
{
  g_autoptr (GArray) newest =
      news_items_page (custom->store, items, NEWS_ORDER_NEWEST, NEWS_DIGEST_LIMIT, error);
  if (newest == NULL)
    return NULL;
  g_autoptr (GString) out = g_string_new (NULL);
  for (guint i = newest->len; i-- > 0;)
    {
      g_autoptr (NewsItem) item =
          news_item_load (custom->store, g_array_index (newest, gint64, i), error);
      if (item == NULL)
        return NULL;
      g_autofree char *text = describe (item, custom);
      g_string_append (out, text);
      if (custom->subscription->template == NULL || !g_str_has_suffix (text, "\n"))
        g_string_append_c (out, '\n');
    }
  return g_string_free_to_bytes (g_steal_pointer (&out));
}

GBytes *
news_bulletin (NewsStore *store, const NewsSubscription *subscription, const NewsSet *items,
               NewsDigestOptions options, GError **error)
{
  Custom custom = { store, subscription, &options };
  g_autoptr (GPtrArray) queries = news_named_queries_of (subscription->query, error);
  if (queries == NULL)
    return NULL;
  options.queries = queries;
  options.title = subscription->name;
  options.full_text =
      subscription->kind == NEWS_SUBSCRIPTION_DETAIL && !news_digest_is_briefing (options.kind);
  if (subscription->kind == NEWS_SUBSCRIPTION_BRIEFING && options.kind == NEWS_DIGEST_TEXT)
    {
      options.kind = NEWS_DIGEST_BRIEFING_TEXT;
      options.max_events = NEWS_DIGEST_LIMIT; /* a message leaves no event out */
    }
  if (subscription->kind != NEWS_SUBSCRIPTION_CUSTOM)
    return news_digest (store, items, &options, error);
  if (options.kind == NEWS_DIGEST_TEXT)
    return custom_document (&custom, items, error);
  if (options.kind == NEWS_DIGEST_FEED)
    {
      options.full_text = TRUE;
      options.describe = describe;
      options.describe_data = &custom;
    }
  return news_digest (store, items, &options, error);
}

GPtrArray *
news_subscriptions_match (NewsStore *store, const char *user, gboolean only_unread, NewsSet *any,
                          GError **error)
{
  g_autoptr (GPtrArray) subscriptions = news_subscriptions_list (store, user, error);
  g_autoptr (GPtrArray) queries = news_named_queries_new ();
  for (guint i = 0; subscriptions != NULL && i < subscriptions->len; i++)
    {
      const NewsSubscription *subscription = subscriptions->pdata[i];
      NewsNamedQuery *query = news_named_query_new (subscription->name, subscription->query, error);
      if (query == NULL)
        return NULL;
      g_ptr_array_add (queries, query);
      query->items = (only_unread ? news_subscription_unread
                                  : news_subscription_items) (store, subscription, NULL, error);
      if (query->items == NULL)
        return NULL;
      roaring_bitmap_or_inplace (any, query->items);
    }
  return subscriptions != NULL ? g_steal_pointer (&queries) : NULL;
}
