/* A mention may be wrong at little cost, but a wrong directory is seen by everyone. So a name is
 * sure, and may be filed, only if the tagger is confident and its neighbours agree. */
#include "ingest/analyse/names/surroundings.h"

/* In ln of the odds. */
#define SURE_ODDS 2.0f
#define UNCUED_ODDS 5.0f /* for a name that nothing beside it speaks for */
#define CUT_ODDS 2.0f

#define MAX_FIRM_WORDS 5 /* that the tagger may have left out */
#define MAX_USUAL_CHARACTERS 10
#define MAX_DATELINE 12
#define HAN_SIZE 3
#define BOUNDARY (NEWS_WORD_STOP | NEWS_WORD_LINKING | NEWS_WORD_LOCATIVE | PERSONAL_CUE)
#define PERSONAL_CUE (NEWS_WORD_TITLE | NEWS_WORD_ROLE | NEWS_WORD_SAYS)

static gboolean
is_any (const NewsNameToken *token, const char *const *texts)
{
  while (*texts != NULL && !news_token_is (token, *texts))
    texts++;
  return *texts != NULL;
}

#define IS_ANY(token, ...) is_any (token, (const char *const[]){ __VA_ARGS__, NULL })

static gboolean
has_shape (const NewsNameToken *token, guint bits)
{
  return (token->features[NEWS_FEATURE_SHAPE] & bits) != 0;
}

static gboolean
is_in_headline (const NewsNameToken *token)
{
  return has_shape (token, NEWS_IN_TITLE_CASE | NEWS_IN_UPPER_CASE);
}

/* Whether a word's capital shows it to be part of some name. */
static gboolean
has_telling_capital (const NewsNameToken *token)
{
  return token->length > 1 && g_ascii_isupper (token->text[0]) && !is_in_headline (token)
         && !(news_token_word_traits (token) & (NEWS_WORD_STOP | NEWS_WORD_TITLE));
}

static gboolean
is_legal_form (const NewsNameToken *token)
{
  return (news_token_word_traits (token) & NEWS_WORD_BODY) && g_ascii_isupper (token->text[0])
         && IS_ANY (token, "Inc", "Corp", "Co", "Ltd", "Plc", "LLC", "AG", "GmbH")
         && !(news_token_is (token + 1, "-") && news_token_is (token, "Co")); /* Co-operative */
}

/* Whether the hyphen at @token lies between two capitalised words. */
static gboolean
is_joining_hyphen (const NewsNameToken *token)
{
  return news_token_is (token, "-") && has_shape (token, NEWS_UNSPACED)
         && has_shape (token + 1, NEWS_UNSPACED) && has_telling_capital (token - 1)
         && has_telling_capital (token + 1);
}

/* As in "Power and Light", where the second half is no name by itself. */
static gboolean
is_joining_word (const NewsNameToken *token)
{
  return IS_ANY (token, "and", "&", "for") && has_telling_capital (token + 1)
         && (news_token_word_traits (token + 1) & (NEWS_WORD_COMMON | NEWS_WORD_BODY))
         && (!has_telling_capital (token + 2) || is_legal_form (token + 2));
}

static const NewsNameToken *
end_of_firm (const NewsNameToken *last)
{
  const NewsNameToken *next = last + 1;

  while (next <= last + MAX_FIRM_WORDS && !is_legal_form (last) && !is_legal_form (next)
         && (has_telling_capital (next) || is_joining_hyphen (next) || is_joining_word (next)))
    next++;
  for (; is_legal_form (next); next++)
    last = next;
  return last;
}

/* "NAIROBI (Example Wire) -" would be a club in a table of results. */
static gboolean
is_dateline (const NewsNameSpan *span)
{
  const NewsNameToken *first = span->first;
  const char *after = span->last[1].text;

  return (first[-1].length == 0 || first[-1].text[0] == '\n') && first->length > 2
         && g_ascii_isupper (first->text[1])
         && (g_ascii_isdigit (after[0])
                 ? span->last[1].length == 4 && news_token_is (span->last + 2, "-")
                 : IS_ANY (span->last + 1, "(", ",", "-", "—", "/")
                       && g_ascii_isupper (span->last[2].text[0]))
         && *news_places_named (news_tokens_hash (first, span->last)) != 0;
}

