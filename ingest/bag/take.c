/* A bag's items into the store, in one transaction. */
#include "base/files.h"
#include "catalogue/versions.h"
#include "ingest/bag/bag.h"
#include "ingest/bag/bagit.h"
#include "ingest/transfer.h"

#define ITEMS_IN_FLUSH 20000

typedef struct
{
  NewsStore *store;
  const char *dir;
  GHashTable *payload;
  NewsFiler *filer;
  gint64 first_item; /* that this bag makes */
  NewsLoadCounts *counts;
} Taking;

static gboolean
fail_garbled (GError **error)
{
  return news_fail (error, NEWS_ERROR_INVALID, "this is no item as newsfs writes them");
}

static gboolean
add_parts (const Taking *taking, json_t *parts, NewsRecord *record, GError **error)
{
  const char *name;
  json_t *path;
  json_object_foreach (parts, name, path)
  {
    if (!g_hash_table_contains (taking->payload, json_string_value (path) ?: ""))
      return news_fail (error, NEWS_ERROR_INVALID, "its %s is not in the bag", name);
    g_autofree char *full = g_build_filename (taking->dir, json_string_value (path), NULL);
    news_record_add_part (record, name, full);
  }
  return news_record_find_part (record, "original") != NULL || fail_garbled (error);
}

static gboolean
read_version (const Taking *taking, json_t *version, NewsMovedItem *item, GError **error)
{
  const char *stored, *arrived;
  json_t *parts;
  int is_shown;
  NewsDate date;
  if (json_unpack (version, "{ss ss sb so}", "record", &stored, "arrived", &arrived, "shown",
                   &is_shown, "parts", &parts)
          != 0
      || !news_date_parse (arrived, NULL, &date, NULL))
    return fail_garbled (error);
  gsize size;
  g_autofree guchar *packed = g_base64_decode (stored, &size);
  g_autoptr (NewsRecord) record = news_record_unpack (packed, size, NULL);
  if (record == NULL || !news_record_is_record (record)
      || strchr (record->extension ?: "", '/') != NULL)
    return fail_garbled (error);
  if (!add_parts (taking, parts, record, error) || !news_blobs_stage (taking->store, record, error))
    return FALSE;
  if (is_shown)
    item->shown = item->versions->len;
  NewsVersion moved = { .record = g_steal_pointer (&record), news_date_to_unix (&date) };
  g_array_append_val (item->versions, moved);
  return TRUE;
}

static void
clear_version (gpointer version)
{
  news_record_free (((NewsVersion *) version)->record);
}

static gboolean
take_item (Taking *taking, json_t *object, GError **error)
{
  g_autoptr (GArray) versions = g_array_new (FALSE, FALSE, sizeof (NewsVersion));
  g_array_set_clear_func (versions, clear_version);
  NewsMovedItem item = { versions };
  const char *store, *connector;
  json_t *name, *list;
  if (json_unpack (object, "{s{ss ss so sb} so so}", "event", "store", &store, "connector",
                   &connector, "name", &name, "pinned", &item.event_is_pinned, "corrections",
                   &item.corrections, "versions", &list)
          != 0
      || json_array_size (list) == 0)
    return fail_garbled (error);
  for (gsize i = 0; i < json_array_size (list); i++)
    if (!read_version (taking, json_array_get (list, i), &item, error))
      return FALSE;

  g_autofree char *key = g_strconcat ("bag:", store, ":", connector, NULL);
  item.event_key = key;
  item.event_name = json_string_value (name);
  NewsFiled outcome;
  if (!news_filer_adopt (taking->filer, &item, taking->first_item, &outcome, error))
    return FALSE;
  taking->counts->inserted += outcome == NEWS_FILED_NEW;
  taking->counts->updated += outcome == NEWS_FILED_REVISION;
  taking->counts->unchanged += outcome == NEWS_FILED_UNCHANGED;
  return TRUE;
}

static gboolean
take_items (Taking *taking, GError **error)
{
  g_autofree char *path = g_build_filename (taking->dir, NEWS_BAG_LIST, NULL), *line = NULL;
  FILE *list = fopen (path, "rbe");
  if (list == NULL)
    return news_fail_errno (error, "Cannot read %s", path);
  taking->first_item = news_item_next (taking->store);
  gboolean ok = TRUE;
  for (gsize room = 0; ok && getline (&line, &room, list) > 0;)
    {
      g_autoptr (json_t) object = json_loads (line, 0, NULL);
      if (++taking->counts->read % ITEMS_IN_FLUSH == 0)
        news_store_flush (taking->store);
      if (!(ok = take_item (taking, object, error)))
        g_prefix_error (error, "%s: line %" G_GUINT64_FORMAT ": ", path, taking->counts->read);
    }
  ok = ok && (!ferror (list) || news_fail_errno (error, "Cannot read %s", path));
  fclose (list);
  return ok;
}

static gboolean
take_and_record (Taking *taking, gboolean is_dry_run, NewsLoadRecord *record, GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (taking->store, error);
  if (scratch == NULL || !news_filer_begin (taking->filer, error))
    return FALSE;
  gboolean ok = take_items (taking, error);
  if (!ok || is_dry_run)
    {
      news_filer_finish (taking->filer, FALSE, NULL);
      return ok;
    }
  record->load = news_load_next (taking->store);
  record->ended = g_get_real_time () / G_USEC_PER_SEC;
  news_load_record (taking->store, record);
  return news_filer_finish (taking->filer, TRUE, error);
}

gboolean
news_bag_take (NewsStore *store, const char *dir, gboolean is_dry_run, NewsLoadRecord *record,
               GError **error)
{
  *record =
      (NewsLoadRecord){ .began = g_get_real_time () / G_USEC_PER_SEC, .mode = "bag", .files = dir };
  g_autoptr (GHashTable) payload = news_bag_verify (dir, error);
  if (payload != NULL && !g_hash_table_contains (payload, NEWS_BAG_LIST))
    return news_fail (error, NEWS_ERROR_UNSUPPORTED,
                      "%s is a valid bag, but not from newsfs: `newsfs add` files its data/", dir);
  g_auto (NewsFd) lock = payload != NULL ? news_loads_lock (store, error) : -1;
  if (lock < 0)
    return FALSE;
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  return take_and_record (&(Taking){ store, dir, payload, filer, .counts = &record->counts },
                          is_dry_run, record, error);
}
