#include "catalogue/items.h"

#include "catalogue/enclosures.h"
#include "catalogue/events.h"
#include "catalogue/name-rules.h"
#include "catalogue/outlines.h"
#include "catalogue/records.h"
#include "catalogue/stars.h"
#include "catalogue/stories.h"
#include "catalogue/tag-sets.h"
#include "db/db.h"

void
news_entry_clear (NewsEntry *entry)
{
  g_clear_pointer (&entry->title, g_free);
  g_clear_pointer (&entry->tags, g_array_unref);
}

static gpointer
no_such_item (NewsStore *store, gint64 item, GError **error)
{
  return news_db_missing (store, error, "There is no item %s", news_item_id (store, item).text);
}

static gboolean
load_entry (NewsStore *store, gint64 item, gboolean hidden_too, NewsEntry *entry, GError **error)
{
  *entry = (NewsEntry){ 0 };
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT type, state, day, moment + 2 * edits, arrived, size, stars, event,"
                     " version, copies, tags, title FROM items WHERE item = ?1",
                     item);
  if (!news_rows_next (rows) || (!hidden_too && news_rows_number (rows, 1) != NEWS_STATE_VISIBLE))
    return no_such_item (store, item, error) != NULL;
  *entry = (NewsEntry){ .item = item,
                        .type = (guint64) news_rows_number (rows, 0) % NEWS_N_TYPES,
                        .state = news_rows_number (rows, 1),
                        .day = news_rows_number (rows, 2),
                        .mtime = news_rows_number (rows, 3),
                        .arrived = news_rows_number (rows, 4),
                        .size = news_rows_number (rows, 5),
                        .stars = news_rows_number (rows, 6),
                        .event = news_rows_number (rows, 7),
                        .version = news_rows_number (rows, 8),
                        .copies = news_rows_number (rows, 9),
                        .tags = news_rows_tags (rows, 10),
                        .title = g_strdup (news_rows_text (rows, 11)) };
  return TRUE;
}

gboolean
news_entry_load (NewsStore *store, gint64 item, NewsEntry *entry, GError **error)
{
  return load_entry (store, item, FALSE, entry, error);
}

gboolean
news_entry_load_any (NewsStore *store, gint64 item, NewsEntry *entry, GError **error)
{
  return load_entry (store, item, TRUE, entry, error);
}

gint64
news_item_find (NewsStore *store, const char *id, GError **error)
{
  gint64 item = news_db_number (store, "SELECT item FROM items WHERE item = ?1 AND state = 0",
                                news_item_from_id (store, id));
  if (item == 0)
    news_db_missing (store, error, "There is no item %s", id);
  return item;
}

/* The row begins with a record and its version. */
static NewsRecord *
record_in_row (NewsStore *store, NewsRows *rows, gboolean may_outline, GError **error)
{
  gint64 version = news_rows_number (rows, 1);
  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) stored = news_record_decode (store, rows, version, &cause);
  NewsRecord *record = stored != NULL ? news_record_unpack (g_bytes_get_data (stored, NULL),
                                                            g_bytes_get_size (stored), &cause)
                                      : NULL;
  if (record != NULL)
    return record;
  if (cause->code != NEWS_ERROR_STORAGE || news_db_has_fault (store))
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (may_outline && !news_db_is_writing (store))
    return news_outline_for_damaged (store, version, error);
  else
    news_version_fail_damaged (store, version, error);
  return NULL;
}

static NewsRecord *
load_version (NewsStore *store, gint64 version, gboolean may_outline, GError **error)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT record, version FROM records WHERE version = ?1", version);
  return news_rows_next (rows) ? record_in_row (store, rows, may_outline, error)
                               : news_db_missing (store, error, "There is no such version");
}

NewsRecord *
news_version_load (NewsStore *store, gint64 version, GError **error)
{
  return load_version (store, version, FALSE, error);
}

GPtrArray *
news_versions_load (NewsStore *store, const GArray *versions, GError **error)
{
  g_autoptr (GPtrArray) records =
      g_ptr_array_new_full (versions->len, (GDestroyNotify) news_record_free);
  for (guint i = 0; i < versions->len; i++)
    {
      NewsRecord *record = news_version_load (store, g_array_index (versions, gint64, i), error);
      if (record == NULL)
        return NULL;
      g_ptr_array_add (records, record);
    }
  return g_steal_pointer (&records);
}

