#include "query/evaluate.h"

#include "query/conditions.h"

typedef struct
{
  NewsStore *store;
  const NewsSet *universe;
  const NewsQueryFiling *filing;
  GArray *segments;
} Evaluation;

void
news_outcome_free (NewsOutcome *outcome)
{
  g_clear_pointer (&outcome->sure, roaring_bitmap_free);
  g_clear_pointer (&outcome->possible, roaring_bitmap_free);
  g_clear_pointer (&outcome->lookup, news_lookup_free);
  g_clear_pointer (&outcome->closeness, news_closeness_free);
  g_ptr_array_unref (outcome->children);
  g_free (outcome);
}

/* What is unwanted adds no relevance. */
static NewsScores *
scores_below (const NewsQueryNode *node, NewsScores *scores)
{
  return node->kind == NEWS_NODE_NOT ? NULL : scores;
}

/* All lists are read before any is scored, since a word's share depends on the others' rarity. */
static NewsOutcome *
look_up (Evaluation *evaluation, const NewsQueryNode *node, NewsScores *scores)
{
  NewsOutcome *outcome = g_new0 (NewsOutcome, 1);

  outcome->node = node;
  outcome->children = g_ptr_array_new_with_free_func ((GDestroyNotify) news_outcome_free);
  for (guint i = 0; i < node->children->len; i++)
    g_ptr_array_add (outcome->children,
                     look_up (evaluation, node->children->pdata[i], scores_below (node, scores)));
  if (news_node_is_topic (node))
    outcome->closeness = news_closeness_new (evaluation->store, node);
  if (!news_node_is_text (node))
    return outcome;

  if (evaluation->segments == NULL)
    evaluation->segments = news_segments_load (evaluation->store, evaluation->universe);
  outcome->lookup = news_lookup_new (evaluation->store, evaluation->segments, node->pattern);
  if (scores != NULL)
    scores->rarity += news_lookup_rarity (outcome->lookup);
  return outcome;
}

static void
solve_text (NewsOutcome *outcome, const NewsSet *reworded, NewsScores *scores)
{
  guint lowest = outcome->node->kind == NEWS_NODE_TITLE      ? NEWS_IMPACT_TITLE
                 : outcome->node->kind == NEWS_NODE_ABSTRACT ? NEWS_IMPACT_ABSTRACT
                                                             : 0;
  /* A word of the title may or may not be in the abstract too. */
  guint highest = (lowest == NEWS_IMPACT_ABSTRACT ? NEWS_IMPACT_TITLE : NEWS_N_IMPACTS) - 1;

  outcome->possible = news_lookup_candidates (outcome->lookup, lowest, scores);
  outcome->sure = news_lookup_matches (outcome->lookup, outcome->possible, lowest, highest);
  g_clear_pointer (&outcome->lookup, news_lookup_free);
  if (reworded != NULL)
    {
      roaring_bitmap_or_inplace (outcome->possible, reworded);
      roaring_bitmap_andnot_inplace (outcome->sure, reworded);
    }
}

static void
combine (NewsOutcome *outcome, const NewsSet *universe)
{
  NewsQueryNodeKind kind = outcome->node->kind;

  outcome->sure = kind == NEWS_NODE_OR ? roaring_bitmap_create () : roaring_bitmap_copy (universe);
  outcome->possible = roaring_bitmap_copy (outcome->sure);
  for (guint i = 0; i < outcome->children->len; i++)
    {
      const NewsOutcome *child = outcome->children->pdata[i];

      if (kind == NEWS_NODE_NOT)
        {
          roaring_bitmap_andnot_inplace (outcome->sure, child->possible);
          roaring_bitmap_andnot_inplace (outcome->possible, child->sure);
          continue;
        }

      void (*operation) (NewsSet *, const NewsSet *) =
          kind == NEWS_NODE_OR ? roaring_bitmap_or_inplace : roaring_bitmap_and_inplace;
      operation (outcome->sure, child->sure);
      operation (outcome->possible, child->possible);
    }
}

