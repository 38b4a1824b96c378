#include "ingest/analyse/wording.h"

#define TITLE_WEIGHT 20.0f
#define LEAD_WEIGHT 8.0f  /* added at the first word of the body... */
#define LEAD_LENGTH 60.0f /* ...and halved after this many */
#define NEGATION_REACH 3
#define COMMON_RARITY 50
#define NAME_TOKENS 8
/* A lone Han character is read as a word only for one of these, or for a category. */
#define MEANINGFUL_FLAGS (NEWS_WORD_GOOD | NEWS_WORD_BAD | NEWS_WORD_NEGATES | NEWS_WORD_FIGURE)

/* The reading of one text. */
typedef struct
{
  NewsWording *wording;
  gboolean is_title;
  guint32 offset; /* of the text, in bytes */
  guint position; /* in words */
  guint negated_until;
} Reading;

static guint
find_slot (const NewsWording *wording, guint32 hash)
{
  guint slot = hash % G_N_ELEMENTS (wording->slots);
  while (wording->slots[slot] != 0 && wording->terms[wording->slots[slot] - 1].hash != hash)
    slot = (slot + 1) % G_N_ELEMENTS (wording->slots);
  return slot;
}

static inline void
add_term (Reading *reading, guint32 hash, const NewsWord *word, const NewsStem *first)
{
  NewsWording *wording = reading->wording;
  float weight = reading->is_title
                     ? TITLE_WEIGHT
                     : 1 + LEAD_WEIGHT * LEAD_LENGTH / (LEAD_LENGTH + reading->position);
  if (word->flags & (NEWS_WORD_GOOD | NEWS_WORD_BAD))
    {
      gboolean is_good = word->flags & NEWS_WORD_GOOD;
      if (reading->position >= reading->negated_until)
        *(is_good ? &wording->good : &wording->bad) += weight;
      else if (is_good)
        wording->bad += weight;
    }
  if (word->flags & NEWS_WORD_NEGATES)
    reading->negated_until = reading->position + 1 + NEGATION_REACH;
  if (word->flags & NEWS_WORD_EMPTY)
    return;

  guint slot = find_slot (wording, hash);
  if (wording->slots[slot] == 0)
    {
      wording->terms[wording->n_terms++] = (NewsWordUse){ hash, *word, .kind = first->kind };
      wording->slots[slot] = wording->n_terms;
    }
  NewsWordUse *term = &wording->terms[wording->slots[slot] - 1];
  term->mentions += weight;
  term->count++;
  term->capitals += first->is_capital && !first->after_break && !reading->is_title;
  term->in_title |= reading->is_title;
  term->in_lower_case |= !first->is_capital;
}

/* A negated word leans nowhere, nor does one whose capital shows it to be a name. */
static void
add_leaning (const Reading *reading, const NewsWord *word, const NewsStem *first)
{
  gboolean leans = reading->position >= reading->negated_until
                   && (!first->is_capital || first->after_break || reading->is_title);
  reading->wording->leanings[reading->wording->n_leanings++] =
      (NewsLeaning){ reading->offset + first->start, leans ? word->good : 0, leans ? word->bad : 0,
                     first->after_break };
}

/* The longest entry that begins with the first token, whose own entry is *@word. */
static guint
longest_match (const NewsStem *tokens, guint count, const NewsWord **word)
{
  guint length = 1;
  const NewsWord *run = *word;
  for (guint i = 1; i < count && (run->flags & NEWS_WORD_CONTINUES) && !tokens[i].after_break; i++)
    {
      run = news_vocabulary_find (news_hash_join (run->hash, tokens[i].hash));
      if (run->rarity != 0)
        {
          *word = run;
          length = i + 1;
        }
    }
  return length;
}

/* Fetches the entries that start at @token. Most Chinese words are pairs. */
static inline __attribute__ ((always_inline)) void
prefetch_entries (const NewsStem *token)
{
  guint32 hash = token->hash;

  NEWS_VOCABULARY_PREFETCH (hash);
  if (token->kind == NEWS_STEM_HAN)
    {
      hash = news_hash_join (hash, token[1].hash);
      NEWS_VOCABULARY_PREFETCH (hash);
    }
}

static void
read_terms (Reading *reading, const NewsStem *tokens, guint count)
{
  static const NewsWord unknown;
  NewsWording *wording = reading->wording;
  const NewsStem *leftover = NULL; /* the last token, if it was a Han character in no word */

  for (guint i = 0; i + 1 < count; i++)
    prefetch_entries (tokens + i);
  for (guint i = 0, length; i < count; i += length, reading->position++)
    {
      const NewsStem *token = &tokens[i];
      const NewsWord *single = news_vocabulary_find (token->hash), *word = single;
      length = longest_match (token, count - i, &word);
      if (token->after_break)
        reading->negated_until = 0;

      gboolean is_han = token->kind == NEWS_STEM_HAN;
      gboolean is_leftover = is_han && length == 1 && !(word->flags & NEWS_WORD_EMPTY);
      add_leaning (reading, is_han ? word : single, token);
      if (length > 1)
        add_term (reading, word->hash, word, token);
      if (!is_han)
        {
          add_term (reading, token->hash, single, token);
          wording->n_words += token->kind == NEWS_STEM_WORD;
          wording->n_known_words += single->rarity != 0 && single->rarity < COMMON_RARITY;
          length = 1;
        }
      else if (length == 1 && (word->cues[0].strength != 0 || (word->flags & MEANINGFUL_FLAGS)))
        add_term (reading, token->hash, word, token);
      if (is_leftover && leftover != NULL && !token->after_break)
        add_term (reading, news_hash_join (leftover->hash, token->hash), &unknown, token);
      leftover = is_leftover ? token : NULL;
      wording->n_han += is_han ? length : 0;
    }
}

void
news_wording_read (NewsWording *wording, const char *title, const char *body)
{
  memset (wording->slots, 0, sizeof wording->slots);
  wording->n_terms = wording->n_han = wording->n_words = wording->n_known_words =
      wording->n_leanings = 0;
  wording->good = wording->bad = 0;
  wording->n_title = news_stems_scan (title, wording->title, NEWS_TITLE_TOKENS);
  wording->n_body = news_stems_scan (body, wording->body, NEWS_BODY_TOKENS);
  read_terms (&(Reading){ wording, .is_title = TRUE }, wording->title, wording->n_title);
  read_terms (&(Reading){ wording, .offset = strlen (title ?: "") + 1 }, wording->body,
              wording->n_body);
}

void
news_wording_mark_names (NewsWording *wording, const GPtrArray *names)
{
  for (guint i = 0; wording->n_han > 0 && names != NULL && i < names->len; i++)
    {
      NewsStem tokens[NAME_TOKENS];
      guint count = news_stems_scan (names->pdata[i], tokens, NAME_TOKENS);
      for (guint first = 0; first < count; first++)
        for (guint32 hash = tokens[first].hash, last = first + 1; last < count; last++)
          {
            hash = news_hash_join (hash, tokens[last].hash);
            guint number = wording->slots[find_slot (wording, hash)];
            NewsWordUse *term = number != 0 ? &wording->terms[number - 1] : NULL;
            /* A common word further in, as in 中国地震局, is no name by itself. */
            if (term != NULL
                && (first == 0 || term->word.rarity == 0 || term->word.rarity >= COMMON_RARITY))
              term->in_name = TRUE;
          }
    }
}
