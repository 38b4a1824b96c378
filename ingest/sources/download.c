/* Redirects are followed here and not by libcurl, since each step has its own answer to three
 * questions: may it be private, may it have the login, and is it permanent. */
#include "blobs/blobs.h"
#include "ingest/sources/address.h"
#include "ingest/sources/visit.h"

#include <fcntl.h>
#include <unistd.h>

#define MAX_REDIRECTS 10
#define ENCLOSURE_SECONDS 3600
#define LONGEST_PAUSE (7 * 24 * 3600)

void
news_download_clear (NewsDownload *download)
{
  if (download->path != NULL)
    unlink (download->path);
  g_clear_pointer (&download->path, g_free);
  g_clear_pointer (&download->moved_to, g_free);
  g_clear_pointer (&download->response, news_response_free);
}

/* A large file may take long, but may not stall. */
static void
forbid_stalling (CURL *curl, gpointer seconds)
{
  curl_easy_setopt (curl, CURLOPT_LOW_SPEED_LIMIT, 1024L);
  curl_easy_setopt (curl, CURLOPT_LOW_SPEED_TIME, (long) GPOINTER_TO_UINT (seconds));
}

static NewsResponse *
ask (NewsFeedVisit *visit, NewsFetchRequest request, const char *url, GError **error)
{
  g_autofree char *own_login = NULL;
  g_autofree char *bare = news_address_parse (url, &own_login, error);
  if (bare == NULL)
    return NULL;
  g_autofree char *host = news_url_host (bare, NULL);
  if (g_strcmp0 (host, visit->paused_host) == 0 && visit->pause_until > news_unix_now ())
    {
      news_fail (error, NEWS_ERROR_UNAVAILABLE, "The server has asked for a pause");
      return NULL;
    }
  const NewsFeed *feed = visit->feed;
  const char *login = news_address_shares_login (feed->origin, bare) ? feed->login : NULL;
  g_autofree char *whole = news_address_with_login (bare, own_login ?: login);
  request.url = whole;
  request.public_only =
      !g_ptr_array_find_with_equal_func (visit->trusted_hosts, host, g_str_equal, NULL);
  NewsResponse *response = news_fetch (&request, error);
  if (response == NULL)
    return NULL;
  news_text_replace (&response->url, g_steal_pointer (&bare));
  if (response->retry_after > 0 && response->status >= 400)
    {
      visit->pause_until = news_unix_now () + MIN (response->retry_after, LONGEST_PAUSE);
      news_text_replace (&visit->paused_host, g_steal_pointer (&host));
    }
  return response;
}

static gboolean
follow (NewsFeedVisit *visit, NewsDownload *download, const NewsFetchRequest *request,
        GError **error)
{
  g_autofree char *url = g_strdup (download->url);
  gboolean is_permanent = TRUE;
  for (guint steps = 0; steps <= MAX_REDIRECTS; steps++)
    {
      g_clear_pointer (&download->response, news_response_free);
      const NewsResponse *response = download->response = ask (visit, *request, url, error);
      if (response == NULL)
        return FALSE;
      if (is_permanent && steps > 0)
        news_text_replace (&download->moved_to, g_strdup (response->url));
      download->is_gone = is_permanent && response->status == 410;
      const char *location = g_hash_table_lookup (response->headers, "location");
      if (response->status / 100 != 3 || response->status == 304 || location == NULL)
        return TRUE;
      is_permanent &= response->status == 301 || response->status == 308;
      news_text_replace (&url, news_address_resolve (response->url, location, NULL));
      if (url == NULL)
        return news_fail (error, NEWS_ERROR_DENIED, "It redirects to what is not http or https");
    }
  return news_fail (error, NEWS_ERROR_LIMIT, "It redirects more than %d times", MAX_REDIRECTS);
}

static gboolean
check_status (const NewsDownload *download, GError **error)
{
  int status = download->response->status;
  if (status / 100 == 2 || (status == 304 && download->headers != NULL))
    return TRUE;
  const char *meaning = status == 401       ? " (a user and password are missing or wrong)"
                        : status == 403     ? " (forbidden)"
                        : status == 404     ? " (not found)"
                        : download->is_gone ? " (gone for good)"
                        : status == 429     ? " (too many requests)"
                                            : "";
  /* A file is often announced a moment before it is there. */
  gboolean may_pass = status >= 500 || status == 404 || status == 408 || status == 429;
  return news_fail (error, may_pass ? NEWS_ERROR_UNAVAILABLE : NEWS_ERROR_FAILED,
                    "The server answers HTTP %d%s", status, meaning);
}

