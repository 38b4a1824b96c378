/* Texts are compared as runs of tokens in which all figures look alike. That finds the same
 * wording; the figures in the same places and the headlines' subjects then tell a reprint or a
 * correction from another filling of the same form. Time is linear in the text. */
#include "ingest/compare/likeness.h"

#include "ingest/analyse/wording.h"

#include <stdlib.h>

#define TOKENS_MAX 20000
#define WORD_RUN 4
#define HAN_RUN 6
#define PAD HAN_RUN
#define FIGURE 1           /* what every figure looks like */
#define CONTEXT 2          /* tokens on each side that tell a figure's place */
#define BRIEF_WORDS 60     /* a shorter text is mostly form, and its headline is much of it */
#define BULLETIN_WORDS 100 /* the same, within one source */
#define FORM_WORDS 30
#define STUB_RATIO 4 /* a lead under its own headline is its own story */
#define NOTICE_WORDS 200
#define TRIMMED_WORDS 20
#define CREDIT_WORDS 8
#define VERBATIM_SHARE 0.96f
#define MONTH_DAYS 27
#define LEAD_TOKENS 48
#define SUBJECT_TOKENS 12 /* a story names its subject within these */
#define TOLL_REACH 3
#define CHANGES_MAX 64
#define CORRECTION_DAYS 3
#define HEADLINE_WORDS 3

/* Hashes, with 0 for a free slot. */
typedef struct
{
  guint32 *slots;
  guint32 mask;
} Set;

struct NewsLikenessText
{
  const NewsRecord *record;
  NewsStem title[NEWS_TITLE_TOKENS];
  guint n_title;
  NewsStem *tokens;
  guint32 *shapes; /* the tokens' hashes, but FIGURE for figures; padded on each side */
  guint count;
  guint words; /* two Han characters count as one */
  guint run;   /* tokens in a run */
  gboolean is_table;
  Set known; /* runs, figures, their places, and figures in their places */
};

static guint32 *
set_slot (const Set *set, guint32 hash)
{
  guint32 slot = hash & set->mask;
  while (set->slots[slot] != 0 && set->slots[slot] != hash)
    slot = (slot + 1) & set->mask;
  return &set->slots[slot];
}

static void
set_add (Set *set, guint32 hash)
{
  *set_slot (set, hash) = hash;
}

static gboolean
knows (const NewsLikenessText *text, guint32 hash)
{
  return *set_slot (&text->known, hash) != 0;
}

static guint32
hash_shapes (const guint32 *shapes, guint count)
{
  guint32 hash = 0;
  for (guint i = 0; i < count; i++)
    hash = hash * 0x01000193 + shapes[i];
  return news_hash_join (count, hash);
}

static guint
run_count (const NewsLikenessText *text)
{
  return text->count >= text->run ? text->count - text->run + 1 : MIN (text->count, 1);
}

static guint32
run_at (const NewsLikenessText *text, guint at)
{
  return hash_shapes (text->shapes + PAD + at, text->run);
}

static guint32
place_of (const NewsLikenessText *text, guint at, guint context)
{
  return hash_shapes (text->shapes + PAD + at - context, 2 * context + 1);
}

static gboolean
is_figure (const NewsStem *token)
{
  return token->kind == NEWS_STEM_NUMBER
         || (news_vocabulary_find (token->hash)->flags & NEWS_WORD_FIGURE);
}

static gboolean
has_figure_at (const NewsLikenessText *text, guint at)
{
  return text->shapes[PAD + at] == FIGURE;
}

