#include "ingest/media/transcript.h"

#include "base/text.h"

#include <string.h>

typedef struct
{
  guint32 millisecond;
  char *text; /* tidy, and still in lines */
} Cue;

static void
clear_cue (gpointer cue)
{
  g_free (((Cue *) cue)->text);
}

GArray *
news_transcript_new (void)
{
  GArray *cues = g_array_new (FALSE, FALSE, sizeof (Cue));
  g_array_set_clear_func (cues, clear_cue);
  return cues;
}

/* The length of a tag (<i>, <v Anna>, <00:01.000>, {\an8}) at @text, or 0. */
static gsize
tag_length (const char *text)
{
  gboolean is_angled = text[0] == '<'
                       && (g_ascii_isalpha (text[1]) || text[1] == '/'
                           || (g_ascii_isdigit (text[1]) && text[2] != '\0' && text[3] == ':'));
  if (!is_angled && !g_str_has_prefix (text, "{\\"))
    return 0;
  gsize length = 1 + strcspn (text + 1, is_angled ? "<>\n" : "{}\n");
  return text[length] == (is_angled ? '>' : '}') ? length + 1 : 0;
}

/* Appends what the escape at @text stands for and returns its length, or 0. */
static gsize
take_escape (const char *text, GString *out)
{
  static const char *const escapes[][2] = {
    { "\\N", "\n" }, { "\\h", " " },    { "&amp;", "&" },   { "&lt;", "<" },
    { "&gt;", ">" }, { "&nbsp;", " " }, { "&quot;", "\"" }, { "&#39;", "'" },
    { "&lrm;", "" }, { "&rlm;", "" },   { "&apos;", "'" },
  };
  for (gsize i = 0; (*text == '&' || *text == '\\') && i < G_N_ELEMENTS (escapes); i++)
    if (strncmp (text, escapes[i][0], strlen (escapes[i][0])) == 0)
      {
        g_string_append (out, escapes[i][1]);
        return strlen (escapes[i][0]);
      }
  return 0;
}

void
news_transcript_add (GArray *transcript, guint32 millisecond, const char *text)
{
  g_autoptr (GString) plain = g_string_new (NULL);
  while (*text != '\0')
    {
      gsize markup = tag_length (text) + take_escape (text, plain);
      if (markup == 0)
        g_string_append_c (plain, *text++);
      text += markup;
    }
  Cue cue = { millisecond, news_text_tidy_body (plain->str) };
  if (cue.text != NULL)
    g_array_append_val (transcript, cue);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  guint32 one = ((const Cue *) a)->millisecond, other = ((const Cue *) b)->millisecond;
  return (one > other) - (one < other);
}

/* Live captions roll up: a cue starts with the last lines of the one before. */
static const char *
new_lines (const char *text, const char *before)
{
  for (int tries = 0; before != NULL && tries < 4; tries++)
    {
      gsize length = strlen (before);
      if (strncmp (text, before, length) == 0 && (text[length] == '\n' || text[length] == '\0'))
        return text + length;
      before = strchr (before, '\n');
      before = before != NULL ? before + 1 : NULL;
    }
  return text;
}

gboolean
news_transcript_give (GArray *transcript, guint32 origin, NewsRecord *record)
{
  if (transcript->len == 0)
    return FALSE;
  g_array_sort (transcript, compare_times);

  GString *body = g_string_new (NULL);
  GByteArray *starts = g_byte_array_new ();
  for (guint i = 0; i < transcript->len; i++)
    {
      const Cue *cue = &g_array_index (transcript, Cue, i);
      g_autofree char *line =
          news_text_tidy_line (new_lines (cue->text, i > 0 ? cue[-1].text : NULL));
      if (line == NULL)
        continue;
      if (body->len > 0)
        g_string_append_c (body, '\n');
      NewsCue start = { body->len, cue->millisecond - MIN (origin, cue->millisecond) };
      g_byte_array_append (starts, (const guint8 *) &start, sizeof start);
      g_string_append (body, line);
    }
  news_text_replace (&record->body, g_string_free (body, FALSE));
  g_clear_pointer (&record->cues, g_bytes_unref);
  record->cues = g_byte_array_free_to_bytes (starts);
  return TRUE;
}
