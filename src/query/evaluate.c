/* Three walks over the query. The first reads every word's lists. The second makes the sets, the
 * rarest words first, so that the others' lists are read only where items are left. The third
 * scores those. */
#include "query/evaluate.h"

#include "query/conditions.h"
#include "query/occurrences.h"
#include "query/proximity.h"
#include "query/translate.h"

/* A run of Chinese with fewer hits in the whole store is cut into words. */
#define ENOUGH_HITS 20

/* What looking for one pattern in one item's texts takes from the query's allowance. */
#define TEXT_COST 100

/* Reading one item's positions by itself takes as long as reading those of this many in a row. */
#define ITEMS_PER_CHECK 50
#define SAMPLE_ITEMS 128

typedef struct
{
  NewsStore *store;
  const NewsSet *universe;
  const NewsQueryFiling *filing; /* nullable */
  NewsScores *scores;
  guint page_size; /* 0 unless the query is one word or phrase, and so few hits are wanted */
  gboolean titles_only;
  GHashTable *translations;
  NewsLookupSource source; /* loaded for the first word */
  double rarity;           /* the sum over the words that are wanted */
} Evaluation;

/* Whether so many @candidates match that a page is filled sooner by checking the best one by one.
 */
static gboolean
is_worth_deferring (const NewsLookup *lookup, const NewsSet *candidates, guint64 page_size)
{
  guint64 count = roaring_bitmap_get_cardinality (candidates);
  roaring_uint32_iterator_t first = news_set_first (candidates);
  guint32 items[SAMPLE_ITEMS];

  if (page_size == 0 || count < page_size * ITEMS_PER_CHECK)
    return FALSE;

  g_autoptr (NewsSet) sample =
      roaring_bitmap_of_ptr (roaring_read_uint32_iterator (&first, items, SAMPLE_ITEMS), items);
  news_occurrences_keep (lookup, sample);
  return count * roaring_bitmap_get_cardinality (sample)
         > page_size * ITEMS_PER_CHECK * SAMPLE_ITEMS;
}

/* Narrows the @candidates of @lookup to those that may match. Returns: (transfer full): those that
 * surely do. */
static NewsSet *
confirm (const NewsLookup *lookup, NewsSet *candidates, guint page_size, gboolean *is_deferred)
{
  if (news_pattern_is_one_term (lookup->pattern))
    return news_lookup_matches (lookup, candidates);
  if (is_worth_deferring (lookup, candidates, page_size))
    {
      *is_deferred = TRUE;
      return roaring_bitmap_create ();
    }

  news_occurrences_keep (lookup, candidates);
  return news_occurrences_are_sure (lookup) ? roaring_bitmap_copy (candidates)
                                            : roaring_bitmap_create ();
}

/* Returns: (transfer full) (nullable): the visible items that have a run whole, if they are few. */
static NewsSet *
find_few (const NewsLookup *lookup)
{
  g_autoptr (NewsSet) visible = news_tagged_items (lookup->store, 0);
  g_autoptr (NewsSet) items = news_lookup_candidates (lookup, visible);

  news_occurrences_keep_first (lookup, items, ENOUGH_HITS);
  return roaring_bitmap_get_cardinality (items) < ENOUGH_HITS ? g_steal_pointer (&items) : NULL;
}

/* Likewise in the whole store, so that a query means the same in every part of it. @own is the
 * run's lookup in the query's segments, which mostly settles it. */
static NewsSet *
find_rare_run (Evaluation *evaluation, const NewsLookup *own)
{
  g_autoptr (NewsSet) in_part = find_few (own);

  if (in_part == NULL)
    return NULL;

  g_auto (NewsLookupSource) source = news_lookup_source (evaluation->store, NULL);
  if (source.segments->len == evaluation->source.segments->len)
    return g_steal_pointer (&in_part);

  gint64 allowance = source.allowance;
  g_autoptr (NewsLookup) lookup = news_lookup_new (&source, own->pattern, own->part);
  evaluation->source.allowance -= allowance - source.allowance;
  return find_few (lookup);
}

/* A name is as rare as its commonest spelling. */
static double
rarity_of (const NewsOutcome *outcome)
{
  double least = G_MAXDOUBLE;

  for (guint i = 0; i < outcome->lookups->len; i++)
    least = MIN (least, ((const NewsLookup *) outcome->lookups->pdata[i])->rarity);
  return least;
}

