/* Only the first lines of a body are looked at, and only the start of a long one. */
#include "ingest/analyse/opening.h"

#include "base/date.h"
#include "base/embedded.h"
#include "base/text.h"

#define FRONT_LINES 24
#define LINE_START 200 /* bytes of a line that the patterns see */
#define CAPTION_MAX 600
#define WRAP_MIN 54
#define WRAP_MAX 130
#define WRAP_SLACK 14
#define PARAGRAPH_LINES 40
#define SENTENCE_MIN 24
#define UNPUNCTUATED_MIN 180 /* a line with no full stop is prose from this length */
#define ABSTRACT_MIN 110
#define ABSTRACT_MAX 480
#define INTRODUCTION_MAX 3 /* sentences */
#define HEADLINE_MAX 160
#define CUT_HEADLINE_MAX 96

NEWS_EMBEDDED (boilerplate_regex);
NEWS_EMBEDDED (caption_regex);
NEWS_EMBEDDED (dateline_regex);

static const GRegex *
compiled (GRegex **regex, const char *pattern)
{
  if (g_once_init_enter (regex))
    g_once_init_leave (regex, g_regex_new (pattern, G_REGEX_OPTIMIZE | G_REGEX_EXTENDED, 0, NULL));
  return *regex;
}

/* The length of the match at the start of @line, or 0. */
static gsize
match_start (const GRegex *regex, const char *line, gsize length)
{
  gsize seen = MIN (length, LINE_START);
  while (seen < length && (line[seen] & 0xc0) == 0x80)
    seen++;
  g_autoptr (GMatchInfo) match = NULL;
  int end = 0;
  if (g_regex_match_full (regex, line, seen, 0, seen < length ? G_REGEX_MATCH_NOTEOL : 0, &match,
                          NULL))
    g_match_info_fetch_pos (match, 0, NULL, &end);
  return end;
}

static gboolean
is_boilerplate (const char *line, gsize length)
{
  static GRegex *regex;
  return match_start (compiled (&regex, news_embedded_boilerplate_regex), line, length) > 0;
}

static gboolean
is_caption (const char *line, gsize length)
{
  static GRegex *regex;
  return length <= CAPTION_MAX
         && g_regex_match_full (compiled (&regex, news_embedded_caption_regex), line, length, 0, 0,
                                NULL, NULL);
}

static gsize
dateline_length (const char *line, gsize length)
{
  static GRegex *regex;
  return match_start (compiled (&regex, news_embedded_dateline_regex), line, length);
}

static gboolean
is_abbreviation (const char *start, const char *stop)
{
  static const char known[] =
      " Mr Mrs Ms Dr Prof Sen Sens Rep Reps Gov Gen Lt Col Sgt Capt Maj Adm Rev"
      " St Mt Ft Jr Sr Inc Corp Co Ltd Bros No vs Jan Feb Mar Apr Aug Sep Sept"
      " Oct Nov Dec Calif Fla Mass Ariz Colo Conn Ill Ind Ky La Md Mich Minn"
      " Mo Pa Tenn Va Ga Wash Wis Ala Okla Ore Nev ";
  const char *word = stop;
  while (word > start && g_ascii_isalpha (word[-1]))
    word--;
  char spaced[8] = " ";
  if (stop - word < 2 || stop - word > 5)
    return stop - word == 1 && (word == start || word[-1] != '\'');
  memcpy (spaced + 1, word, stop - word);
  spaced[1 + (stop - word)] = ' ';
  return strstr (known, spaced) != NULL;
}

static const char *
skip_closers (const char *at, const char *end)
{
  while (at < end && g_utf8_strchr ("\"')”’」』）！？!?", -1, g_utf8_get_char (at)) != NULL)
    at = g_utf8_next_char (at);
  return at;
}

/* Just past the first sentence that ends before @end, or NULL. */
static const char *
sentence_end (const char *start, const char *end)
{
  for (const char *at = start; at < end; at++)
    if (*at == '.' || *at == '!' || *at == '?')
      {
        const char *after = skip_closers (at + 1, end);
        if (after == end || (*at != '.' && (guchar) *after >= 0x80))
          return after;
        if (*after == ' ' && !g_ascii_islower (after[1]) && !g_ascii_isdigit (after[1])
            && (*at != '.' || !is_abbreviation (start, at)))
          return after;
      }
    else if ((*at == '\xe3' || *at == '\xef')
             && (g_str_has_prefix (at, "。") || g_str_has_prefix (at, "！")
                 || g_str_has_prefix (at, "？")))
      return skip_closers (at + strlen ("。"), end);
  return NULL;
}

/* Whether a line was broken for width alone: it stops in mid-sentence, and the next is no wider. */
static gboolean
is_wrapped (const char *line, const char *end)
{
  if (*end == '\0' || end - line < WRAP_MIN || end - line > WRAP_MAX)
    return FALSE;
  const char *next = end + 1, *next_end = next + strcspn (next, "\n");
  if (g_ascii_islower (*next))
    return TRUE;
  if (next_end == next || next_end - next > end - line + WRAP_SLACK
      || sentence_end (g_utf8_prev_char (end), end) != NULL)
    return FALSE;
  return next_end - next >= end - line - WRAP_SLACK || sentence_end (next, next_end) != NULL;
}

static const char *
paragraph_end (const char *line)
{
  const char *end = strchrnul (line, '\n');
  for (guint lines = 0; lines < PARAGRAPH_LINES && is_wrapped (line, end); lines++)
    end = strchrnul (line = end + 1, '\n');
  return end;
}

