/* The tagger sees a few words at a time. Here the whole text has its say: the occurrences of a name
 * vote on its kind, a full name vouches for its short forms, and a name that was found once is
 * found wherever else it stands. */
#include "ingest/analyse/names/mentions.h"

#include "base/fold.h"
#include "ingest/analyse/names/tagger.h"

#define N_SLOTS 2048 /* for distinct names; half as many are pooled */
#define MAX_NAME_TOKENS 12

/* In ln of the odds. */
#define OWN_SHARE 0.3f /* of an occurrence's own odds, against the mean of all */
#define PART_OF_PERSON 4.0f
#define PART_OF_ORGANISATION 2.5f
#define LEAST_ODDS 0.3f
#define SURE_ODDS 2.0f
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
  gboolean chinese;
  gboolean foreign; /* in German, every noun has a capital */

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
  finder->tokens = g_array_new (FALSE, FALSE, sizeof (NewsToken));
  finder->spans = g_array_new (FALSE, FALSE, sizeof (NewsSpan));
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

static guint64
hash_of (const NewsToken *first, const NewsToken *last)
{
  return news_name_hash (0, first->text, news_token_end (last) - first->text);
}

static gboolean
is_text (const NewsToken *token, const char *text)
{
  return token->length == strlen (text)
         && g_ascii_strncasecmp (token->text, text, token->length) == 0;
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
add_spelling (NewsNameFinder *finder, const NewsToken *first, const NewsToken *last)
{
  guint64 hash = hash_of (first, last);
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
vouch (NewsNameFinder *finder, const NewsToken *first, const NewsToken *last, guint kind,
       float odds)
{
  Spelling *spelling = add_spelling (finder, first, last);

  if (spelling != NULL)
    spelling->vouched[kind] = MAX (spelling->vouched[kind], odds);
}

/* By how much @kind leads both the other kinds and being no name. */
static float
lead_of (const float *odds, guint kind)
{
  return odds[kind] - MAX (0, MAX (odds[(kind + 1) % 3], odds[(kind + 2) % 3]));
}

/* "Obama" after "Barack Obama", 普京 after 弗拉基米尔·普京, "Acme" after "Acme Tools Inc", and
 * the letters in "Farmers' Union (FU)". */
static void
vouch_for_parts (NewsNameFinder *finder, const NewsSpan *span)
{
  const NewsToken *first = span->first, *last = span->last, *part = last;

  if (first == last || lead_of (span->odds, span->kind) < 1)
    return;
  if (span->kind == NEWS_MENTION_PERSON)
    {
      while (part > first && news_token_end (part - 1) == part->text && !is_text (part - 1, "·"))
        part--;
      if (part > first)
        vouch (finder, part, last, span->kind, PART_OF_PERSON);
      if (part > first && !finder->chinese)
        vouch (finder, first, first, span->kind, PART_OF_PERSON / 2);
    }
  else if (span->kind == NEWS_MENTION_ORGANISATION && !finder->chinese)
    {
      if (!(first->traits & (NEWS_WORD_PLACE | NEWS_WORD_DEMONYM | NEWS_WORD_COMMON)))
        vouch (finder, first, first, span->kind, PART_OF_ORGANISATION);
      if (last > first + 1 && (last->traits & NEWS_WORD_BODY) && !(first->traits & NEWS_WORD_PLACE))
        vouch (finder, first, last - 1, span->kind, PART_OF_ORGANISATION);
      if (is_text (last + 1, "(") && is_text (last + 3, ")") && last[2].text[0] == first->text[0])
        vouch (finder, last + 2, last + 2, span->kind, 2 * PART_OF_ORGANISATION);
    }
}

static void
pool (NewsNameFinder *finder)
{
  finder->n_spellings = 0;
  memset (finder->slots, 0, sizeof finder->slots);
  memset (finder->starts, finder->own != NULL, sizeof finder->starts);
  for (guint i = 0; i < finder->spans->len; i++)
    {
      const NewsSpan *span = &g_array_index (finder->spans, NewsSpan, i);

      /* One character is a country here and a surname there. */
      Spelling *spelling = !finder->chinese || span->first != span->last
                               ? add_spelling (finder, span->first, span->last)
                               : NULL;
      if (spelling == NULL)
        continue;
      spelling->count++;
      for (guint kind = 0; kind < NEWS_N_NAME_KINDS; kind++)
        spelling->sums[kind] += span->odds[kind];
      vouch_for_parts (finder, span);
    }
}

static void
settle_kind (NewsSpan *span, const Spelling *spelling)
{
  for (guint kind = 0; spelling != NULL && kind < NEWS_N_NAME_KINDS; kind++)
    {
      float mean = spelling->sums[kind] / (float) MAX (spelling->count, 1);

      span->odds[kind] =
          OWN_SHARE * span->odds[kind] + (1 - OWN_SHARE) * mean + spelling->vouched[kind];
    }
  for (guint kind = 0; kind < NEWS_N_NAME_KINDS; kind++)
    if (span->odds[kind] > span->odds[span->kind])
      span->kind = kind;
}

/* The word before @token, past any space, colon or full stop. */
static const NewsToken *
word_before (const NewsToken *token)
{
  token--;
  if (token->length > 0 && (strchr (" :.", token->text[0]) != NULL || is_text (token, "：")))
    token--;
  while (token->phrase == 0 && token->length > 0 && token->keys[1] != 0)
    token--;
  return token;
}

/* 北京5月3日电 */
static gboolean
opens_dateline (const NewsToken *first)
{
  for (const NewsToken *token = first; token < first + MAX_NAME_TOKENS && token->length > 0;
       token++)
    if (is_text (token, "日") && (is_text (token + 1, "电") || is_text (token + 1, "讯")))
      return token[2].keys[1] == 0 || token[2].phrase > 0; /* not 日电影 */
  return FALSE;
}

static gboolean
is_credit (const NewsNameFinder *finder, const NewsSpan *span)
{
  const NewsToken *before = word_before (span->first), *after = span->last + 1;

  if ((before->traits & NEWS_WORD_CREDIT) || is_text (before, "/") || is_text (after, "/"))
    return TRUE;
  if (span->kind == NEWS_MENTION_ORGANISATION && finder->chinese && opens_dateline (after))
    return TRUE;
  if (span->kind == NEWS_MENTION_ORGANISATION)
    return (after->traits & NEWS_WORD_CREDIT) || is_text (before, "told") || is_text (before, "据")
           || (is_text (before, "(") && (is_text (after, ":") || is_text (after + 1, "-")));
  if (is_text (before, "by"))
    return before[-1].length == 0 || before[-1].text[0] == '\n'
           || (before[-1].traits & NEWS_WORD_CREDIT);
  if (finder->chinese && (after->traits & NEWS_WORD_CREDIT) && after->phrase == after->length)
    return TRUE;

  /* 记者张三、李四 */
  const NewsMention *end = &g_array_index (finder->mentions, NewsMention, finder->mentions->len);
  return finder->mentions->len > 0 && end[-1].credit && end[-1].kind == NEWS_MENTION_PERSON
         && (is_text (span->first - 1, "、") || is_text (span->first - 1, " ")
             || is_text (span->first - 1, "and"))
         && end[-1].text + end[-1].length == news_token_end (span->first - 2);
}

static guint64
word_hash (const NewsToken *token)
{
  return news_name_hash (0, token->text, token->phrase);
}

/* The name to look up for a place: "North Gaza" and 汶川县城 are not in the gazetteer themselves.
 * With a governor or a senator, Georgia, New York and Washington are states. */
static guint64
place_meant (const NewsSpan *span, guint64 hash)
{
  static const char *const of_states[] = { "state", "governor", "gov", "senator", "sen", "rep" };
  guint64 state = news_name_hash (hash, "state", strlen ("state"));

  for (gsize i = 0; i < G_N_ELEMENTS (of_states); i++)
    if (is_text (span->last + 1, of_states[i]) && *news_places_named (state) != 0)
      return state;
  if (*news_places_named (hash) != 0 || (news_word_traits (hash) & NEWS_WORD_PLACE))
    return hash;
  for (const NewsToken *token = span->first; token <= span->last; token++)
    if ((token->traits & (NEWS_WORD_PLACE | NEWS_WORD_COMMON)) == NEWS_WORD_PLACE
        && token->phrase > 0 && token->features[NEWS_FEATURE_SIZE] > 3)
      return word_hash (token);
  return hash;
}

static void
add_hint (NewsNameFinder *finder, const NewsToken *token, guint64 hash)
{
  NewsMention hint = { token->text, token->length, NEWS_MENTION_HINT, .hash = hash };

  g_array_append_val (finder->mentions, hint);
}

/* "French", 美军; and the large place in the name of a body. */
static void
add_hint_of_word (NewsNameFinder *finder, const NewsToken *token, gboolean in_body)
{
  guint32 other = NEWS_WORD_COMMON | NEWS_WORD_TEAM | NEWS_WORD_GIVEN | NEWS_WORD_SURNAME;

  if (token->phrase == 0)
    return;
  if (token->traits & NEWS_WORD_DEMONYM)
    add_hint (finder, token, finder->chinese ? token->keys[0] : word_hash (token));
  else if (in_body && (token->traits & NEWS_WORD_PLACE) && !(token->traits & other))
    add_hint (finder, token, word_hash (token));
}

static void
add_mention (NewsNameFinder *finder, const NewsSpan *span, guint64 hash)
{
  const NewsToken *first = span->first, *last = span->last, *before = word_before (first);
  NewsMention mention = { first->text, news_token_end (last) - first->text, span->kind,
                          .hash = hash, .ordinary = TRUE };

  mention.sure = lead_of (span->odds, span->kind) >= SURE_ODDS;
  mention.credit = span->kind != NEWS_MENTION_PLACE && is_credit (finder, span);
  for (const NewsToken *token = first; token <= last; token++)
    {
      mention.official |= (token->traits & NEWS_WORD_OFFICIAL) != 0;
      mention.ordinary &=
          token->phrase == 0
          || ((token->traits & (NEWS_WORD_COMMON | NEWS_WORD_STOP))
              && !(token->traits & NEWS_WORD_DEMONYM) && token->features[NEWS_FEATURE_SIZE] < 4);
    }
  if (finder->foreign && span->kind != NEWS_MENTION_PLACE)
    mention.sure &= (first->traits & NEWS_WORD_GIVEN) && (last->traits & NEWS_WORD_SURNAME);
  if (span->kind == NEWS_MENTION_PLACE)
    {
      mention.hash = place_meant (span, hash);
      mention.ordinary =
          finder->chinese && first != last && (news_word_traits (hash) & NEWS_WORD_COMMON);
    }
  else if (finder->chinese && (last[1].traits & NEWS_WORD_TITLE))
    mention.with_title = news_name_hash (hash, last[1].text, last[1].phrase);
  else if (before->traits & NEWS_WORD_TITLE)
    mention.with_title = hash_of (before, last);
  g_array_append_val (finder->mentions, mention);

  if (span->kind == NEWS_MENTION_PERSON || mention.credit)
    return;

  const NewsOrganisation *listed = news_organisation_named (hash);
  if (listed->country != 0)
    add_hint (finder, first, news_name_hash_string (news_place_key (listed->country)));
  for (const NewsToken *token = first;
       span->kind == NEWS_MENTION_ORGANISATION && listed->names == 0 && token <= last; token++)
    add_hint_of_word (finder, token, TRUE);
}

/* The longest name that starts at @first and that is the user's own, or else has been found
 * elsewhere and ends before @limit. Returns: a span with no tokens if there is none. */
static NewsSpan
known_name_at (NewsNameFinder *finder, const NewsToken *first, const NewsToken *limit)
{
  NewsSpan own = { 0 }, found = { 0 };
  gboolean starts = finder->chinese || g_unichar_isupper (g_utf8_get_char (first->text));
  guint64 hash = 0;

  if (!starts || news_name_hash (0, first->text, first->length) == 0)
    return found;
  for (const NewsToken *last = first;
       last < first + MAX_NAME_TOKENS && last->length > 0 && last->text[0] != '\n'; last++)
    {
      guint64 longer = news_name_hash (hash, last->text, last->length);
      const Spelling *spelling = last < limit ? spelling_with (finder, longer) : NULL;

      if (longer == hash)
        continue;
      hash = longer;
      if (finder->own != NULL && g_hash_table_contains (finder->own, &hash))
        own = (NewsSpan){ first, last, NEWS_MENTION_PERSON, { CERTAIN_ODDS } };
      else if (spelling != NULL && first->phrase > 0 && (!finder->chinese || last > first)
               && first->text + first->phrase <= news_token_end (last)
               && (last > first || !(first->traits & (NEWS_WORD_COMMON | NEWS_WORD_STOP))))
        found = (NewsSpan){ first, last };
    }
  return own.first != NULL ? own : found;
}

/* A listed full name is right, whatever the tagger makes of its words. "Pope" is still a title. */
static NewsSpan
listed_person_at (const NewsToken *first)
{
  const NewsToken *last = first;

  if (news_word_traits (first->keys[0]) & NEWS_WORD_TITLE)
    return (NewsSpan){ 0 };
  while (last[1].length > 0 && last[1].text < first->text + first->phrase)
    last++;
  return (NewsSpan){ first, last, NEWS_MENTION_PERSON, { CERTAIN_ODDS } };
}

/* Where the tagger saw no name, "WHO" and "London" still are names. */
static NewsSpan
listed_word_at (const NewsToken *token)
{
  guint32 other = NEWS_WORD_COMMON | NEWS_WORD_DEMONYM;

  if (token->phrase != token->length || !g_ascii_isupper (token->text[0]))
    return (NewsSpan){ 0 };
  if ((token->traits & NEWS_WORD_ORGANISATION) && g_ascii_isupper (token->text[1])
      && (g_ascii_islower (token[-1].text[0]) || g_ascii_islower (token[1].text[0])))
    return (NewsSpan){ token, token, NEWS_MENTION_ORGANISATION, { 0, 0, SURE_ODDS } };
  if (token->features[NEWS_FEATURE_SIZE] >= 5 && !(token->traits & other)
      && token[1].text[0] == '-')
    return (NewsSpan){ token, token, NEWS_MENTION_PLACE, { 0, SURE_ODDS, 0 } };
  return (NewsSpan){ 0 };
}

static void
add_mentions (NewsNameFinder *finder)
{
  const NewsToken *token = &g_array_index (finder->tokens, NewsToken, NEWS_TOKEN_MARGIN);
  const NewsToken *end = token + finder->tokens->len - 2 * NEWS_TOKEN_MARGIN;
  guint next = 0;

  for (; token < end; token++)
    {
      const NewsSpan *spans = (gconstpointer) finder->spans->data;
      NewsSpan span = { 0 };

      while (next < finder->spans->len && spans[next].first < token)
        next++;

      const NewsToken *limit = next < finder->spans->len ? spans[next].first : end;
      if (finder->starts[token->keys[0] % N_SLOTS] && (token < limit || finder->own != NULL))
        span = known_name_at (finder, token, limit);
      if (span.first == NULL && !finder->chinese && token->phrase > token->length
          && (token->traits & NEWS_WORD_PERSON))
        span = listed_person_at (token);
      if (token == limit && (span.first == NULL || span.last < spans[next].last))
        span = spans[next];
      if (span.first == NULL && !finder->chinese)
        span = listed_word_at (token);
      if (span.first == NULL)
        {
          add_hint_of_word (finder, token, FALSE);
          continue;
        }

      guint64 hash = hash_of (span.first, span.last);
      settle_kind (&span, spelling_with (finder, hash));
      if (span.odds[span.kind] >= LEAST_ODDS && hash != 0)
        add_mention (finder, &span, hash);
      token = span.last;
    }
}

static gboolean
is_foreign (const GArray *tokens)
{
  guint english = 0, others = 0;

  for (guint i = 0; i < tokens->len; i++)
    {
      const NewsToken *token = &g_array_index (tokens, NewsToken, i);

      if (token->phrase > 1 && g_ascii_islower (token->text[0]))
        *(token->traits & (NEWS_WORD_COMMON | NEWS_WORD_STOP) ? &english : &others) += 1;
    }
  return others > 4 && others > english;
}

static void
find_in (NewsNameFinder *finder, const char *text, gboolean chinese)
{
  (chinese ? news_chinese_tokens : news_english_tokens) (text, finder->tokens);
  finder->chinese = chinese;
  finder->foreign = !chinese && is_foreign (finder->tokens);
  news_tagger_run (finder->tagger,
                   chinese ? &news_embedded_tagger_zh_bin : &news_embedded_tagger_en_bin,
                   finder->tokens, finder->spans);
  pool (finder);
  add_mentions (finder);
}

static int
earlier_first (gconstpointer first, gconstpointer second)
{
  const NewsMention *a = first, *b = second;

  return (a->text > b->text) - (a->text < b->text);
}

void
news_name_finder_find (NewsNameFinder *finder, const char *text, const char *language,
                       GArray *mentions)
{
  gsize spaces = 0, han = 0;

  for (const char *at = text; *at != '\0'; at++)
    {
      spaces += *at == ' ';
      han += (guchar) (*at - 0xe4) < 6; /* the first bytes of U+4000 to U+9FFF */
    }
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