static gboolean
take_earliest_date (NewsStore *store, gint64 item, gint64 shown, NewsRecord *record,
                    gboolean may_outline, GError **error)
{
  if (g_strcmp0 (record->found.date_from, NEWS_DATE_FROM_USER) == 0)
    return TRUE;
  gint64 earliest = news_db_number (store, "SELECT dated_by FROM standings WHERE item = ?1", item);
  if (earliest == 0 || earliest == shown)
    return news_db_ok (store, error);
  g_autoptr (NewsRecord) first = load_version (store, earliest, may_outline, error);
  if (first == NULL)
    return FALSE;
  record->found.date = first->found.date;
  news_text_replace (&record->found.date_from, g_steal_pointer (&first->found.date_from));
  return TRUE;
}

static NewsRecord *
load_unruled (NewsStore *store, gint64 item, gboolean may_outline, GError **error)
{
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT coalesce((SELECT record FROM corrected_records WHERE item = ?1),"
      "                (SELECT record FROM records WHERE version = items.version)), version, copies"
      " FROM items WHERE item = ?1",
      item);
  if (!news_rows_next (rows))
    return no_such_item (store, item, error);
  g_autoptr (NewsRecord) record = record_in_row (store, rows, may_outline, error);
  if (record != NULL && news_rows_number (rows, 2) > 0
      && !take_earliest_date (store, item, news_rows_number (rows, 1), record, may_outline, error))
    return NULL;
  return g_steal_pointer (&record);
}

NewsRecord *
news_item_load_unruled (NewsStore *store, gint64 item, GError **error)
{
  return load_unruled (store, item, FALSE, error);
}

static NewsRecord *
load_record (NewsStore *store, gint64 item, gboolean may_outline, GError **error)
{
  NewsRecord *record = load_unruled (store, item, may_outline, error);
  if (record != NULL)
    news_name_rules_apply (store, record, 0);
  return record;
}

NewsRecord *
news_item_load_record (NewsStore *store, gint64 item, GError **error)
{
  return load_record (store, item, TRUE, error);
}

NewsRecord *
news_item_load_whole_record (NewsStore *store, gint64 item, GError **error)
{
  return load_record (store, item, FALSE, error);
}

gint64
news_item_event (NewsStore *store, gint64 item)
{
  return news_db_number (store, "SELECT event FROM items WHERE item = ?1", item);
}

gint64
news_item_shown (NewsStore *store, gint64 item)
{
  return news_db_number (store, "SELECT version FROM items WHERE item = ?1", item);
}

GArray *
news_item_versions (NewsStore *store, gint64 item, GError **error)
{
  g_autoptr (GArray) versions = news_db_numbers (
      store, "SELECT version FROM versions WHERE item = ?1 ORDER BY version", item);
  return news_db_ok (store, error) ? g_steal_pointer (&versions) : NULL;
}

GArray *
news_item_tags (NewsStore *store, gint64 item, GError **error)
{
  g_autoptr (NewsRows) rows = news_db_query (store, "SELECT tags FROM items WHERE item = ?1", item);
  return news_rows_next (rows) ? news_rows_tags (rows, 0) : no_such_item (store, item, error);
}

char *
news_record_text (const NewsRecord *record)
{
  const char *title = record->found.title != NULL ? record->found.title : record->title;
  const char *body = record->body != NULL ? record->body : record->abstract;
  return g_strconcat (title != NULL ? title : "", "\n\n", body, "\n", NULL);
}

static void
free_version (gpointer data)
{
  news_record_free (((NewsVersion *) data)->record);
  g_free (data);
}

static gboolean
load_copies (NewsStore *store, NewsItem *item, gboolean may_outline, GError **error)
{
  if (item->entry.copies == 0)
    return TRUE;
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT record, version, arrived FROM versions JOIN records USING (version)"
                     " WHERE item = ?1 AND version != ?2 ORDER BY version",
                     item->entry.item, item->entry.version);
  while (news_rows_next (rows))
    {
      NewsVersion copy = { news_rows_number (rows, 1),
                           record_in_row (store, rows, may_outline, error),
                           news_rows_number (rows, 2) };
      if (copy.record == NULL)
        return FALSE;
      if (copy.record->is_outline)
        news_texts_add (&item->record->notes, copy.record->abstract);
      news_name_rules_apply (store, copy.record, 0);
      g_ptr_array_add (item->copies, g_memdup2 (&copy, sizeof copy));
    }
  return TRUE;
}