static FILE *
open_scratch_file (NewsStore *store, char **path, GError **error)
{
  g_autofree char *folder = news_blobs_scratch_dir (store, error);
  if (folder == NULL)
    return NULL;
  *path = g_build_filename (folder, "enclosure-XXXXXX", NULL);
  int fd = g_mkstemp_full (*path, O_WRONLY | O_CLOEXEC, 0600);
  if (fd < 0)
    news_fail_errno (error, "Cannot make a temporary file");
  return fd >= 0 ? fdopen (fd, "wb") : NULL;
}

gboolean
news_download (NewsFeedVisit *visit, NewsDownload *download, GError **error)
{
  NewsSettings *settings = news_store_settings (visit->store);
  guint seconds = MIN (news_settings_number (settings, "feed.timeout"), ENCLOSURE_SECONDS);
  double megabytes =
      news_settings_number (settings, download->is_large ? "feed.enclosure" : "feed.size");
  NewsFetchRequest request = { .headers = download->headers,
                               .seconds = download->is_large ? ENCLOSURE_SECONDS : seconds,
                               .max_bytes = MIN (megabytes, G_MAXINT) * 1000 * 1000,
                               .cancelled = visit->cancelled,
                               .connections = visit->connections,
                               .configure = download->is_large ? forbid_stalling : NULL,
                               .data = GUINT_TO_POINTER (seconds) };
  if (download->is_large
      && (request.output = open_scratch_file (visit->store, &download->path, error)) == NULL)
    return FALSE;
  gboolean arrived = follow (visit, download, &request, error) && check_status (download, error);
  if (request.output != NULL && fclose (request.output) != 0 && arrived)
    return news_fail_errno (error, "Cannot save the answer");
  return arrived;
}

/* Reading. */

typedef struct
{
  NewsFeedVisit *visit;
  const char *url;
} Reading;

static void
note_refusal (gpointer data, const NewsRefusal *refusal)
{
  const Reading *reading = data;
  g_autofree char *why =
      g_strdup_printf ("line %" G_GINT64_FORMAT ": %s", refusal->line, refusal->reason);
  news_feed_visit_note (reading->visit, reading->url, refusal->line > 0 ? why : refusal->reason);
}

static char *
charset_of (const NewsResponse *response)
{
  const char *type = g_hash_table_lookup (response->headers, "content-type");
  const char *name = type != NULL ? strcasestr (type, "charset=") : NULL;
  if (name == NULL)
    return NULL;
  name += strlen ("charset=");
  name += strspn (name, "\"' ");
  return g_strndup (name, strcspn (name, "\"'; "));
}

/* Many feeds give every time in UTC, which is not the calendar that the publisher goes by. */
static void
put_in_zone (NewsDate *date, GTimeZone *zone)
{
  if (date->has_time && date->has_zone && date->utc_offset == 0)
    {
      gint64 moment = news_date_to_unix (date);
      int interval = g_time_zone_find_interval (zone, G_TIME_TYPE_UNIVERSAL, moment);
      *date = news_date_from_unix (moment, g_time_zone_get_offset (zone, interval));
    }
  news_date_give_zone (date, zone);
}

GPtrArray *
news_download_read (NewsFeedVisit *visit, const NewsDownload *download, const char *format,
                    GError **error)
{
  static const NewsCallbacks callbacks = { .refusal = note_refusal };
  const NewsResponse *response = download->response;
  /* A query may hold a secret, and must not reach an item by way of a relative link. */
  g_autofree char *url = g_strndup (response->url, strcspn (response->url, "?"));
  g_autofree char *last_part = g_path_get_basename (url);
  g_autofree char *name = g_uri_unescape_string (last_part, "/");
  g_autofree char *charset = charset_of (response);
  gboolean is_transient;
  g_autoptr (GError) cause = NULL;
  g_autoptr (GPtrArray) records = news_pipeline_read (
      visit->pipeline,
      (NewsSubmission){ .path = download->path,
                        .bytes = download->is_large ? NULL : response->body,
                        .name = name ?: last_part,
                        .format = format,
                        .charset = charset,
                        .url = url,
                        .accept_incomplete = format != NULL,
                        .lane = download->is_large
                                    ? NEWS_LANE_MEDIA
                                    : news_lane_for_size (g_bytes_get_size (response->body)),
                        .callbacks = &callbacks,
                        .data = &(Reading){ visit, response->url },
                        .cancelled = visit->cancelled },
      &is_transient, &cause);
  g_autoptr (GTimeZone) zone =
      visit->feed->zone != NULL ? news_zone_parse (visit->feed->zone) : NULL;
  for (guint i = 0; zone != NULL && i < records->len; i++)
    {
      put_in_zone (&((NewsRecord *) records->pdata[i])->date, zone);
      put_in_zone (&((NewsRecord *) records->pdata[i])->found.date, zone);
    }
  if (cause == NULL)
    return g_steal_pointer (&records);
  news_fail (error, is_transient ? NEWS_ERROR_STORAGE : NEWS_ERROR_INVALID, "%s", cause->message);
  return NULL;
}
