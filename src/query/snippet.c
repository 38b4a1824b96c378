/* A snippet is the stretch of text with the most of the query's words, cut at tokens. */
#include "base/cues.h"
#include "base/furniture.h"
#include "db/memo.h"
#include "query/topic.h"
#include "query/translate.h"

#define SNIPPET_BYTES 200
#define LEAD_BYTES 50 /* before the first hit */
#define ELLIPSIS "…"

/* The best stretch is chosen among this many hits of each pattern. */
#define MAX_HITS 200

/* Choosing it is quadratic in the hits that lie close, and a query may repeat a word 500 times. */
#define MAX_HITS_AT_TOKEN 3

/* What an item is wanted for in one part of its text. A name's translations share its number. */
typedef struct
{
  GArray *patterns;  /* NumberedPattern */
  GArray *topic;     /* nullable: that of the first `about:` */
  guint topic_start; /* the number of its first word */
  guint count;
} Wanted;

typedef struct
{
  const NewsPattern *pattern;
  guint number;
} NumberedPattern;

static void
add_pattern (Wanted *wanted, const NewsPattern *pattern)
{
  g_array_append_vals (wanted->patterns, &(NumberedPattern){ pattern, wanted->count }, 1);
}

/* Leaves out the words that are confined to @other_part. */
static void
collect_patterns (const NewsQueryNode *node, NewsQueryNodeKind other_part, GHashTable *translations,
                  Wanted *wanted)
{
  const GPtrArray *others = translations != NULL ? g_hash_table_lookup (translations, node) : NULL;

  if ((news_node_is_text (node) || others != NULL) && node->kind != other_part)
    {
      add_pattern (wanted, node->pattern);
      for (guint i = 0; others != NULL && i < others->len; i++)
        add_pattern (wanted, others->pdata[i]);
      wanted->count++;
      if (others != NULL)
        return;
    }
  if (node->kind == NEWS_NODE_ABOUT && wanted->topic == NULL)
    {
      wanted->topic = news_topic_of_text (node->value);
      wanted->topic_start = wanted->count;
      wanted->count += wanted->topic->len;
    }
  for (guint i = 0; node->kind != NEWS_NODE_NOT && i < node->children->len; i++)
    collect_patterns (node->children->pdata[i], other_part, translations, wanted);
}

static Wanted
wanted_by (const NewsQuery *query, NewsQueryNodeKind other_part, GHashTable *translations)
{
  Wanted wanted = { g_array_new (FALSE, FALSE, sizeof (NumberedPattern)) };

  collect_patterns (query->root, other_part, translations, &wanted);
  return wanted;
}

static void
clear_wanted (Wanted *wanted)
{
  g_clear_pointer (&wanted->patterns, g_array_unref);
  g_clear_pointer (&wanted->topic, g_array_unref);
}

/* What one query wants. A handle keeps that of its last, since hits come in rows. */
typedef struct
{
  GHashTable *translations;
  Wanted in_title;
  Wanted in_body;
} Marking;

static void
clear_marking (Marking *marking)
{
  g_clear_pointer (&marking->translations, g_hash_table_unref);
  clear_wanted (&marking->in_title);
  clear_wanted (&marking->in_body);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Marking, clear_marking)

static gpointer
create_marking (NewsStore *store G_GNUC_UNUSED)
{
  return g_new0 (Marking, 1);
}

static void
free_marking (gpointer marking)
{
  clear_marking (marking);
  g_free (marking);
}

/* Without a @store it fills @spare. */
static const Marking *
marking_of (NewsStore *store, const NewsQuery *query, Marking *spare)
{
  static const NewsMemo memo = { create_marking, free_marking };
  Marking *marking = store != NULL ? news_db_memo (store, &memo, query->serial) : spare;

  if (marking->in_title.patterns != NULL)
    return marking;

  marking->translations = store != NULL ? news_query_spellings (store, query) : NULL;
  marking->in_title = wanted_by (query, NEWS_NODE_ABSTRACT, marking->translations);
  marking->in_body = wanted_by (query, NEWS_NODE_TITLE, marking->translations);
  return marking;
}

static int
compare_hits (gconstpointer a, gconstpointer b)
{
  guint first = ((const NewsHit *) a)->range.start, second = ((const NewsHit *) b)->range.start;

  return (first > second) - (first < second);
}

