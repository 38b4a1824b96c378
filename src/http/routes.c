#include "http/routes.h"

#include "http/api/selection.h"
#include "ingest/corrections.h"
#include "ingest/sources/feeds.h"

#define ANYONE NEWS_ACCESS_NONE
#define READER NEWS_ACCESS_READER
#define EDITOR NEWS_ACCESS_EDITOR
#define ADMIN NEWS_ACCESS_ADMIN

#define AT_ONCE NEWS_POOL_NONE
#define READ NEWS_POOL_READ
#define WRITE NEWS_POOL_WRITE
#define PASSWORD NEWS_POOL_PASSWORD
#define BULK NEWS_POOL_BULK

#define SHARED NEWS_ROUTE_SHARED
#define FEED NEWS_ROUTE_FEED
#define UPLOAD NEWS_ROUTE_UPLOAD
#define RAW NEWS_ROUTE_RAW
#define EDITS NEWS_ROUTE_EDITS
#define SELECTS NEWS_ROUTE_SELECTS

/* The first match wins. */
static const NewsHttpRoute routes[] = {
  { "GET", "/api/items/{id}", news_get_item, READER, READ, SHARED },
  { "GET", "/api/items/{id}/{part...}", news_get_part, READER, READ, SHARED | FEED },
  { "GET", "/api/items", news_get_items, READER, READ, SELECTS },
  { "GET", "/api/stories/{id}", news_get_record, READER, READ, SHARED },
  { "GET", "/api/fields", news_get_fields, READER, READ },
  { "GET", "/api/query", news_get_query, READER, READ },
  { "GET", "/api/facets", news_get_facets, READER, READ, SELECTS },
  { "GET", "/api/facets/{facet}", news_get_tags, READER, READ, SELECTS },
  { "GET", "/api/events", news_get_events, READER, READ, SELECTS },
  { "GET", "/api/events/{connector}", news_get_event, READER, READ, SHARED },
  { "GET", "/api/running-stories", news_get_stories, READER, READ, SELECTS },
  { "GET", "/api/running-stories/{story}", news_get_story, READER, READ, SHARED },
  { "GET", "/api/count", news_get_count, READER, READ, SELECTS },
  { "GET", "/api/briefing", news_get_briefing, READER, BULK, SELECTS },
  { "GET", "/api/digests/{name}", news_get_digest, READER, BULK, SELECTS | FEED },
  { "GET", "/api/news", news_get_news, READER, READ, FEED },
  { "POST", "/api/news", news_get_news, READER, READ, FEED },
  { "GET", "/api/reports/{kind}", news_get_report, READER, BULK },

  { "GET", "/api/favourites", news_get_favourites, READER, READ },
  { "PUT", "/api/favourites/{id}", news_change_favourite, READER, WRITE },
  { "DELETE", "/api/favourites/{id}", news_change_favourite, READER, WRITE },
  { "PUT", "/api/keywords", news_change_keyword, READER, WRITE },
  { "DELETE", "/api/keywords", news_change_keyword, READER, WRITE },
  { "GET", "/api/habits", news_get_habits, READER, READ },
  { "PUT", "/api/habits", news_put_habits, READER, WRITE },
  { "DELETE", "/api/habits", news_delete_habits, READER, WRITE },
  { "POST", "/api/habits/readings", news_post_readings, READER, WRITE },
  { "POST", "/api/habits/searches", news_post_search, READER, WRITE },
  { "GET", "/api/subscriptions", news_get_subscriptions, READER, READ },
  { "POST", "/api/subscriptions", news_post_subscription, READER, WRITE },
  { "PATCH", "/api/subscriptions/{name}", news_patch_subscription, READER, WRITE },
  { "DELETE", "/api/subscriptions/{name}", news_delete_subscription, READER, WRITE },
  { "POST", "/api/subscriptions/{name}/read", news_post_read_marks, READER, WRITE },
  { "POST", "/api/subscriptions/{name}/key", news_post_subscription_key, READER, WRITE },
  { "GET", "/api/subscriptions/{name}/feed.xml", news_get_subscription_feed, READER, BULK, FEED },

  { "POST", "/api/inbox", news_post_upload, READER, WRITE, UPLOAD | EDITS },
  { "GET", "/api/inbox", news_get_uploads, READER, READ },
  { "DELETE", "/api/inbox", news_delete_own_rejected, READER, WRITE, EDITS },

  { "PATCH", "/api/items", news_patch_items, EDITOR, WRITE, EDITS },
  { "DELETE", "/api/items", news_delete_items, EDITOR, WRITE, EDITS },
  { "GET", "/api/changes", news_get_changes, EDITOR, READ },
  { "DELETE", "/api/changes/{change}", news_delete_change, EDITOR, WRITE, EDITS },
  { "GET", "/api/names", news_get_name_rules, EDITOR, READ },
  { "POST", "/api/names/{kind}/{action}", news_post_name_rule, EDITOR, WRITE, EDITS },
  { "GET", "/api/drops", news_get_drops, EDITOR, BULK },

  { "PATCH", "/api/items/{id}", news_patch_item, EDITOR, WRITE, EDITS },
  { "DELETE", "/api/items/{id}", news_delete_item, EDITOR, WRITE, EDITS },
  { "POST", "/api/stories/{id}/unmerge", news_post_unmerge, EDITOR, WRITE, EDITS },
  { "POST", "/api/events", news_post_split, EDITOR, WRITE, EDITS },
  { "PATCH", "/api/events/{connector}", news_patch_event, EDITOR, WRITE, EDITS },
  { "POST", "/api/events/{connector}/merge", news_post_merge, EDITOR, WRITE, EDITS },
  { "POST", "/api/running-stories", news_post_story_split, EDITOR, WRITE, EDITS },
  { "PATCH", "/api/running-stories/{story}", news_patch_story, EDITOR, WRITE, EDITS },
  { "POST", "/api/running-stories/{story}/merge", news_post_story_merge, EDITOR, WRITE,
    EDITS | NEWS_ROUTE_OWN_SUBJECT },

  { "POST", "/api/login", news_post_login, ANYONE, PASSWORD },
  { "POST", "/api/setup", news_post_setup, ANYONE, PASSWORD },
  { "GET", "/api/applications", news_get_applications, ANYONE, READ },
  { "POST", "/api/applications", news_post_application, ANYONE, PASSWORD },
  { "POST", "/api/logout", news_post_logout, READER, WRITE },
  { "GET", "/api/me", news_get_me, READER, READ },
  { "PUT", "/api/me/password", news_put_password, READER, PASSWORD },
  { "POST", "/api/me/application", news_post_quota_application, READER, WRITE },
  { "GET", "/api/me/tokens", news_get_tokens, READER, READ },
  { "POST", "/api/me/tokens", news_post_token, READER, WRITE },
  { "DELETE", "/api/me/tokens/{token}", news_delete_token, READER, WRITE },

  { "GET", "/api/accounts", news_get_accounts, ADMIN, READ },
  { "POST", "/api/accounts", news_post_account, ADMIN, PASSWORD },
  { "PATCH", "/api/accounts/{name}", news_patch_account, ADMIN, PASSWORD },
  { "DELETE", "/api/accounts/{name}", news_delete_account, ADMIN, WRITE },
  { "POST", "/api/accounts/{name}/decision", news_post_decision, ADMIN, WRITE },
  { "GET", "/api/accounts/{name}/tokens", news_get_tokens, ADMIN, READ },
  { "DELETE", "/api/accounts/{name}/tokens/{token}", news_delete_token, ADMIN, WRITE },
  { "GET", "/api/pending", news_get_pending, ADMIN, BULK },
  { "GET", "/api/filter", news_get_filter, ADMIN, READ },
  { "PATCH", "/api/filter", news_patch_filter, ADMIN, WRITE, EDITS },
  { "POST", "/api/filter/apply", news_post_filter_run, ADMIN, BULK, EDITS },
  { "GET", "/api/held/{hold}", news_get_held, ADMIN, BULK },
  { "GET", "/api/held/{hold}/{id}", news_get_held_item, ADMIN, READ },
  { "GET", "/api/held/{hold}/{id}/picture", news_get_held_picture, ADMIN, READ },
  { "POST", "/api/held/{hold}/{id}/release", news_post_release, ADMIN, WRITE, EDITS },
  { "DELETE", "/api/held/{hold}/{id}", news_delete_held, ADMIN, WRITE, EDITS },
  { "GET", "/api/rejected", news_get_rejected, ADMIN, BULK },
  { "DELETE", "/api/rejected", news_delete_rejected, ADMIN, WRITE, EDITS },
  { "POST", "/api/inbox/accept", news_post_accept, ADMIN, WRITE, EDITS },
  { "GET", "/api/feeds", news_get_feeds, ADMIN, READ },
  { "POST", "/api/feeds", news_post_feed, ADMIN, WRITE, EDITS },
  { "GET", "/api/feeds.opml", news_get_opml, ADMIN, READ },
  { "POST", "/api/feeds.opml", news_post_opml, ADMIN, WRITE, RAW | EDITS },
  { "PATCH", "/api/feeds/{feed}", news_patch_feed, ADMIN, WRITE, EDITS },
  { "POST", "/api/feeds/{feed}/poll", news_post_poll, ADMIN, WRITE, EDITS },
  { "DELETE", "/api/feeds/{feed}", news_delete_feed, ADMIN, WRITE, EDITS },
  { "GET", "/api/status", news_get_status, ADMIN, BULK },

  { "GET", "/api/openapi.yaml", news_get_description, READER, READ, SHARED },
  { "GET", "/metrics", news_get_metrics, READER, BULK },
  { "GET", "/healthz", news_get_health, ANYONE, READ },
  { "GET", "/", news_get_reader_file, ANYONE, AT_ONCE },
  { "GET", "/sw.js", news_get_reader_file, ANYONE, AT_ONCE },
  { "GET", "/static/{file...}", news_get_reader_file, ANYONE, AT_ONCE },
};

