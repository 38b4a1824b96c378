/* Names in Chinese text. Each stretch of characters is cut into the likeliest words (Viterbi over
 * word frequencies). Beside the listed words compete unlisted names, priced by their characters:
 * a surname with a given name, a transliteration, a stem with 县 or 河. A title or a verb of speech
 * beside one makes it cheaper. Costs are tenths of -ln (probability). */
#include "ingest/analyse/names/gazetteer.h"
#include "ingest/analyse/names/mention.h"

#define MAX_STRETCH 160 /* characters with no punctuation */
#define MAX_WORD 12
#define MAX_FOREIGN 9
#define LARGE_CITY 200   /* thousands */
#define MAX_BODY_WORDS 4 /* between a place and the 公司 that it is part of */
#define TRAITS ((1U << NEWS_WORD_COST_SHIFT) - 1)
#define PERSONAL_CUE (NEWS_WORD_TITLE | NEWS_WORD_ROLE | NEWS_WORD_CREDIT)

enum
{
  COST_UNKNOWN_CHARACTER = 150,
  COST_UNSEEN_IN_NAME = 112,
  COST_OWN_NAME = 90,
  COST_THREE_CHARACTERS = 58,
  COST_TWO_CHARACTERS = 76,
  COST_SURNAME_ALONE = 75,
  COST_LONG_SURNAME = 10,
  COST_FREQUENT_WORD = 92,
  COST_WORD_AS_NAME = 15,
  COST_FOREIGN = 72,
  COST_FOREIGN_STEP = 4,
  COST_PLACE = 45,
  GAIN_AFTER_TITLE = 36,
  GAIN_BEFORE_TITLE = 28,
  GAIN_BEFORE_SPEECH = 26,
  GAIN_AT_EDGE = 9,
  GAIN_IN_LIST = 14,
  GAIN_AT_DOT = 60,
  GAIN_AFTER_PLACE = 22,
};

typedef enum
{
  LISTED,
  NATIVE_NAME,
  FOREIGN_NAME,
  PLACE_NAME,
} Origin;

/* A character, with the best way to read the stretch up to it. */
typedef struct
{
  const char *text;
  const NewsCharacter *facts;
  gunichar folded;
  guint32 opens; /* the traits of the words that start here */
  guint32 words[MAX_WORD];
  guint8 n_words; /* by length; 0 where there is none */
  guint8 from;    /* where the best word that ends before this character starts */
  guint8 origin;
  guint32 traits;
  int cost;
} Cell;

typedef struct
{
  guint start;
  guint end;
  Origin origin;
  guint32 traits;
} Word;

typedef struct
{
  Cell cells[MAX_STRETCH + 1];
  guint length;
  gunichar before; /* the marks around the stretch */
  gunichar after;
  guint32 carried; /* the traits of the last word of the stretch before, across a space or colon */
  GHashTable *own;
  GArray *mentions;
} Reader;

static const NewsCharacter rare_character;

static gboolean
is_name_dot (gunichar mark)
{
  return mark == 0xb7 || mark == 0x2022 || mark == 0x30fb || mark == 0x2027;
}

static guint64
hash_of (const Reader *reader, guint start, guint end)
{
  guint64 hash = 0;

  for (guint i = start; i < end; i++)
    hash = news_name_hash_step (hash, reader->cells[i].folded);
  return hash;
}

static void
look_up_words (Reader *reader, guint start)
{
  Cell *cell = &reader->cells[start];
  guint64 hash = news_name_hash_step (0, cell->folded);
  guint32 word = cell->facts->word;
  guint limit = MIN (reader->length - start, MAX_WORD);

  cell->words[0] =
      word > TRAITS ? word : word | (guint32) COST_UNKNOWN_CHARACTER << NEWS_WORD_COST_SHIFT;
  cell->opens = word;
  for (cell->n_words = 1; cell->n_words < limit; cell->n_words++)
    {
      if (!(word & NEWS_WORD_PREFIX) && reader->own == NULL)
        break;
      hash = news_name_hash_step (hash, cell[cell->n_words].folded);
      word = word & NEWS_WORD_PREFIX ? news_word_traits (hash) : 0;
      if (reader->own != NULL && g_hash_table_contains (reader->own, &hash))
        word = (word & NEWS_WORD_PREFIX) | NEWS_WORD_PERSON
               | (guint32) COST_OWN_NAME << NEWS_WORD_COST_SHIFT;
      cell->words[cell->n_words] = word;
      cell->opens |= word;
    }
}