static void
look_up_text (Evaluation *evaluation, NewsOutcome *outcome, gboolean may_cut)
{
  const NewsQueryNode *node = outcome->node;
  GPtrArray *translations = g_hash_table_lookup (evaluation->translations, node);
  NewsTextPart part = evaluation->titles_only ? NEWS_TEXT_TITLE : news_node_part (node);

  if (evaluation->source.segments == NULL)
    evaluation->source = news_lookup_source (evaluation->store, evaluation->universe);

  g_autoptr (NewsLookup) own = news_lookup_new (&evaluation->source, node->pattern, part);
  if (may_cut && node->children->len > 0 && translations == NULL
      && evaluation->source.allowance >= 0
      && (outcome->uncut = find_rare_run (evaluation, own)) != NULL)
    {
      evaluation->page_size = 0;
      return;
    }

  outcome->lookups = g_ptr_array_new_with_free_func ((GDestroyNotify) news_lookup_free);
  g_ptr_array_add (outcome->lookups, g_steal_pointer (&own));
  for (guint i = 0; translations != NULL && i < translations->len; i++)
    g_ptr_array_add (outcome->lookups,
                     news_lookup_new (&evaluation->source, translations->pdata[i], part));
}

/* What is not @wanted adds no relevance. */
static NewsOutcome *
look_up (Evaluation *evaluation, const NewsQueryNode *node, gboolean wanted, gboolean may_cut)
{
  NewsOutcome *outcome = g_new0 (NewsOutcome, 1);

  outcome->node = node;
  outcome->children = g_ptr_array_new_with_free_func ((GDestroyNotify) news_outcome_free);
  if (news_node_is_topic (node))
    outcome->close_items = news_close_items (evaluation->store, node);
  if (news_node_is_text (node))
    look_up_text (evaluation, outcome, may_cut);
  if (outcome->lookups != NULL && wanted)
    evaluation->rarity += rarity_of (outcome);
  for (guint i = 0; outcome->lookups == NULL && i < node->children->len; i++)
    g_ptr_array_add (outcome->children, look_up (evaluation, node->children->pdata[i],
                                                 wanted && node->kind != NEWS_NODE_NOT,
                                                 may_cut && node->kind != NEWS_NODE_NEAR));
  return outcome;
}

/* Charges for the texts that @n_patterns may have to be looked for in, and adds the items of which
 * the index says nothing. */
static void
leave_to_texts (Evaluation *evaluation, NewsOutcome *outcome, guint n_patterns)
{
  evaluation->source.allowance -=
      (gint64) (TEXT_COST * roaring_bitmap_andnot_cardinality (outcome->possible, outcome->sure)
                * n_patterns);
  if (evaluation->filing == NULL)
    return;

  roaring_bitmap_or_inplace (outcome->possible, evaluation->filing->reworded);
  roaring_bitmap_andnot_inplace (outcome->sure, evaluation->filing->reworded);
}

static void
solve_text (Evaluation *evaluation, NewsOutcome *outcome, const NewsSet *within)
{
  outcome->sure = roaring_bitmap_create ();
  outcome->possible = roaring_bitmap_create ();
  for (guint i = 0; i < outcome->lookups->len; i++)
    {
      const NewsLookup *lookup = outcome->lookups->pdata[i];
      g_autoptr (NewsSet) candidates = news_lookup_candidates (lookup, within);
      g_autoptr (NewsSet) sure =
          confirm (lookup, candidates, evaluation->page_size, &outcome->is_deferred);

      roaring_bitmap_or_inplace (outcome->sure, sure);
      roaring_bitmap_or_inplace (outcome->possible, candidates);
    }
  leave_to_texts (evaluation, outcome, outcome->lookups->len);
}

static void
gather_lookups (const NewsOutcome *outcome, GPtrArray *lookups)
{
  if (outcome->lookups != NULL)
    g_ptr_array_extend (lookups, outcome->lookups, NULL, NULL);
  for (guint i = 0; outcome->node->kind != NEWS_NODE_NOT && i < outcome->children->len; i++)
    gather_lookups (outcome->children->pdata[i], lookups);
}

/* Returns: (transfer container): the NewsLookups of the words that @outcome wants. */
static GPtrArray *
operand_of (const NewsOutcome *outcome)
{
  GPtrArray *lookups = g_ptr_array_new ();

  gather_lookups (outcome, lookups);
  return lookups;
}