typedef struct
{
  const char *start;
  gsize length;
} Value;

static gboolean
matches (const char *pattern, const char *path, Value *values)
{
  while (*pattern != '\0')
    if (*pattern == '{')
      {
        pattern = strchr (pattern, '}') + 1;
        gsize length = pattern[-2] == '.' ? strlen (path) : strcspn (path, "/");
        if (length == 0)
          return FALSE;
        *values++ = (Value){ path, length };
        path += length;
      }
    else if (*pattern++ != *path++)
      return FALSE;
  return *path == '\0';
}

static gboolean
refuse (NewsWebRequest *request, GError **error)
{
  g_autoptr (GString) allowed = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (routes); i++)
    if (matches (routes[i].path, request->path, (Value[NEWS_MAX_PATH_VALUES]){ 0 }))
      g_string_append_printf (allowed, "%s%s", allowed->len > 0 ? ", " : "", routes[i].method);
  if (allowed->len == 0)
    return news_fail (error, NEWS_ERROR_NOT_FOUND,
                      "There is no such route; /api/openapi.yaml lists them");
  news_reply_header (request, "Allow", "%s", allowed->str);
  return news_refuse (error, MHD_HTTP_METHOD_NOT_ALLOWED, "This route takes %s", allowed->str);
}

gboolean
news_route_find (NewsWebRequest *request, GError **error)
{
  if (!g_utf8_validate (request->path, -1, NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "The path is not UTF-8");
  const char *method = g_str_equal (request->method, "HEAD") ? "GET" : request->method;
  for (gsize i = 0; i < G_N_ELEMENTS (routes); i++)
    {
      Value values[NEWS_MAX_PATH_VALUES] = { 0 };
      if (!g_str_equal (routes[i].method, method)
          || !matches (routes[i].path, request->path, values))
        continue;
      request->route = &routes[i];
      for (gsize v = 0; v < NEWS_MAX_PATH_VALUES; v++)
        request->values[v] = g_strndup (values[v].start, values[v].length);
      return TRUE;
    }
  return refuse (request, error);
}

gboolean
news_route_run (NewsWebRequest *request, GError **error)
{
  static const struct
  {
    const char *name;
    NewsFinder find;
  } subjects[] = {
    { "{id}", news_item_find },
    { "{connector}", news_event_find },
    { "{story}", news_story_find },
    { "{feed}", news_feed_find },
  };
  const char *first =
      request->route->flags & NEWS_ROUTE_OWN_SUBJECT ? "" : strchrnul (request->route->path, '{');
  for (gsize i = 0; i < G_N_ELEMENTS (subjects); i++)
    if (g_str_has_prefix (first, subjects[i].name)
        && (request->subject = subjects[i].find (request->store, request->values[0], error)) == 0)
      return FALSE;
  if (request->route->flags & SELECTS
      && !news_selection_read (request, news_request_text (request, "q"),
                               news_request_text (request, "view"), error))
    return FALSE;
  return request->route->handler (request, error);
}