/* The first word of the name that the letters in "… (UNEP)" after @last stand for; or NULL. */
static const NewsNameToken *
start_of_abbreviated (const NewsNameToken *last)
{
  const NewsNameToken *letters = last + 2, *word = last;

  if (!news_token_is (last + 1, "(") || !news_token_is (last + 3, ")") || letters->length < 3
      || is_in_headline (last))
    return NULL;
  for (guint left = letters->length; word->length > 0; word--)
    if (word->text[0] == letters->text[left - 1] && g_ascii_isupper (word->text[0]))
      {
        if (--left == 0)
          return word;
      }
    else if (!IS_ANY (word, "of", "for", "and", "the", "on", "in", "de", "-", "&", ","))
      break;
  return NULL;
}

static void
complete_abbreviated (NewsNameSpan *span, const NewsNameToken *taken)
{
  const NewsNameToken *last = span->last;

  while (last < span->last + MAX_FIRM_WORDS
         && (has_telling_capital (last + 1)
             || IS_ANY (last + 1, "of", "for", "and", "the", "on", "in", ",")))
    last++;

  const NewsNameToken *first = start_of_abbreviated (last);
  if (first == NULL || first > span->first || (taken != NULL && first <= taken))
    return;
  span->first = first;
  span->last = last;
  span->odds[span->kind] = MAX (span->odds[span->kind], UNCUED_ODDS);
}

static void
complete_firm (NewsNameSpan *span, const NewsNameToken *taken)
{
  const NewsNameToken *first = span->first, *last = end_of_firm (span->last);

  if (!is_legal_form (last) || last == first)
    return;
  while (first - 1 != taken
         && ((is_joining_hyphen (first - 1) && first - 2 != taken)
             || (has_telling_capital (first - 1)
                 && !(news_token_word_traits (first - 1) & (NEWS_WORD_DEMONYM | NEWS_WORD_ROLE)))))
    first -= first[-1].length == 1 ? 2 : 1;
  *span = (NewsNameSpan){ first,
                          last,
                          NEWS_MENTION_ORGANISATION,
                          { 0, 0, MAX (span->odds[NEWS_MENTION_ORGANISATION], UNCUED_ODDS) } };
}

/* Whether @token is a word such as "of" or "to", or a mark, that no name ends with. */
static gboolean
is_loose_end (const NewsNameToken *token)
{
  return g_ascii_islower (token->text[0])
             ? !has_shape (token, NEWS_UNSPACED)
                   && (news_token_word_traits (token) & NEWS_WORD_STOP)
             : token->phrase == 0 && IS_ANY (token, ",", "-", "(", "&");
}

/* The tagger decides token by token, and may stop a word early or late. @limit is the next name. */
static void
mend_ends (NewsNameSpan *span, const NewsNameToken *limit)
{
  guint32 ending = span->kind == NEWS_MENTION_PLACE ? NEWS_WORD_FEATURE : NEWS_WORD_BODY;

  if (span->kind == NEWS_MENTION_ORGANISATION && IS_ANY (span->last, "of", "for", "in", "and", "&"))
    while (has_telling_capital (span->last + 1))
      span->last++;
  while (span->last > span->first && is_loose_end (span->last))
    span->last--;
  if (span->kind != NEWS_MENTION_PERSON)
    {
      while (span->first < span->last && !has_shape (span->first + 1, NEWS_UNSPACED)
             && (news_token_is (span->first, "an")
                 || (g_ascii_islower (span->first->text[0])
                     && (span->first->traits & NEWS_WORD_COMMON))))
        span->first++;

      /* "Acme from Dominion", "Acme Ltd of Canada"; but "Pipeline Co of America" */
      for (const NewsNameToken *token = span->first + 1; token < span->last; token++)
        if (g_ascii_islower (token->text[0])
            && IS_ANY (token, "from", "with", "by", "to", "at", "or", "into", "between"))
          span->last = token - 1;
        else if (is_legal_form (token) && token->length > 2 && news_token_is (token + 1, "of")
                 && !news_token_is (token, "Corp"))
          span->last = token;
      while (span->last + 1 < limit && has_telling_capital (span->last + 1)
             && (news_token_word_traits (span->last + 1) & ending))
        span->last++;
      return;
    }

  /* "MP Ann Lee", "American Lee", but "Lady Gaga"; "Lee Sang-min" */
  while (span->first < span->last && span->first[1].length > 1
         && (news_token_word_traits (span->first)
             & (NEWS_WORD_DEMONYM | (span->last > span->first + 1 ? NEWS_WORD_TITLE : 0)))
         && !(news_token_word_traits (span->first) & NEWS_WORD_GIVEN))
    span->first++;
  while (span->first < span->last && news_token_is (span->last + 1, "-")
         && has_shape (span->last + 1, NEWS_UNSPACED) && has_shape (span->last + 2, NEWS_UNSPACED)
         && g_ascii_islower (span->last[2].text[0]) && span->last[2].length <= 4
         && !IS_ANY (span->last + 2, "led", "era", "run", "like", "born", "type"))
    span->last += 2;
}

