/* Gives an item's stored versions to news_standing_of(), and stores its answer. */

#include "ingest/compare/likeness.h"
#include "ingest/filing/filer-private.h"

/* For two texts that are one story already, so it asks only how much of it each has. */
static gboolean
is_fuller (const NewsRecord *full, const NewsRecord *trimmed)
{
  const float least_share = 0.5f;
  g_autoptr (NewsLikenessText) text = news_likeness_text_new (full);
  g_autoptr (NewsLikenessText) other = news_likeness_text_new (trimmed);
  return news_likeness (text, other, least_share).is_full;
}

NewsStanding
news_standing_now (const NewsRecord *const *versions, guint count)
{
  return news_standing_of (versions, count, g_get_real_time () / G_USEC_PER_SEC, is_fuller);
}

/* It can set or lift no hold, and says nothing of other versions or of the item's stars. */
static gboolean
is_plain_reprint (NewsStore *store, gint64 version, const NewsRecord *record)
{
  g_autoptr (NewsSet) revisions = news_version_with_revisions (store, version);
  return roaring_bitmap_get_cardinality (revisions) <= 1 && !news_record_is_wire (record)
         && record->issuer == NULL && !record->killed && record->embargo == 0
         && record->withdraws_at == 0 && record->stars == 0 && record->urgency == 0;
}

gboolean
news_item_choice_stands (NewsStore *store, gint64 item, gint64 after)
{
  g_autoptr (GArray) versions = news_item_contenders (store, item, after);
  g_autoptr (GPtrArray) records = news_versions_load (store, versions, NULL);
  if (records == NULL || records->len == 0)
    return FALSE;
  for (guint i = 0; i < versions->len; i++)
    if (g_array_index (versions, gint64, i) > after
        && !is_plain_reprint (store, g_array_index (versions, gint64, i), records->pdata[i]))
      return FALSE;
  NewsStanding standing = news_standing_now ((const NewsRecord **) records->pdata, records->len);
  return news_item_has_chosen (store, item, g_array_index (versions, gint64, standing.shown),
                               g_array_index (versions, gint64, standing.dated_by));
}

gboolean
news_item_choose (NewsStore *store, gint64 item, NewsChoice *choice, GError **error)
{
  g_autoptr (GArray) versions = news_item_versions_by_arrival (store, item);
  g_autoptr (GPtrArray) records = news_versions_load (store, versions, error);
  if (records == NULL)
    return FALSE;
  if (records->len == 0)
    return news_store_ok (store, error)
           && news_fail (error, NEWS_ERROR_STORAGE, "Item %s has no version",
                         news_item_id (store, item).text);

  NewsStanding standing = news_standing_now ((const NewsRecord **) records->pdata, records->len);
  gint64 shown = g_array_index (versions, gint64, standing.shown);
  if (choice != NULL)
    *choice = (NewsChoice){ shown, standing.is_withdrawn };
  news_item_set_standing (store, item, &standing, shown,
                          g_array_index (versions, gint64, standing.dated_by));
  return news_store_ok (store, error);
}

gboolean
news_item_settle (NewsFiler *filer, gint64 item, GError **error)
{
  return news_item_choose (filer->store, item, NULL, error)
         && news_item_rebuild (filer, item, error);
}
