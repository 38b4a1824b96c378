#include "ingest/pipeline/cluster/estimate.h"

#include "base/date.h"

#define MEGABYTE 1e6

static const struct
{
  const char *label;
  double seconds;
  double seconds_per_megabyte;
  const char *extensions;
} kinds[NEWS_N_KINDS] = {
  [NEWS_KIND_UNKNOWN] = { "text", 0.0001, 0.1, "" },
  [NEWS_KIND_TEXT] = { "text", 0.0001, 0.1, " txt md htm html xhtml mht mhtml srt vtt " },
  [NEWS_KIND_DOCUMENT] = { "document", 0.02, 0.3, " pdf doc docx odt rtf eml " },
  [NEWS_KIND_IMAGE] = { "image", 0.02, 0.1, " jpg jpeg png gif webp heic heif avif tif tiff " },
  [NEWS_KIND_AUDIO] = { "audio", 0.05, 0.5,
                        " mp3 mp2 wav flac ogg oga opus m4a aac ac3 amr aif aiff wma " },
  [NEWS_KIND_VIDEO] = { "video", 0.1, 1.0,
                        " mp4 m4v mov mkv webm avi flv wmv mpg mpeg ts mts m2ts mxf 3gp ogv vob dv "
                        "rm rmvb " },
};

NewsKind
news_kind_of_name (const char *name)
{
  const char *dot = strrchr (name, '.');
  g_autofree char *extension = g_ascii_strdown (dot != NULL ? dot + 1 : "", -1);
  g_autofree char *word = g_strconcat (" ", extension, " ", NULL);
  for (NewsKind kind = 0; kind < NEWS_N_KINDS; kind++)
    if (strstr (kinds[kind].extensions, word) != NULL)
      return kind;
  return NEWS_KIND_UNKNOWN;
}

/* The site that it came from, else the folder that it was dropped in. */
static char *
source_of (const char *name, const char *url)
{
  char *host = NULL;
  if (url != NULL && g_uri_split_network (url, G_URI_FLAGS_PARSE_RELAXED, NULL, &host, NULL, NULL))
    return host;
  return g_path_get_dirname (name);
}

static char *
day_of (const char *name, const char *url)
{
  NewsDate date;
  if (!news_date_find_in_name (url ?: name, NULL, &date))
    return g_strdup ("undated");
  return news_day_format (date.day);
}

void
news_estimate (NewsPiece *piece, NewsKind kind, guint64 size, const char *name, const char *url,
               const char *key)
{
  *piece = (NewsPiece){ .is_slow = news_kind_is_slow (kind), .records = 1, .size = size };
  piece->cost = kinds[kind].seconds + kinds[kind].seconds_per_megabyte * size / MEGABYTE;
  if (g_str_equal (key, "source"))
    piece->label = source_of (name, url);
  else if (g_str_equal (key, "day"))
    piece->label = day_of (name, url);
  else
    piece->label = g_strdup (kinds[kind].label);
}
