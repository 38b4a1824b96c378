#include "ingest/sources/secrets.h"

#include "blobs/blob-rows.h"
#include "catalogue/enclosures.h"
#include "catalogue/items.h"
#include "catalogue/versions.h"
#include "db/db.h"
#include "ingest/filer.h"
#include "ingest/sources/address.h"

#include <unistd.h>

/* In ASCII, so that an original in any encoding stays well formed. */
#define BLANK "..."

static gboolean
blank_out (GString *text, const GPtrArray *secrets)
{
  guint count = 0;
  for (guint i = 0; i < secrets->len; i++)
    count += g_string_replace (text, secrets->pdata[i], BLANK, 0);
  return count > 0;
}

static gboolean
blank_field (char **field, const GPtrArray *secrets)
{
  if (*field == NULL)
    return FALSE;
  GString *text = g_string_new (*field);
  gboolean has_changed = blank_out (text, secrets);
  news_text_replace (field, g_string_free (text, FALSE));
  return has_changed;
}

static gboolean
blank_fields (NewsRecord *record, const GPtrArray *secrets)
{
  char **fields[] = { &record->name,          &record->id,       &record->url,
                      &record->extension,     &record->title,    &record->abstract,
                      &record->body,          &record->comments, &record->found.title,
                      &record->found.abstract };
  gboolean has_changed = FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    has_changed |= blank_field (fields[i], secrets);
  GPtrArray *lists[] = { record->links, record->notes };
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (guint j = 0; lists[i] != NULL && j < lists[i]->len; j++)
      has_changed |= blank_field ((char **) &lists[i]->pdata[j], secrets);
  return has_changed;
}

/* Stages a new original if the entry's holds a secret. */
static gboolean
blank_original (NewsStore *store, NewsRecord *record, const GPtrArray *secrets, GError **error)
{
  if (record->original == NULL || !g_str_has_suffix (record->format ?: "", "feed"))
    return TRUE;
  g_autoptr (GString) text = g_string_new_len (g_bytes_get_data (record->original, NULL),
                                               (gssize) g_bytes_get_size (record->original));
  if (!blank_out (text, secrets))
    return TRUE;
  g_bytes_unref (record->original);
  record->original = g_string_free_to_bytes (g_steal_pointer (&text));
  NewsPart *old = news_record_find_part (record, "original");
  if (old != NULL && old->path != NULL)
    unlink (old->path);
  if (old != NULL)
    g_ptr_array_remove (record->parts, old);
  return news_blobs_stage (store, record, error);
}

static void
add_secrets (NewsStore *store, GPtrArray *secrets, const NewsFeed *feed)
{
  news_address_add_secrets (store, secrets, feed->origin);
  if (!g_str_equal (feed->url, feed->origin))
    news_address_add_secrets (store, secrets, feed->url);
}

gboolean
news_secrets_remove (NewsFeedVisit *visit, NewsRecord *record, GError **error)
{
  g_autoptr (GPtrArray) secrets = g_ptr_array_new_with_free_func (g_free);
  add_secrets (visit->store, secrets, visit->feed);
  if (secrets->len == 0)
    return TRUE;
  g_autofree char *before = news_record_text (record);
  blank_fields (record, secrets);
  g_autofree char *after = news_record_text (record);
  if (!g_str_equal (before, after))
    news_filer_analyse (visit->filer, record);
  return blank_original (visit->store, record, secrets, error);
}

/* The upgrade's last pass derives the items and their words again. */
static gboolean
upgrade_version (NewsStore *store, gint64 version, const GPtrArray *secrets, GError **error)
{
  g_autoptr (NewsRecord) record = news_version_load (store, version, NULL);
  if (record == NULL)
    return TRUE;
  if (blank_fields (record, secrets))
    {
      news_version_rewrite (store, version, record);
      news_db_run (store, "UPDATE versions SET ref = ?2 WHERE version = ?1", version,
                   news_record_ref (record));
    }
  if (g_str_has_suffix (record->format ?: "", "feed"))
    record->original = news_original_read (store, version, G_MAXSIZE);
  if (!blank_original (store, record, secrets, error))
    return FALSE;
  if (news_record_find_part (record, "original") != NULL)
    news_version_set_original (store, version, record);
  return TRUE;
}

gboolean
news_secrets_upgrade (NewsStore *store, NewsProgressFunc progress, GError **error)
{
  g_autoptr (GPtrArray) feeds = news_feeds_list (store, error);
  g_autoptr (GPtrArray) secrets = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; feeds != NULL && i < feeds->len; i++)
    add_secrets (store, secrets, feeds->pdata[i]);
  if (secrets->len == 0)
    return feeds != NULL;

  /* An enclosure is in its entry's event. */
  g_autoptr (GArray) versions = news_db_numbers (
      store, "SELECT v.version FROM items JOIN versions v USING (item) WHERE event IN"
             " (SELECT event FROM feed_entries JOIN items USING (item))");
  gboolean ok = news_store_begin (store, error);
  for (guint i = 0; ok && i < versions->len; i++)
    {
      ok = upgrade_version (store, g_array_index (versions, gint64, i), secrets, error);
      if (progress != NULL)
        progress (i + 1, versions->len, "versions");
    }
  return news_store_finish (store, ok, error);
}