static inline void
offer (Reader *reader, guint start, guint end, int cost, Origin origin, guint32 traits)
{
  Cell *cell = &reader->cells[end];

  cost += reader->cells[start].cost;
  if (cost >= cell->cost)
    return;
  cell->cost = cost;
  cell->from = start;
  cell->origin = origin;
  cell->traits = traits;
}

static int
gain_at_mark (gunichar mark)
{
  return is_name_dot (mark) ? GAIN_AT_DOT : mark == 0x3001 ? GAIN_IN_LIST : GAIN_AT_EDGE;
}

static guint32
traits_before (const Reader *reader, guint start)
{
  return start > 0 ? reader->cells[start].traits : reader->carried;
}

static int
gain_before (const Reader *reader, guint start)
{
  guint32 traits = traits_before (reader, start);

  if (traits & PERSONAL_CUE)
    return GAIN_AFTER_TITLE;
  return start == 0                ? gain_at_mark (reader->before)
         : traits & NEWS_WORD_STOP ? GAIN_AT_EDGE / 2
                                   : 0;
}

static int
gain_after (const Reader *reader, guint end)
{
  guint32 opens = reader->cells[end].opens;

  if (end == reader->length)
    return gain_at_mark (reader->after);
  if (opens & NEWS_WORD_TITLE)
    return GAIN_BEFORE_TITLE;
  return opens & NEWS_WORD_SAYS                            ? GAIN_BEFORE_SPEECH
         : reader->cells[end].facts->word & NEWS_WORD_STOP ? GAIN_AT_EDGE
                                                           : 0;
}

static void
offer_person (Reader *reader, guint start, guint end, int cost, Origin origin)
{
  offer (reader, start, end, cost - gain_before (reader, start) - gain_after (reader, end), origin,
         NEWS_WORD_PERSON);
}

static int
cost_as (const Cell *cell, NewsCharacterPart part)
{
  if (cell->facts->word & NEWS_WORD_STOP)
    return COST_UNSEEN_IN_NAME + (cell->facts->costs[part] != 0 ? -10 : 30);
  return cell->facts->costs[part] != 0 ? cell->facts->costs[part] : COST_UNSEEN_IN_NAME;
}

static void
offer_given_names (Reader *reader, guint start, guint given, int cost)
{
  const Cell *cell = &reader->cells[given];

  if (given < reader->length && (cell->opens & NEWS_WORD_TITLE))
    offer_person (reader, start, given, cost + COST_SURNAME_ALONE, NATIVE_NAME);
  if (given + 1 <= reader->length)
    offer_person (reader, start, given + 1,
                  cost + COST_TWO_CHARACTERS + cost_as (cell, NEWS_AS_ONLY_GIVEN), NATIVE_NAME);
  if (given + 2 > reader->length)
    return;

  /* 高水平 and 李女士 only look like names. */
  guint32 word = cell->n_words > 1 ? cell->words[1] : 0;
  if ((word & NEWS_WORD_COMMON) && word >> NEWS_WORD_COST_SHIFT < COST_FREQUENT_WORD)
    cost += COST_WORD_AS_NAME;
  if (!(word & (NEWS_WORD_TITLE | NEWS_WORD_ROLE)))
    offer_person (reader, start, given + 2,
                  cost + COST_THREE_CHARACTERS + cost_as (cell, NEWS_AS_FIRST_GIVEN)
                      + cost_as (cell + 1, NEWS_AS_SECOND_GIVEN),
                  NATIVE_NAME);
}

static void
offer_foreign_names (Reader *reader, guint start)
{
  int cost = COST_FOREIGN + reader->cells[start].facts->costs[NEWS_AS_FOREIGN_START];

  if ((start == 0 && is_name_dot (reader->before))
      || (start + 1 == reader->length && is_name_dot (reader->after)))
    offer_person (reader, start, start + 1, cost, FOREIGN_NAME);
  for (guint last = start + 1; last < MIN (reader->length, start + MAX_FOREIGN); last++)
    {
      const guint8 *costs = reader->cells[last].facts->costs;

      if (costs[NEWS_AS_FOREIGN_END] == 0)
        return;
      offer_person (reader, start, last + 1, cost + costs[NEWS_AS_FOREIGN_END], FOREIGN_NAME);
      cost += cost_as (&reader->cells[last], NEWS_AS_FOREIGN_MIDDLE) + COST_FOREIGN_STEP;
    }
}

