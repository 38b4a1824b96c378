/* The tagger sees a few words at a time. Here the whole text has its say: the occurrences of a name
 * vote on its kind, a full name vouches for its short forms, and a name that was found once is
 * found wherever else it stands. */
#include "ingest/analyse/names/mentions.h"

#include "base/fold.h"
#include "ingest/analyse/names/surroundings.h"

#define N_SLOTS 2048 /* for distinct names; half as many are pooled */
#define MAX_NAME_TOKENS 12
#define BYTE_BLOCK 32

/* In ln of the odds. */
#define OWN_SHARE 0.3f /* of an occurrence's own odds, against the mean of all */
#define PART_OF_PERSON 4.0f
#define PART_OF_ORGANISATION 2.5f
#define AMONG_CLUBS 2.0f
#define LEAST_ODDS 0.3f
#define LISTED_ODDS 4.0f
#define CERTAIN_ODDS 100.0f

/* All that the text says of one spelling. */
typedef struct
{
  guint64 hash;
  guint count;
  float sums[NEWS_N_NAME_KINDS];
  float vouched[NEWS_N_NAME_KINDS];
} Spelling;

struct NewsNameFinder
{
  GHashTable *own;
  NewsTagger *tagger;
  GArray *tokens;
  GArray *spans;
  GArray *mentions; /* borrowed */
  NewsNameLanguage language;

  Spelling spellings[N_SLOTS / 2];
  guint n_spellings;
  guint16 slots[N_SLOTS]; /* in spellings, from 1 */
  guint8 starts[N_SLOTS]; /* by the key of a first token: a spelling may start with it */
};

NewsNameFinder *
news_name_finder_new (GHashTable *own)
{
  NewsNameFinder *finder = g_new (NewsNameFinder, 1);

  finder->own = own;
  finder->tagger = news_tagger_new ();
  finder->tokens = g_array_new (FALSE, FALSE, sizeof (NewsNameToken));
  finder->spans = g_array_new (FALSE, FALSE, sizeof (NewsNameSpan));
  return finder;
}

void
news_name_finder_free (NewsNameFinder *finder)
{
  news_tagger_free (finder->tagger);
  g_array_unref (finder->tokens);
  g_array_unref (finder->spans);
  g_free (finder);
}

static gboolean
is_chinese (const NewsNameFinder *finder)
{
  return finder->language == NEWS_NAMES_IN_CHINESE;
}

static guint16 *
slot_of (NewsNameFinder *finder, guint64 hash)
{
  gsize at = hash % N_SLOTS;

  while (finder->slots[at] != 0 && finder->spellings[finder->slots[at] - 1].hash != hash)
    at = (at + 1) % N_SLOTS;
  return &finder->slots[at];
}

static const Spelling *
spelling_with (NewsNameFinder *finder, guint64 hash)
{
  guint16 slot = *slot_of (finder, hash);

  return slot != 0 ? &finder->spellings[slot - 1] : NULL;
}

/* Returns: NULL if there is no more room. */
static Spelling *
add_spelling (NewsNameFinder *finder, const NewsNameToken *first, const NewsNameToken *last)
{
  guint64 hash = news_tokens_hash (first, last);
  guint16 *slot = slot_of (finder, hash);

  if (*slot == 0 && finder->n_spellings < G_N_ELEMENTS (finder->spellings))
    {
      finder->spellings[finder->n_spellings++] = (Spelling){ hash };
      finder->starts[first->keys[0] % N_SLOTS] = TRUE;
      *slot = finder->n_spellings;
    }
  return *slot != 0 ? &finder->spellings[*slot - 1] : NULL;
}

static void
vouch (NewsNameFinder *finder, const NewsNameToken *first, const NewsNameToken *last, guint kind,
       float odds)
{
  Spelling *spelling = add_spelling (finder, first, last);

  if (spelling != NULL)
    spelling->vouched[kind] = MAX (spelling->vouched[kind], odds);
}

/* "Obama" after "Barack Obama", 普京 after 弗拉基米尔·普京, "Acme" after "Acme Tools Inc", and
 * the letters in "Farmers' Union (FU)". */
