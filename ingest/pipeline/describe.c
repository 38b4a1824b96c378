#include "ingest/pipeline/describe.h"

gboolean
news_describes (const NewsStory *describer, NewsType type)
{
  return describer->role == NEWS_ROLE_SIDECAR || type == NEWS_TYPE_AUDIO || type == NEWS_TYPE_VIDEO;
}

static void
lay_text (char **field, const char *text)
{
  if (text != NULL)
    news_text_replace (field, g_strdup (text));
}

static void
lay_list (GPtrArray **field, const GPtrArray *texts)
{
  if (texts != NULL)
    g_clear_pointer (field, g_ptr_array_unref);
  for (guint i = 0; texts != NULL && i < texts->len; i++)
    news_texts_add (field, texts->pdata[i]);
}

static void
lay_sidecar (NewsStory *story, const NewsStory *sidecar)
{
  lay_text (&story->id, sidecar->id);
  lay_text (&story->title, sidecar->title);
  lay_text (&story->abstract, sidecar->abstract);
  lay_text (&story->comments, sidecar->comments);
  lay_text (&story->byline, sidecar->byline);
  lay_text (&story->source, sidecar->source);
  lay_text (&story->url, sidecar->url);
  lay_text (&story->language, sidecar->language);
  lay_text (&story->category, sidecar->category);
  lay_text (&story->event, sidecar->event);
  lay_list (&story->people, sidecar->people);
  lay_list (&story->places, sidecar->places);
  story->has_position &= sidecar->places == NULL;
  story->stars = sidecar->stars ?: story->stars;
  story->embargo = sidecar->embargo ?: story->embargo;
  if (sidecar->date.day != 0)
    {
      story->date = sidecar->date;
      lay_text (&story->date_from, sidecar->date_from);
    }
}

static void
append_cues (GArray *cues, GBytes *more, gsize shift)
{
  gsize size = 0;
  const NewsCue *first = more != NULL ? g_bytes_get_data (more, &size) : NULL;
  for (gsize i = 0; i < size / sizeof (NewsCue); i++)
    {
      NewsCue cue = { first[i].offset + shift, first[i].millisecond };
      g_array_append_val (cues, cue);
    }
}

static void
append_subtitles (NewsStory *story, const NewsStory *subtitles)
{
  if (subtitles->body == NULL
      || (story->body != NULL && strstr (story->body, subtitles->body) != NULL))
    return;
  char *body = story->body != NULL ? g_strjoin ("\n\n", story->body, subtitles->body, NULL)
                                   : g_strdup (subtitles->body);
  g_autoptr (GArray) cues = g_array_new (FALSE, FALSE, sizeof (NewsCue));
  append_cues (cues, story->cues, 0);
  append_cues (cues, subtitles->cues, strlen (body) - strlen (subtitles->body));
  news_text_replace (&story->body, body);
  g_clear_pointer (&story->cues, g_bytes_unref);
  story->cues = g_bytes_new (cues->data, cues->len * sizeof (NewsCue));
}

void
news_describe (NewsStory *story, const NewsStory *describer)
{
  if (describer->role == NEWS_ROLE_SIDECAR)
    lay_sidecar (story, describer);
  else
    append_subtitles (story, describer);
}

char *
news_describer_part_name (const NewsStory *describer, guint number)
{
  g_autofree char *mark = number > 1 ? g_strdup_printf ("_%02u", number) : g_strdup ("");
  if (describer->role == NEWS_ROLE_SIDECAR)
    return g_strdup_printf ("sidecar%s.json", mark);
  /* The ending comes from the file's name, and decides how a browser takes the part. */
  const char *extension = describer->extension ?: "";
  gboolean is_usual =
      g_strv_contains ((const char *[]){ "srt", "vtt", "ass", "ssa", NULL }, extension);
  return g_strdup_printf ("subtitles.%s%s.%s", describer->found.language ?: "und", mark,
                          is_usual ? extension : "txt");
}
