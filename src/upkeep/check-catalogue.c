/* The catalogue as a whole: SQLite's structure, the rows' checksums, and how the tables refer to
 * each other. */

#include "catalogue/records.h"
#include "db/checksums.h"
#include "db/schema.h"
#include "upkeep/audit.h"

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
  { NEWS_FAULT_KEPT, "Events in a story that is missing, or was merged away",
    "SELECT count(*) FROM events WHERE story NOT NULL"
    " AND story NOT IN (SELECT story FROM stories WHERE merged_into IS NULL)" },
  { NEWS_FAULT_DERIVED, "Events whose days or count of items are wrong",
    "SELECT count(*) FROM events WHERE (items, began, ended) !="
    " (SELECT count(*), coalesce(min(nullif(day, 0)), 0), coalesce(max(day), 0) FROM items"
    "  WHERE event = events.event AND +state = 0)" },
};

static void
verify_checksums (NewsAudit *audit, NewsStore *store)
{
  g_autoptr (GPtrArray) tables = news_schema_own_tables (store);
  for (guint i = 0; i < tables->len; i++)
    {
      const NewsDbTable *table = tables->pdata[i];
      g_autofree char *what = g_strdup_printf ("The table \"%s\"", table->name);
      gint64 count = news_checksums_count_wrong (store, table);
      if (count > 0)
        news_audit_report (audit, NEWS_FAULT_ROWS,
                           "%s has rows that are damaged or missing, or that another program "
                           "changed: %" G_GINT64_FORMAT,
                           what, count);
      news_audit_absorb (audit, store, NEWS_FAULT_CATALOGUE, what);
    }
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
news_catalogue_is_sound (NewsStore *store)
{
  g_autofree char *verdict = news_db_text (store, "PRAGMA integrity_check(1)");
  gboolean is_sound = g_strcmp0 (verdict, "ok") == 0;
  g_autoptr (GPtrArray) tables = news_schema_own_tables (store);
  for (guint i = 0; i < tables->len && is_sound; i++)
    is_sound = news_checksums_count_wrong (store, tables->pdata[i]) == 0;
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT record, version FROM records"
                            " UNION ALL SELECT data, 0 FROM blobs WHERE data NOT NULL");
  while (is_sound && news_rows_next (rows))
    {
      g_autoptr (GBytes) content =
          news_record_decode (store, rows, news_rows_number (rows, 1), NULL);
      is_sound = content != NULL;
    }
  return news_db_ok (store, NULL) && is_sound;
}

void
news_audit_catalogue (NewsAudit *audit, NewsStore *store)
{
  verify_trees (audit, store);
  verify_checksums (audit, store);
  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      gint64 count = news_db_number (store, rules[i].sql);
      if (count > 0)
        news_audit_report (audit, rules[i].kind, "%s: %" G_GINT64_FORMAT, rules[i].breach, count);
      news_audit_absorb (audit, store, NEWS_FAULT_CATALOGUE, "The catalogue");
    }
}