static void
vouch_for_parts (NewsNameFinder *finder, const NewsNameSpan *span)
{
  const NewsNameToken *first = span->first, *last = span->last, *part = last;

  if (first == last || news_span_lead (span) < 1)
    return;
  if (span->kind == NEWS_MENTION_PERSON)
    {
      while (part > first && news_token_end (part - 1) == part->text
             && !news_token_is (part - 1, "·"))
        part--;
      if (part > first)
        vouch (finder, part, last, span->kind, PART_OF_PERSON);
      if (part > first && !is_chinese (finder))
        vouch (finder, first, first, span->kind, PART_OF_PERSON / 2);
    }
  else if (span->kind == NEWS_MENTION_ORGANISATION && !is_chinese (finder))
    {
      if (!(first->traits & (NEWS_WORD_PLACE | NEWS_WORD_DEMONYM | NEWS_WORD_COMMON)))
        vouch (finder, first, first, span->kind, PART_OF_ORGANISATION);
      if (last > first + 1 && (last->traits & NEWS_WORD_BODY) && !(first->traits & NEWS_WORD_PLACE))
        vouch (finder, first, last - 1, span->kind, PART_OF_ORGANISATION);
      if (news_token_is (last + 1, "(") && news_token_is (last + 3, ")")
          && last[2].text[0] == first->text[0])
        vouch (finder, last + 2, last + 2, span->kind, 2 * PART_OF_ORGANISATION);
    }
}

/* If "Crawley" is a person, so is "John Crawley". */
static void
vouch_for_whole (NewsNameFinder *finder, const NewsNameSpan *span)
{
  if (span->last != span->first + 1 || span->kind == NEWS_MENTION_PERSON
      || (news_token_word_traits (span->last) & (NEWS_WORD_BODY | NEWS_WORD_FEATURE)))
    return;

  const Spelling *surname = spelling_with (finder, span->last->keys[0]);
  float odds = span->first->traits & NEWS_WORD_GIVEN ? PART_OF_PERSON / 2 : 0;
  if (surname != NULL && surname->sums[0] > MAX (surname->sums[1], surname->sums[2]))
    odds += PART_OF_PERSON;
  if (odds > 0)
    vouch (finder, span->first, span->last, NEWS_MENTION_PERSON, odds);
}

static void
pool (NewsNameFinder *finder)
{
  finder->n_spellings = 0;
  memset (finder->slots, 0, sizeof finder->slots);
  memset (finder->starts, finder->own != NULL, sizeof finder->starts);
  for (guint i = 0; i < finder->spans->len; i++)
    {
      const NewsNameSpan *span = &g_array_index (finder->spans, NewsNameSpan, i);

      /* One character is a country here and a surname there. */
      Spelling *spelling = !is_chinese (finder) || span->first != span->last
                               ? add_spelling (finder, span->first, span->last)
                               : NULL;
      if (spelling == NULL || span->settled)
        continue;
      spelling->count++;
      for (guint kind = 0; kind < NEWS_N_NAME_KINDS; kind++)
        spelling->sums[kind] += span->odds[kind];
      vouch_for_parts (finder, span);
    }
  for (guint i = 0; !is_chinese (finder) && i < finder->spans->len; i++)
    vouch_for_whole (finder, &g_array_index (finder->spans, NewsNameSpan, i));
}

/* A town or region with no "in" before it. */
static gboolean
is_bare_town (const NewsNameSpan *span)
{
  const NewsNameToken *first = span->first;
  guint size = first->features[NEWS_FEATURE_SIZE];

  return !span->settled && (first->traits & NEWS_WORD_PLACE) && size < 6
         && first->text + first->phrase == news_token_end (span->last)
         && !(first[-1].traits & NEWS_WORD_LOCATIVE) && !news_token_is (first - 1, "at");
}

/* In a report on sport, most towns are clubs. */
static void
favour_clubs (NewsNameFinder *finder)
{
  NewsNameSpan *spans = (gpointer) finder->spans->data, *end = spans + finder->spans->len;
  guint counts[NEWS_N_NAME_KINDS] = { 0 };

  for (NewsNameSpan *span = spans; span < end; span++)
    counts[span->kind] += is_bare_town (span);
  if (counts[NEWS_MENTION_ORGANISATION] < 2
      || 2 * counts[NEWS_MENTION_ORGANISATION] < counts[NEWS_MENTION_PLACE])
    return;
  for (NewsNameSpan *span = spans; span < end; span++)
    if (is_bare_town (span))
      span->odds[NEWS_MENTION_ORGANISATION] += AMONG_CLUBS;
}

static void
settle_kind (NewsNameSpan *span, const Spelling *spelling)
{
  for (guint kind = 0; spelling != NULL && !span->settled && kind < NEWS_N_NAME_KINDS; kind++)
    {
      float mean = spelling->sums[kind] / (float) MAX (spelling->count, 1);

      span->odds[kind] =
          OWN_SHARE * span->odds[kind] + (1 - OWN_SHARE) * mean + spelling->vouched[kind];
    }
  for (guint kind = 0; kind < NEWS_N_NAME_KINDS; kind++)
    if (span->odds[kind] > span->odds[span->kind])
      span->kind = kind;
}

