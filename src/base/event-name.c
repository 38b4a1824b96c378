#include "base/event-name.h"

#include "base/embedded.h"
#include "base/fields.h"
#include "base/fold.h"
#include "base/tokens.h"

#include <math.h>

/* In columns, of which a Han character takes two. */
#define NAME_WIDTH 64
#define WHOLE_WIDTH 78 /* a headline that is only a little longer reads better whole */
#define CUT_WIDTH 32

#define TERMS_COMPARED 48
#define PHRASE_WORDS 3
#define PHRASE_CHARACTERS 5
#define PHRASE_NAMES 3 /* at least, and a third of all */
#define SHORT_WORD 3   /* letters; so short a word is mostly grammar */

NEWS_EMBEDDED (clutter_regex);

static char *
strip_clutter (const char *title)
{
  static GRegex *clutter;
  if (g_once_init_enter (&clutter))
    g_once_init_leave (&clutter, g_regex_new (news_embedded_clutter_regex,
                                              G_REGEX_OPTIMIZE | G_REGEX_EXTENDED, 0, NULL));

  char *bare = g_regex_replace_literal (clutter, title, -1, 0, "", 0, NULL);
  return g_strstrip (bare != NULL ? bare : g_strdup (title));
}

static gboolean
starts_with_word (const char *text, const char *const *words)
{
  for (; *words != NULL; words++)
    if (g_ascii_strncasecmp (text, *words, strlen (*words)) == 0 && text[strlen (*words)] == ' ')
      return TRUE;
  return FALSE;
}

typedef enum
{
  CUT_IN_WORD,
  CUT_AT_WORD,
  CUT_AT_PHRASE,
  CUT_AT_CLAUSE,
} Cut;

static Cut
cut_at (const char *at, gunichar previous)
{
  static const char *const clauses[] = { "after", "amid", "despite", "while", "because", "but",
                                         "when",  "-",    "—",       "–",     NULL };
  static const char *const phrases[] = { "in",   "on",   "at",    "as",  "during", "over",
                                         "from", "with", "since", "and", NULL };

  gunichar character = g_utf8_get_char (at);
  if (character == ' ' && !news_is_han (previous))
    return starts_with_word (at + 1, clauses)   ? CUT_AT_CLAUSE
           : starts_with_word (at + 1, phrases) ? CUT_AT_PHRASE
                                                : CUT_AT_WORD;
  if (character < 0x80 && !news_is_han (previous))
    return at[1] != ' ' || !strchr (",;:?", *at) ? CUT_IN_WORD
           : *at == ','                          ? CUT_AT_PHRASE
                                                 : CUT_AT_CLAUSE;
  return g_utf8_strchr (" ,;?!，；。？！—", -1, character) != NULL ? CUT_AT_CLAUSE : CUT_IN_WORD;
}

/* The last of the best places that keep the name within its widths. */
static const char *
find_end (const char *text)
{
  const char *end = text, *at = text;
  Cut best = CUT_IN_WORD;
  gunichar previous = 0;
  for (int width = 0; width <= WHOLE_WIDTH; at = g_utf8_next_char (at))
    {
      if (*at == '\0')
        return width <= NAME_WIDTH || best != CUT_AT_CLAUSE ? at : end;
      if (width >= CUT_WIDTH && width <= NAME_WIDTH && cut_at (at, previous) >= best)
        {
          best = cut_at (at, previous);
          end = at;
        }
      previous = g_utf8_get_char (at);
      width += previous >= 0x80 && g_unichar_iswide (previous) ? 2 : 1;
    }
  return end;
}

static void
drop_dangling_words (char *name)
{
  static const char *const dangling =
      "a an the of to in on at for and or by as with from is that its "
      "after his her over but into about will has have";
  for (char *space; (space = strrchr (name, ' ')) != NULL; *space = '\0')
    {
      g_autofree char *last = g_ascii_strdown (space + 1, -1);
      if (!news_is_among (last, dangling))
        return;
    }
}

char *
news_event_name_from_title (const char *title)
{
  g_autofree char *bare = strip_clutter (title != NULL ? title : "");
  if (*bare == '\0')
    return g_strdup ("Untitled");

  const char *end = find_end (bare);
  char *name = g_strndup (bare, end - bare);
  if (*end != '\0')
    drop_dangling_words (name);
  return name;
}

/* The distinct words of a name, and its pairs of characters. */
typedef struct
{
  guint count;
  NewsTerm terms[TERMS_COMPARED];
} Terms;

static gboolean
has_term (const Terms *terms, NewsTerm term)
{
  for (guint i = 0; i < terms->count; i++)
    if (terms->terms[i] == term)
      return TRUE;
  return FALSE;
}