static GArray *
find_hits (const Wanted *wanted, const char *text, const GArray *tokens)
{
  GArray *hits = g_array_new (FALSE, FALSE, sizeof (NewsHit));
  g_autofree guint8 *counts = g_new0 (guint8, tokens->len + 1);

  for (guint i = 0; i < wanted->patterns->len; i++)
    {
      const NumberedPattern *numbered = &g_array_index (wanted->patterns, NumberedPattern, i);
      const NewsPattern *pattern = numbered->pattern;
      guint most = hits->len + MAX_HITS;

      for (guint at = 0; hits->len < most && news_pattern_find (pattern, text, tokens, &at);
           at += pattern->n_slots)
        {
          const NewsToken *first = &g_array_index (tokens, NewsToken, at);
          NewsHit hit = { { first->start, first[pattern->n_slots - 1].end }, numbered->number };

          if (counts[at] == MAX_HITS_AT_TOKEN)
            continue;
          counts[at]++;
          g_array_append_val (hits, hit);
        }
    }
  if (wanted->topic != NULL)
    news_topic_find (wanted->topic, tokens, wanted->topic_start, hits);
  g_array_sort (hits, compare_hits);
  return hits;
}

typedef struct
{
  NewsRange first_hit;
  guint n_patterns;
} Stretch;

/* The earliest hit with the most different patterns close behind it; with none, the text's start.
 */
static Stretch
best_stretch (const GArray *hits)
{
  const NewsHit *all = (const NewsHit *) hits->data;
  Stretch best = { 0 };

  for (guint i = 0; i < hits->len; i++)
    {
      guint64 seen = (guint64) 1 << all[i].word % 64;

      for (guint j = i + 1;
           j < hits->len && all[j].range.end <= all[i].range.start + SNIPPET_BYTES - LEAD_BYTES;
           j++)
        seen |= (guint64) 1 << all[j].word % 64;
      guint n_patterns = __builtin_popcountll (seen);
      if (n_patterns > best.n_patterns)
        best = (Stretch){ all[i].range, n_patterns };
    }
  return best;
}

/* Scans @text into @tokens only until a stretch has every pattern, since none can be better. */
static GArray *
find_enough_hits (const Wanted *wanted, const char *text, GArray *tokens)
{
  for (NewsScanner scanner = news_scanner (text);;)
    {
      gboolean goes_on = news_scanner_extend (&scanner, tokens);
      g_autoptr (GArray) hits = find_hits (wanted, text, tokens);
      Stretch best = best_stretch (hits);

      if (!goes_on
          || (best.n_patterns == wanted->count
              && scanner.next - text > best.first_hit.start + SNIPPET_BYTES))
        return g_steal_pointer (&hits);
    }
}

static NewsRange
window_around (NewsRange hit, const GArray *tokens, guint length)
{
  NewsRange window = hit;

  for (guint i = 0; i < tokens->len; i++)
    {
      const NewsToken *token = &g_array_index (tokens, NewsToken, i);

      if (token->start + LEAD_BYTES >= hit.start)
        window.start = MIN (window.start, i > 0 ? token->start : 0);
      if (token->end <= window.start + SNIPPET_BYTES)
        window.end = MAX (window.end, token->end);
    }
  if (length <= window.start + SNIPPET_BYTES)
    window.end = length;
  return window;
}

/* Ranges that touch or overlap become one. */
static GArray *
ranges_in (const GArray *hits, NewsRange window, guint offset)
{
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (NewsRange));

  for (guint i = 0; i < hits->len; i++)
    {
      NewsRange hit = g_array_index (hits, NewsHit, i).range;
      NewsRange *last =
          ranges->len > 0 ? &g_array_index (ranges, NewsRange, ranges->len - 1) : NULL;

      if (hit.start < window.start || hit.end > window.end)
        continue;
      hit = (NewsRange){ hit.start - window.start + offset, hit.end - window.start + offset };
      if (last != NULL && hit.start <= last->end)
        last->end = MAX (last->end, hit.end);
      else
        g_array_append_val (ranges, hit);
    }
  return ranges;
}

static gint64
moment_at (GBytes *bytes, guint offset)
{
  gsize count;
  const NewsCue *cues = news_cues_view (bytes, &count);

  while (count > 0 && cues[count - 1].offset > offset)
    count--;
  return count > 0 ? (gint64) cues[count - 1].millisecond : -1;
}

