/* Names in Chinese text. The text is read in stretches between punctuation; each is cut into words,
 * and the words beside a name decide whether it is a person, a place or part of an organisation. */
#include "ingest/analyse/names/chinese-words.h"
#include "ingest/analyse/names/gazetteer.h"
#include "ingest/analyse/names/mention.h"

#define LARGE_CITY 200   /* thousands */
#define USUAL_SURNAME 55 /* costs: about the commonest 50 surnames and 350 characters */
#define USUAL_GIVEN_NAME 70
#define MAX_BODY_WORDS 4 /* between a place and the 公司 that it is part of */

static const NewsCharacter rare_character;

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

/* A usual surname and given name where a subject stands: 李伟访问重庆. */
static gboolean
is_typical_subject (const Reader *reader, const Word *word)
{
  const Cell *cell = &reader->cells[word->start];
  guint length = word->end - word->start;
  guint surname = cell->facts->costs[NEWS_AS_SURNAME];

  if (surname == 0 || surname > USUAL_SURNAME || length < 2 || length > 3
      || (word->start > 0 && !(cell->traits & NEWS_WORD_STOP)))
    return FALSE;
  for (guint i = 1; i < length; i++)
    {
      guint given = cell[i].facts->costs[NEWS_AS_ONLY_GIVEN];

      if (given == 0 || given > USUAL_GIVEN_NAME)
        return FALSE;
    }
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
  mention->sure = (before & PERSONAL_CUE) || (after & (NEWS_WORD_TITLE | NEWS_WORD_SAYS))
                  || is_typical_subject (reader, word);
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
  guint n_words = news_cut_chinese (reader, words);

  for (const Word *word = words; word < words + n_words; word++)
    {
      gboolean person = (word->traits & (NEWS_WORD_PERSON | NEWS_WORD_COMMON)) == NEWS_WORD_PERSON;
      gboolean town_as_person = word->origin == LISTED && (word->traits & NEWS_WORD_PLACE)
                                && reads_as_person (reader, word);

      if (word->traits & NEWS_WORD_DEMONYM)
        add_abbreviations (reader, word);
      else if (!person && !(word->traits & NEWS_WORD_PROPER) && continue_name (reader, word))
        continue;
      else if (!town_as_person && reads_as_place (reader, word))
        word = add_place (reader, word);
      else if (town_as_person || (person && !(word[1].traits & NEWS_WORD_BODY)))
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
