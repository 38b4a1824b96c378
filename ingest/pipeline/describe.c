#include "ingest/pipeline/describe.h"

#include "base/cues.h"
#include "base/fields.h"

gboolean
news_describes (const NewsRecord *describer, NewsType type)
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
lay_sidecar (NewsRecord *record, const NewsRecord *sidecar)
{
  NEWS_EACH_FIELD (field, 0)
    if (field->own_names != NULL && field->kind == NEWS_KIND_LINE)
      lay_text (&NEWS_TEXT_AT (record, field->stated), NEWS_TEXT_AT (sidecar, field->stated));
    else if (field->own_names != NULL && field->kind == NEWS_KIND_LIST)
      lay_list (&NEWS_LIST_AT (record, field->stated), NEWS_LIST_AT (sidecar, field->stated));
  lay_text (&record->comments, sidecar->comments);
  lay_list (&record->extra, sidecar->extra);
  /* Only XMP has a body, which is a caption, or a position. */
  if (record->type != NEWS_TYPE_TEXT && record->cues == NULL)
    lay_text (&record->body, sidecar->body);
  else if (record->transcriber != NULL && sidecar->body != NULL)
    news_cues_set_caption (record, sidecar->body);
  record->has_position &= sidecar->places == NULL;
  if (sidecar->has_position)
    {
      record->has_position = TRUE;
      record->latitude = sidecar->latitude;
      record->longitude = sidecar->longitude;
    }
  record->stars = sidecar->stars ?: record->stars;
  record->embargo = sidecar->embargo ?: record->embargo;
  if (sidecar->date.day != 0)
    {
      record->date = sidecar->date;
      lay_text (&record->date_from, sidecar->date_from);
    }
}

void
news_describe (NewsRecord *record, const NewsRecord *describer)
{
  if (describer->role == NEWS_ROLE_SIDECAR)
    lay_sidecar (record, describer);
  else
    news_cues_append (record, describer);
}

char *
news_describer_part_name (const NewsRecord *describer, guint number)
{
  g_autofree char *mark = number > 1 ? g_strdup_printf ("_%02u", number) : g_strdup ("");
  if (describer->role == NEWS_ROLE_SIDECAR)
    return g_strdup_printf ("sidecar%s.%s", mark,
                            g_strcmp0 (describer->format, "xmp") == 0 ? "xmp" : "json");
  /* The ending comes from the file's name, and decides how a browser takes the part. */
  const char *extension = describer->extension ?: "";
  gboolean is_usual =
      g_strv_contains ((const char *[]){ "srt", "vtt", "ass", "ssa", NULL }, extension);
  return g_strdup_printf ("subtitles.%s%s.%s", describer->found.language ?: "und", mark,
                          is_usual ? extension : "txt");
}
