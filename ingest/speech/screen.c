/* A Whisper model always writes something. For music and noise it is a label in brackets, a stock
 * phrase, one phrase over and over, or words of which it is itself unsure. All four are dropped. */
#include "ingest/speech/screen.h"

#include "base/embedded.h"
#include "base/fold.h"
#include "base/text.h"

#include <math.h>

/* The first is the limit at which Whisper itself takes its decoding to have failed. */
#define LEAST_LOG_PROBABILITY (-1.0)
#define DOUBTFUL_LOG_PROBABILITY (-0.7)
#define MOST_NO_SPEECH 0.6
#define PARAGRAPH_PAUSE 2000 /* milliseconds */

NEWS_EMBEDDED (invented_regex);
NEWS_EMBEDDED (stock_regex);

/* Sung words stand between notes, or after one. */
#define LABEL                                                                                      \
  "\\[[^]]*(?:]|$)|【[^】]*】|\\*[^*]+\\*|[♪♫][^♪♫]*[♪♫]?|^\\s*[(（][^)）]*[)）]?\\W*$|>>+"
#define LOOP "(.{2,80}?)\\1{4,}"

static const GRegex *
compiled (GRegex **regex, const char *pattern)
{
  if (g_once_init_enter (regex))
    g_once_init_leave (regex, g_regex_new (pattern, G_REGEX_EXTENDED | G_REGEX_CASELESS, 0, NULL));
  return *regex;
}

/* OpenAI and whisper.cpp name a language in English, and other servers by its code. */
static char *
code_of_language (const char *name)
{
  static const char names[] =
      " arabic:ar bengali:bn cantonese:zh chinese:zh czech:cs danish:da dutch:nl english:en"
      " finnish:fi french:fr german:de greek:el hebrew:he hindi:hi hungarian:hu indonesian:id"
      " italian:it japanese:ja korean:ko malay:ms norwegian:no persian:fa polish:pl portuguese:pt"
      " romanian:ro russian:ru spanish:es swahili:sw swedish:sv tagalog:tl thai:th turkish:tr"
      " ukrainian:uk urdu:ur vietnamese:vi yue:zh";
  g_autofree char *lower = g_ascii_strdown (name ?: "", -1);
  if (strlen (lower) == 2 && g_ascii_islower (lower[0]) && g_ascii_islower (lower[1]))
    return g_steal_pointer (&lower);
  g_autofree char *key = g_strconcat (" ", lower, ":", NULL);
  const char *found = strstr (names, key);
  return found != NULL ? g_strndup (found + strlen (key), 2) : NULL;
}

/* A model changes between the two scripts at will, and punctuates either as English. */
static char *
in_simplified_chinese (const char *text)
{
  static const char narrow[] = ",?!:;";
  GString *out = g_string_new (NULL);
  gboolean after_han = FALSE;
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);
      gboolean is_han = news_is_han (character);
      if (after_han && strchr (narrow, *at) != NULL)
        {
          g_string_append_unichar (out, character + 0xfee0);
          at += at[1] == ' ';
        }
      /* These are right as they stand in both scripts. */
      else if (!is_han || g_str_has_prefix (at, "乾隆") || g_str_has_prefix (at, "乾坤")
               || g_str_has_prefix (at, "瞭望"))
        g_string_append_unichar (out, character);
      else
        g_string_append_unichar (out, news_fold_char (character));
      after_han = is_han;
    }
  return g_string_free (out, FALSE);
}

static gboolean
has_character (const char *text, gboolean (*is_wanted) (gunichar))
{
  for (; *text != '\0'; text = g_utf8_next_char (text))
    if (is_wanted (g_utf8_get_char (text)))
      return TRUE;
  return FALSE;
}

static gboolean
is_kana (gunichar character)
{
  GUnicodeScript script = g_unichar_get_script (character);
  return script == G_UNICODE_SCRIPT_HIRAGANA || script == G_UNICODE_SCRIPT_KATAKANA;
}

/* A figure such as 1,000,000,000,000,000 is no loop. */
static gboolean
cut_loop (const GMatchInfo *match, GString *out, gpointer data G_GNUC_UNUSED)
{
  g_autofree char *phrase = g_match_info_fetch (match, 1);
  g_autofree char *whole = g_match_info_fetch (match, 0);
  g_string_append (out, has_character (phrase, g_unichar_isalpha) ? phrase : whole);
  return FALSE;
}

/* Returns: (transfer full) (nullable): the words in one segment's text. */
static char *
words_in (const char *text, const char *language)
{
  static GRegex *label, *loop, *invented;
  g_autofree char *line = news_text_tidy_line (text);
  g_autofree char *spoken =
      g_regex_replace_literal (compiled (&label, LABEL), line ?: "", -1, 0, " ", 0, NULL);
  g_autofree char *once =
      g_regex_replace_eval (compiled (&loop, LOOP), spoken ?: "", -1, 0, 0, cut_loop, NULL, NULL);
  g_autofree char *words = news_text_tidy_line (once);
  if (words == NULL || !has_character (words, g_unichar_isalnum))
    return NULL;
  if (g_strcmp0 (language, "ja") != 0 && !has_character (words, is_kana))
    news_text_replace (&words, in_simplified_chinese (words));
  return g_regex_match (compiled (&invented, news_embedded_invented_regex), words, 0, NULL)
             ? NULL
             : g_steal_pointer (&words);
}

