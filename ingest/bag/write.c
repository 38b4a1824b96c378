/* Items into a bag, all from one state of the store. */
#include "base/text.h"
#include "catalogue/enclosures.h"
#include "catalogue/events.h"
#include "catalogue/versions.h"
#include "ingest/bag/bag.h"
#include "ingest/bag/bagit.h"
#include "query/query.h"

#include <stdio.h>

typedef struct
{
  NewsStore *store;
  NewsBagWriter *writer;
  FILE *list;
} Packing;

/* Returns: (transfer full): the names of the version's parts, each to its path in the bag. A
 * @stand_in takes the place of the original. */
static json_t *
pack_parts (Packing *packing, const char *folder, gint64 version, const NewsRecord *record,
            GBytes *stand_in, GError **error)
{
  g_autoptr (json_t) paths = json_object ();
  g_autoptr (GPtrArray) names = news_version_renditions (packing->store, version);
  g_ptr_array_insert (names, 0, g_strdup ("original"));
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *file = i == 0 ? g_strconcat ("original.", record->extension ?: "bin", NULL)
                                     : g_strdup (names->pdata[i]);
      g_strcanon (file, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".", '_');
      g_autofree char *path = g_strconcat (folder, file, NULL);
      g_autoptr (NewsBlob) blob =
          i == 0 && stand_in != NULL
              ? news_blob_new_from_bytes (stand_in)
              : news_part_open (packing->store, version, names->pdata[i], error);
      if (blob == NULL || !news_bag_writer_copy (packing->writer, path, blob, error))
        return NULL;
      json_object_set_new (paths, names->pdata[i], json_string (path));
    }
  return g_steal_pointer (&paths);
}

static json_t *
pack_version (Packing *packing, const NewsEntry *entry, guint place, gint64 version, GError **error)
{
  NewsId id = news_item_id (packing->store, entry->item);
  g_autofree char *folder = g_strdup_printf ("data/items/%.2s/%s/%u-", id.text, id.text, place + 1);
  g_autoptr (NewsRecord) record = news_version_load (packing->store, version, error);
  if (record == NULL)
    return NULL;
  NewsOriginalState state = news_original_state (packing->store, version);
  g_autoptr (GBytes) stand_in = state == NEWS_ORIGINAL_WITHHELD
                                    ? news_original_stand_in (packing->store, version, record)
                                    : NULL;
  news_text_replace (&record->extension, g_strdup (news_original_extension (state, record)));
  news_texts_add (&record->notes, news_original_note (state));
  json_t *parts = pack_parts (packing, folder, version, record, stand_in, error);
  if (parts == NULL)
    return NULL;
  g_autoptr (GString) packed = g_string_new (NULL);
  news_record_pack (record, NEWS_PACK_RECORD, packed);
  g_autofree char *stored = g_base64_encode ((guchar *) packed->str, packed->len);
  g_autofree char *date = news_day_format (record->found.date.day);
  return json_pack ("{so so so so so so so so sb so ss}", "ref",
                    news_json_text (news_record_ref (record)), "title",
                    news_json_text (record->found.title), "source", news_json_text (record->source),
                    "date", news_json_text (date), "url", news_json_text (record->url), "file",
                    news_json_text (record->name), "line",
                    record->line > 0 ? json_integer (record->line) : json_null (), "arrived",
                    news_json_time (news_version_arrived (packing->store, version)), "shown",
                    version == entry->version, "parts", parts, "record", stored);
}

static json_t *
corrections_json (NewsStore *store, gint64 item)
{
  json_t *object = json_object ();
  g_autoptr (GHashTable) corrections = news_item_corrections (store, item);
  GHashTableIter each;
  g_hash_table_iter_init (&each, corrections);
  for (gpointer field, value; g_hash_table_iter_next (&each, &field, &value);)
    json_object_set_new (object, field, news_json_text (value));
  return object;
}

/* Connectors are unique only in one store, and a store's first id tells it from others. */
static json_t *
event_json (NewsStore *store, gint64 number)
{
  g_autofree char *name = news_event_given_name (store, number);
  return json_pack ("{ss ss so sb}", "store", news_item_id (store, 1).text, "connector",
                    news_event_connector (store, number).text, "name", news_json_text (name),
                    "pinned", news_event_is_pinned (store, number));
}

static gboolean
pack_item (Packing *packing, gint64 item, GError **error)
{
  NewsStore *store = packing->store;
  g_auto (NewsEntry) entry = { 0 };
  g_autoptr (GArray) numbers =
      news_entry_load (store, item, &entry, error) ? news_item_versions (store, item, error) : NULL;
  if (numbers == NULL)
    return FALSE;
  g_autoptr (json_t) versions = json_array ();
  for (guint i = 0; i < numbers->len; i++)
    if (json_array_append_new (
            versions, pack_version (packing, &entry, i, g_array_index (numbers, gint64, i), error)))
      return FALSE;
  g_autoptr (json_t) object =
      json_pack ("{ss ss so so sO}", "id", news_item_id (store, item).text, "type",
                 news_type_name (entry.type), "event", event_json (store, entry.event),
                 "corrections", corrections_json (store, item), "versions", versions);
  g_autofree char *line = news_json_line (object);
  return fprintf (packing->list, "%s\n", line) > 0
         || news_fail_errno (error, "Cannot write " NEWS_BAG_LIST);
}

static gboolean
pack_items (NewsStore *store, NewsBagWriter *writer, const NewsSet *items, GError **error)
{
  Packing packing = { store, writer, news_bag_writer_open (writer, NEWS_BAG_LIST, error) };
  gboolean ok = packing.list != NULL;
  roaring_uint32_iterator_t each;
  for (roaring_init_iterator (items, &each); ok && each.has_value;
       roaring_advance_uint32_iterator (&each))
    ok = pack_item (&packing, each.current_value, error);
  return packing.list != NULL
         && news_bag_writer_close (writer, NEWS_BAG_LIST, packing.list, ok ? error : NULL) && ok;
}

gboolean
news_bag_write (NewsStore *store, const char *dir, const char *query_text, guint64 *n_items,
                GError **error)
{
  g_autoptr (NewsQuery) query = news_query_parse (query_text ?: "", error);
  g_autoptr (NewsBagWriter) writer = query != NULL ? news_bag_writer_new (dir, error) : NULL;
  if (writer == NULL)
    return FALSE;
  news_store_begin_reading (store);
  g_autoptr (NewsSet) items = news_query_items (store, query, NULL, error);
  gboolean ok = items != NULL && pack_items (store, writer, items, error);
  news_store_end_reading (store);
  if (!ok)
    return FALSE;

  *n_items = roaring_bitmap_get_cardinality (items);
  g_autofree char *asked = news_text_tidy_line (query_text);
  g_autofree char *info =
      g_strdup_printf ("External-Description: %" G_GUINT64_FORMAT " news items%s%s\n", *n_items,
                       asked != NULL ? " that match " : "", asked ?: "");
  return news_bag_writer_finish (writer, info, error);
}
