#include "catalogue/derive.h"

#include "blobs/blobs.h"
#include "catalogue/name-rules.h"
#include "catalogue/stars.h"
#include "catalogue/tag-sets.h"
#include "catalogue/versions.h"
#include "db/db.h"

#include <xxhash.h>

typedef struct
{
  gint64 item;
  NewsType type;
  NewsState state;
  int day;
  gint64 moment;
  gint64 edits;
  gint64 content;
  gint64 arrived;
  guint64 size;
  int stars;
  int own_stars;
  gint64 event;
  gint64 version;
  guint copies;
  int tone;
  char *title;
  GArray *tags;
  GBytes *tones; /* never NULL in a row that is loaded or described */
  gboolean is_new;
} Row;

static void
row_clear (Row *row)
{
  g_free (row->title);
  g_clear_pointer (&row->tags, g_array_unref);
  g_clear_pointer (&row->tones, g_bytes_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Row, row_clear)

#define COLUMNS                                                                                    \
  "type, state, day, moment, edits, content, arrived, size, stars, own_stars, event, version,"     \
  " copies, tone, title, tags, tones"

static gboolean
row_load (NewsStore *store, gint64 item, Row *row)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT " COLUMNS " FROM items WHERE item = ?1", item);
  if (!news_rows_next (rows))
    return FALSE;
  gint64 n[14];
  for (gsize i = 0; i < G_N_ELEMENTS (n); i++)
    n[i] = news_rows_number (rows, i);
  *row = (Row){ item, n[0], n[1], n[2],  n[3],  n[4],  n[5], n[6],
                n[7], n[8], n[9], n[10], n[11], n[12], n[13] };
  row->title = g_strdup (news_rows_text (rows, 14));
  row->tags = news_rows_tags (rows, 15);
  gsize size;
  const void *tones = news_rows_blob (rows, 16, &size);
  row->tones = g_bytes_new (tones, size);
  return TRUE;
}

static void
set_membership (NewsStore *store, const Row *row, gboolean is_member)
{
  if (row->state != NEWS_STATE_VISIBLE)
    return;
  news_derive_event_member (store, row->item, row->event, row->type, row->day, row->tags,
                            is_member);
  news_tag_set_change (store, NEWS_TAG_ALL, row->item, is_member);
  for (guint i = 0; i < row->tags->len; i++)
    news_tag_set_change (store, g_array_index (row->tags, gint64, i), row->item, is_member);
}

static void
add_to_history (NewsStore *store, const Row *row, const GString *tags)
{
  news_db_run (store,
               "INSERT INTO history (at, item, state, event, copies, tags)"
               " VALUES (?, ?, ?, ?, ?, ?)",
               g_get_real_time () / G_USEC_PER_SEC, row->item, row->state, row->event, row->copies,
               news_arg_blob (tags->str, tags->len));
}

#define VALUES "?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18"

static void
row_save (NewsStore *store, Row *row)
{
  g_autoptr (GString) tags = news_tags_pack (row->tags);
  news_db_run (store,
               row->is_new ? "INSERT OR FAIL INTO items (item, " COLUMNS ") VALUES (?1, " VALUES ")"
                           : "UPDATE OR FAIL items SET (" COLUMNS ") = (" VALUES
                             ") WHERE item = ?1",
               row->item, row->type, row->state, row->day, row->moment, row->edits, row->content,
               row->arrived, row->size, row->stars, row->own_stars, row->event, row->version,
               row->copies, row->tone, row->title, news_arg_blob (tags->str, tags->len),
               news_arg_blob (g_bytes_get_data (row->tones, NULL), g_bytes_get_size (row->tones)));
  set_membership (store, row, TRUE);
  add_to_history (store, row, tags);
}