static void
add_hint (NewsNameFinder *finder, const NewsNameToken *token, guint64 hash)
{
  NewsMention hint = { token->text, token->length, NEWS_MENTION_HINT, .hash = hash };

  g_array_append_val (finder->mentions, hint);
}

/* "French", 美军; and the large place in the name of a body. */
static inline void
add_hint_of_word (NewsNameFinder *finder, const NewsNameToken *token, gboolean in_body)
{
  guint32 other = NEWS_WORD_COMMON | NEWS_WORD_TEAM | NEWS_WORD_GIVEN | NEWS_WORD_SURNAME;

  if (!(token->traits & (NEWS_WORD_DEMONYM | NEWS_WORD_PLACE)) || token->phrase == 0)
    return;
  if (token->traits & NEWS_WORD_DEMONYM)
    add_hint (finder, token, is_chinese (finder) ? token->keys[0] : news_token_word_hash (token));
  else if (in_body && (token->traits & NEWS_WORD_PLACE) && !(token->traits & other))
    add_hint (finder, token, news_token_word_hash (token));
}

static void
add_mention (NewsNameFinder *finder, const NewsNameSpan *span, guint64 hash)
{
  const NewsNameToken *first = span->first, *last = span->last;
  const GArray *earlier = finder->mentions;
  NewsMention mention = news_mention_of_span (
      span, hash, finder->language,
      earlier->len > 0 ? &g_array_index (earlier, NewsMention, earlier->len - 1) : NULL);

  g_array_append_val (finder->mentions, mention);

  if (span->kind == NEWS_MENTION_PERSON || mention.credit)
    return;

  const NewsOrganisation *listed = news_organisation_named (hash);
  if (listed->country != 0)
    add_hint (finder, first, news_name_hash_string (news_place_key (listed->country)));
  for (const NewsNameToken *token = first;
       span->kind == NEWS_MENTION_ORGANISATION && listed->names == 0 && token <= last; token++)
    add_hint_of_word (finder, token, TRUE);
}

/* The longest name that starts at @first and that is the user's own, or else has been found
 * elsewhere and ends before @limit. Returns: a span with no tokens if there is none. */
static NewsNameSpan
known_name_at (NewsNameFinder *finder, const NewsNameToken *first, const NewsNameToken *limit)
{
  NewsNameSpan own = { 0 }, found = { 0 };
  gboolean starts = is_chinese (finder) || g_unichar_isupper (g_utf8_get_char (first->text));
  guint64 hash = 0;

  if (!starts || news_name_hash (0, first->text, first->length) == 0)
    return found;
  for (const NewsNameToken *last = first;
       last < first + MAX_NAME_TOKENS && last->length > 0 && last->text[0] != '\n'; last++)
    {
      guint64 longer = news_name_hash (hash, last->text, last->length);
      const Spelling *spelling = last < limit ? spelling_with (finder, longer) : NULL;

      if (longer == hash)
        continue;
      hash = longer;
      if (finder->own != NULL && g_hash_table_contains (finder->own, &hash))
        own = (NewsNameSpan){ first, last, NEWS_MENTION_PERSON, { CERTAIN_ODDS } };
      else if (spelling != NULL && first->phrase > 0 && (!is_chinese (finder) || last > first)
               && first->text + first->phrase <= news_token_end (last)
               && !g_ascii_islower (last->text[0])
               && (last > first || !(first->traits & (NEWS_WORD_COMMON | NEWS_WORD_STOP))))
        found = (NewsNameSpan){ first, last };
    }
  return own.first != NULL ? own : found;
}

/* The listed word or phrase that starts at @first. */
static NewsNameSpan
listed_span (const NewsNameToken *first, guint kind, float odds)
{
  NewsNameSpan span = { first, first, kind };

  while (span.last[1].length > 0 && span.last[1].text < first->text + first->phrase)
    span.last++;
  span.odds[kind] = odds;
  return span;
}

/* A listed full name is right, whatever the tagger makes of its words. "Pope" is still a title. */
static gboolean
starts_listed_person (const NewsNameToken *token)
{
  return token->phrase > token->length && (token->traits & NEWS_WORD_PERSON)
         && !(news_token_word_traits (token) & NEWS_WORD_TITLE);
}

