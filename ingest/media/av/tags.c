#include "ingest/media/av/tags.h"

#include "ingest/media/tag-text.h"

#include <math.h>

#define KEYS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static char *
first_text (const AVDictionary *tags, const char *const *keys)
{
  char *text = NULL;
  for (; *keys != NULL && text == NULL; keys++)
    {
      const AVDictionaryEntry *entry = av_dict_get (tags, *keys, NULL, 0);
      text = entry != NULL ? news_tag_text (entry->value) : NULL;
    }
  return text;
}

static gboolean
first_date (const AVDictionary *tags, const char *const *keys, NewsDate *date)
{
  for (; *keys != NULL; keys++)
    {
      g_autofree char *text = first_text (tags, KEYS (*keys));
      if (text != NULL && news_date_parse (text, NULL, date, NULL))
        return TRUE;
    }
  return FALSE;
}

/* `creation_time` is in UTC, and is renewed by each export. It yields to any other sign of a date,
 * and a clock that was never set gives 1904 or 1970. */
static gboolean
creation_date (const AVDictionary *tags, const char *name, NewsDate *date)
{
  g_autofree char *year = first_text (tags, KEYS ("date", "date_released", "date_recorded"));
  NewsDate named;
  return first_date (tags, KEYS ("creation_time"), date) && date->day > 19710000
         && (year == NULL || g_ascii_strtoll (year, NULL, 10) == date->day / 10000)
         && (!news_date_find_in_name (name, NULL, &named) || named.day == date->day);
}

/* ISO 6709, in degrees: "+51.5334-000.1255+026.756/". */
static void
read_position (const AVDictionary *tags, NewsRecord *record)
{
  g_autofree char *text =
      first_text (tags, KEYS ("com.apple.quicktime.location.ISO6709", "location"));
  if (text == NULL)
    return;
  char *rest;
  double latitude = g_ascii_strtod (text, &rest);
  double longitude = g_ascii_strtod (rest, NULL);
  if (rest == text)
    news_texts_add (&record->places, text);
  else if ((*rest == '+' || *rest == '-') && fabs (latitude) <= 90 && fabs (longitude) <= 180
           && (latitude != 0 || longitude != 0))
    {
      record->has_position = TRUE;
      record->latitude = latitude;
      record->longitude = longitude;
    }
}

void
news_av_read_tags (const AVFormatContext *format, const AVStream *stream, const char *name,
                   NewsRecord *record)
{
  const AVDictionary *tags =
      g_str_equal (format->iformat->name, "ogg") ? stream->metadata : format->metadata;
  record->title = first_text (tags, KEYS ("title", "com.apple.quicktime.title"));
  record->byline = first_text (tags, KEYS ("artist", "author", "com.apple.quicktime.author"));
  record->source = first_text (tags, KEYS ("publisher", "network", "organization"));
  char *description = first_text (tags, KEYS ("synopsis", "description", "TDES", "summary",
                                              "com.apple.quicktime.description", "comment"));
  news_text_replace (record->body == NULL ? &record->body : &record->abstract, description);
  read_position (tags, record);

  NewsDate date;
  if (first_date (tags,
                  KEYS ("date_released", "TDRL", "com.apple.quicktime.creationdate", "date",
                        "date_recorded", "origination_date"),
                  &date)
      || creation_date (tags, name, &date))
    {
      record->date = date;
      record->date_from = g_strdup ("metadata");
    }
}