static void
tag_record (NewsStore *store, const NewsRecord *record, GArray *tags)
{
  for (NewsFacet facet = 1; facet < NEWS_N_FACETS; facet++)
    {
      g_autoptr (GPtrArray) keys = news_field_values (news_facet (facet), record);
      for (guint i = 0; i < keys->len; i++)
        news_tags_ensure (store, facet, keys->pdata[i], tags);
    }
}

static void
measure_content (NewsStore *store, const NewsRecord *record, Row *row)
{
  const char *part = news_best_part (record->type);
  if (part == NULL)
    {
      g_autofree char *text = news_record_text (record);
      row->size = strlen (text);
      row->content = XXH3_64bits (text, row->size);
      return;
    }
  row->content = news_db_number (
      store, "SELECT blob FROM renditions WHERE version = ?1 AND name = ?2", row->version, part);
  row->size = news_db_number (store, "SELECT size FROM blobs WHERE blob = ?1", row->content);
}

/* Fills in all that the shown record decides, but for the stars. */
static void
describe (NewsStore *store, const NewsRecord *record, Row *row)
{
  row->type = record->type;
  row->day = record->found.date.day;
  row->moment = row->day != 0 ? news_date_to_unix (&record->found.date) : row->arrived;
  row->tone = record->found.tone;
  g_bytes_unref (row->tones);
  row->tones =
      record->found.tones != NULL ? g_bytes_ref (record->found.tones) : g_bytes_new (NULL, 0);
  news_text_replace (&row->title,
                     g_strdup (record->found.title != NULL ? record->found.title : ""));
  measure_content (store, record, row);
  g_array_set_size (row->tags, 0);
  tag_record (store, record, row->tags);
}

static int
stars_due (NewsStore *store, const Row *row)
{
  return row->own_stars != 0
             ? row->own_stars
             : news_db_number (store, "SELECT stars FROM events WHERE event = ?1", row->event);
}

static void
give_stars (NewsStore *store, Row *row, int stars)
{
  char key[] = { (char) ('0' + row->stars), '\0' };
  gint64 old_tag = row->stars != 0 ? news_tag_find (store, NEWS_FACET_STARS, key) : 0;
  for (guint i = 0; i < row->tags->len; i++)
    if (g_array_index (row->tags, gint64, i) == old_tag)
      g_array_remove_index_fast (row->tags, i);

  row->stars = stars;
  key[0] = (char) ('0' + row->stars);
  news_tags_ensure (store, NEWS_FACET_STARS, key, row->tags);
}

static NewsState
state_by_holds (NewsStore *store, gint64 item)
{
  return news_db_number (store, "SELECT min(state) FROM holds WHERE item = ?1", item);
}

static void
finish (NewsStore *store, Row *row)
{
  row->state = state_by_holds (store, row->item);
  give_stars (store, row, stars_due (store, row));
  row_save (store, row);
}

void
news_derive_new (NewsStore *store, gint64 item, gint64 version, const NewsRecord *record,
                 gint64 event)
{
  g_auto (Row) row = { .item = item,
                       .arrived = g_get_real_time () / G_USEC_PER_SEC,
                       .own_stars = news_stars_stated (record->stars, record->urgency),
                       .event = event,
                       .version = version,
                       .is_new = TRUE,
                       .tags = g_array_sized_new (FALSE, FALSE, sizeof (gint64), 24) };
  /* The caller's record must stay as it is. */
  g_autoptr (NewsRecord) ruled =
      news_name_rules_concern (store, record) ? news_version_load (store, version, NULL) : NULL;
  if (ruled != NULL)
    news_name_rules_apply (store, ruled, item);
  describe (store, ruled ?: record, &row);
  finish (store, &row);
}

/* Of the versions newer than @after. @noted is the item, or 0 if the row will not be saved. */
static void
tag_sources_of_copies (NewsStore *store, Row *row, gint64 after, gint64 noted)
{
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT DISTINCT source FROM versions WHERE item = ?1 AND version != ?2 AND version > ?3",
      row->item, row->version, after);
  while (news_rows_next (rows))
    {
      g_autofree char *source =
          news_name_ruled (store, NEWS_FACET_SOURCE, news_rows_text (rows, 0), noted);
      news_tags_ensure (store, NEWS_FACET_SOURCE, source, row->tags);
    }
}