static gboolean
holds_for_all (const GPtrArray *lookups, gboolean (*test) (const NewsLookup *))
{
  for (guint i = 0; i < lookups->len; i++)
    if (!test (lookups->pdata[i]))
      return FALSE;
  return TRUE;
}

/* Narrows the items that have every operand. */
static void
solve_near (Evaluation *evaluation, NewsOutcome *outcome)
{
  g_autoptr (GPtrArray) all = operand_of (outcome);

  for (guint i = 1; i < outcome->children->len && holds_for_all (all, news_occurrences_are_known);
       i++)
    {
      const NewsOutcome *child = outcome->children->pdata[i];
      g_autoptr (GPtrArray) before = operand_of (outcome->children->pdata[i - 1]);
      g_autoptr (GPtrArray) own = operand_of (child);

      news_proximity_keep_near (outcome->possible, before, own, child->node->distance);
    }
  if (holds_for_all (all, news_occurrences_are_sure))
    roaring_bitmap_and_inplace (outcome->sure, outcome->possible);
  else
    roaring_bitmap_clear (outcome->sure);
  leave_to_texts (evaluation, outcome, all->len);
}

static void
combine (NewsOutcome *outcome, NewsOutcome *child)
{
  NewsQueryNodeKind kind = outcome->node->kind;
  void (*operation) (NewsSet *, const NewsSet *) = kind == NEWS_NODE_OR ? roaring_bitmap_or_inplace
                                                   : kind == NEWS_NODE_NOT
                                                       ? roaring_bitmap_andnot_inplace
                                                       : roaring_bitmap_and_inplace;

  operation (outcome->sure, kind == NEWS_NODE_NOT ? child->possible : child->sure);
  operation (outcome->possible, kind == NEWS_NODE_NOT ? child->sure : child->possible);
  if (roaring_bitmap_equals (child->sure, child->possible))
    {
      g_clear_pointer (&child->sure, roaring_bitmap_free);
      g_clear_pointer (&child->possible, roaring_bitmap_free);
    }
}

/* The order in which children are solved: conditions, words from the rarest, and last what may need
 * positions or rows, when the fewest items are left. */
static double
cost_of (const NewsOutcome *outcome)
{
  if (outcome->lookups == NULL)
    return outcome->children->len > 0 || outcome->node->kind >= NEWS_NODE_TONE ? 1 : 0;
  return news_pattern_is_one_term (outcome->node->pattern) ? 1 / (2 + rarity_of (outcome)) : 1;
}

static int
compare_costs (gconstpointer a, gconstpointer b)
{
  double first = cost_of (*(NewsOutcome *const *) a), second = cost_of (*(NewsOutcome *const *) b);

  return (first > second) - (first < second);
}

/* For a topic or a condition. */
static NewsSet *
items_meeting (const Evaluation *evaluation, const NewsOutcome *outcome, const NewsSet *within)
{
  const NewsQueryFiling *filing = evaluation->filing;

  if (outcome->close_items == NULL)
    return filing != NULL ? filing->meet (evaluation->store, outcome->node, filing->data)
                          : news_condition_items (evaluation->store, outcome->node, within);

  NewsSet *items = roaring_bitmap_create ();
  for (guint i = 0; i < outcome->close_items->len; i++)
    roaring_bitmap_add (items, g_array_index (outcome->close_items, NewsCloseItem, i).item);
  return items;
}

/* The sets are right for the items of @within, and may say anything of others. */
static void
solve (Evaluation *evaluation, NewsOutcome *outcome, const NewsSet *within)
{
  const NewsQueryNode *node = outcome->node;
  gboolean is_any = node->kind == NEWS_NODE_OR;

  if (outcome->lookups != NULL)
    {
      solve_text (evaluation, outcome, within);
      return;
    }
  if (node->kind > NEWS_NODE_NEAR && outcome->uncut == NULL)
    {
      outcome->sure = items_meeting (evaluation, outcome, within);
      outcome->possible = roaring_bitmap_copy (outcome->sure);
      return;
    }

  g_autoptr (GPtrArray) children = g_ptr_array_new ();
  g_ptr_array_extend (children, outcome->children, NULL, NULL);
  g_ptr_array_sort (children, compare_costs);
  outcome->sure = is_any ? roaring_bitmap_create () : roaring_bitmap_copy (within);
  outcome->possible = roaring_bitmap_copy (outcome->sure);
  for (guint i = 0; i < children->len; i++)
    {
      solve (evaluation, children->pdata[i], is_any ? within : outcome->possible);
      combine (outcome, children->pdata[i]);
    }
  if (node->kind == NEWS_NODE_NEAR)
    solve_near (evaluation, outcome);
}

