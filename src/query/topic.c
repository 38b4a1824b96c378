#include "query/topic.h"

#include "base/thesaurus.h"

#include <math.h>

#define MOST_WORDS 20
#define MOST_WORDINGS 128 /* of all words together */
#define MOST_RELATED 12
#define TOKENS_READ 1000 /* of each part of a story */
#define LONGEST_WORD 6   /* in Chinese characters */
#define TITLE_MENTIONS 2

/* An inverse document frequency from a rarity: a word of this rarity is in every story. */
#define LEAST_RARITY 2.3
#define LEAST_IDF 0.3
#define UNKNOWN_RARITY 6.5

/* A Chinese character alone says little. But two in a row that make no known word are often part
 * of a name, and the pair where two words meet shows that they stand together. */
#define CHARACTER_WEIGHT 0.6
#define LOOSE_PAIR_WEIGHT 0.4
#define JOINT_WEIGHT 0.3

/* A translation of one character is loose evidence with a long list, so it stands in only where a
 * topic has at most this many words to go by. */
#define FEW_WORDS 2

/* "central bank" counts beside its two words. */
#define PHRASE_WEIGHT 0.5

typedef struct
{
  char *folded;
  const NewsThesaurusWord *word; /* nullable */
  double kind_weight;
  double mentions;
} Mentioned;

static double
most_idf (const NewsThesaurusWord *word)
{
  double rarity = word != NULL ? news_thesaurus_rarity (word) : UNKNOWN_RARITY;

  return MAX (LEAST_IDF, (rarity - LEAST_RARITY) * G_LN10);
}

static double
weight_of (const Mentioned *mentioned)
{
  return mentioned->kind_weight * (1 + log (mentioned->mentions));
}

/* A word that cannot be translated is worth less of the little room that there is. */
static double
interest_of (const Mentioned *mentioned)
{
  return weight_of (mentioned) * MIN (most_idf (mentioned->word), mentioned->word != NULL ? 7 : 5);
}

static int
compare_interest (gconstpointer a, gconstpointer b)
{
  double first = interest_of (a), second = interest_of (b);

  return (first < second) - (first > second);
}

typedef struct
{
  GArray *words;      /* Mentioned */
  GHashTable *places; /* in @words, from 1, by a word's commonest spelling */
} Tally;

static void
count_word (Tally *tally, Mentioned mention)
{
  if (mention.word != NULL && news_thesaurus_rarity (mention.word) == 0)
    return;

  const char *key = mention.word != NULL ? news_thesaurus_forms (mention.word) : mention.folded;
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (tally->places, key));
  if (place != 0)
    {
      g_array_index (tally->words, Mentioned, place - 1).mentions += mention.mentions;
      return;
    }
  mention.folded = g_strdup (mention.folded);
  g_array_append_val (tally->words, mention);
  g_hash_table_insert (tally->places, g_strdup (key), GUINT_TO_POINTER (tally->words->len));
}

static gboolean
is_character (const char *folded)
{
  return (guchar) *folded >= 0x80 && *g_utf8_next_char (folded) == '\0';
}

static gboolean
is_telling (const NewsTextWord *word)
{
  return word->word != NULL && news_thesaurus_rarity (word->word) > 0;
}

/* The phrase that ends in word number @last, which may have one empty word inside it. */
static void
count_phrase (Tally *tally, const GArray *words, guint last, double mentions)
{
  const NewsTextWord *second = &g_array_index (words, NewsTextWord, last), *first = second - 1;

  if (last > 1 && first->word != NULL && !is_telling (first))
    first--;
  if (!is_telling (first) || !is_telling (second))
    return;

  g_autofree char *key = g_strjoin (" ", news_thesaurus_forms (first->word),
                                    news_thesaurus_forms (second->word), NULL);
  g_autofree char *written = g_strjoin (" ", first->folded, second->folded, NULL);
  const NewsThesaurusWord *phrase = news_thesaurus_find (key);
  if (phrase != NULL)
    count_word (tally, (Mentioned){ written, phrase, PHRASE_WEIGHT, mentions });
}

static void
count_text (Tally *tally, const char *text, double mentions)
{
  g_autoptr (GArray) words = news_thesaurus_read (text, TOKENS_READ);

  for (guint i = 0; i < words->len; i++)
    {
      const NewsTextWord *word = &g_array_index (words, NewsTextWord, i);
      gboolean is_alone = is_character (word->folded);

      count_word (tally, (Mentioned){ word->folded, word->word, is_alone ? CHARACTER_WEIGHT : 1,
                                      mentions });
      if (i > 0 && !word->joined)
        count_phrase (tally, words, i, mentions);
      if (!word->joined)
        continue;

      const char *before = word[-1].folded;
      g_autofree char *first = g_utf8_substring (word->folded, 0, 1);
      g_autofree char *pair = g_strconcat (g_utf8_prev_char (strchr (before, '\0')), first, NULL);
      double weight = is_alone && is_character (before) ? LOOSE_PAIR_WEIGHT : JOINT_WEIGHT;
      if (news_thesaurus_find (pair) == NULL)
        count_word (tally, (Mentioned){ pair, NULL, weight, mentions });
    }
}

static void
add_form (NewsTopicWording *wording, const char *folded)
{
  NewsScanner scanner = news_scanner (folded);
  NewsTerm term = 0, last = 0;
  guint count = 0;

  for (NewsToken token; news_scanner_next (&scanner, &token); last = token.term)
    {
      NewsTerm next = token.joined ? news_term_of_pair (last, token.term) : token.term;

      *(++count <= 2 ? &term : &wording->also) = next;
    }
  for (guint i = 0; i < wording->n_terms; i++)
    if (wording->terms[i] == term)
      return;
  if (term != 0)
    wording->terms[wording->n_terms++] = term;
}