NewsLikenessText *
news_likeness_text_new (const NewsRecord *record)
{
  const char *body = record->body       ? record->body
                     : record->abstract ? record->abstract
                                        : record->title;
  gsize capacity = MIN (body != NULL ? strlen (body) : 0, TOKENS_MAX);
  NewsLikenessText *text = g_new0 (NewsLikenessText, 1);
  text->record = record;
  text->n_title = news_stems_scan (record->title, text->title, NEWS_TITLE_TOKENS);
  text->tokens = g_new (NewsStem, capacity);
  text->count = news_stems_scan (body, text->tokens, capacity);

  guint figures = 0, halves = 0;
  text->shapes = g_new0 (guint32, text->count + 2 * PAD);
  for (guint i = 0; i < text->count; i++)
    {
      text->shapes[PAD + i] = is_figure (&text->tokens[i]) ? FIGURE : text->tokens[i].hash;
      figures += has_figure_at (text, i);
      halves += text->tokens[i].kind == NEWS_STEM_HAN ? 1 : 2;
    }
  text->words = halves / 2;
  text->run = halves < text->count * 3 / 2 ? HAN_RUN : WORD_RUN;
  text->is_table = news_wording_is_table (figures, text->count);

  text->known.mask = (2u << g_bit_storage (text->count + 4 * figures)) - 1;
  text->known.slots = g_new0 (guint32, text->known.mask + 1);
  for (guint i = 0; i < run_count (text); i++)
    set_add (&text->known, run_at (text, i));
  for (guint i = 0; i < text->count; i++)
    if (has_figure_at (text, i))
      {
        guint32 place = place_of (text, i, CONTEXT);
        set_add (&text->known, text->tokens[i].hash);
        set_add (&text->known, place_of (text, i, 1));
        set_add (&text->known, place);
        set_add (&text->known, news_hash_join (place, text->tokens[i].hash));
      }
  return text;
}

void
news_likeness_text_free (NewsLikenessText *text)
{
  g_free (text->tokens);
  g_free (text->shapes);
  g_free (text->known.slots);
  g_free (text);
}

/* The share of a text's tokens that lie in a run which another has too. */
typedef struct
{
  float whole;
  float core; /* leaving out what stands before the first such run and after the last: credits */
} Share;

static Share
share_held (const NewsLikenessText *text, const NewsLikenessText *other, guint limit)
{
  guint held = 0, first = 0, held_until = 0;
  limit = MIN (limit, text->count);
  for (guint i = 0; i < limit; i++)
    {
      if (i < run_count (text) && knows (other, run_at (text, i)))
        {
          first = held == 0 ? i : first;
          held_until = MIN (i + text->run, limit);
        }
      held += i < held_until;
    }
  if (held == 0)
    return (Share){ 0 };
  return (Share){ (float) held / limit, (float) held / (held_until - first) };
}

static gboolean
holds (const NewsStem *tokens, guint count, const NewsStem *name, guint length)
{
  for (guint i = 0; i + length <= count; i++)
    if (tokens[i].hash == name[0].hash && tokens[i + length - 1].hash == name[length - 1].hash)
      return TRUE;
  return FALSE;
}

/* In the headline, or in the first @reach tokens. */
static gboolean
mentions (const NewsLikenessText *text, guint reach, const NewsStem *name, guint length)
{
  return holds (text->title, text->n_title, name, length)
         || holds (text->tokens, MIN (text->count, reach), name, length);
}