/* Without a hit it takes the start of @text if @anyway, and else fails. */
static gboolean
cut_from (NewsSnippet *snippet, const Wanted *wanted, const char *text, GBytes *cues,
          gboolean anyway)
{
  text = text != NULL ? text : "";

  g_autoptr (GArray) tokens = g_array_new (FALSE, FALSE, sizeof (NewsToken));
  g_autoptr (GArray) hits = find_enough_hits (wanted, text, tokens);
  NewsRange hit = best_stretch (hits).first_hit;

  /* Furniture elsewhere in the text would only lose hits that were not chosen. */
  g_autofree char *news =
      (hits->len > 0 || anyway)
              && news_may_be_furniture (text, hit.start - MIN (hit.start, LEAD_BYTES),
                                        hit.end + SNIPPET_BYTES)
          ? news_without_furniture (text)
          : NULL;
  if (news != NULL)
    {
      g_array_unref (hits);
      hits = find_enough_hits (wanted, news, g_array_set_size (tokens, 0));
      hit = best_stretch (hits).first_hit;
    }
  if (hits->len == 0 && !anyway)
    return FALSE;

  NewsRange window = window_around (hit, tokens, strlen (text));
  const char *opening = window.start > 0 ? ELLIPSIS : "";

  snippet->text = g_strdup_printf ("%s%.*s%s", opening, (int) (window.end - window.start),
                                   text + window.start, text[window.end] != '\0' ? ELLIPSIS : "");
  g_strdelimit (snippet->text, "\n\t", ' ');
  snippet->hits = ranges_in (hits, window, strlen (opening));
  snippet->millisecond = moment_at (cues, hit.start);
  return TRUE;
}

static gboolean
cut_from_record (NewsSnippet *snippet, const Wanted *wanted, const NewsRecord *record)
{
  return cut_from (snippet, wanted, record->body, record->cues, FALSE)
         || cut_from (snippet, wanted, record->found.abstract, NULL, FALSE);
}

static gboolean
cut_from_copies (NewsSnippet *snippet, const Wanted *wanted, const GPtrArray *copies)
{
  for (guint i = 0; !snippet->in_copy && copies != NULL && i < copies->len; i++)
    {
      const NewsRecord *copy = ((const NewsVersion *) copies->pdata[i])->record;

      snippet->in_copy = cut_from_record (snippet, wanted, copy)
                         || cut_from (snippet, wanted, copy->found.title, NULL, FALSE);
    }
  return snippet->in_copy;
}

void
news_snippet_free (NewsSnippet *snippet)
{
  g_free (snippet->text);
  g_array_unref (snippet->hits);
  g_array_unref (snippet->title_hits);
  g_free (snippet);
}

NewsSnippet *
news_query_snippet (NewsStore *store, const NewsQuery *query, const NewsItem *item)
{
  NewsSnippet *snippet = g_new0 (NewsSnippet, 1);
  const NewsRecord *record = item->record;
  g_auto (Marking) spare = { 0 };
  const Marking *marking = marking_of (store, query, &spare);
  const Wanted *wanted = &marking->in_body;
  g_autoptr (GArray) tokens = news_tokens (record->found.title);
  g_autoptr (GArray) hits = find_hits (&marking->in_title, record->found.title, tokens);

  snippet->title_hits = ranges_in (hits, (NewsRange){ 0, G_MAXUINT }, 0);
  if (!cut_from_record (snippet, wanted, record)
      && (hits->len > 0 || !cut_from_copies (snippet, wanted, item->copies)))
    cut_from (snippet, wanted, record->found.abstract, NULL, TRUE);
  return snippet;
}

static guint
count_mentions (const Wanted *wanted, const char *text)
{
  g_autoptr (GArray) tokens = news_tokens (text);
  g_autoptr (GArray) hits = find_hits (wanted, text, tokens);
  g_autoptr (GArray) ranges = ranges_in (hits, (NewsRange){ 0, G_MAXUINT }, 0);

  return ranges->len;
}

guint
news_query_mentions (NewsStore *store, const NewsQuery *query, const NewsItem *item)
{
  const NewsRecord *record = item->record;
  const Marking *marking = marking_of (store, query, NULL);
  g_autofree char *news = news_without_furniture (record->body);

  return count_mentions (&marking->in_title, record->found.title)
         + count_mentions (&marking->in_body, news != NULL ? news : record->body);
}