static void
offer_place_names (Reader *reader, guint start)
{
  guint32 before = traits_before (reader, start);
  int cost = COST_PLACE - (before & (NEWS_WORD_PLACE | NEWS_WORD_LOCATIVE) ? GAIN_AFTER_PLACE : 0);

  for (guint end = start + 1; end < MIN (reader->length, start + 4); end++)
    {
      guint32 ending = reader->cells[end].words[0];

      if (reader->cells[end - 1].facts->word & NEWS_WORD_STOP)
        return;
      cost += cost_as (&reader->cells[end - 1], NEWS_AS_PLACE);
      if (end > start + 1 && (ending & NEWS_WORD_FEATURE))
        offer (reader, start, end + 1, cost + (int) (ending >> NEWS_WORD_COST_SHIFT) / 2,
               PLACE_NAME, NEWS_WORD_PLACE);
    }
}

static void
offer_words (Reader *reader, guint start)
{
  const Cell *cell = &reader->cells[start];
  const guint8 *costs = cell->facts->costs;

  for (guint i = 0; i < cell->n_words; i++)
    {
      guint32 word = cell->words[i];
      int cost = (int) (word >> NEWS_WORD_COST_SHIFT);

      if (cost == 0)
        continue;
      if ((word & (NEWS_WORD_PERSON | NEWS_WORD_COMMON)) == NEWS_WORD_PERSON)
        offer_person (reader, start, start + i + 1, cost, LISTED);
      else if (word & TRAITS & ~(NEWS_WORD_SURNAME | NEWS_WORD_PREFIX) || i == 0)
        offer (reader, start, start + i + 1, cost, LISTED, word & TRAITS);
      if (word & NEWS_WORD_SURNAME)
        offer_given_names (reader, start, start + i + 1, 80 + COST_LONG_SURNAME);
    }
  if (costs[NEWS_AS_SURNAME] != 0)
    offer_given_names (reader, start, start + 1,
                       costs[NEWS_AS_SURNAME] + (cell->words[0] & NEWS_WORD_STOP ? 20 : 0));
  if (costs[NEWS_AS_FOREIGN_START] != 0)
    offer_foreign_names (reader, start);
  offer_place_names (reader, start);
}

static guint
cut_into_words (Reader *reader, Word *words)
{
  guint n_words = 0;

  /* The tables are far larger than the processor's cache. */
  for (guint i = 0; i + 1 < reader->length; i++)
    __builtin_prefetch (&NEWS_NAME_TABLES->words[news_slot_home (
        hash_of (reader, i, i + 2), G_N_ELEMENTS (NEWS_NAME_TABLES->words))]);
  for (guint i = 0; i < reader->length; i++)
    {
      look_up_words (reader, i);
      reader->cells[i + 1].cost = G_MAXINT;
    }
  reader->cells[0].cost = 0;
  for (guint i = 0; i < reader->length; i++)
    offer_words (reader, i);

  for (guint end = reader->length; end > 0; end = reader->cells[end].from)
    n_words++;
  for (guint end = reader->length, i = n_words; end > 0; end = reader->cells[end].from)
    words[--i] = (Word){ reader->cells[end].from, end, reader->cells[end].origin,
                         reader->cells[end].traits };
  words[n_words] = (Word){ reader->length, reader->length };
  return n_words;
}

static NewsMention *
add_mention (Reader *reader, NewsMentionKind kind, guint start, guint end)
{
  const char *text = reader->cells[start].text;
  NewsMention mention = { text, reader->cells[end].text - text, kind,
                          hash_of (reader, start, end) };

  g_array_append_val (reader->mentions, mention);
  return &g_array_index (reader->mentions, NewsMention, reader->mentions->len - 1);
}

/* 弗拉基米尔·普京 is one name, and so is 迪亚斯-卡内尔. */
static gboolean
continue_name (Reader *reader, const Word *word)
{
  GArray *mentions = reader->mentions;

  gboolean dashed = (reader->before == '-' || reader->before == 0x2014)
                    && (word->traits & NEWS_WORD_PERSON) && word->origin != NATIVE_NAME;

  if (word->start > 0 || !(dashed || is_name_dot (reader->before)) || mentions->len == 0)
    return FALSE;

  NewsMention *last = &g_array_index (mentions, NewsMention, mentions->len - 1);
  if (last->kind != NEWS_MENTION_PERSON
      || last->text + last->length != g_utf8_prev_char (reader->cells[0].text))
    return FALSE;
  last->length = reader->cells[word->end].text - last->text;
  last->hash = news_name_hash (0, last->text, last->length);
  last->sure = TRUE;
  return TRUE;
}