/* The names of a key's levels, widest first. */
static json_t *
name_levels (NewsStore *store, NewsFacet facet, const char *key)
{
  json_t *names = json_array ();
  for (gint64 next = news_tag_find (store, facet, key); next != 0;)
    {
      g_autoptr (NewsTag) tag = news_tag_load (store, next, NULL);
      if (tag == NULL)
        break;
      json_array_insert_new (names, 0, news_json_text (tag->name));
      next = tag->parent;
    }
  if (json_array_size (names) == 0)
    json_array_append_new (names, news_json_text (key));
  return names;
}

json_t *
news_record_names (NewsStore *store, const NewsRecord *record)
{
  json_t *object = json_object ();
  NEWS_EACH_FIELD (field, NEWS_TRANSLATED)
    {
      g_autoptr (GPtrArray) keys = news_field_values (field, record);
      json_t *names = json_array ();
      for (guint i = 0; i < keys->len; i++)
        {
          g_autoptr (json_t) levels = name_levels (store, field->facet, keys->pdata[i]);
          json_array_append (names,
                             field->flags & NEWS_LEVELS ? levels : json_array_get (levels, 0));
        }
      json_object_set_new_nocheck (object, field->name, names);
    }
  return object;
}

static gboolean
fill_item (NewsStore *store, NewsItem *item, gboolean may_outline, GError **error)
{
  const NewsEntry *entry = &item->entry;
  item->record = load_record (store, entry->item, may_outline, error);
  if (item->record == NULL || !load_copies (store, item, may_outline, error))
    return FALSE;
  item->id = news_item_id (store, entry->item);
  item->connector = news_event_connector (store, entry->event);
  item->names = news_record_names (store, item->record);

  g_autoptr (NewsEvent) event = news_event_load (store, entry->event, NULL);
  item->event_name = g_strdup (event != NULL ? event->name : entry->title);
  g_autoptr (NewsStory) story =
      event != NULL ? news_story_load_of_event (store, event->event) : NULL;
  if (story != NULL)
    {
      item->story = news_story_id (store, story->story);
      item->story_name = g_steal_pointer (&story->name);
    }
  item->stars_reason = news_stars_reason (store, entry, event);
  return news_db_ok (store, error);
}

static NewsItem *
load_item (NewsStore *store, gint64 number, gboolean hidden_too, gboolean may_outline,
           GError **error)
{
  g_autoptr (NewsItem) item = g_new0 (NewsItem, 1);
  item->copies = g_ptr_array_new_with_free_func (free_version);
  news_store_begin_reading (store);
  gboolean loaded = load_entry (store, number, hidden_too, &item->entry, error)
                    && fill_item (store, item, may_outline, error);
  if (loaded && !hidden_too)
    news_texts_add (&item->record->notes,
                    news_original_note (news_original_state (store, item->entry.version)));
  news_store_end_reading (store);
  return loaded ? g_steal_pointer (&item) : NULL;
}

NewsItem *
news_item_load (NewsStore *store, gint64 item, GError **error)
{
  return load_item (store, item, FALSE, TRUE, error);
}

NewsItem *
news_item_load_any (NewsStore *store, gint64 item, GError **error)
{
  return load_item (store, item, TRUE, TRUE, error);
}

NewsItem *
news_item_load_whole (NewsStore *store, gint64 item, gboolean hidden_too, GError **error)
{
  return load_item (store, item, hidden_too, FALSE, error);
}

void
news_item_free (NewsItem *item)
{
  if (item == NULL)
    return;
  news_entry_clear (&item->entry);
  news_record_free (item->record);
  json_decref (item->names);
  g_ptr_array_unref (item->copies);
  g_free (item->event_name);
  g_free (item->story_name);
  g_free (item->stars_reason);
  g_free (item);
}
