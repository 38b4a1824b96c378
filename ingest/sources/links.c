/* What entries point to: enclosures, which become items of the entry's event, and article pages,
 * which become the entry's text. A queue in the store keeps them until they are filed. */
#include "blobs/blobs.h"
#include "catalogue/items.h"
#include "ingest/filer.h"
#include "ingest/sources/address.h"
#include "ingest/sources/secrets.h"
#include "ingest/sources/visit.h"

/* That makes about a month. */
#define MAX_FAILURES 40
#define FIRST_RETRY_SECONDS G_GINT64_CONSTANT (60)
#define LONGEST_RETRY_SECONDS (24 * 3600)
#define PAGE_PART "page.html"

static void
offer (char **field, const char *text)
{
  if (*field == NULL)
    *field = g_strdup (text);
}

static void
offer_date (NewsRecord *record, const NewsRecord *other)
{
  if (record->date.day != 0 || other->date.day == 0)
    return;
  record->date = other->date;
  news_text_replace (&record->date_from, g_strdup (other->date_from));
}

static gboolean
is_web_page (const NewsResponse *response)
{
  const char *type = g_hash_table_lookup (response->headers, "content-type");
  return type == NULL || strcasestr (type, "html") != NULL;
}

/* The page's own bytes are kept beside the entry's. */
static void
take_text (NewsRecord *entry, NewsRecord *page)
{
  offer (&entry->abstract, entry->found.abstract);
  news_text_replace (&entry->body, g_steal_pointer (&page->body));
  offer (&entry->title, page->title);
  offer (&entry->byline, page->byline);
  offer_date (entry, page);
  news_text_replace (&news_record_find_part (page, "original")->name, g_strdup (PAGE_PART));
  if (entry->parts == NULL)
    entry->parts = g_steal_pointer (&page->parts);
  else
    g_ptr_array_extend_and_steal (entry->parts, g_steal_pointer (&page->parts));
}

static gboolean
prepare_filer (NewsFeedVisit *visit, GError **error)
{
  if (visit->filer == NULL)
    visit->filer = news_filer_new (visit->store);
  return news_filer_prepare (visit->filer, error);
}

gboolean
news_feed_visit_begin (NewsFeedVisit *visit, GError **error)
{
  return prepare_filer (visit, error) && news_filer_begin (visit->filer, error);
}

gboolean
news_entry_fill_from_page (NewsFeedVisit *visit, NewsRecord *entry, const char *url, GError **error)
{
  g_auto (NewsDownload) download = { .url = url };
  if (!prepare_filer (visit, error) || !news_download (visit, &download, error))
    return FALSE;
  if (!is_web_page (download.response))
    return news_fail (error, NEWS_ERROR_UNSUPPORTED, "It is no web page");
  g_autoptr (GPtrArray) pages = news_download_read (visit, &download, "html", error);
  if (pages == NULL)
    return FALSE;
  NewsRecord *page = pages->len > 0 ? pages->pdata[0] : NULL;
  if (page == NULL || strlen (page->body ?: "") <= strlen (entry->body ?: ""))
    return TRUE;
  take_text (entry, page);
  news_filer_analyse (visit->filer, entry);
  visit->report.pages++;
  return TRUE;
}

static gboolean
is_store_at_fault (const GError *error)
{
  return error->code == NEWS_ERROR_STORAGE || error->code == NEWS_ERROR_FULL
         || error->code == NEWS_ERROR_READ_ONLY;
}

void
news_link_failed (NewsFeedVisit *visit, NewsLink *link, const GError *cause)
{
  news_feed_visit_note (visit, link->url, cause->message);
  gboolean is_ours = is_store_at_fault (cause);
  link->failures += !is_ours;
  gint64 back_off = MIN (FIRST_RETRY_SECONDS << MIN (link->failures, 20), LONGEST_RETRY_SECONDS);
  link->due = MAX (news_unix_now () + back_off, visit->pause_until);
  link->is_set_aside =
      !is_ours && (cause->code != NEWS_ERROR_UNAVAILABLE || link->failures >= MAX_FAILURES);
  if (cause->code == NEWS_ERROR_UNSUPPORTED)
    news_link_drop (visit->store, link);
  else
    news_link_queue (visit->store, visit->feed->feed, link);
}