/* The "p.m." of a time stamp ends no sentence. */
static gboolean
is_prose (const char *start, const char *end)
{
  if (end - start >= UNPUNCTUATED_MIN)
    return TRUE;
  return end - start >= SENTENCE_MIN && sentence_end (start, end) != NULL
         && memcmp (end - 3, ".m.", 3) != 0;
}

/* Past a headline that the body repeats, unless it is the start of a longer sentence. */
static const char *
skip_title (const char *line, const char *title)
{
  if (title == NULL || *title == '\0' || !g_str_has_prefix (line, title))
    return line;
  const char *rest = line + strlen (title);
  return *rest == '\n' || g_ascii_isupper (*rest) ? rest : line;
}

NewsOpening
news_opening_find (const char *body, const char *title)
{
  const char *line = body;
  for (guint number = 0; number < FRONT_LINES; number++)
    {
      line = skip_title (line, title);
      line += strspn (line, "\n \t");
      if (*line == '\0')
        break;
      const char *end = paragraph_end (line);
      const char *lead = line + dateline_length (line, end - line);
      if (is_prose (lead, end) && !is_boilerplate (line, end - line)
          && !(lead > line ? is_boilerplate (lead, end - lead) : is_caption (line, end - line)))
        return (NewsOpening){ body, line, lead };
      line = end;
    }
  return (NewsOpening){ body, body, body };
}

static char *
one_line (const char *start, const char *end, gsize max_bytes)
{
  if ((gsize) (end - start) > 2 * max_bytes)
    end = g_utf8_find_prev_char (start, start + 2 * max_bytes);
  g_autofree char *text = g_strndup (start, end - start);
  g_autofree char *line = news_text_tidy_line (text);
  if (line == NULL || strlen (line) <= max_bytes)
    return g_steal_pointer (&line);
  g_autofree char *shortened = news_text_shorten (line, max_bytes - strlen ("…"));
  return g_strconcat (shortened, "…", NULL);
}

/* How many of the headline's pairs of characters stand in the text. */
static guint
count_shared (const char *headline, const char *start, const char *end)
{
  guint shared = 0;
  for (const char *at = headline; *at != '\0' && *g_utf8_next_char (at) != '\0';
       at = g_utf8_next_char (at))
    shared += memmem (start, end - start, at, g_utf8_offset_to_pointer (at, 2) - at) != NULL;
  return shared;
}

/* An instalment of a series, "【Series】Headline", opens with words that fit every instalment. Its
 * own lead is the first sentence that has a good share of its own headline. */
static const char *
skip_introduction (const char *lead, const char *title)
{
  const char *headline =
      title != NULL && g_str_has_prefix (title, "【") ? strstr (title, "】") : NULL;
  if (headline == NULL || strlen (headline) > HEADLINE_MAX)
    return lead;
  const char *starts[INTRODUCTION_MAX + 2] = { lead }, *end;
  guint shared[INTRODUCTION_MAX + 1] = { 0 }, most = 0, first = 0;
  for (guint i = 0;
       i <= INTRODUCTION_MAX && (end = sentence_end (starts[i], paragraph_end (starts[i]))) != NULL;
       i++)
    {
      shared[i] = count_shared (headline, starts[i], end);
      most = MAX (most, shared[i]);
      starts[i + 1] = end + strspn (end, "\n ");
    }
  while (most > 2 && 2 * shared[first] < most)
    first++;
  return starts[first];
}

char *
news_opening_abstract (const char *lead, const char *title)
{
  lead = skip_introduction (lead, title);
  const char *end = lead, *paragraph = paragraph_end (lead);
  if (!is_prose (lead, paragraph)) /* a table or a list: its first lines */
    return one_line (lead, lead + strlen (lead), 2 * ABSTRACT_MIN);
  while (end - lead < ABSTRACT_MIN)
    {
      if (end == paragraph)
        {
          const char *next = end + strspn (end, "\n");
          paragraph = paragraph_end (next);
          if (!is_prose (next, paragraph) || is_boilerplate (next, paragraph - next)
              || is_caption (next, paragraph - next))
            break;
        }
      const char *sentence = sentence_end (end, paragraph);
      if (end > lead && (sentence == NULL || sentence - lead > ABSTRACT_MAX))
        break;
      end = sentence != NULL ? sentence : paragraph;
    }
  return one_line (lead, end, ABSTRACT_MAX);
}

char *
news_opening_headline (const NewsOpening *opening)
{
  for (const char *line = opening->front; line < opening->dateline; line += strspn (line, "\n"))
    {
      gsize length = strcspn (line, "\n");
      g_autofree char *headline = one_line (line, line + length, HEADLINE_MAX);
      if (headline != NULL && length <= HEADLINE_MAX && !is_boilerplate (line, length)
          && !news_date_parse (headline, "dmy", &(NewsDate){ 0 }, NULL))
        return g_steal_pointer (&headline);
      line += length;
    }

  const char *end = paragraph_end (opening->lead);
  const char *sentence = sentence_end (opening->lead, end);
  end = sentence != NULL ? sentence : end;
  if (end - opening->lead > 3 && (end[-1] == '.' || g_str_has_prefix (end - 3, "。")))
    end = g_utf8_prev_char (end);
  return one_line (opening->lead, end, CUT_HEADLINE_MAX);
}