/* Whether a word among the tokens has @flag. The Chinese ones are pairs. */
static gboolean
has_word (const NewsStem *tokens, guint count, NewsWordFlag flag)
{
  for (guint i = 0; i < count; i++)
    {
      guint32 hash = tokens[i].hash;
      if (tokens[i].kind == NEWS_STEM_HAN && i + 1 < count)
        hash = news_hash_join (hash, tokens[i + 1].hash);
      if (news_vocabulary_find (hash)->flags & flag)
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_toll (const NewsLikenessText *text, guint at)
{
  guint first = at - MIN (at, TOLL_REACH), end = MIN (at + TOLL_REACH + 1, text->count);
  return has_word (text->tokens + first, end - first, NEWS_WORD_TOLL);
}

static gboolean
speaks_of_correcting (const NewsLikenessText *text)
{
  return has_word (text->title, text->n_title, NEWS_WORD_CORRECTS)
         || has_word (text->tokens, text->count, NEWS_WORD_CORRECTS);
}

/* A figure in the headline of @text that @other never gives, or NULL. */
static const NewsStem *
own_headline_figure (const NewsLikenessText *text, const NewsLikenessText *other)
{
  for (const NewsStem *token = text->title; token < text->title + text->n_title; token++)
    if (token->kind == NEWS_STEM_NUMBER && !mentions (other, TOKENS_MAX, token, 1))
      return token;
  return NULL;
}

typedef struct
{
  guint same; /* distinct figures */
  guint changed;
  gboolean toll_changed;
} Figures;

static void
note_distinct (guint32 *seen, guint *count, guint32 hash)
{
  for (guint i = 0; i < MIN (*count, CHANGES_MAX); i++)
    if (seen[i] == hash)
      return;
  seen[MIN (*count, CHANGES_MAX - 1)] = hash;
  (*count)++;
}

/* Where the wording around a figure was touched too, only a value that is new counts. */
static gboolean
has_changed (const NewsLikenessText *text, guint at, const NewsLikenessText *other)
{
  guint32 place = place_of (text, at, CONTEXT), value = text->tokens[at].hash;
  if (knows (other, place))
    return !knows (other, news_hash_join (place, value));
  return text->tokens[at].kind == NEWS_STEM_NUMBER && knows (other, place_of (text, at, 1))
         && !knows (other, value);
}

/* Figures in passages that only one text has are neither the same nor changed. "One" and its like
 * are too often mere words to vouch for anything. */
static Figures
compare_figures (const NewsLikenessText *text, const NewsLikenessText *other)
{
  guint32 same[CHANGES_MAX], changed[CHANGES_MAX];
  Figures figures = { 0 };
  for (guint i = 0; i < text->count; i++)
    if (has_figure_at (text, i))
      {
        const NewsStem *token = &text->tokens[i];
        if (has_changed (text, i, other))
          {
            note_distinct (changed, &figures.changed, token->hash);
            figures.toll_changed |= is_toll (text, i);
          }
        else if (token->kind == NEWS_STEM_NUMBER && knows (other, place_of (text, i, CONTEXT)))
          note_distinct (same, &figures.same, token->hash);
      }
  const NewsStem *headlined = own_headline_figure (text, other);
  if (headlined != NULL && own_headline_figure (other, text) != NULL)
    note_distinct (changed, &figures.changed, headlined->hash);
  return figures;
}

/* Two texts under comparison. */
typedef struct
{
  const NewsLikenessText *shorter;
  const NewsLikenessText *longer;
  Share held; /* of the shorter */
  Figures figures;
  int days_apart; /* 0 if either is undated */
  gboolean one_source;
} Pair;

static gboolean
is_verbatim (const Pair *pair)
{
  return pair->held.core >= VERBATIM_SHARE && pair->figures.changed == 0;
}

/* In a table, or in another day's brief, the figures are the news, however many stay as they were.
 * Only a rising toll, or a story that says so, is a correction there. */
static gboolean
is_routine (const Pair *pair)
{
  Figures figures = pair->figures;
  gboolean is_next_brief =
      pair->days_apart > 0
      && pair->shorter->words < (pair->one_source ? BULLETIN_WORDS : BRIEF_WORDS);
  guint corrections = is_next_brief && !figures.toll_changed ? 0 : 1;
  return (is_next_brief || pair->shorter->is_table) && figures.changed > corrections
         && speaks_of_correcting (pair->shorter) == speaks_of_correcting (pair->longer);
}

/* Elsewhere one changed figure is a correction, if it comes soon. The later, the fewer may change;
 * and a notice that its own source repeats much later announces another occasion. */
static gboolean
is_another_edition (const Pair *pair)
{
  Figures figures = pair->figures;
  gboolean is_brief = pair->shorter->words < BRIEF_WORDS;
  if (pair->days_apart > CORRECTION_DAYS && pair->one_source)
    return !is_verbatim (pair) || pair->shorter->words < NOTICE_WORDS;
  if (pair->days_apart > CORRECTION_DAYS)
    return figures.changed * (is_brief || pair->days_apart > MONTH_DAYS ? CHANGES_MAX : 4)
           > figures.same;
  return is_routine (pair)
         || (figures.changed > 1
             && figures.changed * (pair->days_apart > 0 ? 2 : 1) > figures.same);
}

/* The length in tokens of the word at @at in the headline, or 0 if none that tells starts there. */
static guint
headline_word (const NewsLikenessText *text, guint at)
{
  const NewsStem *word = &text->title[at];
  if (word->kind == NEWS_STEM_HAN)
    return at + 1 < text->n_title && word[1].kind == NEWS_STEM_HAN && !word[1].after_break ? 2 : 0;
  return word->kind == NEWS_STEM_WORD
         && !(news_vocabulary_find (word->hash)->flags & (NEWS_WORD_EMPTY | NEWS_WORD_FIGURE));
}

/* Whether the headline of @text names something that @other does not mention within @reach tokens.
 * Headlines are freely rewritten, so it counts only if its own body does, or if @headline_suffices.
 */
static gboolean
has_own_subject (const NewsLikenessText *text, const NewsLikenessText *other, guint reach,
                 gboolean headline_suffices)
{
  for (guint i = 0; i < text->n_title; i++)
    {
      const NewsStem *name = &text->title[i];
      guint length = headline_word (text, i);
      if (length > 0 && !mentions (other, reach, name, length)
          && (headline_suffices || holds (text->tokens, MIN (text->count, reach), name, length)))
        return TRUE;
    }
  return FALSE;
}

/* The words of a headline, and how many of them another story has. */
typedef struct
{
  guint words;
  guint mentioned;
  guint in_body;
} Echo;

static Echo
echo_in (const NewsLikenessText *text, const NewsLikenessText *other)
{
  Echo echo = { 0 };
  for (guint i = 0; i < text->n_title; i++)
    {
      guint length = headline_word (text, i);
      if (length == 0)
        continue;
      echo.words++;
      echo.mentioned += mentions (other, TOKENS_MAX, &text->title[i], length);
      echo.in_body += holds (other->tokens, other->count, &text->title[i], length);
    }
  return echo;
}

static gboolean
is_borne_out (Echo echo)
{
  return echo.in_body * 3 >= echo.words;
}

static int
days_between (const NewsRecord *a, const NewsRecord *b)
{
  if (a->found.date.day == 0 || b->found.date.day == 0)
    return 0;
  return abs (news_day_to_count (a->found.date.day) - news_day_to_count (b->found.date.day));
}

static gboolean
is_one_source (const NewsRecord *a, const NewsRecord *b)
{
  return a->source != NULL && g_strcmp0 (a->source, b->source) == 0;
}

/* Whether it is one headline with a word replaced: "North district result" and "South…". */
static gboolean
fill_one_form (const NewsLikenessText *text, const NewsLikenessText *other)
{
  guint same = 0;
  for (guint i = 0; text->n_title == other->n_title && i < text->n_title; i++)
    same += text->title[i].hash == other->title[i].hash;
  return same * 2 > text->n_title;
}

gboolean
news_likeness_is_denied (const NewsLikenessText *text, const NewsLikenessText *other)
{
  Echo a = echo_in (text, other), b = echo_in (other, text);
  gboolean each_has_own_word = a.mentioned < a.words && b.mentioned < b.words;
  int days = days_between (text->record, other->record);
  if (!each_has_own_word)
    return days > CORRECTION_DAYS && own_headline_figure (text, other) != NULL
           && own_headline_figure (other, text) != NULL;
  if (days == 0)
    return MIN (a.words, b.words) >= HEADLINE_WORDS && a.mentioned + b.mentioned == 0;

  /* Another paper soon reprints a story in its own words, but one of the headlines is then about
   * the body. */
  return days > CORRECTION_DAYS || !(is_borne_out (a) || is_borne_out (b))
         || text->record->type != NEWS_TYPE_TEXT || is_one_source (text->record, other->record)
         || fill_one_form (text, other);
}

static gboolean
is_much_shorter (const Pair *pair)
{
  return pair->shorter->count * 3 < pair->longer->count * 2;
}

/* Wording alone is weak evidence within one source, whose house style and background paragraphs
 * recur, and between texts of very different lengths. The shorter of those is the trimmed form of
 * the longer only if it has the same lead; else it is a quotation, or one brief of a round-up. */
static gboolean
shares_wording (const Pair *pair, float threshold)
{
  const NewsLikenessText *shorter = pair->shorter, *longer = pair->longer;
  gboolean is_suspect = is_much_shorter (pair) || (pair->one_source && pair->days_apart > 0);
  if (pair->held.whole == 0 || pair->held.whole < threshold
      || (is_suspect && pair->held.core < (1 + threshold) / 2))
    return FALSE;
  return !is_much_shorter (pair)
         || (shorter->words >= TRIMMED_WORDS
             && share_held (longer, shorter, MIN (shorter->count, LEAD_TOKENS)).whole >= 0.5f);
}

static guint
count_subjects (const Pair *pair, guint reach, gboolean by_headlines)
{
  return has_own_subject (pair->shorter, pair->longer, reach, by_headlines)
         + has_own_subject (pair->longer, pair->shorter, reach, by_headlines);
}

static gboolean
has_two_subjects (const Pair *pair)
{
  gboolean by_headlines =
      pair->shorter->words < FORM_WORDS || pair->shorter->count * STUB_RATIO < pair->longer->count
      || (!is_verbatim (pair)
          && (pair->shorter->words < BRIEF_WORDS || (pair->one_source && pair->days_apart > 0)));
  /* In a form, one name more makes another story: "Acme Fund" and "Acme Ohio Fund". */
  if (pair->longer->words < FORM_WORDS && count_subjects (pair, TOKENS_MAX, FALSE) > 0)
    return TRUE;
  /* Twin notices may each mention the other's subject further down. */
  if (pair->one_source && pair->longer->words < NOTICE_WORDS
      && count_subjects (pair, SUBJECT_TOKENS, FALSE) == 2)
    return TRUE;
  /* A source that rewrites its story days later, under a new headline, has more news. */
  gboolean is_follow_up = pair->one_source && pair->days_apart > 1
                          && (pair->held.core < VERBATIM_SHARE || is_much_shorter (pair));
  return count_subjects (pair, TOKENS_MAX, by_headlines) >= (is_follow_up ? 1 : 2);
}

NewsLikeness
news_likeness (const NewsLikenessText *text, const NewsLikenessText *other, float threshold)
{
  const NewsLikenessText *shorter = text->count <= other->count ? text : other;
  const NewsLikenessText *longer = shorter == text ? other : text;
  Pair pair = { shorter,
                longer,
                share_held (shorter, longer, TOKENS_MAX),
                compare_figures (shorter, longer),
                days_between (text->record, other->record),
                is_one_source (text->record, other->record) };
  if (!shares_wording (&pair, threshold) || has_two_subjects (&pair))
    return (NewsLikeness){ NEWS_LIKENESS_NONE };
  if (is_another_edition (&pair))
    return (NewsLikeness){ NEWS_LIKENESS_EDITION };
  if (news_likeness_is_denied (text, other))
    return (NewsLikeness){ is_borne_out (echo_in (text, other)) ? NEWS_LIKENESS_NONE
                                                                : NEWS_LIKENESS_BOILERPLATE };

  /* A credit line or a tail of other matter does not make a text the full one. */
  gboolean is_full = longer == text && is_verbatim (&pair)
                     && longer->words >= shorter->words * 5 / 4 + CREDIT_WORDS;
  float closeness = pair.held.whole + (float) shorter->count / longer->count / 10
                    - (float) pair.figures.changed / (pair.figures.changed + pair.figures.same + 1);
  return (NewsLikeness){ NEWS_LIKENESS_COPY, closeness, is_full };
}
