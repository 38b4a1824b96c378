#include "catalogue/outlines.h"

#include "catalogue/versions.h"
#include "db/db.h"

NewsRecord *
news_version_outline (NewsStore *store, gint64 version, GError **error)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT type, coalesce(dropped_as, ref),"
                     " iif(scope NOT NULL OR substr(dropped_as, -length(ref)) != ref, ref, NULL),"
                     " source, versions.day,"
                     " iif(items.version = ?1, title, NULL) FROM versions JOIN items USING (item)"
                     " WHERE versions.version = ?1",
                     version);
  if (!news_rows_next (rows))
    return news_db_missing (store, error, "There is no such version");
  NewsRecord *record = news_record_new ((guint64) news_rows_number (rows, 0) % NEWS_N_TYPES);
  record->name = g_strdup (news_rows_text (rows, 1));
  record->id = g_strdup (news_rows_text (rows, 2));
  record->source = g_strdup (news_rows_text (rows, 3));
  record->date.day = news_rows_number (rows, 4);
  record->title = g_strdup (news_rows_text (rows, 5));
  return record;
}

gboolean
news_version_fail_damaged (NewsStore *store, gint64 version, GError **error)
{
  return news_fail (error, NEWS_ERROR_STORAGE,
                    "A stored text of item %s is damaged; run `newsfs check --repair`",
                    news_item_id (store, news_version_item (store, version)).text);
}

static gpointer
create_mentioned (NewsStore *store G_GNUC_UNUSED)
{
  return g_hash_table_new (NULL, NULL);
}

static const NewsModule mentioned = { .create = create_mentioned,
                                      .free = (GDestroyNotify) g_hash_table_unref };

NewsRecord *
news_outline_for_damaged (NewsStore *store, gint64 version, GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  g_autoptr (NewsRecord) record = news_version_outline (store, version, error);
  if (record == NULL
      || !news_entry_load_any (store, news_version_item (store, version), &entry, error))
    return NULL;

  g_autoptr (GError) damage = NULL;
  news_version_fail_damaged (store, version, &damage);
  record->is_outline = TRUE;
  record->found.title = g_strdup (entry.title ?: "");
  record->found.date = record->date;
  record->abstract = g_strdup (damage->message);
  record->found.abstract = g_strdup (damage->message);
  news_texts_add (&record->notes, damage->message);
  if (entry.state == NEWS_STATE_VISIBLE
      && g_hash_table_add (news_db_module (store, &mentioned), GSIZE_TO_POINTER (entry.item)))
    g_printerr ("newsfs: %s\n", damage->message);
  return g_steal_pointer (&record);
}
