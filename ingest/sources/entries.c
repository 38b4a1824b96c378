/* An entry is filed when its words are new. Feeds also change counters and markup on every
 * request, and that makes no revision. */
#include "ingest/read/feed/entry.h"
#include "ingest/sources/address.h"
#include "ingest/sources/secrets.h"
#include "ingest/sources/visit.h"

/* Entries in one transaction, so that other writers get their turn. */
#define BATCH_SIZE 200

typedef struct
{
  NewsRecord *record; /* borrowed */
  NewsEntryKey key;
  char *page; /* these two as the feed gives them, with any secret */
  GPtrArray *links;
  GError *page_error;
} Entry;

static void
entry_free (gpointer data)
{
  Entry *entry = data;
  g_free (entry->key.identity);
  g_free (entry->key.wording);
  g_free (entry->page);
  g_clear_pointer (&entry->links, g_ptr_array_unref);
  g_clear_error (&entry->page_error);
  g_free (entry);
}

static NewsEntryKey
key_of (const NewsFeed *feed, const NewsRecord *record)
{
  GString *wording = g_string_new (NULL);
  g_string_printf (wording, "%s\f%s\f%s", record->title ?: "", record->abstract ?: "",
                   record->body ?: "");
  /* Signed addresses differ from one poll to the next. */
  for (guint i = 0; record->links != NULL && i < record->links->len; i++)
    g_string_append_len (wording, record->links->pdata[i], strcspn (record->links->pdata[i], "?"));
  /* With no id, the address alone will not do: some feeds give every entry the same one. */
  char *identity = record->id != NULL
                       ? g_strjoin ("\f", feed->origin, record->id, NULL)
                       : g_strdup_printf ("%s\f%s\f%s\f%d", feed->origin, record->url ?: "",
                                          record->found.title, (int) record->date.day);
  return (NewsEntryKey){ identity, g_string_free (wording, FALSE) };
}

/* An item's address loses a login, and whatever the feed's own address keeps secret. */
static void
hide_secrets (const NewsFeed *feed, char **text)
{
  g_autofree char *login = NULL;
  g_autofree char *bare = *text != NULL ? news_address_parse (*text, &login, NULL) : NULL;
  if (bare == NULL)
    return;
  g_autofree char *shown_feed = news_address_show_link (feed->origin);
  if (login != NULL || !g_str_equal (shown_feed, feed->origin))
    news_text_replace (text, news_address_show_link (*text));
}

static Entry *
entry_new (const NewsFeed *feed, NewsRecord *record)
{
  Entry *entry = g_new (Entry, 1);
  *entry = (Entry){ .record = record, .key = key_of (feed, record) };
  entry->page = feed->wants_pages ? g_strdup (record->url) : NULL;
  hide_secrets (feed, &record->url);
  hide_secrets (feed, &record->id);
  for (guint i = 0; record->links != NULL && i < record->links->len; i++)
    {
      if (feed->wants_enclosures)
        news_texts_add (&entry->links, record->links->pdata[i]);
      hide_secrets (feed, (char **) &record->links->pdata[i]);
    }
  return entry;
}

static gboolean
file_entry (NewsFeedVisit *visit, const Entry *entry, GError **error)
{
  NewsReceipt receipt;
  if (!news_secrets_remove (visit, entry->record, error)
      || !news_filer_file (visit->filer, entry->record,
                           &(NewsFiling){ .is_current = entry->key.is_alone }, &receipt, error))
    return FALSE;
  news_feed_entry_remember (visit->store, &entry->key, receipt.item);
  if (receipt.item == 0)
    return TRUE;
  visit->report.entries += receipt.outcome != NEWS_FILED_UNCHANGED;

  NewsLink link = { entry->page, receipt.item, receipt.version, .is_page = TRUE };
  if (entry->page_error != NULL)
    news_link_failed (visit, &link, entry->page_error);
  else if (entry->page != NULL && receipt.outcome == NEWS_FILED_UNCHANGED)
    news_link_queue (visit->store, visit->feed->feed, &link);
  for (guint i = 0; entry->links != NULL && i < entry->links->len; i++)
    news_link_queue (visit->store, visit->feed->feed,
                     &(NewsLink){ entry->links->pdata[i], receipt.item, receipt.version });
  return TRUE;
}

