/* One item's history: each entry against the one before. A hidden item tells only its states. */
#include "catalogue/tag-sets.h"
#include "report/job.h"

enum
{
  TIME,
  STATE,
  CHANGE,
  COPIES
};

static const char *const states[] = { "visible",   "trashed",   "quarantined",
                                      "embargoed", "withdrawn", "purged" };

typedef struct
{
  gint64 at;
  NewsState state;
  gint64 event;
  guint copies;
  NewsSet *tags;
} Entry;

static GString *
next_part (GString *change)
{
  return g_string_append (change, change->len > 0 ? "; " : "");
}

/* Names the most exact of the tags that only @has holds. */
static void
append_tags (NewsStore *store, const char *verb, const NewsSet *has, const NewsSet *lacks,
             GString *change)
{
  g_autoptr (NewsSet) only = roaring_bitmap_andnot (has, lacks);
  NEWS_SET_EACH (each, has)
    roaring_bitmap_remove (
        only, news_db_number (store, "SELECT parent FROM tags WHERE tag = ?1", each.current_value));

  gboolean is_first = TRUE;
  NEWS_SET_EACH (each, only)
    {
      g_autoptr (NewsTag) tag = news_tag_load (store, each.current_value, NULL);
      if (tag == NULL)
        continue;
      g_autofree char *label = news_tag_label (store, tag->facet, tag->tag, tag->key);
      g_string_append_printf (is_first ? next_part (change) : change, "%s %s:%s",
                              is_first ? verb : ",", news_facet_key (tag->facet), label);
      is_first = FALSE;
    }
}

static void
describe (NewsStore *store, gint64 item, const Entry *before, const Entry *entry, GString *change)
{
  append_tags (store, before->at == 0 ? "filed under" : "now", entry->tags, before->tags, change);
  append_tags (store, "no longer", before->tags, entry->tags, change);
  if (before->event != entry->event)
    g_string_append_printf (next_part (change), "event %s",
                            news_event_connector (store, entry->event).text);
  if (before->copies != entry->copies)
    g_string_append (next_part (change),
                     entry->copies > before->copies ? "gained a copy" : "lost its copies");
  if (before->at == 0 || before->state != entry->state)
    return;
  g_autofree char *fields = news_db_text (store,
                                          "SELECT group_concat(field, ', ') FROM corrections"
                                          " WHERE item = ?1 AND at BETWEEN ?2 - 1 AND ?2",
                                          item, entry->at);
  if (change->len == 0 && fields != NULL)
    g_string_append_printf (change, "corrected %s", fields);
  else if (change->len == 0)
    g_string_append (change, "its text or its event changed");
}

static void
add_entry (NewsReportJob *job, const Entry *entry, const GString *change)
{
  NewsReportRow *row = news_job_add_row (job);
  if (row == NULL)
    return;
  g_autoptr (GDateTime) at = g_date_time_new_from_unix_local (entry->at);
  g_autofree char *time = g_date_time_format_iso8601 (at);
  row->cells[TIME].text = news_job_text (job, "%s", time);
  row->cells[STATE].text = states[MIN (entry->state, NEWS_STATE_PURGED)];
  row->cells[CHANGE].text = news_job_text (job, "%s", change->str);
  row->cells[COPIES].number = entry->copies;
}

gboolean
news_report_history (NewsReportJob *job, GError **error)
{
  NewsStore *store = job->store;
  gint64 item = news_item_from_id (store, job->report->query);
  if (item == 0 || job->n_dimensions > 0 || job->request->as_of != NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "`history` takes one item's id and nothing else");
  gboolean may_tell = news_db_number (store, "SELECT state <= ?2 FROM items WHERE item = ?1", item,
                                      NEWS_STATE_TRASHED);
  news_job_add_columns (
      job, (NewsColumn[]){ { "time" }, { "state" }, { "change" }, { "copies", TRUE }, { NULL } });

  Entry before = { .tags = roaring_bitmap_create () };
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT at, state, event, copies, tags FROM history WHERE item = ?1 ORDER BY change",
      item);
  while (news_rows_next (rows))
    {
      Entry entry = { news_rows_number (rows, 0), news_rows_number (rows, 1),
                      news_rows_number (rows, 2), news_rows_number (rows, 3),
                      news_set_take_numbers (news_rows_tags (rows, 4)) };
      g_autoptr (GString) change = g_string_new (NULL);
      if (may_tell)
        describe (store, item, &before, &entry, change);
      add_entry (job, &entry, change);
      roaring_bitmap_free (before.tags);
      before = entry;
    }
  roaring_bitmap_free (before.tags);
  g_clear_pointer (&job->report->query, g_free);
  return job->report->rows->len > 0
         || news_fail (error, NEWS_ERROR_NOT_FOUND, "There is no item %s", job->request->query);
}