static void
read_terms (Terms *terms, const char *headline)
{
  g_autofree char *name = news_event_name_from_title (headline);
  NewsScanner scanner = news_scanner (name);
  NewsTerm previous = 0;
  for (NewsToken token; terms->count < TERMS_COMPARED && news_scanner_next (&scanner, &token);
       previous = token.term)
    {
      NewsTerm term = token.joined ? news_term_of_pair (previous, token.term) : token.term;
      gboolean is_telling = token.joined || token.end - token.start > SHORT_WORD
                            || g_ascii_isupper (name[token.end - 1]);
      if (is_telling && !has_term (terms, term))
        terms->terms[terms->count++] = term;
    }
}

static float
cosine (const Terms *a, const Terms *b)
{
  guint shared = 0;
  for (guint i = 0; i < a->count; i++)
    shared += has_term (b, a->terms[i]);
  return shared > 0 ? shared / sqrtf (a->count * b->count) : 0;
}

guint
news_headlines_most_typical (const GPtrArray *headlines)
{
  if (headlines->len <= 2)
    return 0;
  g_autofree Terms *terms = g_new0 (Terms, headlines->len);
  g_autofree float *scores = g_new0 (float, headlines->len);
  for (guint i = 0; i < headlines->len; i++)
    {
      read_terms (&terms[i], headlines->pdata[i]);
      for (guint j = 0; j < i; j++)
        {
          /* The root lets what most say count for more than a few that repeat each other. */
          float likeness = sqrtf (cosine (&terms[i], &terms[j]));
          scores[i] += likeness;
          scores[j] += likeness;
        }
    }
  guint best = 0;
  for (guint i = 1; i < headlines->len; i++)
    best = scores[i] > scores[best] * 1.001f ? i : best;
  return best;
}

/* Whether a phrase may begin or end before the token at @at. Characters do not show where a word
 * ends, so it takes the end of a clause. */
static gboolean
is_edge (const GArray *name, guint at)
{
  return at == 0 || at == name->len
         || g_array_index (name, NewsToken, at).start > g_array_index (name, NewsToken, at - 1).end;
}

/* How a phrase stands in the names. */
typedef struct
{
  guint holders;
  gboolean begins; /* at an edge in one of them */
  gboolean ends;
} Uses;

static Uses
find_uses (const GPtrArray *names, const NewsToken *phrase, guint count)
{
  Uses uses = { 0 };
  for (guint i = 0; i < names->len; i++)
    {
      const GArray *name = names->pdata[i];
      guint at = 0, run = 0;
      for (; run < count && at + count <= name->len; at++)
        for (run = 0;
             run < count && g_array_index (name, NewsToken, at + run).term == phrase[run].term;)
          run++;
      if (run < count)
        continue;
      uses.holders++;
      uses.begins |= is_edge (name, at - 1);
      uses.ends |= is_edge (name, at - 1 + count);
    }
  return uses;
}

/* In words, of which a Han character is half; 0 if it does not read as a phrase. */
static float
phrase_length (const char *name, const NewsToken *tokens, guint count)
{
  guint characters = 0, words = 0;
  for (guint i = 0; i < count; i++)
    {
      gboolean is_word = news_term_is_word (tokens[i].term);
      gboolean is_short = is_word && tokens[i].end - tokens[i].start <= SHORT_WORD;
      gboolean is_parted = i > 0 && tokens[i].start - tokens[i - 1].end > (is_word ? 1 : 0);
      if (is_parted
          || (is_short && (i == 0 || i == count - 1) && !g_ascii_isdigit (name[tokens[i].start])))
        return 0;
      characters += !is_word;
      words += is_word && !is_short;
    }
  return words >= PHRASE_WORDS || characters >= PHRASE_CHARACTERS ? words + characters / 2.0f : 0;
}

char *
news_story_name_from_events (const GPtrArray *names)
{
  if (names->len == 0)
    return g_strdup ("");
  guint typical = news_headlines_most_typical (names);
  const char *name = names->pdata[typical];
  if (names->len < PHRASE_NAMES)
    return g_strdup (name);
  g_autoptr (GPtrArray) tokens = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  for (guint i = 0; i < names->len; i++)
    g_ptr_array_add (tokens, news_tokens (names->pdata[i]));

  /* Of the typical name's phrases, one that is long and that many of the names have. */
  const GArray *own = tokens->pdata[typical];
  gsize start = 0, end = strlen (name);
  float most = 0;
  for (guint at = 0; at < MIN (own->len, TERMS_COMPARED); at++)
    {
      const NewsToken *first = &g_array_index (own, NewsToken, at);
      for (guint count = 1; at + count <= own->len; count++)
        {
          Uses uses = find_uses (tokens, first, count);
          if (uses.holders < PHRASE_NAMES || uses.holders * 3 < names->len)
            break;
          float length = phrase_length (name, first, count);
          if (!uses.begins || !uses.ends || length * length * uses.holders <= most)
            continue;
          most = length * length * uses.holders;
          start = first->start;
          end = first[count - 1].end;
        }
    }
  return g_strndup (name + start, end - start);
}
