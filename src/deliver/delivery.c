#include "deliver/ways.h"
#include "render/naming.h"

static char *
link_to (NewsStore *store, const NewsItem *item, const char *part, gboolean as_url)
{
  const char *top = news_settings_text (news_store_settings (store), "subscribe.links");
  g_autofree char *inside = part != NULL ? g_build_filename ("item", item->id.text, part, NULL)
                                         : news_item_path (store, &item->entry);
  g_autofree char *escaped = g_uri_escape_string (inside, "/", FALSE);
  if (g_uri_peek_scheme (top) != NULL)
    return g_strconcat (top, g_str_has_suffix (top, "/") ? "" : "/", escaped, NULL);
  g_autofree char *path = g_build_filename (top, inside, NULL);
  if (!as_url)
    return g_steal_pointer (&path);
  return g_path_is_absolute (path) ? g_filename_to_uri (path, NULL, NULL)
                                   : g_uri_escape_string (path, "/", FALSE);
}

static char *
link_for_text (const NewsItem *item, const char *part, gpointer store)
{
  return link_to (store, item, part, FALSE);
}

static char *
link_for_markup (const NewsItem *item, const char *part, gpointer store)
{
  return link_to (store, item, part, TRUE);
}

NewsDigestOptions
news_delivery_options (const NewsDelivery *delivery, NewsDigestKind kind)
{
  return (NewsDigestOptions){ kind,
                              .link = kind == NEWS_DIGEST_TEXT || kind == NEWS_DIGEST_BRIEFING_TEXT
                                          ? link_for_text
                                          : link_for_markup,
                              .link_data = delivery->store, .links_are_urls = TRUE };
}

GBytes *
news_delivery_text (const NewsDelivery *delivery, GError **error)
{
  return news_bulletin (delivery->store, delivery->subscription, delivery->items,
                        news_delivery_options (delivery, NEWS_DIGEST_TEXT), error);
}
