/* Decides for one item what the sets have left open. */
#include "query/evaluate.h"
#include "query/occurrences.h"

void
news_outcome_free (NewsOutcome *outcome)
{
  g_clear_pointer (&outcome->sure, roaring_bitmap_free);
  g_clear_pointer (&outcome->possible, roaring_bitmap_free);
  g_clear_pointer (&outcome->uncut, roaring_bitmap_free);
  g_clear_pointer (&outcome->lookups, g_ptr_array_unref);
  g_clear_pointer (&outcome->close_items, g_array_unref);
  g_ptr_array_unref (outcome->children);
  g_clear_pointer (&outcome->segments, g_array_unref);
  g_clear_pointer (&outcome->translations, g_hash_table_unref);
  g_free (outcome);
}

static void
gather_spans (const NewsOutcome *outcome, NewsItemTexts *texts, GArray *spans)
{
  for (guint i = 0; outcome->lookups != NULL && i < outcome->lookups->len; i++)
    news_item_texts_find (texts, ((const NewsLookup *) outcome->lookups->pdata[i])->pattern,
                          news_node_part (outcome->node), spans);
  for (guint i = 0; i < outcome->children->len; i++)
    gather_spans (outcome->children->pdata[i], texts, spans);
}

/* Returns: (transfer full): where a word, a phrase or any of some alternatives stands. */
static GArray *
spans_of (const NewsOutcome *outcome, NewsItemTexts *texts)
{
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (NewsSpan));

  gather_spans (outcome, texts, spans);
  news_spans_sort (spans);
  return spans;
}

static gboolean
are_near (const GPtrArray *operands, NewsItemTexts *texts)
{
  for (guint i = 1; i < operands->len; i++)
    {
      const NewsOutcome *operand = operands->pdata[i];
      g_autoptr (GArray) before = spans_of (operands->pdata[i - 1], texts);
      g_autoptr (GArray) own = spans_of (operand, texts);

      if (news_spans_distance (before, own) > operand->node->distance)
        return FALSE;
    }
  return TRUE;
}

static gboolean
has_pattern (const NewsOutcome *outcome, NewsItemTexts *texts)
{
  gboolean needs_texts = !outcome->is_deferred;

  for (guint i = 0; outcome->is_deferred && i < outcome->lookups->len; i++)
    {
      const NewsLookup *lookup = outcome->lookups->pdata[i];
      g_autoptr (NewsSet) item = roaring_bitmap_of_ptr (1, &(guint32){ texts->item });

      news_occurrences_keep (lookup, item);
      if (!roaring_bitmap_is_empty (item) && news_occurrences_are_sure (lookup))
        return TRUE;
      needs_texts |= !roaring_bitmap_is_empty (item);
    }

  g_autoptr (GArray) spans = needs_texts ? spans_of (outcome, texts) : NULL;
  return spans != NULL && spans->len > 0;
}

gboolean
news_outcome_has_texts (const NewsOutcome *outcome, NewsItemTexts *texts)
{
  NewsQueryNodeKind kind = outcome->uncut != NULL ? NEWS_NODE_AND : outcome->node->kind;

  if (roaring_bitmap_contains (outcome->sure, texts->item))
    return TRUE;
  if (!roaring_bitmap_contains (outcome->possible, texts->item))
    return FALSE;
  if (kind == NEWS_NODE_NEAR)
    return are_near (outcome->children, texts);
  if (kind > NEWS_NODE_NOT)
    return has_pattern (outcome, texts);

  /* One true child decides an OR or a NOT, and one false child an AND. A child without sets has
   * had its say in this node's. */
  for (guint i = 0; i < outcome->children->len; i++)
    {
      const NewsOutcome *child = outcome->children->pdata[i];

      if (child->sure != NULL && news_outcome_has_texts (child, texts) == (kind != NEWS_NODE_AND))
        return kind == NEWS_NODE_OR;
    }
  return kind != NEWS_NODE_OR;
}

gboolean
news_outcome_has (const NewsOutcome *outcome, NewsStore *store, guint32 item)
{
  g_auto (NewsItemTexts) texts = { store, item };

  return news_outcome_has_texts (outcome, &texts);
}

NewsSet *
news_outcome_items (const NewsOutcome *outcome, NewsStore *store, GError **error)
{
  g_autoptr (NewsSet) unsure = roaring_bitmap_andnot (outcome->possible, outcome->sure);
  g_autoptr (NewsSet) items = roaring_bitmap_copy (outcome->sure);

  NEWS_SET_EACH (each, unsure)
    if (news_outcome_has (outcome, store, each.current_value))
      roaring_bitmap_add (items, each.current_value);
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}
