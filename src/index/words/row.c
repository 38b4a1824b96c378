/* The word index as a row of the table of indexes. */
#include "base/terms.h"
#include "index/indexes.h"
#include "index/words/index.h"

static GBytes *
terms_of (const NewsRecord *record)
{
  return record->terms != NULL ? g_bytes_ref (record->terms) : news_terms_of_record (record);
}

static gboolean
add (NewsStore *store, gint64 item, const NewsRecord *record, GError **error)
{
  g_autoptr (GBytes) terms = terms_of (record);
  return news_index_add (store, item, terms, error);
}

static gboolean
take_away (NewsStore *store, gint64 item, const NewsRecord *record, GError **error)
{
  g_autoptr (GBytes) terms = terms_of (record);
  return news_index_remove (store, item, terms, error);
}

static gboolean
verify (NewsStore *store, NewsSet **items, GError **error)
{
  return (*items = news_index_verify (store, error)) != NULL;
}

static gboolean
verify_item (NewsStore *store, gint64 item, const NewsRecord *record, GError **error)
{
  g_autoptr (GBytes) terms = terms_of (record);
  return news_index_verify_item (store, item, terms, error);
}

const NewsIndex news_word_index = {
  .name = "The word index",
  .add = add,
  .remove = take_away,
  .verify = verify,
  .verify_item = verify_item,
  .begin_rebuild = news_index_retire,
  .finish_rebuild = news_index_drop_retired,
};