/* Either of @written and @word may be NULL. */
static void
add_wording (NewsTopicWord *to, const char *written, const NewsThesaurusWord *word, double weight)
{
  NewsTopicWording wording = { .weight = weight };
  const char *first = written != NULL ? written : news_thesaurus_forms (word);
  const char *space = strchr (first, ' ');

  /* The index is asked for both words of a phrase, wherever they stand. The second inflects. */
  if (space != NULL)
    {
      g_autofree char *before = g_strndup (first, space - first);

      wording.also = news_term_of_word (before);
      written = space + 1;
      word = news_thesaurus_find (written);
    }
  if (written != NULL)
    add_form (&wording, written);
  for (const char *form = word != NULL ? news_thesaurus_forms (word) : "";
       *form != '\0' && wording.n_terms < NEWS_TOPIC_FORMS; form += strlen (form) + 1)
    add_form (&wording, form);
  g_array_append_val (to->wordings, wording);
}

static void
clear_topic_word (gpointer word)
{
  g_array_unref (((NewsTopicWord *) word)->wordings);
}

static GArray *
choose_words (const GArray *mentioned)
{
  const Mentioned *words = (const Mentioned *) mentioned->data;
  GArray *topic = g_array_new (FALSE, FALSE, sizeof (NewsTopicWord));

  g_array_set_clear_func (topic, clear_topic_word);
  for (guint i = 0; i < MIN (mentioned->len, MOST_WORDS); i++)
    {
      NewsTopicWord word = { weight_of (&words[i]), most_idf (words[i].word),
                             g_array_new (FALSE, FALSE, sizeof (NewsTopicWording)) };

      add_wording (&word, words[i].folded, words[i].word, 1);
      g_array_append_val (topic, word);
    }

  /* Every word gets its best translation before any gets its second. */
  for (guint round = 0, total = topic->len; round < MOST_RELATED; round++)
    {
      for (guint i = 0; i < topic->len && total < MOST_WORDINGS; i++)
        {
          double weight;
          const NewsThesaurusWord *other =
              words[i].word != NULL ? news_thesaurus_related (words[i].word, round, &weight) : NULL;

          if (other == NULL
              || (topic->len > FEW_WORDS && is_character (news_thesaurus_forms (other))))
            continue;
          add_wording (&g_array_index (topic, NewsTopicWord, i), NULL, other, weight);
          total++;
        }
    }
  return topic;
}

static GArray *
topic_of_parts (const char *title, const char *abstract, const char *body)
{
  g_autoptr (GArray) words = g_array_new (FALSE, FALSE, sizeof (Mentioned));
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Tally tally = { words, places };

  count_text (&tally, title, TITLE_MENTIONS);
  count_text (&tally, abstract, 1);
  count_text (&tally, body, 1);
  g_array_sort (words, compare_interest);

  GArray *topic = choose_words (words);
  for (guint i = 0; i < words->len; i++)
    g_free (g_array_index (words, Mentioned, i).folded);
  return topic;
}

GArray *
news_topic_of_text (const char *text)
{
  return topic_of_parts (NULL, NULL, text);
}

GArray *
news_topic_of_record (const NewsRecord *record)
{
  return topic_of_parts (record->found.title, record->found.abstract, record->body);
}

typedef struct
{
  const NewsTopicWording *wording;
  guint word;
} Wanted;

/* The term of the word at @token, or of the pair of characters that begins there. */
static NewsTerm
term_at (const NewsToken *token, const NewsToken *end)
{
  return token + 1 < end && token[1].joined ? news_term_of_pair (token->term, token[1].term)
                                            : token->term;
}

/* Returns: (nullable): the last token of @wording, whose first term is at @token. */
static const NewsToken *
end_of_wording (const NewsTopicWording *wording, const NewsToken *token, const NewsToken *end)
{
  if (wording->also == 0 || news_term_is_word (wording->also))
    return token + (term_at (token, end) != token->term);
  for (const NewsToken *at = token + 1; at < end && at->joined && at - token < LONGEST_WORD; at++)
    if (term_at (at, end) == wording->also)
      return at + 1;
  return NULL;
}

void
news_topic_find (const GArray *topic, const GArray *tokens, guint first_word, GArray *hits)
{
  g_autoptr (GHashTable) by_term =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);

  /* Backwards, so that a term counts for the most telling word that has it. */
  for (guint i = topic->len; i-- > 0;)
    {
      const GArray *wordings = g_array_index (topic, NewsTopicWord, i).wordings;

      for (guint j = wordings->len; j-- > 0;)
        {
          Wanted wanted = { &g_array_index (wordings, NewsTopicWording, j), first_word + i };

          for (guint k = 0; k < wanted.wording->n_terms; k++)
            g_hash_table_insert (by_term, (gpointer) &wanted.wording->terms[k],
                                 g_memdup2 (&wanted, sizeof wanted));
        }
    }

  const NewsToken *first = (const NewsToken *) tokens->data;
  for (guint i = 0; i < tokens->len; i++)
    {
      const NewsToken *token = first + i, *end = first + tokens->len;
      const Wanted *wanted = g_hash_table_lookup (by_term, &(NewsTerm){ term_at (token, end) });
      const NewsToken *last = wanted != NULL ? end_of_wording (wanted->wording, token, end) : NULL;

      /* A wording of one character counts inside a run too. */
      if (last == NULL && !news_term_is_word (token->term)
          && (wanted = g_hash_table_lookup (by_term, &token->term)) != NULL)
        last = token;
      if (last != NULL)
        g_array_append_vals (hits, &(NewsHit){ { token->start, last->end }, wanted->word }, 1);
    }
}
