#include "query/texts.h"

#include "db/db.h"

void
news_item_texts_clear (NewsItemTexts *texts)
{
  g_clear_pointer (&texts->records, g_ptr_array_unref);
  g_clear_pointer (&texts->copies, g_array_unref);
  g_clear_pointer (&texts->scanned, g_array_unref);
  g_clear_error (&texts->error);
}

static NewsRecord *
load_record (NewsItemTexts *texts, guint number)
{
  if (number == 0)
    return news_item_load_record (texts->store, texts->item, &texts->error);

  if (texts->copies == NULL)
    texts->copies = news_db_numbers (texts->store,
                                     "SELECT v.version FROM items i JOIN versions v USING (item)"
                                     " WHERE item = ?1 AND v.version != i.version",
                                     texts->item);
  if (number > texts->copies->len)
    return NULL;
  return news_version_load (texts->store, g_array_index (texts->copies, gint64, number - 1),
                            &texts->error);
}

const NewsRecord *
news_item_texts_get (NewsItemTexts *texts, guint number)
{
  if (texts->records == NULL)
    texts->records = g_ptr_array_new_with_free_func ((GDestroyNotify) news_record_free);
  if (number < texts->records->len)
    return texts->records->pdata[number];

  NewsRecord *record = texts->error == NULL ? load_record (texts, number) : NULL;
  if (record != NULL)
    g_ptr_array_add (texts->records, record);
  return record;
}

static void
clear_scanned (gpointer scanned)
{
  g_clear_pointer (&((NewsScannedText *) scanned)->tokens, g_array_unref);
}

gboolean
news_item_texts_have (NewsItemTexts *texts, guint number, NewsTextPart part,
                      const NewsPattern *pattern)
{
  const NewsRecord *record = texts->records->pdata[number];
  const char *const parts[] = { record->found.title, record->found.abstract, record->body };

  if (texts->scanned == NULL)
    {
      texts->scanned = g_array_new (FALSE, TRUE, sizeof (NewsScannedText));
      g_array_set_clear_func (texts->scanned, clear_scanned);
    }
  g_array_set_size (texts->scanned, texts->records->len * NEWS_N_TEXT_PARTS);
  return news_pattern_is_in_scanned (
      pattern, parts[part],
      &g_array_index (texts->scanned, NewsScannedText, number * NEWS_N_TEXT_PARTS + part));
}