void
news_spans_mend_english (GArray *spans)
{
  const NewsNameToken *taken = NULL;
  guint kept = 0;

  for (guint i = 0; i < spans->len; i++)
    {
      NewsNameSpan span = g_array_index (spans, NewsNameSpan, i);

      if (taken != NULL && span.first <= taken)
        continue;
      mend_ends (&span, i + 1 < spans->len ? g_array_index (spans, NewsNameSpan, i + 1).first
                                           : span.last + NEWS_TOKEN_MARGIN);
      if (is_dateline (&span))
        span = (NewsNameSpan){
          span.first, span.last, NEWS_MENTION_PLACE, { 0, UNCUED_ODDS, 0 }, .settled = TRUE
        };
      if (span.kind == NEWS_MENTION_ORGANISATION)
        complete_abbreviated (&span, taken);
      complete_firm (&span, taken);
      taken = span.last;
      g_array_index (spans, NewsNameSpan, kept++) = span;
    }
  g_array_set_size (spans, kept);
}

static gboolean
is_letters (const NewsNameToken *token)
{
  return token->length > 1 && g_ascii_isalpha (token->text[0]);
}

static gboolean
is_han (const NewsNameToken *token)
{
  return token->length > 0 && news_character_at (token->text).class == NEWS_CHAR_HAN;
}

void
news_spans_mend_chinese (GArray *spans)
{
  for (guint i = 0; i < spans->len; i++)
    {
      NewsNameSpan *span = &g_array_index (spans, NewsNameSpan, i);

      if (span->kind != NEWS_MENTION_PERSON || span->last < span->first + 2)
        continue;
      span->first += is_letters (span->first) && is_han (span->first + 1);
      span->last -= is_letters (span->last) && is_han (span->last - 1);
    }
}

/* The word before @token, past any space, colon or full stop. */
static const NewsNameToken *
word_before (const NewsNameToken *token)
{
  token--;
  if (IS_ANY (token, " ", ":", ".", "："))
    token--;
  while (token->phrase == 0 && token->keys[1] != 0)
    token--;
  return token;
}

