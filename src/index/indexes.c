#include "index/indexes.h"

#include "catalogue/items.h"

extern const NewsIndex news_tag_index, news_event_index, news_word_index, news_value_index,
    news_fingerprint_index;

const NewsIndex *const news_indexes[] = {
  &news_tag_index,         /* filing.c */
  &news_event_index,       /* filing.c */
  &news_word_index,        /* words/row.c */
  &news_value_index,       /* values.c */
  &news_fingerprint_index, /* similar/row.c */
  NULL,
};

gboolean
news_indexes_add (NewsStore *store, gint64 item, const NewsRecord *record, GError **error)
{
  for (const NewsIndex *const *index = news_indexes; *index != NULL; index++)
    if ((*index)->add != NULL && !(*index)->add (store, item, record, error))
      return FALSE;
  return TRUE;
}

static gboolean
remove_version (NewsStore *store, gint64 item, const NewsRecord *record, GError **error)
{
  for (const NewsIndex *const *index = news_indexes; *index != NULL; index++)
    if ((*index)->remove != NULL && !(*index)->remove (store, item, record, error))
      return FALSE;
  return TRUE;
}

static gboolean
each_version (NewsStore *store, gint64 item, NewsIndexFunc change, GError **error)
{
  g_autoptr (NewsItem) loaded = news_item_load_any (store, item, error);
  for (guint i = 0; loaded != NULL && i < loaded->copies->len; i++)
    if (!change (store, item, ((const NewsVersion *) loaded->copies->pdata[i])->record, error))
      return FALSE;
  return loaded != NULL && change (store, item, loaded->record, error);
}

gboolean
news_item_index (NewsStore *store, gint64 item, GError **error)
{
  return each_version (store, item, news_indexes_add, error);
}

gboolean
news_item_unindex (NewsStore *store, gint64 item, GError **error)
{
  return each_version (store, item, remove_version, error);
}

void
news_indexes_tidy (NewsStore *store)
{
  for (const NewsIndex *const *index = news_indexes; *index != NULL; index++)
    if ((*index)->tidy != NULL)
      (*index)->tidy (store);
}

gboolean
news_indexes_begin_rebuild (NewsStore *store, GError **error)
{
  for (const NewsIndex *const *index = news_indexes; *index != NULL; index++)
    if ((*index)->begin_rebuild != NULL && !(*index)->begin_rebuild (store, error))
      return FALSE;
  return TRUE;
}

gboolean
news_indexes_finish_rebuild (NewsStore *store, GError **error)
{
  for (const NewsIndex *const *index = news_indexes; *index != NULL; index++)
    if ((*index)->finish_rebuild != NULL && !(*index)->finish_rebuild (store, error))
      return FALSE;
  return TRUE;
}
