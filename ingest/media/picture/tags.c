/* A photo's headline, caption, people, place and date. Where the three standards each have a
 * field, XMP comes first, since it is always Unicode and IPTC cuts values short. */
#include "base/text.h"
#include "ingest/media/picture/picture.h"
#include "ingest/media/tag-text.h"

#include <gexiv2/gexiv2.h>
#include <math.h>
#include <string.h>

#define TAGS(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define SHOWN(field) "Xmp.iptcExt.LocationShown[1]/Iptc4xmpExt:" field
#define CREATED(field) "Xmp.iptcExt.LocationCreated[1]/Iptc4xmpExt:" field

/* What cameras and programs write where the photographer wrote nothing. */
static gboolean
is_filler (const char *text)
{
  return g_regex_match_simple (
      "^(.{0,24}(digital (still )?camera|camera pictures?)|sony dsc|samsung( csc)?|default|"
      "untitled|unknown|picture|screenshot|binary comment|(img|dsc[nf]?|pict?|p)?[-_ "
      "]?[0-9_]+(\\.\\w+)?|"
      "dcim[\\\\/].*|created with gimp|processed with .*|oplus_\\d+|[^\\pL\\pN]*)$",
      text, G_REGEX_CASELESS, 0);
}

/* Returns: (transfer full) (nullable): the tag's text; of several languages, the default. Asked for
 * a list, gexiv2 would cut a caption at its commas. */
static char *
text_of (GExiv2Metadata *metadata, const char *tag)
{
  g_autofree char *value =
      g_str_has_prefix (tag, "Exif.Image.XP")
          ? gexiv2_metadata_try_get_tag_interpreted_string (metadata, tag, NULL)
          : gexiv2_metadata_try_get_tag_string (metadata, tag, NULL);
  if (value == NULL || !g_str_has_prefix (value, "lang=\""))
    return news_tag_text (value);
  char *other_languages = strstr (value, ", lang=\"");
  if (other_languages != NULL)
    *other_languages = '\0';
  return news_tag_text (value + strcspn (value, " "));
}

static char *
first_text (GExiv2Metadata *metadata, const char *const *tags)
{
  for (; *tags != NULL; tags++)
    {
      g_autofree char *text = text_of (metadata, *tags);
      if (text != NULL && !is_filler (text))
        return g_steal_pointer (&text);
    }
  return NULL;
}

static void
read_people (GExiv2Metadata *metadata, NewsRecord *record)
{
  g_auto (GStrv) names =
      gexiv2_metadata_try_get_tag_multiple (metadata, "Xmp.iptcExt.PersonInImage", NULL);
  for (GStrv name = names; name != NULL && *name != NULL; name++)
    {
      g_autofree char *text = news_tag_text (*name);
      if (text != NULL)
        news_texts_add (&record->people, text);
    }

  /* Faces that were named in a photo manager. */
  for (int i = 1;; i++)
    {
      g_autofree char *region = g_strdup_printf ("Xmp.mwg-rs.Regions/mwg-rs:RegionList[%d]", i);
      g_autofree char *kind_tag = g_strconcat (region, "/mwg-rs:Type", NULL);
      g_autofree char *name_tag = g_strconcat (region, "/mwg-rs:Name", NULL);
      g_autofree char *kind = first_text (metadata, TAGS (kind_tag));
      if (kind == NULL)
        break;
      g_autofree char *name = first_text (metadata, TAGS (name_tag));
      if (name != NULL && g_str_equal (kind, "Face"))
        news_texts_add (&record->people, name);
    }
}

