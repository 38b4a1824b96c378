/* Which stored article a record's id names. An id is trusted, except where feeds and nameless wires
 * are known to give one id to many articles. */

#include "ingest/analyse/stems.h"
#include "ingest/filing/filer-private.h"
#include "ingest/read/feed/entry.h"
#include "users/accounts.h"

#define LEAD_TOKENS 64
#define LEAD_RUN 5
#define TOKENS_COMPARED 2000
/* Texts are unlike if the longer has fewer than this share of the shorter's pairs of words. */
#define UNLIKE_BELOW 0.25

gboolean
news_confine_to_uploader (NewsStore *store, NewsRecord *record)
{
  if (record->name == NULL || !g_str_has_prefix (record->name, NEWS_UPLOADS_FOLDER "/"))
    return FALSE;
  const char *start = record->name + strlen (NEWS_UPLOADS_FOLDER "/");
  g_autofree char *folder = g_strndup (start, strcspn (start, "/"));
  if (!news_upload_folder_is_confined (store, folder))
    return FALSE;
  news_text_replace (&record->issuer, g_strconcat (NEWS_UPLOADER_PREFIX, folder, NULL));
  return TRUE;
}

static NewsSet *
word_pairs (const NewsRecord *record)
{
  g_autofree NewsStem *tokens = g_new (NewsStem, TOKENS_COMPARED);
  guint count = news_stems_scan (record->title, tokens, TOKENS_COMPARED);
  count += news_stems_scan (record->body, tokens + count, TOKENS_COMPARED - count);
  NewsSet *pairs = roaring_bitmap_create ();
  for (guint i = 1; i < count; i++)
    roaring_bitmap_add (pairs, news_hash_join (tokens[i - 1].hash, tokens[i].hash));
  return pairs;
}

gboolean
news_texts_are_unlike (const NewsRecord *a, const NewsRecord *b)
{
  g_autoptr (NewsSet) x = word_pairs (a);
  g_autoptr (NewsSet) y = word_pairs (b);
  guint64 fewer = MIN (roaring_bitmap_get_cardinality (x), roaring_bitmap_get_cardinality (y));
  return fewer > 0 ? roaring_bitmap_and_cardinality (x, y) < UNLIKE_BELOW * fewer
                   : a->title != NULL && b->title != NULL && strcmp (a->title, b->title) != 0;
}

/* The least hashes of the lead's runs of words. A credit before it or a cut after it moves few. */
NewsLeadKeys
news_lead_keys (const NewsRecord *record)
{
  NewsStem tokens[LEAD_TOKENS];
  guint count = record->type == NEWS_TYPE_TEXT && !record->killed
                    ? news_stems_scan (record->body, tokens, LEAD_TOKENS)
                    : 0;
  NewsLeadKeys keys = { 0 };
  for (guint start = 0; start + LEAD_RUN <= count; start++)
    {
      guint32 hash = 0;
      for (guint i = start; i < start + LEAD_RUN; i++)
        hash = news_hash_join (hash, tokens[i].hash);
      for (guint i = 0; i < NEWS_LEAD_KEYS && hash != 0 && hash != keys.hashes[i]; i++)
        if (keys.hashes[i] == 0 || hash < keys.hashes[i])
          {
            guint32 larger = keys.hashes[i];
            keys.hashes[i] = hash;
            hash = larger;
          }
    }
  return keys;
}

void
news_note_revised (NewsStore *store, gint64 version, const NewsRecord *record)
{
  NewsLeadKeys keys = news_lead_keys (record);
  news_version_note_revised (store, version, &keys);
}

static gboolean
have_other_links (const NewsRecord *a, const NewsRecord *b)
{
  return a->url != NULL && b->url != NULL
         && g_strcmp0 (strstr (a->url, "//"), strstr (b->url, "//")) != 0;
}

gboolean
news_is_notice (const NewsRecord *record)
{
  return record->killed || record->form == NEWS_FORM_TEASER
         || (record->embargo != 0 && record->body == NULL && record->type == NEWS_TYPE_TEXT);
}

gboolean
news_is_another_article (const NewsRecord *a, const NewsRecord *b)
{
  if (news_is_notice (a) || news_is_notice (b))
    return FALSE;
  if (a->type != b->type)
    return TRUE;
  if (news_record_is_feed_entry (a) || news_record_is_feed_entry (b))
    return (have_other_links (a, b) || g_strcmp0 (a->issuer, b->issuer) != 0)
           && news_texts_are_unlike (a, b);
  return g_strcmp0 (news_record_scope (a), NEWS_SCOPE_UNKNOWN) == 0 && a->revision == b->revision
         && a->embargo != NEWS_EMBARGO_INDEFINITE && b->embargo != NEWS_EMBARGO_INDEFINITE
         && news_texts_are_unlike (a, b);
}

gboolean
news_have_one_id (const NewsRecord *a, const NewsRecord *b)
{
  const char *x = news_record_scope (a), *y = news_record_scope (b);
  return x != NULL && y != NULL && g_ascii_strcasecmp (x, y) == 0 && strcmp (a->id, b->id) == 0;
}

/* An upgrade knows only an entry's own link, and takes that for the site. So the feed's next entry
 * with that id and title, from its true site, continues under the issuer that the store has. */
static gboolean
adopt_issuer (NewsRecord *record, const NewsRecord *stored)
{
  g_autofree char *host = news_entry_host (stored->url);
  if (!news_record_is_feed_entry (record) || !news_record_is_feed_entry (stored)
      || news_record_is_upload (record) || g_strcmp0 (stored->issuer, host) != 0
      || g_strcmp0 (stored->source, record->source) != 0
      || g_strcmp0 (stored->url, record->url) != 0)
    return FALSE;
  news_text_replace (&record->issuer, g_strdup (stored->issuer));
  return TRUE;
}

static NewsRecord *
find_in_scope (NewsStore *store, NewsRecord *record, const char *scope, gboolean is_own,
               NewsFound *found)
{
  g_autoptr (GArray) versions = news_versions_with_id (store, scope, record->id);
  for (guint i = 0; i < versions->len; i++)
    {
      gint64 version = g_array_index (versions, gint64, i);
      g_autoptr (NewsRecord) stored = news_version_load (store, version, NULL);
      if (stored == NULL || !(adopt_issuer (record, stored) || is_own)
          || news_is_another_article (record, stored))
        continue;
      *found = (NewsFound){ news_version_item (store, version), version };
      return g_steal_pointer (&stored);
    }
  return NULL;
}

NewsRecord *
news_find_article (NewsStore *store, NewsRecord *record, NewsFound *found)
{
  *found = (NewsFound){ 0 };
  g_autofree char *scope = g_strdup (news_record_scope (record));
  if (scope == NULL)
    return NULL;
  NewsRecord *stored = find_in_scope (store, record, scope, TRUE, found);
  if (stored != NULL || *scope == '\0' || !news_record_is_feed_entry (record))
    return stored;
  g_autofree char *guess = news_entry_host (record->url) ?: g_strdup (record->source);
  return guess != NULL && strcmp (guess, scope) != 0
             ? find_in_scope (store, record, guess, FALSE, found)
             : NULL;
}
