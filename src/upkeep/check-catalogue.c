/* The catalogue as a whole: its pages, SQLite's trees, and how the tables refer to each other. */

#include "catalogue/tag-sets.h"
#include "db/pages.h"
#include "upkeep/audit.h"

gboolean
news_table_is_replaceable (const char *table)
{
  static const char *const replaceable[] = {
    "blobs",        "corrected_records", "doomed_blobs", "drops",
    "index_blocks", "index_segments",    "labels",       "prints",
    "records",      "spellings",         "tag_sets",     NULL,
  };
  return g_strv_contains (replaceable, table);
}

/* Each query counts the rows that break its rule. */
static const struct
{
  NewsFaultKind kind;
  const char *breach;
  const char *sql;
} rules[] = {
  { NEWS_FAULT_KEPT, "Items that show no version of their own",
    "SELECT count(*) FROM items WHERE item IS NOT"
    " (SELECT item FROM versions WHERE version = items.version)" },
  { NEWS_FAULT_KEPT, "Versions of no item",
    "SELECT count(*) FROM versions WHERE item NOT IN (SELECT item FROM items)" },
  { NEWS_FAULT_KEPT, "Versions with no original",
    "SELECT count(*) FROM versions WHERE original NOT IN (SELECT blob FROM blobs)" },
  { NEWS_FAULT_KEPT, "Renditions with no blob or no version",
    "SELECT count(*) FROM renditions WHERE blob NOT IN (SELECT blob FROM blobs)"
    " OR version NOT IN (SELECT version FROM versions)" },
  { NEWS_FAULT_KEPT, "Records of no version",
    "SELECT count(*) FROM records WHERE version NOT IN (SELECT version FROM versions)" },
  { NEWS_FAULT_KEPT, "Corrections or holds of no item",
    "SELECT count(*) FROM (SELECT item FROM corrections UNION SELECT item FROM holds)"
    " WHERE item NOT IN (SELECT item FROM items)" },
  { NEWS_FAULT_KEPT, "Items in no event, or in one that was merged away",
    "SELECT count(*) FROM items WHERE NOT EXISTS"
    " (SELECT 1 FROM events WHERE event = items.event AND merged_into IS NULL)" },
  { NEWS_FAULT_KEPT, "Connectors that lead to no event",
    "SELECT count(*) FROM events WHERE merged_into = event"
    " OR merged_into NOT IN (SELECT event FROM events)" },
  { NEWS_FAULT_DERIVED, "Events whose days or count of items are wrong",
    "SELECT count(*) FROM events WHERE (items, began, ended) !="
    " (SELECT count(*), coalesce(min(nullif(day, 0)), 0), coalesce(max(day), 0) FROM items"
    "  WHERE event = events.event AND +state = 0)" },
};

static void
report_pages (NewsAudit *audit, NewsStore *store, NewsSet *damaged)
{
  g_autoptr (NewsRows) trees =
      news_db_query (store, "SELECT name, type FROM sqlite_schema WHERE rootpage > 0"
                            " UNION ALL SELECT 'sqlite_schema', 'table'");
  while (!roaring_bitmap_is_empty (damaged) && news_rows_next (trees))
    {
      const char *name = news_rows_text (trees, 0);
      g_autoptr (NewsRows) pages =
          news_db_query (store, "SELECT pageno FROM dbstat WHERE name = ?1", name);
      guint64 count = 0;
      while (news_rows_next (pages))
        count += roaring_bitmap_remove_checked (damaged, news_rows_number (pages, 0));
      if (count > 0)
        news_audit_report (audit, NEWS_FAULT_CATALOGUE,
                           "Damaged pages in the catalogue's %s \"%s\": %" G_GUINT64_FORMAT,
                           news_rows_text (trees, 1), name, count);
    }
  news_db_ok (store, NULL);
  if (!roaring_bitmap_is_empty (damaged))
    news_audit_report (audit, NEWS_FAULT_CATALOGUE,
                       "Damaged pages elsewhere in the catalogue: %" G_GUINT64_FORMAT,
                       (guint64) roaring_bitmap_get_cardinality (damaged));
}

static void
verify_trees (NewsAudit *audit, NewsStore *store)
{
  g_autoptr (NewsRows) rows = news_db_query (store, "PRAGMA integrity_check(10)");
  while (news_rows_next (rows))
    if (g_strcmp0 (news_rows_text (rows, 0), "ok") != 0)
      news_audit_add (
          audit, (NewsFault){
                     NEWS_FAULT_CATALOGUE,
                     g_strdelimit (g_strconcat ("The catalogue: ", news_rows_text (rows, 0), NULL),
                                   "\n", ' ') });
  news_audit_absorb (audit, store, NEWS_FAULT_CATALOGUE, "The catalogue");
}

gboolean
news_audit_catalogue (NewsAudit *audit, NewsStore *store, GError **error)
{
  if (!news_pages_verify (store, &audit->pages, error))
    return FALSE;
  news_pages_tolerate (store, TRUE);
  report_pages (audit, store, audit->pages.damaged);
  verify_trees (audit, store);
  news_pages_tolerate (store, FALSE);
  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      gint64 count = news_db_number (store, rules[i].sql);
      if (count > 0)
        news_audit_report (audit, rules[i].kind, "%s: %" G_GINT64_FORMAT, rules[i].breach, count);
      news_audit_absorb (audit, store, NEWS_FAULT_CATALOGUE, "The catalogue");
    }

  news_store_begin_reading (store);
  guint64 wrong = news_tag_sets_count_wrong (store);
  news_store_end_reading (store);
  if (wrong > 0)
    news_audit_report (audit, NEWS_FAULT_DERIVED,
                       "Directories that list other items than they should: %" G_GUINT64_FORMAT,
                       wrong);
  news_audit_absorb (audit, store, NEWS_FAULT_DERIVED, "The directories' lists");
  return TRUE;
}