static double
number_in (const json_t *segment, const char *key)
{
  return json_number_value (json_object_get (segment, key));
}

static gboolean
is_doubted (const json_t *segment)
{
  return number_in (segment, "avg_logprob")
         < (number_in (segment, "no_speech_prob") > MOST_NO_SPEECH ? DOUBTFUL_LOG_PROBABILITY
                                                                   : LEAST_LOG_PROBABILITY);
}

/* Whether the two segments before, from @first on, both say @words. */
static gboolean
is_said_twice (const GArray *segments, guint first, const char *words)
{
  const NewsSpeechSegment *all = (const NewsSpeechSegment *) segments->data;
  guint count = segments->len;
  return count >= first + 2 && g_str_equal (all[count - 1].text, words)
         && g_str_equal (all[count - 2].text, words);
}

void
news_speech_screen (const json_t *answer, const NewsSpeechPassage *passage, GArray *segments)
{
  static GRegex *stock;
  const json_t *given = json_object_get (answer, "segments");
  g_autofree char *language =
      code_of_language (json_string_value (json_object_get (answer, "language")));
  guint first = segments->len;
  gboolean is_all_stock = TRUE;
  gint64 start = passage->start;
  /* An answer with only a text is its own one segment. */
  for (gsize i = 0; i < MAX (1, json_array_size (given)); i++)
    {
      const json_t *segment = json_array_get (given, i) ?: answer;
      g_autofree char *words =
          words_in (json_string_value (json_object_get (segment, "text")), language);
      if (words == NULL || is_doubted (segment) || is_said_twice (segments, first, words))
        continue;
      double from = passage->start + round (1000 * number_in (segment, "start"));
      double to = passage->start + round (1000 * number_in (segment, "end"));
      start = CLAMP (from, start, passage->end);
      is_all_stock &= g_regex_match (compiled (&stock, news_embedded_stock_regex), words, 0, NULL);
      NewsSpeechSegment kept = { start, to > start ? MIN (to, passage->end) : passage->end,
                                 g_strdup (language), g_steal_pointer (&words) };
      g_array_append_val (segments, kept);
    }
  if (is_all_stock)
    g_array_set_size (segments, first);
}

/* Segments end anywhere, but names are found, and a headline cut, within a line. So an English
 * sentence keeps to one. Chinese often comes with no full stops, and has a line for each segment.
 */
static const char *
separator (const NewsSpeechSegment *before, const NewsSpeechSegment *segment)
{
  char last = before->text[strlen (before->text) - 1];
  if (segment->start - before->end >= PARAGRAPH_PAUSE)
    return "\n\n";
  if (g_str_has_suffix (before->text, "，") || g_str_has_suffix (before->text, "、"))
    return "";
  return strchr (".?!\"", last) != NULL || g_str_has_suffix (before->text, "。")
                 || g_unichar_iswide (g_utf8_get_char (segment->text))
             ? "\n"
             : " ";
}

/* The one in which most time is spent. */
static char *
main_language (const GArray *segments)
{
  g_autoptr (GHashTable) times = g_hash_table_new (g_str_hash, g_str_equal);
  const char *best = NULL;
  gsize most = 0;
  for (guint i = 0; i < segments->len; i++)
    {
      const NewsSpeechSegment *segment = &g_array_index (segments, NewsSpeechSegment, i);
      if (segment->language == NULL)
        continue;
      gsize time = GPOINTER_TO_SIZE (g_hash_table_lookup (times, segment->language)) + segment->end
                   - segment->start;
      g_hash_table_insert (times, segment->language, GSIZE_TO_POINTER (time));
      if (time >= most)
        most = time, best = segment->language;
    }
  return g_strdup (best);
}

NewsRecord *
news_speech_compose (const GArray *segments, const char *model)
{
  NewsRecord *spoken = news_record_new (NEWS_TYPE_TEXT);
  spoken->transcriber = news_text_tidy_line (model) ?: g_strdup ("unnamed");
  spoken->heard_language = main_language (segments);
  if (segments->len == 0)
    return spoken;
  GString *body = g_string_new (NULL);
  GByteArray *cues = g_byte_array_new ();
  for (guint i = 0; i < segments->len; i++)
    {
      const NewsSpeechSegment *segment = &g_array_index (segments, NewsSpeechSegment, i);
      if (i > 0)
        g_string_append (body, separator (segment - 1, segment));
      NewsCue both[] = { { body->len, segment->start },
                         { body->len + strlen (segment->text), segment->end } };
      gboolean runs_on = i + 1 < segments->len && segment[1].start <= segment->end;
      g_byte_array_append (cues, (const guint8 *) both, (runs_on ? 1 : 2) * sizeof *both);
      g_string_append (body, segment->text);
    }
  spoken->body = g_string_free (body, FALSE);
  spoken->cues = g_byte_array_free_to_bytes (cues);
  return spoken;
}