static void
read_place (GExiv2Metadata *metadata, NewsRecord *record)
{
  static const char *const sets[][3] = {
    { SHOWN ("CountryName"), SHOWN ("ProvinceState"), SHOWN ("City") },
    { "Xmp.photoshop.Country", "Xmp.photoshop.State", "Xmp.photoshop.City" },
    { "Iptc.Application2.CountryName", "Iptc.Application2.ProvinceState",
      "Iptc.Application2.City" },
    { CREATED ("CountryName"), CREATED ("ProvinceState"), CREATED ("City") },
  };
  for (gsize set = 0; set < G_N_ELEMENTS (sets) && record->places == NULL; set++)
    {
      g_autoptr (GString) path = g_string_new (NULL);
      for (int level = 0; level < 3; level++)
        {
          g_autofree char *name = first_text (metadata, TAGS (sets[set][level]));
          if (name != NULL)
            g_string_append_printf (path, "%s%s", path->len > 0 ? "/" : "",
                                    g_strdelimit (name, "/\n", ' '));
        }
      news_texts_add (&record->places, path->str);
    }

  /* A receiver with no fix writes zeros. */
  double latitude, longitude;
  if (gexiv2_metadata_try_get_gps_latitude (metadata, &latitude, NULL)
      && gexiv2_metadata_try_get_gps_longitude (metadata, &longitude, NULL) && fabs (latitude) <= 90
      && fabs (longitude) <= 180 && (latitude != 0 || longitude != 0))
    {
      record->has_position = TRUE;
      record->latitude = latitude;
      record->longitude = longitude;
    }
}

/* @tags are a date, and the time or the zone that goes with it. */
static gboolean
read_stamp (GExiv2Metadata *metadata, const char *const tags[3], NewsDate *date)
{
  g_autofree char *day = gexiv2_metadata_try_get_tag_string (metadata, tags[0], NULL);
  if (day == NULL || !g_utf8_validate (day, -1, NULL))
    return FALSE;
  g_autofree char *rest = tags[1] != NULL ? first_text (metadata, TAGS (tags[1])) : NULL;
  g_autofree char *whole = g_strconcat (day, tags[2], rest, NULL);
  return news_date_parse (whole, NULL, date, NULL) || news_date_parse (day, NULL, date, NULL);
}

static void
read_date (GExiv2Metadata *metadata, NewsRecord *record)
{
  /* The time of the last edit is not among these. */
  static const char *const stamps[][3] = {
    { "Iptc.Application2.DateCreated", "Iptc.Application2.TimeCreated", "T" },
    { "Xmp.photoshop.DateCreated" },
    { "Exif.Photo.DateTimeOriginal", "Exif.Photo.OffsetTimeOriginal", "" },
    { "Xmp.exif.DateTimeOriginal" },
    { "Exif.Photo.DateTimeDigitized", "Exif.Photo.OffsetTimeDigitized", "" },
    { "Xmp.xmp.CreateDate" },
  };
  NewsDate date, told;
  for (gsize i = 0; i < G_N_ELEMENTS (stamps); i++)
    if (read_stamp (metadata, stamps[i], &date))
      {
        /* Agencies stamp in UTC, and give the local day in the caption. */
        gboolean is_local =
            record->body != NULL
            && news_date_find (record->body, strlen (record->body), NULL, &told)
            && ABS (news_day_to_count (told.day) - news_day_to_count (date.day)) == 1
            && date.utc_offset == 0;
        record->date = is_local ? told : date;
        record->date_from = g_strdup (is_local ? "text" : "metadata");
        return;
      }
}

void
news_picture_read_tags (GBytes *bytes, NewsRecord *record)
{
  static gboolean started;
  if (!started)
    {
      started = gexiv2_initialize ();
      gexiv2_log_set_level (GEXIV2_LOG_LEVEL_MUTE);
    }
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  GExiv2Metadata *metadata = gexiv2_metadata_new ();
  if (gexiv2_metadata_open_buf (metadata, data, size, NULL))
    {
      record->title = first_text (
          metadata, TAGS ("Xmp.photoshop.Headline", "Iptc.Application2.Headline", "Xmp.dc.title",
                          "Iptc.Application2.ObjectName", "Exif.Image.XPTitle"));
      record->body =
          first_text (metadata, TAGS ("Xmp.dc.description", "Iptc.Application2.Caption",
                                      "Exif.Image.ImageDescription", "Exif.Image.XPComment"));
      record->byline = first_text (
          metadata, TAGS ("Xmp.dc.creator", "Iptc.Application2.Byline", "Exif.Image.Artist"));
      record->source =
          first_text (metadata, TAGS ("Xmp.photoshop.Credit", "Iptc.Application2.Credit",
                                      "Xmp.photoshop.Source", "Iptc.Application2.Source"));
      read_people (metadata, record);
      read_place (metadata, record);
      read_date (metadata, record);
    }
  g_object_unref (metadata);
}