static void
add_person (Reader *reader, const Word *word)
{
  guint32 before = traits_before (reader, word->start);
  guint32 after = word[1].traits;

  if (continue_name (reader, word))
    return;

  NewsMention *mention = add_mention (reader, NEWS_MENTION_PERSON, word->start, word->end);
  mention->sure = (before & PERSONAL_CUE) || (after & (NEWS_WORD_TITLE | NEWS_WORD_SAYS));
  mention->credit =
      (before & NEWS_WORD_CREDIT) || ((after & NEWS_WORD_CREDIT) && word[1].end == reader->length);
  if (after & NEWS_WORD_TITLE)
    mention->with_title = hash_of (reader, word->start, word[1].end);

  /* 记者张三、李四 */
  if (word->start == 0 && reader->mentions->len > 1 && mention[-1].credit
      && mention->text - (mention[-1].text + mention[-1].length) <= 3 && reader->before != 0xff0c)
    mention->credit = TRUE;
}

/* 北京大学 and 中国人民银行 name no place, though they point to one. */
static gboolean
starts_organisation (const Word *word)
{
  for (guint i = 1; i <= MAX_BODY_WORDS && word[i].end > word[i].start; i++)
    {
      if (word[i].traits & NEWS_WORD_BODY)
        return TRUE;
      if (word[i].traits & (NEWS_WORD_STOP | NEWS_WORD_SAYS | NEWS_WORD_TITLE | NEWS_WORD_ROLE))
        return FALSE;
    }
  return FALSE;
}

/* 朝阳 is also the morning sun. */
static gboolean
reads_as_place (const Reader *reader, const Word *word)
{
  if (word->origin == FOREIGN_NAME)
    return (word[1].traits & NEWS_WORD_FEATURE)
           || ((traits_before (reader, word->start) & NEWS_WORD_LOCATIVE)
               && !(word[1].traits & (NEWS_WORD_TITLE | NEWS_WORD_SAYS)));
  if (!(word->traits & NEWS_WORD_PLACE))
    return FALSE;
  return !(word->traits & NEWS_WORD_COMMON) || (word[1].traits & NEWS_WORD_FEATURE)
         || (traits_before (reader, word->start) & (NEWS_WORD_PLACE | NEWS_WORD_LOCATIVE));
}

/* The lists hold many a small town that is also a surname. */
static gboolean
reads_as_person (const Reader *reader, const Word *word)
{
  guint32 place = *news_places_named (hash_of (reader, word->start, word->end));

  if (word[1].start == reader->length && is_name_dot (reader->after) && word->end - word->start > 2)
    return place == 0
           || (news_place (place)->parent != 0
               && !g_str_has_prefix (news_place_key (place), "China/"));
  if ((word->traits & NEWS_WORD_COMMON) || news_place (place)->thousands >= LARGE_CITY
      || (place != 0 && news_place (place)->parent == 0)
      || (reader->cells[word->end - 1].words[0] & NEWS_WORD_FEATURE)
      || reader->cells[word->start].facts->costs[NEWS_AS_FOREIGN_START] == 0
      || word->end - word->start < 3)
    return FALSE;
  return (traits_before (reader, word->start) & NEWS_WORD_TITLE)
         || (word[1].traits & NEWS_WORD_SAYS);
}

static const Word *
add_place (Reader *reader, const Word *word)
{
  const Word *last = word[1].traits & NEWS_WORD_FEATURE ? word + 1 : word;
  NewsMentionKind kind = starts_organisation (last) ? NEWS_MENTION_HINT : NEWS_MENTION_PLACE;
  NewsMention *mention = add_mention (reader, kind, word->start, last->end);

  if (*news_places_named (mention->hash) == 0)
    mention->hash = hash_of (reader, word->start, word->end);
  mention->sure = (reader->cells[last->end - 1].words[0] & NEWS_WORD_FEATURE)
                  || (traits_before (reader, word->start) & NEWS_WORD_LOCATIVE);
  return last;
}