static guint
count_copies (NewsStore *store, gint64 item)
{
  return news_db_number (store, "SELECT count(*) - 1 FROM versions WHERE item = ?1", item);
}

void
news_item_refresh (NewsStore *store, gint64 item)
{
  /* Loading its record depends on this. */
  news_db_run (store, "UPDATE items SET copies = ?2 WHERE item = ?1", item,
               count_copies (store, item));
  GError *error = NULL;
  g_autoptr (NewsRecord) record = news_item_load_unruled (store, item, &error);
  if (record == NULL)
    news_db_fault (store, error);
  g_auto (Row) row = { 0 };
  if (record == NULL || !row_load (store, item, &row))
    return;

  set_membership (store, &row, FALSE);
  gint64 old_content = row.content;
  news_name_rules_apply (store, record, item);
  describe (store, record, &row);
  row.edits += row.content != old_content;
  tag_sources_of_copies (store, &row, 0, item);
  row.own_stars = news_stars_of_item (store, item, row.version);
  finish (store, &row);
}

static gboolean
rows_are_equal (Row *a, Row *b)
{
  g_autoptr (GString) a_tags = news_tags_pack (a->tags), b_tags = news_tags_pack (b->tags);
  return a->type == b->type && a->state == b->state && a->day == b->day && a->moment == b->moment
         && a->content == b->content && a->size == b->size && a->stars == b->stars
         && a->own_stars == b->own_stars && a->copies == b->copies && a->tone == b->tone
         && g_bytes_equal (a->tones, b->tones) && g_strcmp0 (a->title, b->title) == 0
         && g_string_equal (a_tags, b_tags);
}

gboolean
news_item_is_up_to_date (NewsStore *store, gint64 item, const NewsRecord *record)
{
  g_auto (Row) stored = { 0 };
  if (!row_load (store, item, &stored))
    return FALSE;
  g_auto (Row) row = stored;
  row.tones = NULL;
  row.title = NULL;
  row.tags = g_array_new (FALSE, FALSE, sizeof (gint64));
  row.copies = count_copies (store, item);
  describe (store, record, &row);
  tag_sources_of_copies (store, &row, 0, 0);
  row.own_stars = news_stars_of_item (store, item, row.version);
  row.state = state_by_holds (store, item);
  /* A hidden item does not follow its event's coverage. */
  give_stars (store, &row, row.state == NEWS_STATE_VISIBLE ? stars_due (store, &row) : row.stars);
  return rows_are_equal (&row, &stored) && !news_db_has_fault (store);
}

void
news_derive_state (NewsStore *store, gint64 item, gint64 event)
{
  g_auto (Row) row = { 0 };
  if (!row_load (store, item, &row))
    return;
  set_membership (store, &row, FALSE);
  if (event != 0)
    row.event = event;
  finish (store, &row);
}

void
news_derive_reprints (NewsStore *store, gint64 item, gint64 after)
{
  g_auto (Row) row = { 0 };
  if (!row_load (store, item, &row))
    return;
  set_membership (store, &row, FALSE);
  row.copies = count_copies (store, item);
  tag_sources_of_copies (store, &row, after, item);
  finish (store, &row);
}

void
news_derive_removal (NewsStore *store, gint64 item)
{
  g_auto (Row) row = { 0 };
  if (!row_load (store, item, &row))
    return;
  set_membership (store, &row, FALSE);
  news_db_run (store, "DELETE FROM items WHERE item = ?1", item);
  row.state = NEWS_STATE_PURGED;
  g_autoptr (GString) tags = news_tags_pack (row.tags);
  add_to_history (store, &row, tags);
}