/* Where the tagger saw no name, "WHO" and "London-based" still hold one. */
static NewsNameSpan
overlooked_name_at (const NewsNameToken *token, const NewsNameToken *limit)
{
  gboolean ordinary = token->traits & (NEWS_WORD_COMMON | NEWS_WORD_DEMONYM | NEWS_WORD_SURNAME);
  gboolean in_prose = g_ascii_islower (token[-1].text[0]) || g_ascii_islower (token[1].text[0]);
  NewsNameSpan span = { 0 };

  if (token->phrase == 0 || !g_ascii_isupper (token->text[0]))
    return span;
  if ((token->traits & NEWS_WORD_ORGANISATION) && in_prose
      && (!ordinary || g_ascii_isupper (token->text[1])))
    span = listed_span (token, NEWS_MENTION_ORGANISATION, LISTED_ODDS);
  else if (token->features[NEWS_FEATURE_SIZE] >= 5
           && !(token->traits & (NEWS_WORD_COMMON | NEWS_WORD_DEMONYM))
           && (in_prose || token[1].text[0] == '-') && !g_ascii_isupper (token[1].text[0]))
    span = listed_span (token, NEWS_MENTION_PLACE, LISTED_ODDS);
  return span.first != NULL && span.last < limit ? span : (NewsNameSpan){ 0 };
}

/* A short name tends to swallow the character after it. If the text has 王伟 more often than
 * 王伟连, both are 王伟. */
static gboolean
has_stray_character (NewsNameFinder *finder, const NewsNameSpan *span, guint64 hash)
{
  if (span->kind != NEWS_MENTION_PERSON || span->last != span->first + 2
      || span->odds[span->kind] >= CERTAIN_ODDS || (news_word_traits (hash) & NEWS_WORD_PERSON))
    return FALSE;

  const Spelling *whole = spelling_with (finder, hash);
  const Spelling *shorter = spelling_with (finder, news_tokens_hash (span->first, span->last - 1));
  return whole != NULL && shorter != NULL && shorter->count >= whole->count;
}

/* Pages run a link's text into the name: "Ted Cruz Rafael", in a text that goes on with "Cruz". */
static gboolean
has_stray_word (NewsNameFinder *finder, const NewsNameSpan *span)
{
  if (span->kind != NEWS_MENTION_PERSON || span->last != span->first + 2
      || !(span->last->traits & NEWS_WORD_GIVEN) || span->first[1].length < 2
      || (news_token_word_traits (span->first) & NEWS_WORD_TITLE))
    return FALSE;

  const Spelling *middle = spelling_with (finder, span->first[1].keys[0]);
  const Spelling *last = spelling_with (finder, span->last->keys[0]);
  return middle != NULL && middle->count > 0 && (last == NULL || last->count == 0);
}

/* An unknown capitalised word is as often a product, a festival or a foreign word as a name. */
static gboolean
is_likely (const NewsNameFinder *finder, const NewsNameSpan *span, guint64 hash,
           const Spelling *spelling)
{
  static const guint32 listed[] = { NEWS_WORD_PERSON, NEWS_WORD_PLACE, 0 };
  static const float least_alone[] = { 4, 4, 2 }, least[] = { 1, 2.5f, 2.8f };
  static const float least_in_chinese[] = { 1.7f, 2.5f, 0.8f };
  guint kind = span->kind;

  if ((news_word_traits (hash) & listed[kind])
      || (is_chinese (finder) && span->first == span->last))
    return span->odds[kind] >= LEAST_ODDS;
  if (is_chinese (finder))
    return span->odds[kind] >= least_in_chinese[kind];
  if (kind == NEWS_MENTION_PLACE && span->first == span->last
      && (span->first->traits & NEWS_WORD_COMMON))
    return FALSE; /* "the Kingdom" */
  if (spelling != NULL && spelling->vouched[kind] > 0)
    return span->odds[kind] >= least[kind];
  return span->odds[kind] >= (span->first == span->last ? least_alone : least)[kind];
}

