#include "ingest/read/feed/entry.h"

#include "base/text.h"
#include "ingest/read/draft.h"

char *
news_entry_resolve (const char *link, const char *base)
{
  if (link == NULL || news_draft_is_web_address (link))
    return g_strdup (link);
  if (!news_draft_is_web_address (base))
    return NULL;
  g_autofree char *url = g_uri_resolve_relative (base, link, G_URI_FLAGS_ENCODED, NULL);
  return news_draft_is_web_address (url) ? g_steal_pointer (&url) : NULL;
}

char *
news_entry_host (const char *url)
{
  g_autofree char *host = NULL;
  if (url == NULL || !g_uri_split_network (url, G_URI_FLAGS_PARSE_RELAXED, NULL, &host, NULL, NULL))
    return NULL;
  return g_strdup (g_str_has_prefix (host, "www.") ? host + 4 : host);
}

char *
news_entry_plain_title (const char *text)
{
  g_autoptr (GString) plain = g_string_new (NULL);
  for (const char *at = text ?: ""; *at != '\0'; at++)
    {
      char *end = NULL;
      guint64 code = g_str_has_prefix (at, "&#") ? g_ascii_strtoull (at + 2, &end, 10) : 0;
      if (code >= ' ' && code <= G_MAXINT && *end == ';' && g_unichar_validate (code))
        {
          g_string_append_unichar (plain, code);
          at = end;
        }
      else
        g_string_append_c (plain, *at);
    }
  return news_text_tidy_line (plain->str);
}

void
news_entry_finish (NewsRecord *record, const char *updated, const char *home,
                   const NewsInput *input)
{
  news_draft_offer_date (record, updated, input);
  NewsDate changed;
  if (updated != NULL && news_date_parse (updated, NULL, &changed, NULL))
    record->revision = news_date_to_unix (&changed);

  if (record->body == NULL)
    record->body = g_steal_pointer (&record->abstract);
  else if (g_strcmp0 (record->body, record->abstract) == 0)
    g_clear_pointer (&record->abstract, g_free);

  news_draft_offer (&record->source, news_entry_host (home));
  news_draft_offer (&record->source, news_entry_host (record->url));

  /* Titles change, and many feeds share one. An aggregator's entries have named their publisher. */
  g_autofree char *site = news_entry_host (home) ?: news_entry_host (record->url) ?: news_entry_host (input->url);
  g_autofree char *publisher = g_steal_pointer (&record->issuer);
  record->issuer = site != NULL ? g_strjoin (" ", site, publisher, NULL) : NULL;
}
