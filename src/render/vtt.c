#include "render/vtt.h"

#include "base/cues.h"

/* Milliseconds for which words with no known end are shown: a base, and so many for each byte. */
#define READING_TIME 2000
#define BYTE_TIME 80

static void
append_time (GString *out, guint64 millisecond)
{
  guint second = millisecond / 1000;
  g_string_append_printf (out, "%02u:%02u:%02u.%03u", second / 3600, second / 60 % 60, second % 60,
                          (guint) (millisecond % 1000));
}

static void
append_line (GString *out, const char *text)
{
  for (; *text != '\0'; text++)
    if (*text == '&' || *text == '<' || *text == '>')
      g_string_append (out, *text == '&' ? "&amp;" : *text == '<' ? "&lt;" : "&gt;");
    else
      g_string_append_c (out, *text == '\n' ? ' ' : *text);
  g_string_append_c (out, '\n');
}

char *
news_record_vtt (const NewsRecord *record)
{
  gsize count;
  const NewsCue *cues = news_cues_view (record->cues, &count);
  if (count == 0)
    return NULL;
  GString *out = g_string_new ("WEBVTT\n");
  if (record->transcriber != NULL)
    {
      g_string_append (out, "\nNOTE Transcribed by a machine, with the model ");
      append_line (out, record->transcriber);
    }
  for (gsize i = 0; i < count; i++)
    {
      g_autofree char *words = news_cue_words (record, i);
      if (words == NULL)
        continue;
      guint64 start = cues[i].millisecond;
      guint64 end = start + READING_TIME + BYTE_TIME * strlen (words);
      if (i + 1 < count && cues[i + 1].millisecond > start)
        end = record->transcriber != NULL ? cues[i + 1].millisecond
                                          : MIN (end, cues[i + 1].millisecond);
      g_string_append_c (out, '\n');
      append_time (out, start);
      g_string_append (out, " --> ");
      append_time (out, end);
      g_string_append_c (out, '\n');
      append_line (out, words);
    }
  return g_string_free (out, FALSE);
}
