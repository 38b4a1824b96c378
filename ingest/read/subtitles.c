/* SRT, WebVTT and ASS subtitles. They are read here, so that they do not load FFmpeg. */
#include "base/text.h"
#include "ingest/media/transcript.h"
#include "ingest/read/readers.h"

#include <string.h>

#define DIGITS "0123456789"
#define MOST_MEGABYTES 64

static const char *
skip_space (const char *text)
{
  return text + strspn (text, " \t");
}

/* "01:02:03,456", "02:03.456" or "1:02:03.45". Returns what follows it, or NULL. */
static const char *
parse_time (const char *text, guint32 *millisecond)
{
  guint32 seconds = 0, fields = 0;
  do
    {
      text = skip_space (text + (fields > 0));
      gsize length = strspn (text, DIGITS);
      if (length == 0 || length > 3)
        return NULL;
      seconds = seconds * 60 + g_ascii_strtoull (text, NULL, 10);
      text += length;
    }
  while (++fields < 3 && *text == ':');

  *millisecond = seconds * 1000;
  if (*text != '\0' && strchr (",.:", *text) != NULL && g_ascii_isdigit (text[1]))
    for (int unit = 100; g_ascii_isdigit (*++text); unit /= 10)
      *millisecond += (*text - '0') * unit;
  return fields > 1 ? text : NULL;
}

static gboolean
parse_timing (const char *line, guint32 *start)
{
  guint32 end;
  const char *arrow = parse_time (line, start);
  return arrow != NULL && g_str_has_prefix (arrow = skip_space (arrow), "-->")
         && parse_time (arrow + 3, &end) != NULL;
}

static gboolean
accepts (const NewsInput *input)
{
  const char *head = input->head;
  if (head == NULL)
    return FALSE;
  guint32 start;
  const char *past_number = head + strspn (head, DIGITS);
  return g_str_has_prefix (head, "WEBVTT") || g_str_has_prefix (head, "[Script Info]")
         || parse_timing (past_number + strspn (past_number, " \t\r\n"), &start)
         || (strstr (head, "-->") != NULL && news_input_has_extension (input, "srt|vtt"));
}

/* A cue's text runs to the next cue. People leave out the blank line between cues, or put one
 * after every line, so the blank line counts only to tell WebVTT's labels and notes from text. */
static void
read_cues (char **lines, GArray *transcript)
{
  gboolean is_vtt = lines[0] != NULL && g_str_has_prefix (lines[0], "WEBVTT");
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean in_cue = FALSE;
  guint32 start = 0, next_start, ignored;
  for (char **line = lines; *line != NULL; line++)
    if (parse_timing (*line, &next_start))
      {
        news_transcript_add (transcript, start, text->str);
        g_string_truncate (text, 0);
        start = next_start;
        in_cue = TRUE;
      }
    else if (**line == '\0')
      {
        in_cue &= !is_vtt || text->len == 0;
      }
    else if (in_cue)
      {
        char **next = line + 1;
        while (*next != NULL && **next == '\0' && (line[-1][0] == '\0' && text->len > 0))
          next++;
        gboolean is_label = (is_vtt || (*line)[strspn (*line, DIGITS)] == '\0') && *next != NULL
                            && parse_timing (*next, &ignored);
        if (!is_label)
          g_string_append_printf (text, "%s\n", *line);
      }
  news_transcript_add (transcript, start, text->str);
}

/* "Dialogue: layer,start,end,style,name,left,right,vertical,effect,text" */
static void
read_events (char **lines, GArray *transcript)
{
  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, ",", 10);
      guint32 start;
      if (g_str_has_prefix (*line, "Dialogue:") && g_strv_length (fields) == 10
          && parse_time (fields[1], &start) != NULL)
        news_transcript_add (transcript, start, fields[9]);
    }
}

static gboolean
read_subtitles (const NewsInput *input, NewsSink *sink, GError **error)
{
  if (g_bytes_get_size (input->bytes) > (gsize) MOST_MEGABYTES << 20)
    return news_fail (error, NEWS_ERROR_LIMIT, "Subtitles are past the limit of %d MB",
                      MOST_MEGABYTES);
  g_autofree char *decoded = news_input_decode (input, error);
  if (decoded == NULL)
    return FALSE;
  g_autofree char *text = news_text_tidy_body (decoded);
  g_auto (GStrv) lines = g_strsplit_set (text != NULL ? text : "", "\n", -1);

  g_autoptr (GArray) transcript = news_transcript_new ();
  if (lines[0] != NULL && g_str_has_prefix (lines[0], "[Script Info]"))
    read_events (lines, transcript);
  else
    read_cues (lines, transcript);

  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_TEXT);
  record->role = NEWS_ROLE_SUBTITLES;
  if (!news_transcript_give (transcript, 0, record))
    return news_fail (error, NEWS_ERROR_INVALID, "The subtitles hold no timed text");
  return sink->add (sink, input, g_steal_pointer (&record), error);
}

const NewsReader news_reader_subtitles = { "subtitles", accepts, read_subtitles };