/* 北京5月3日电, 娱乐讯, 客户端消息 */
static gboolean
opens_dateline (const NewsNameToken *first)
{
  for (const NewsNameToken *token = first; token < first + MAX_DATELINE && token->length > 0;
       token++)
    {
      gboolean ends_word = token[1].keys[1] == 0 || token[1].phrase > 0;

      if (ends_word && IS_ANY (token, "电", "讯") && news_token_is (token - 1, "日"))
        return TRUE;
      if (token < first + 5
          && ((token->traits & NEWS_WORD_CREDIT)
              || (IS_ANY (token, "讯", "息") && token[1].phrase == 0)))
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_credit (const NewsNameSpan *span, gboolean chinese, const NewsMention *previous)
{
  const NewsNameToken *before = word_before (span->first), *after = span->last + 1;
  const char *previous_end = previous != NULL ? previous->text + previous->length : NULL;

  if ((before->traits & NEWS_WORD_CREDIT) || news_token_is (before, "/")
      || news_token_is (after, "/"))
    return TRUE;
  if (span->kind == NEWS_MENTION_ORGANISATION)
    return (chinese ? opens_dateline (after) : (after->traits & NEWS_WORD_CREDIT) != 0)
           || IS_ANY (before, "told", "据")
           || news_token_word_hash (before) == news_name_hash_string ("来源")
           || (news_token_is (before, "(") && IS_ANY (after, ":", ")")
               && (news_token_is (after, ":") || before[-1].length == 0
                   || before[-1].text[0] == '\n'
                   || (previous != NULL && previous->kind == NEWS_MENTION_PLACE)));
  if (news_token_is (before, "by"))
    return before[-1].length == 0 || before[-1].text[0] == '\n'
           || (before[-1].traits & NEWS_WORD_CREDIT);
  if (chinese && (after->traits & NEWS_WORD_CREDIT) && after->phrase == after->length)
    return TRUE;

  /* 记者张三、李四 */
  return previous != NULL && previous->credit && previous->kind == NEWS_MENTION_PERSON
         && IS_ANY (span->first - 1, "、", " ", "and")
         && previous_end == news_token_end (span->first - 2);
}

/* "CottonTom", from a page whose lines ran together; not "McDonald". */
static gboolean
has_words_run_together (const NewsNameToken *token)
{
  for (guint i = 5; i < token->length; i++)
    if (g_ascii_isupper (token->text[i]) && g_ascii_islower (token->text[i - 1]))
      return TRUE;
  return FALSE;
}

/* Not two names, as in "Trump-Putin" or a byline before a first sentence, nor a name and a word. */
static gboolean
is_one_person (const NewsNameToken *first, const NewsNameToken *last)
{
  for (const NewsNameToken *token = first; token <= last; token++)
    {
      guint32 traits = news_token_word_traits (token);
      gboolean plain = g_ascii_islower (token->text[0]) && !has_shape (token, NEWS_UNSPACED)
                       && (traits & NEWS_WORD_PARTICLE) == 0 && token->length > 3;
      gboolean starts_anew = token == first + 2 && token < last && token[-1].length > 1
                             && token[1].length > 1 && (traits & NEWS_WORD_GIVEN)
                             && !(news_token_word_traits (token - 1) & NEWS_WORD_PARTICLE);

      if (plain || starts_anew
          || (token == first && token < last
              && (traits & (NEWS_WORD_BODY | NEWS_WORD_GIVEN)) == NEWS_WORD_BODY)
          || has_words_run_together (token) || news_token_is (token, "&")
          || (is_joining_hyphen (token) && (token[-1].traits & token[1].traits & NEWS_WORD_PERSON)))
        return FALSE;
    }
  if (first == last)
    return TRUE;
  return last->length > 1 && last->keys[0] != first->keys[0]
         && ((first->traits & NEWS_WORD_GIVEN)
             || !(first->traits
                  & (NEWS_WORD_ROLE | (last->traits & NEWS_WORD_PERSON ? NEWS_WORD_COMMON : 0))));
}

/* "Australia) Ltd" */
static gboolean
has_odd_bracket (const NewsNameToken *first, const NewsNameToken *last)
{
  int open = 0;

  for (const NewsNameToken *token = first; token <= last; token++)
    open += IS_ANY (token, "(", "（") - IS_ANY (token, ")", "）");
  return open != 0;
}

/* Whether any word says what kind of body it is. */
static gboolean
has_body_word (const NewsNameToken *first, const NewsNameToken *last)
{
  while (first <= last && !(news_token_word_traits (first) & (NEWS_WORD_BODY | NEWS_WORD_OFFICIAL)))
    first++;
  return first <= last;
}

/* Whether a name seems to start and end where the tagger has it. */
static gboolean
is_whole_in_english (const NewsNameSpan *span)
{
  const NewsNameToken *first = span->first, *last = span->last;
  guint32 before = news_token_word_traits (first - 1);

  if ((news_token_word_traits (last) & NEWS_WORD_STOP) || is_joining_hyphen (first - 1)
      || is_joining_hyphen (last + 1)
      || (has_telling_capital (last + 1) && !(news_token_word_traits (last + 1) & NEWS_WORD_ROLE)))
    return FALSE;
  if (span->kind == NEWS_MENTION_PERSON)
    return is_one_person (first, last);
  if (IS_ANY (first - 1, "and", "&") && first[-2].length == 1
      && g_ascii_isupper (first[-2].text[0]))
    return FALSE;
  if (has_odd_bracket (first, last)
      || (first[-1].length == 1 && has_shape (first, NEWS_UNSPACED)
          && strchr ("-/", first[-1].text[0]) != NULL))
    return FALSE;

  /* "Director of Public Works"; the half of "Daughters of the Revolution" or "Price, Acme Ltd" */
  if ((news_token_word_traits (first) & NEWS_WORD_TITLE) && IS_ANY (first + 1, "of", "for"))
    return FALSE;
  if ((!is_legal_form (last) && news_token_is (last + 1, "of") && news_token_is (last + 2, "the")
       && has_telling_capital (last + 3))
      || (IS_ANY (first - 1, "of", "and", ",") && has_telling_capital (first - 2)
          && !is_legal_form (first - 2) && last <= first + 2 && is_legal_form (last)))
    return FALSE;
  if (is_legal_form (first + 1) && news_token_is (first - 1, "s")
      && (first->traits & NEWS_WORD_COMMON))
    return FALSE;
  if (is_legal_form (last))
    return TRUE;
  if (first != last
      && ((news_token_word_traits (last) & NEWS_WORD_FEATURE)
          || IS_ANY (last, "System", "Facility", "Base", "Act", "Plan", "Program", "Programme",
                     "Index", "Report", "Cup", "Summit", "Agreement")))
    return FALSE;
  return (!has_telling_capital (first - 1) || (before & (NEWS_WORD_DEMONYM | NEWS_WORD_PLACE)))
         && !is_joining_word (last + 1) && !g_ascii_islower (first->text[0])
         && memchr (first->text, ',', last->text - first->text) == NULL;
}

/* Foreign firms look like people, but have no given name, title or trade. */
static gboolean
is_surely_person (const NewsNameSpan *span, float lead)
{
  const NewsNameToken *first = span->first, *last = span->last;
  guint32 before = news_token_word_traits (word_before (first));
  guint32 apposed = news_token_is (last + 1, ",") ? last[2].traits | last[3].traits : 0;
  guint32 ending = news_token_word_traits (last);
  gboolean given = (news_token_word_traits (first) & NEWS_WORD_GIVEN) != 0;

  if (first == last || (before & NEWS_WORD_TITLE))
    return (before & NEWS_WORD_TITLE) != 0;
  if (is_in_headline (first))
    return lead >= UNCUED_ODDS && given && (ending & NEWS_WORD_SURNAME) && last == first + 1;
  return ((before | apposed) & PERSONAL_CUE)
         || (given
             && ((ending & NEWS_WORD_SURNAME) || !(ending & (NEWS_WORD_COMMON | NEWS_WORD_BODY))));
}

static gboolean
is_sure_in_english (const NewsNameSpan *span, guint64 hash, float lead)
{
  const NewsNameToken *first = span->first;

  if (span->kind == NEWS_MENTION_PERSON)
    return is_surely_person (span, lead);
  if (is_in_headline (first) || *news_places_named (hash) != 0)
    return FALSE;

  if (lead < UNCUED_ODDS && !has_body_word (first, span->last))
    return FALSE;

  /* "U.S. Aircraft", "DRAM's" */
  if (news_token_is (span->last, "s") ? span->last == first + 2 && g_ascii_isupper (first->text[1])
                                      : span->last == first + 1 && first->text[1] == '.'
                                            && (span->last->traits & NEWS_WORD_COMMON)
                                            && !(span->last->traits & NEWS_WORD_OFFICIAL))
    return FALSE;

  /* Letters that the text does not explain may be anybody's, or no body's. */
  return first != span->last
         || (!has_shape (first, NEWS_OPENS_SENTENCE) && !(first->traits & NEWS_WORD_COMMON)
             && first->length > 2 && g_ascii_islower (first->text[2]));
}

static gboolean
is_among (const NewsNameToken *character, const char *characters)
{
  char text[HAN_SIZE + 1] = "";

  if (character->length == 0 || character->length > HAN_SIZE)
    return FALSE;
  for (guint i = 0; i < character->length; i++)
    text[i] = character->text[i];
  return strstr (characters, text) != NULL;
}

static gboolean
ends_as_body (const NewsNameToken *last)
{
  if (news_token_is (last, "会")) /* most others are meetings */
    return is_among (last - 1, "协学员金商工合议事进字究谊联委国总友监");
  if (news_token_is (last, "学")) /* most others are subjects */
    return is_among (last - 1, "大中小公");
  if (news_token_is (last, "所")) /* alone it is a particle */
    return last->keys[1] != 0;
  return (news_token_word_traits (last) & NEWS_WORD_BODY)
         || is_among (last, "司厂团行院校局部委厅处署府馆队台社报党军盟心站室办协联关庭网");
}

/* As where a caption runs into the text: 舒淇舒淇. */
static gboolean
is_doubled (const NewsNameToken *first, const NewsNameToken *last)
{
  gssize half = (last - first + 1) / 2;

  return half > 0 && first[half].keys[0] == first->keys[0] && last[-half].keys[0] == last->keys[0];
}

/* Not a name twice, nor one that another runs into, nor a made-up one: 丁勇（化名）. */
static gboolean
is_one_person_in_chinese (const NewsNameToken *first, const NewsNameToken *last)
{
  for (const NewsNameToken *token = first; token <= last; token++)
    if (is_among (token, "〇《") || (token > first && (token->traits & NEWS_WORD_TITLE))
        || (is_letters (token) && (is_han (first) || is_han (last))))
      return FALSE;
  return !is_among (last, "杯奖节旅") && !is_among (first - 1, "《") && !is_among (last + 1, ".·")
         && last[1].keys[0] != last->keys[0]
         && !(last > first + 3 && (last->traits & NEWS_WORD_STOP)) && !is_doubled (first, last)
         && !((news_token_word_traits (first - 1) | last[1].traits) & NEWS_WORD_PERSON)
         && !(is_among (last + 2, "化") && is_among (last + 3, "名"));
}

static gboolean
is_whole_in_chinese (const NewsNameSpan *span)
{
  const NewsNameToken *first = span->first, *last = span->last;

  if (is_among (first, "·-") || is_among (last, "·-") || has_odd_bracket (first, last))
    return FALSE;
  if (span->kind == NEWS_MENTION_PERSON)
    return is_one_person_in_chinese (first, last);
  for (const NewsNameToken *token = first; token <= last; token++)
    if (is_among (token, "—，、。：；“”届某")
        || (token->phrase > token->length && (token->traits & (NEWS_WORD_STOP | NEWS_WORD_LINKING)))
        || news_token_is (token, "vs")
        || (is_among (token, "家所个") && is_among (token - 1, "一两二三四五六七八九十百千多数")))
      return FALSE;

  /* The middle of 中国驻联合国代表团 or 新英格兰学校和学院协会 */
  if (is_doubled (first, last) || is_among (first - 1, "驻")
      || (is_among (last + 1, "和与") && last[2].phrase > HAN_SIZE && last[2].phrase < 3 * HAN_SIZE
          && (last[2].traits & (NEWS_WORD_BODY | NEWS_WORD_OFFICIAL)) == NEWS_WORD_BODY))
    return FALSE;

  /* A name that starts or ends inside a word was cut wrongly. */
  return first->phrase > 0 && (last[1].phrase > 0 || last[1].keys[1] == 0)
         && !(first->traits & (NEWS_WORD_STOP | NEWS_WORD_SAYS)) && !is_among (first, "第十暨")
         && (ends_as_body (last) || (last < first + 4 && !is_among (last, "会大驻")));
}

/* Whether the words on both sides are such as no name goes on into: marks, verbs, titles. A noun
 * there may be part of the name, or make it part of a phrase; then the name must itself open with
 * a place or close with a word such as 公司. */
static gboolean
stands_apart (const NewsNameSpan *span)
{
  const NewsNameToken *first = span->first, *last = span->last;
  gboolean is_clear = span->cut_odds >= CUT_ODDS;
  guint32 before = news_token_word_traits (first - 1);
  gboolean has_own_place = first->traits & (NEWS_WORD_PLACE | NEWS_WORD_DEMONYM);

  return (!is_han (first - 1) || (before & BOUNDARY) || is_among (first - 1, "据日赴至经受")
          || (has_own_place && (is_clear || (before & NEWS_WORD_PLACE))))
         && (!is_han (last + 1) || (last[1].traits & BOUNDARY) || is_among (last + 1, "原前副")
             || (is_clear && (news_token_word_traits (last) & NEWS_WORD_BODY)));
}

static gboolean
has_word_within (const NewsNameToken *first, const NewsNameToken *last)
{
  for (const NewsNameToken *token = first; token <= last; token++)
    if (token->keys[1] != 0
        && (news_token_word_traits (token) & (NEWS_WORD_COMMON | NEWS_WORD_PLACE))
        && !(news_token_word_traits (token) & NEWS_WORD_PERSON))
      return TRUE;
  return FALSE;
}

static gboolean
is_sure_in_chinese (const NewsNameSpan *span, float lead)
{
  const NewsNameToken *first = span->first, *last = span->last;

  if (span->kind == NEWS_MENTION_ORGANISATION)
    return last > first + 1 && span->cut_odds > 0 && (ends_as_body (last) || lead >= UNCUED_ODDS)
           && stands_apart (span);
  if (span->cut_odds < CUT_ODDS)
    return FALSE;
  if ((word_before (first)->traits | last[1].traits) & PERSONAL_CUE)
    return TRUE;

  /* 白平衡 is no Mr Bai, and 乌美 are two countries. */
  gboolean has_word = last < first + 4 && has_word_within (first, last);
  gboolean countries =
      *news_places_named (first->keys[0]) != 0 && *news_places_named (last->keys[0]) != 0;
  return lead >= UNCUED_ODDS + (has_word || countries ? 4.0f : 0);
}

/* 美国科技公司 and 香港小学 are kinds of body. */
static gboolean
is_place_and_kind (const NewsNameToken *first, const NewsNameToken *last)
{
  const NewsNameToken *token = first + 1;

  while (token <= last && token->phrase == 0)
    token++;
  if (!(first->traits & NEWS_WORD_PLACE) || last > token + 5 || !is_among (last, "司学校党盟团厂心")
      || (IS_ANY (last - 1, "大", "中")
          && (first->features[NEWS_FEATURE_SIZE] < 6 || last > token + 1))
      || (last >= token + 3 && news_token_is (last - 2, "限")))
    return FALSE;
  while (token <= last && (news_token_word_traits (token) & NEWS_WORD_COMMON)
         && token->keys[1] != 0)
    token++;
  return token > last;
}

/* The name to look up for a place: "North Gaza" and 汶川县城 are not in the gazetteer themselves.
 * With a governor or a senator, Georgia, New York and Washington are states. */
static guint64
place_meant (const NewsNameSpan *span, guint64 hash)
{
  static const char *const of_states[] = { "state", "governor", "gov", "senator", "sen", "rep" };
  guint64 state = news_name_hash (hash, "state", strlen ("state"));

  for (gsize i = 0; i < G_N_ELEMENTS (of_states); i++)
    if (news_token_is (span->last + 1, of_states[i]) && *news_places_named (state) != 0)
      return state;
  if (*news_places_named (hash) != 0 || (news_word_traits (hash) & NEWS_WORD_PLACE))
    return hash;
  for (const NewsNameToken *token = span->first; token <= span->last; token++)
    if ((token->traits & (NEWS_WORD_PLACE | NEWS_WORD_COMMON)) == NEWS_WORD_PLACE
        && token->phrase > 0 && token->features[NEWS_FEATURE_SIZE] > 3)
      return news_token_word_hash (token);
  return hash;
}

/* Whether a body is named in full, or as one that speaks or has officers. */
static gboolean
acts_in_english (const NewsNameToken *first, const NewsNameToken *last)
{
  const NewsNameToken *before = first - 1 - news_token_is (first - 1, "the");

  if (has_telling_capital (first - 1)
      || (news_token_is (before, "and") && has_telling_capital (before - 1)))
    return is_legal_form (last);
  return is_legal_form (last) || (last[1].traits & PERSONAL_CUE)
         || IS_ANY (last + 1, "(", "<", "has", "will", "announced", "reported")
         || (IS_ANY (before, "of", "at", "for", "with")
             && (before[-1].traits & (NEWS_WORD_TITLE | NEWS_WORD_ROLE)));
}

/* The same. A longer name that is no firm's is often a phrase, or two names. */
static gboolean
acts_in_chinese (const NewsNameToken *first, const NewsNameToken *last)
{
  if (is_han (first - 1) && !(news_token_word_traits (first - 1) & BOUNDARY)
      && !is_among (first - 1, "据日"))
    return FALSE;
  if (last > first + 4 && is_among (last - 2, "限") && is_among (last, "司"))
    return TRUE;
  return last < first + MAX_USUAL_CHARACTERS
         && ((last[1].traits & (NEWS_WORD_LINKING | PERSONAL_CUE))
             || g_ascii_isdigit (last[1].text[0]) || is_among (last + 1, "、原（"));
}

NewsMention
news_mention_of_span (const NewsNameSpan *span, guint64 hash, NewsNameLanguage language,
                      const NewsMention *previous)
{
  const NewsNameToken *first = span->first, *last = span->last, *before = word_before (first);
  gboolean chinese = language == NEWS_NAMES_IN_CHINESE;
  float lead = news_span_lead (span);
  NewsMention mention = { first->text,  news_token_end (last) - first->text, span->kind,
                          .hash = hash, .sure = lead >= SURE_ODDS,           .ordinary = TRUE };

  if (span->kind == NEWS_MENTION_PLACE)
    {
      mention.hash = place_meant (span, hash);
      mention.ordinary = chinese && first != last && (news_word_traits (hash) & NEWS_WORD_COMMON);
      return mention;
    }
  for (const NewsNameToken *token = first; token <= last; token++)
    {
      guint32 traits = news_token_word_traits (token);
      gboolean is_main = chinese || token == last || IS_ANY (token + 1, "of", "for");

      mention.typed |= (traits & (NEWS_WORD_BODY | NEWS_WORD_OFFICIAL))
                       && (is_main || !(traits & NEWS_WORD_OFFICIAL));
      mention.official |= (traits & NEWS_WORD_OFFICIAL) && is_main;
      mention.ordinary &=
          token->length == 1
          || ((traits & (NEWS_WORD_COMMON | NEWS_WORD_STOP))
              && !((traits | token->traits) & NEWS_WORD_DEMONYM)
              && token->features[NEWS_FEATURE_SIZE] < 4
              && (token->phrase <= token->length || chinese || !(token->traits & NEWS_WORD_PLACE)));
    }
  mention.cued = span->kind == NEWS_MENTION_ORGANISATION
                     ? (chinese ? acts_in_chinese : acts_in_english) (first, last)
                     : (before->traits & (NEWS_WORD_TITLE | NEWS_WORD_ROLE))
                           || (chinese && (last[1].traits & PERSONAL_CUE));
  mention.credit = is_credit (span, chinese, previous);
  mention.whole = mention.sure && (chinese ? is_whole_in_chinese : is_whole_in_english) (span);
  mention.ordinary |=
      chinese
      && (span->kind == NEWS_MENTION_PERSON ? has_word_within : is_place_and_kind) (first, last);
  if (language == NEWS_NAMES_IN_OTHER)
    mention.whole &= (first->traits & NEWS_WORD_GIVEN) && (last->traits & NEWS_WORD_SURNAME);
  mention.sure =
      mention.whole
      && (chinese ? is_sure_in_chinese (span, lead) : is_sure_in_english (span, hash, lead));
  if (chinese && (last[1].traits & NEWS_WORD_TITLE))
    mention.with_title = news_name_hash (hash, last[1].text, last[1].phrase);
  else if (before->traits & NEWS_WORD_TITLE)
    mention.with_title = news_tokens_hash (before, last);
  return mention;
}