static gboolean
fetch_page (NewsFeedVisit *visit, const NewsLink *link, NewsRecord *entry, GError **error)
{
  guint before = visit->report.pages;
  gboolean done = news_entry_fill_from_page (visit, entry, link->url, error)
                  && news_feed_visit_begin (visit, error);
  if (done)
    {
      news_link_drop (visit->store, link);
      done =
          news_filer_finish (visit->filer,
                             visit->report.pages == before
                                 || news_filer_refile (visit->filer, link->version, entry, error),
                             error);
    }
  news_blobs_discard (entry);
  return done;
}

/* The feed's headline and date are the published ones; a file's tags are often the studio's. */
static void
describe_enclosure (NewsRecord *record, const NewsRecord *entry, const char *url)
{
  if (record->type != NEWS_TYPE_TEXT && entry->title != NULL)
    news_text_replace (&record->title, g_strdup (entry->title));
  if (record->type != NEWS_TYPE_TEXT && entry->date.day != 0)
    record->date.day = 0;
  if (record->type != NEWS_TYPE_TEXT && record->body == NULL)
    offer (&record->abstract, entry->found.abstract);
  offer (&record->title, entry->title);
  offer_date (record, entry);
  /* A wire's ids may be known by its own source. */
  if (!news_record_is_wire (record) || record->source == NULL)
    news_text_replace (&record->source, g_strdup (entry->source));
  news_text_replace (&record->url, news_address_show_link (url));
}

static gboolean
file_enclosure (NewsFeedVisit *visit, const NewsLink *link, const GPtrArray *records,
                GError **error)
{
  /* It may have been hidden or purged during the download. */
  g_auto (NewsEntry) home = { 0 };
  if (!news_entry_load (visit->store, link->item, &home, NULL))
    return TRUE;
  /* Many entries share a logo, but a station puts each new bulletin at the address of the last. */
  gboolean may_change = FALSE;
  NewsReceipt receipt;
  for (guint i = 0; i < records->len; i++)
    {
      NewsRecord *record = records->pdata[i];
      may_change |= record->type != NEWS_TYPE_IMAGE;
      if (!news_secrets_remove (visit, record, error)
          || !news_filer_file (visit->filer, record, &(NewsFiling){ .event = home.event }, &receipt,
                               error))
        return FALSE;
    }
  news_link_finish (visit->store, link, may_change);
  visit->report.enclosures++;
  return TRUE;
}

static gboolean
fetch_enclosure (NewsFeedVisit *visit, const NewsLink *link, const NewsRecord *entry,
                 GError **error)
{
  g_auto (NewsDownload) download = { .url = link->url, .is_large = TRUE };
  if (!prepare_filer (visit, error) || !news_download (visit, &download, error))
    return FALSE;
  g_autoptr (GPtrArray) records = news_download_read (visit, &download, NULL, error);
  if (records == NULL)
    return FALSE;
  for (guint i = 0; i < records->len; i++)
    {
      NewsRecord *record = records->pdata[i];
      if (g_strcmp0 (record->format, "html") == 0)
        return news_fail (error, NEWS_ERROR_UNSUPPORTED, "It is a web page, and no enclosure");
      describe_enclosure (record, entry, link->url);
      news_filer_analyse (visit->filer, record);
    }
  return news_feed_visit_begin (visit, error)
         && news_filer_finish (visit->filer, file_enclosure (visit, link, records, error), error);
}

static gboolean
fetch_link (NewsFeedVisit *visit, const NewsLink *link, GError **error)
{
  g_autoptr (NewsRecord) entry = news_version_load (visit->store, link->version, error);
  return entry != NULL
         && (link->is_page ? fetch_page (visit, link, entry, error)
                           : fetch_enclosure (visit, link, entry, error));
}

gboolean
news_links_fetch (NewsFeedVisit *visit, guint limit, GError **error)
{
  for (; limit > 0; limit--)
    {
      g_autoptr (GError) cause = NULL;
      g_autoptr (NewsLink) link =
          news_link_next (visit->store, visit->feed->feed, news_unix_now ());
      if (link == NULL)
        break;
      if (fetch_link (visit, link, &cause))
        continue;
      if (g_atomic_int_get (visit->cancelled))
        break;
      if (!news_store_begin (visit->store, error))
        return FALSE;
      news_link_failed (visit, link, cause);
      if (!news_store_commit (visit->store, error))
        return FALSE;
    }
  return TRUE;
}