static gboolean
solve (Evaluation *evaluation, NewsOutcome *outcome, NewsScores *scores, GError **error)
{
  const NewsQueryNode *node = outcome->node;

  for (guint i = 0; i < outcome->children->len; i++)
    if (!solve (evaluation, outcome->children->pdata[i], scores_below (node, scores), error))
      return FALSE;

  if (node->kind <= NEWS_NODE_NOT)
    combine (outcome, evaluation->universe);
  else if (news_node_is_text (node))
    solve_text (outcome, evaluation->filing->reworded, scores);
  else if (news_node_is_topic (node))
    {
      outcome->sure = news_closeness_items (outcome->closeness);
      outcome->possible = roaring_bitmap_copy (outcome->sure);
    }
  else
    {
      const NewsQueryFiling *filing = evaluation->filing;
      outcome->sure = filing->meet (evaluation->store, node, filing->data, error);
      if (outcome->sure == NULL)
        return FALSE;
      outcome->possible = roaring_bitmap_copy (outcome->sure);
    }
  return TRUE;
}

static NewsSet *
meet_now (NewsStore *store, const NewsQueryNode *node, gconstpointer universe, GError **error)
{
  return news_condition_items (store, node, universe, error);
}

NewsOutcome *
news_evaluate (NewsStore *store, const NewsQuery *query, const NewsSet *within, NewsScores *scores,
               GError **error)
{
  g_autoptr (NewsSet) universe = news_all_items (store, error);

  if (universe == NULL)
    return NULL;
  if (within != NULL)
    roaring_bitmap_and_inplace (universe, within);
  return news_evaluate_as_filed (store, query, universe, &(NewsQueryFiling){ meet_now, universe },
                                 scores, error);
}

NewsOutcome *
news_evaluate_as_filed (NewsStore *store, const NewsQuery *query, const NewsSet *universe,
                        const NewsQueryFiling *filing, NewsScores *scores, GError **error)
{
  Evaluation evaluation = { store, universe, filing };
  g_autoptr (NewsOutcome) outcome = look_up (&evaluation, query->root, scores);
  g_clear_pointer (&evaluation.segments, g_array_unref);
  if (scores != NULL && scores->rarity > 0)
    {
      scores->n_items = roaring_bitmap_maximum (universe) + 1;
      scores->items = g_new0 (struct NewsScore, scores->n_items);
    }

  /* The root is an AND, which starts from the universe, or an empty OR. */
  if (!news_db_ok (store, error) || !solve (&evaluation, outcome, scores, error))
    return NULL;
  return g_steal_pointer (&outcome);
}

static gboolean
record_has (NewsItemTexts *texts, guint number, const NewsQueryNode *node)
{
  return (node->kind != NEWS_NODE_ABSTRACT
          && news_item_texts_have (texts, number, NEWS_TEXT_TITLE, node->pattern))
         || (node->kind != NEWS_NODE_TITLE
             && news_item_texts_have (texts, number, NEWS_TEXT_ABSTRACT, node->pattern))
         || (node->kind == NEWS_NODE_WORDS
             && news_item_texts_have (texts, number, NEWS_TEXT_BODY, node->pattern));
}

gboolean
news_outcome_has_texts (const NewsOutcome *outcome, NewsItemTexts *texts)
{
  const NewsQueryNode *node = outcome->node;

  if (roaring_bitmap_contains (outcome->sure, texts->item))
    return TRUE;
  if (!roaring_bitmap_contains (outcome->possible, texts->item))
    return FALSE;

  if (news_node_is_text (node))
    {
      for (guint i = 0; news_item_texts_get (texts, i) != NULL; i++)
        if (record_has (texts, i, node))
          return TRUE;
      return FALSE;
    }

  /* One true child decides an OR or a NOT, and one false child an AND. */
  for (guint i = 0; i < outcome->children->len; i++)
    if (news_outcome_has_texts (outcome->children->pdata[i], texts)
        == (node->kind != NEWS_NODE_AND))
      return node->kind == NEWS_NODE_OR;
  return node->kind != NEWS_NODE_OR;
}

gboolean
news_outcome_has (const NewsOutcome *outcome, NewsStore *store, guint32 item)
{
  g_auto (NewsItemTexts) texts = { store, item };
  gboolean has = news_outcome_has_texts (outcome, &texts);

  if (texts.error != NULL)
    news_db_fault (store, g_steal_pointer (&texts.error));
  return has;
}

NewsSet *
news_outcome_items (const NewsOutcome *outcome, NewsStore *store, GError **error)
{
  g_autoptr (NewsSet) unsure = roaring_bitmap_andnot (outcome->possible, outcome->sure);
  g_autoptr (NewsSet) items = roaring_bitmap_copy (outcome->sure);
  roaring_uint32_iterator_t each;

  for (roaring_init_iterator (unsure, &each); each.has_value;
       roaring_advance_uint32_iterator (&each))
    if (news_outcome_has (outcome, store, each.current_value))
      roaring_bitmap_add (items, each.current_value);
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}