/* The operands that every hit has, in the query's order. */
static void
gather_required (const NewsOutcome *outcome, GPtrArray *operands)
{
  NewsQueryNodeKind kind = outcome->node->kind;

  if (kind == NEWS_NODE_AND || kind == NEWS_NODE_NEAR || outcome->uncut != NULL)
    {
      for (guint i = 0; i < outcome->children->len; i++)
        gather_required (outcome->children->pdata[i], operands);
      return;
    }

  g_autoptr (GPtrArray) operand = operand_of (outcome);
  if (operand->len > 0)
    g_ptr_array_add (operands, g_steal_pointer (&operand));
}

static void
score_words (const Evaluation *evaluation, const NewsOutcome *outcome)
{
  for (guint i = 0; outcome->lookups != NULL && i < outcome->lookups->len; i++)
    news_scores_add (evaluation->scores, outcome->lookups->pdata[i],
                     NEWS_FULL_RELEVANCE * rarity_of (outcome) / evaluation->rarity);
  for (guint i = 0; outcome->node->kind != NEWS_NODE_NOT && i < outcome->children->len; i++)
    score_words (evaluation, outcome->children->pdata[i]);
}

static void
score (const Evaluation *evaluation, const NewsOutcome *root)
{
  g_autoptr (GPtrArray) operands =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  news_scores_begin (evaluation->scores, root->possible);
  if (evaluation->titles_only)
    evaluation->scores->unread =
        1 + NEWS_FULL_RELEVANCE * news_impact_weight (NEWS_IMPACT_TITLE - 1);
  score_words (evaluation, root);
  gather_required (root, operands);
  news_proximity_promise (evaluation->scores, operands);
}

static gboolean
is_affordable (const Evaluation *evaluation, GError **error)
{
  return news_db_ok (evaluation->store, error)
         && (evaluation->source.allowance >= 0
             || news_fail (
                 error, NEWS_ERROR_USAGE,
                 "The query is too broad: use fewer common words, or more letters before *"));
}

/* The word or phrase that, beside conditions, is all that a query asks for; or NULL. */
static const NewsQueryNode *
only_words (const NewsQueryNode *root)
{
  const NewsQueryNode *words = NULL;

  for (guint i = 0; i < root->children->len; i++)
    {
      const NewsQueryNode *node = root->children->pdata[i];

      if (node->kind == NEWS_NODE_WORDS && words == NULL)
        words = node;
      else if (!news_node_is_condition (node))
        return NULL;
    }
  return words;
}

static NewsOutcome *
evaluate (Evaluation *evaluation, const NewsQuery *query, GError **error)
{
  GHashTable *translations = news_query_translations (evaluation->store, query);
  const NewsQueryNode *only = only_words (query->root);

  evaluation->translations = translations;
  if (only == NULL)
    evaluation->page_size = 0;
  else if (evaluation->page_size > 0 && evaluation->scores != NULL)
    evaluation->titles_only = g_hash_table_size (translations) == 0 && only->children->len == 0
                              && news_pattern_is_one_term (only->pattern);

  g_autoptr (NewsOutcome) outcome = look_up (evaluation, query->root, TRUE, TRUE);
  outcome->segments = evaluation->source.segments;
  outcome->translations = translations;
  if (!is_affordable (evaluation, error))
    return NULL;

  /* The root is an AND, which starts from the universe, or an empty OR. */
  solve (evaluation, outcome, evaluation->universe);
  if (!is_affordable (evaluation, error))
    return NULL;
  if (evaluation->scores != NULL && evaluation->rarity > 0)
    score (evaluation, outcome);
  return g_steal_pointer (&outcome);
}

NewsOutcome *
news_evaluate (NewsStore *store, const NewsQuery *query, const NewsSet *within, NewsScores *scores,
               guint page_size, GError **error)
{
  g_autoptr (NewsSet) universe = news_tagged_items (store, 0);

  if (within != NULL)
    roaring_bitmap_and_inplace (universe, within);
  return evaluate (&(Evaluation){ store, universe, NULL, scores, page_size }, query, error);
}

NewsOutcome *
news_evaluate_as_filed (NewsStore *store, const NewsQuery *query, const NewsSet *universe,
                        const NewsQueryFiling *filing, GError **error)
{
  return evaluate (&(Evaluation){ store, universe, filing }, query, error);
}