static void
add_mentions (NewsNameFinder *finder)
{
  const NewsNameToken *token = &g_array_index (finder->tokens, NewsNameToken, NEWS_TOKEN_MARGIN);
  const NewsNameToken *end = token + finder->tokens->len - 2 * NEWS_TOKEN_MARGIN;
  guint next = 0;

  for (; token < end; token++)
    {
      const NewsNameSpan *spans = (gconstpointer) finder->spans->data;
      NewsNameSpan span = { 0 };

      while (next < finder->spans->len && spans[next].first < token)
        next++;

      const NewsNameToken *limit = next < finder->spans->len ? spans[next].first : end;
      if (finder->starts[token->keys[0] % N_SLOTS] && (token < limit || finder->own != NULL))
        span = known_name_at (finder, token, limit);
      if (span.first == NULL && !is_chinese (finder) && starts_listed_person (token))
        span = listed_span (token, NEWS_MENTION_PERSON, CERTAIN_ODDS);
      if (token == limit && (span.first == NULL || span.last < spans[next].last))
        span = spans[next];
      if (span.first == NULL && !is_chinese (finder))
        span = overlooked_name_at (token, limit);
      if (span.first == NULL)
        {
          add_hint_of_word (finder, token, FALSE);
          continue;
        }

      guint64 hash = news_tokens_hash (span.first, span.last);
      token = span.last;
      if (is_chinese (finder) ? has_stray_character (finder, &span, hash)
                              : has_stray_word (finder, &span))
        hash = news_tokens_hash (span.first, --span.last);

      const Spelling *spelling = spelling_with (finder, hash);
      settle_kind (&span, spelling);
      if (is_likely (finder, &span, hash, spelling) && hash != 0)
        add_mention (finder, &span, hash);
    }
}

static gboolean
is_foreign (const GArray *tokens)
{
  guint english = 0, others = 0;

  for (guint i = 0; i < tokens->len; i++)
    {
      const NewsNameToken *token = &g_array_index (tokens, NewsNameToken, i);

      if (token->phrase > 1 && g_ascii_islower (token->text[0]))
        *(token->traits & (NEWS_WORD_COMMON | NEWS_WORD_STOP) ? &english : &others) += 1;
    }
  return others > 4 && others > english;
}

static void
find_in (NewsNameFinder *finder, const char *text, gboolean chinese)
{
  (chinese ? news_chinese_tokens : news_english_tokens) (text, finder->tokens);
  if (chinese && finder->own == NULL) /* the user's names may be made of any words */
    news_chinese_drop_plain_clauses (finder->tokens);
  finder->language = chinese                       ? NEWS_NAMES_IN_CHINESE
                     : is_foreign (finder->tokens) ? NEWS_NAMES_IN_OTHER
                                                   : NEWS_NAMES_IN_ENGLISH;
  news_tagger_run (finder->tagger,
                   chinese ? &news_embedded_tagger_zh_bin : &news_embedded_tagger_en_bin,
                   finder->tokens, finder->spans);
  if (chinese)
    news_spans_mend_chinese (finder->spans);
  else
    {
      news_spans_mend_english (finder->spans);
      favour_clubs (finder);
    }
  pool (finder);
  add_mentions (finder);
}

static int
earlier_first (gconstpointer first, gconstpointer second)
{
  const NewsMention *a = first, *b = second;

  return (a->text > b->text) - (a->text < b->text);
}

/* In blocks of a fixed size, which the compiler turns into vector instructions. */
static gsize
count_bytes (const char *text, guchar least, guchar most)
{
  const char *end = text + strlen (text);
  gsize count = 0;

  for (; end - text >= BYTE_BLOCK; text += BYTE_BLOCK)
    {
      guint8 in_block = 0;

      for (int i = 0; i < BYTE_BLOCK; i++)
        in_block += (guchar) (text[i] - least) <= (guchar) (most - least);
      count += in_block;
    }
  for (; text < end; text++)
    count += (guchar) (*text - least) <= (guchar) (most - least);
  return count;
}

void
news_name_finder_find (NewsNameFinder *finder, const char *text, const char *language,
                       GArray *mentions)
{
  gsize spaces = count_bytes (text, ' ', ' ');
  gsize han = count_bytes (text, 0xe4, 0xe9); /* the first bytes of U+4000 to U+9FFF */

  finder->mentions = g_array_set_size (mentions, 0);
  if (han > 1 && g_strcmp0 (language, "ja") != 0)
    find_in (finder, text, TRUE);
  if (han > 0 && spaces * 3 <= han)
    return;

  /* In a text with both languages, each tagger has the names in its own script. */
  guint kept = 0;
  for (guint i = 0; i < mentions->len; i++)
    if (news_is_han (g_utf8_get_char (g_array_index (mentions, NewsMention, i).text)))
      g_array_index (mentions, NewsMention, kept++) = g_array_index (mentions, NewsMention, i);
  g_array_set_size (mentions, kept);
  find_in (finder, text, FALSE);
  if (kept > 0)
    g_array_sort (mentions, earlier_first);
}
