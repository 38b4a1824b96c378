/* Each term keeps one label, by the majority vote of Boyer and Moore, so neither space nor time
 * depends on the number of categories. */
#include "ingest/compare/category-model.h"

#define USER_VOTES 3
#define UNLABELLED_DOUBT 0.7f /* how much an item with no label speaks against each */
#define LEAST_EVIDENCE 0.075f
#define EVIDENCE_AGAINST_LEXICON 0.15f

static void
vote (NewsTermTally *tally, guint16 label)
{
  if (tally->labelled == G_MAXUINT16)
    return;
  tally->labelled++;
  if (tally->lead == 0)
    tally->label = label;
  tally->lead += tally->label == label ? 1 : -1;
}

void
news_category_model_learn (NewsCandidates *candidates, const NewsFingerprint *print)
{
  gboolean is_labelled = print->label != 0 && print->label <= G_MAXUINT16;
  for (guint votes = print->by_user ? USER_VOTES : 1; votes > 0; votes--)
    for (guint i = 0; i < print->topic.count; i++)
      {
        guint32 term = news_topic_hash (print->topic.terms[i]);
        NewsTermTally *tally = news_candidates_count_term (candidates, term);
        if (tally != NULL && is_labelled)
          vote (tally, print->label);
      }
}

gint64
news_category_model_label (const NewsCandidates *candidates, const NewsTopic *topic,
                           float lexicon_margin)
{
  guint16 labels[NEWS_TOPIC_TERMS];
  float evidence[NEWS_TOPIC_TERMS];
  guint count = 0;
  gint64 best = 0;
  float most = LEAST_EVIDENCE + EVIDENCE_AGAINST_LEXICON * lexicon_margin;
  for (guint i = 0; i < topic->count; i++)
    {
      const NewsTermTally *tally =
          news_candidates_term (candidates, news_topic_hash (topic->terms[i]));
      if (tally == NULL || tally->lead == 0)
        continue;

      guint at = 0;
      while (at < count && labels[at] != tally->label)
        at++;
      if (at == count)
        {
          labels[count] = tally->label;
          evidence[count++] = 0;
        }
      float weight = news_topic_weight (topic->terms[i]);
      float unlabelled = tally->items - MIN (tally->items, tally->labelled);
      evidence[at] +=
          weight * weight * tally->lead / (1 + tally->labelled + UNLABELLED_DOUBT * unlabelled);
      if (evidence[at] > most)
        {
          most = evidence[at];
          best = labels[at];
        }
    }
  return best;
}