/* In 中美, 访华 and 京津冀 single characters name places. */
static void
add_abbreviations (Reader *reader, const Word *word)
{
  for (guint i = word->start; i < word->end; i++)
    if (*news_places_named (hash_of (reader, i, i + 1)) != 0)
      add_mention (reader, word->traits & NEWS_WORD_PROPER ? NEWS_MENTION_HINT : NEWS_MENTION_PLACE,
                   i, i + 1);
}

static void
read_stretch (Reader *reader)
{
  Word words[MAX_STRETCH + 1];
  guint n_words = cut_into_words (reader, words);

  for (const Word *word = words; word < words + n_words; word++)
    {
      gboolean person = (word->traits & (NEWS_WORD_PERSON | NEWS_WORD_COMMON)) == NEWS_WORD_PERSON;

      if (word->traits & NEWS_WORD_DEMONYM)
        add_abbreviations (reader, word);
      else if (!person && !(word->traits & NEWS_WORD_PROPER) && continue_name (reader, word))
        continue;
      else if (word->origin == LISTED && (word->traits & NEWS_WORD_PLACE)
               && reads_as_person (reader, word))
        add_person (reader, word);
      else if (reads_as_place (reader, word))
        word = add_place (reader, word);
      else if (person && !(word[1].traits & NEWS_WORD_BODY))
        add_person (reader, word);
    }
  reader->carried = reader->after == ' ' || reader->after == ':' || reader->after == '/'
                        ? words[n_words - 1].traits
                        : 0;
}

/* A short name tends to swallow the character after it. If the text has 王伟 more often than
 * 王伟连, both are 王伟. */
static void
trim_stray_characters (NewsMention *first, const NewsMention *end)
{
  g_autoptr (GHashTable) counts = NULL;

  for (NewsMention *each = first; each < end; each++)
    if (each->kind == NEWS_MENTION_PERSON)
      {
        gpointer key = GSIZE_TO_POINTER (each->hash);

        counts = counts != NULL ? counts : g_hash_table_new (NULL, NULL);
        g_hash_table_insert (
            counts, key,
            GSIZE_TO_POINTER (GPOINTER_TO_SIZE (g_hash_table_lookup (counts, key)) + 1));
      }
  for (NewsMention *each = first; each < end; each++)
    if (each->kind == NEWS_MENTION_PERSON && each->length > 6
        && !(news_word_traits (each->hash) & NEWS_WORD_PERSON))
      {
        gsize length = g_utf8_prev_char (each->text + each->length) - each->text;
        guint64 shorter = news_name_hash (0, each->text, length);

        if (GPOINTER_TO_SIZE (g_hash_table_lookup (counts, GSIZE_TO_POINTER (shorter)))
            > GPOINTER_TO_SIZE (g_hash_table_lookup (counts, GSIZE_TO_POINTER (each->hash))))
          {
            each->length = length;
            each->hash = shorter;
          }
      }
}

void
news_find_chinese_names (const char *text, GHashTable *own, GArray *mentions)
{
  Reader reader;
  guint first = mentions->len;

  reader.length = reader.before = reader.carried = 0;
  reader.own = own;
  reader.mentions = mentions;
  for (const char *at = text;; at = g_utf8_next_char (at))
    {
      gunichar character = (guchar) *at < 0x80 ? (gunichar) *at : g_utf8_get_char (at);
      guint32 entry = news_fold_entry (character);
      gunichar folded =
          entry & NEWS_FOLD_EXPANDS ? character : character ^ (entry & NEWS_FOLD_VALUE);
      gboolean han = news_fold_entry_class (entry) == NEWS_CHAR_HAN;

      reader.cells[reader.length].text = at;
      if (reader.length > 0 && (!han || reader.length == MAX_STRETCH))
        {
          reader.after = folded;
          reader.cells[reader.length].opens = 0;
          read_stretch (&reader);
          reader.length = 0;
          reader.cells[0].text = at;
        }
      else if (!han && folded != ' ')
        reader.carried = 0;
      if (character == 0)
        break;
      if (!han)
        {
          reader.before = folded;
          continue;
        }

      Cell *cell = &reader.cells[reader.length++];
      cell->folded = folded;
      cell->facts = folded - NEWS_FIRST_HAN < NEWS_N_HAN
                        ? &NEWS_NAME_TABLES->characters[folded - NEWS_FIRST_HAN]
                        : &rare_character;
    }
  trim_stray_characters (&g_array_index (mentions, NewsMention, first),
                         &g_array_index (mentions, NewsMention, mentions->len));
}