static gboolean
file_batch (NewsFeedVisit *visit, GPtrArray *batch, GError **error)
{
  if (batch->len == 0)
    return TRUE;
  if (!news_feed_visit_begin (visit, error))
    return FALSE;
  gboolean filed = TRUE;
  for (guint i = 0; filed && i < batch->len; i++)
    filed = file_entry (visit, batch->pdata[i], error);
  filed = news_filer_finish (visit->filer, filed, error);
  g_ptr_array_set_size (batch, 0);
  return filed;
}

static gboolean
is_feed (const GPtrArray *records)
{
  for (guint i = 0; i < records->len; i++)
    if (!news_record_is_feed_entry (records->pdata[i]))
      return FALSE;
  return TRUE;
}

/* An error page must not be filed as news, nor pass for a feed with nothing to say. */
static GPtrArray *
read_entries (NewsFeedVisit *visit, const NewsDownload *document, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GPtrArray) records = news_download_read (visit, document, NULL, &cause);
  if (records != NULL && is_feed (records))
    return g_steal_pointer (&records);
  if (records == NULL && g_str_equal (cause->message, NEWS_NO_ENTRIES))
    return g_ptr_array_new ();

  const char *type = g_hash_table_lookup (document->response->headers, "content-type");
  if (records == NULL && cause->code != NEWS_ERROR_INVALID)
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (records == NULL && (type == NULL || !g_str_has_prefix (type, "text/html")))
    news_fail (error, NEWS_ERROR_INVALID, "The answer is no whole feed: %s", cause->message);
  else
    news_fail (error, NEWS_ERROR_INVALID,
               "The answer is a page or file, and no RSS, Atom or JSON feed");
  return NULL;
}

/* An aggregator's entries name many sources, and then none of them names the feed. */
static const char *
common_source (const GPtrArray *records)
{
  const char *source = records->len > 0 ? ((NewsRecord *) records->pdata[0])->source : NULL;
  for (guint i = 1; i < records->len; i++)
    if (g_strcmp0 (source, ((NewsRecord *) records->pdata[i])->source) != 0)
      return NULL;
  return source;
}

static GHashTable *
repeated_ids (const GPtrArray *records)
{
  GHashTable *repeated = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < records->len; i++)
    {
      char *id = ((NewsRecord *) records->pdata[i])->id;
      if (id != NULL && !g_hash_table_add (seen, id))
        g_hash_table_add (repeated, g_strdup (id));
    }
  return repeated;
}

gboolean
news_entries_take (NewsFeedVisit *visit, const NewsDownload *document, GError **error)
{
  g_autoptr (GPtrArray) records = read_entries (visit, document, error);
  if (records == NULL)
    return FALSE;
  if (visit->feed->name == NULL)
    visit->feed->name = g_strdup (common_source (records));

  /* Feeds put the newest first, and it should arrive last. */
  g_autoptr (GPtrArray) batch = g_ptr_array_new_with_free_func (entry_free);
  g_autoptr (GHashTable) repeated = repeated_ids (records);
  for (guint i = records->len; i-- > 0;)
    {
      const NewsRecord *record = records->pdata[i];
      gboolean is_alone = record->id != NULL && !g_hash_table_contains (repeated, record->id);
      Entry *entry = entry_new (visit->feed, records->pdata[i]);
      entry->key.is_alone = is_alone;
      if (!news_feed_entry_is_wanted (visit->store, &entry->key))
        {
          entry_free (entry);
          continue;
        }
      g_ptr_array_add (batch, entry);
      /* Before it is filed, so that copies and events are found by the whole text. */
      if (entry->page != NULL)
        news_entry_fill_from_page (visit, entry->record, entry->page, &entry->page_error);
      if (g_atomic_int_get (visit->cancelled))
        return news_fail (error, NEWS_ERROR_UNAVAILABLE, "The poll was stopped");
      if ((batch->len == BATCH_SIZE || entry->page != NULL) && !file_batch (visit, batch, error))
        return FALSE;
    }
  return file_batch (visit, batch, error);
}
