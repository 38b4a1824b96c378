/* Pictures, sound and video. The work is done in ingest/media. */
#include "ingest/media/media.h"

#include "ingest/media/framing.h"
#include "ingest/read/fields.h"
#include "ingest/read/readers.h"
#include "ingest/read/xml/parts.h"

#include <string.h>

static void
report_alive (gpointer sink)
{
  news_sink_alive (sink);
}

static gboolean
convert (NewsMediaModule module, const NewsInput *input, NewsSink *sink, GError **error)
{
  NewsMediaJob job = {
    .bytes = input->bytes,
    .name = input->name,
    .scratch_dir = sink->scratch_dir,
    .accept_incomplete = input->accept_incomplete,
    .describe_only = input->describe_only,
    .alive = report_alive,
    .alive_data = sink,
  };
  NewsRecord *record = news_media_convert (module, &job, error);
  return record != NULL && sink->add (sink, input, record, error);
}

static gboolean
accepts_picture (const NewsInput *input)
{
  static const char *const types[] = {
    "image/jpeg",          "image/png",           "image/apng", "image/webp",
    "image/heic",          "image/heif",          "image/avif", "image/tiff",
    "image/heic-sequence", "image/heif-sequence", "image/gif",  NULL,
  };
  /* libmagic knows only some cameras' RAW files, and takes others for TIFF. */
  static const char *const raw_types[] = { "image/x-canon-cr2",     "image/x-canon-cr3",
                                           "image/x-canon-crw",     "image/x-fuji-raf",
                                           "image/x-minolta-mrw",   "image/x-olympus-orf",
                                           "image/x-panasonic-rw2", NULL };
  return g_strv_contains (types, input->mime_type) || g_strv_contains (raw_types, input->mime_type)
         || (input->head == NULL
             && news_input_has_extension (
                 input, "3fr|arw|cr2|cr3|crw|dng|iiq|mrw|nef|nrw|orf|pef|raf|rw2|rwl|srw"));
}

static gboolean
read_picture (const NewsInput *input, NewsSink *sink, GError **error)
{
  return convert (NEWS_MODULE_PICTURE, input, sink, error);
}

static gboolean
accepts_xmp (const NewsInput *input)
{
  return input->head != NULL && *input->head == '<' && news_xml_root_is (input, "xmpmeta|xapmeta");
}

/* Exiv2 knows a sidecar only in UTF-8, and by its first tag. */
static gboolean
read_xmp (const NewsInput *input, NewsSink *sink, GError **error)
{
  g_autofree char *text = news_input_decode (input, error);
  if (text == NULL)
    return FALSE;
  const char *start = strstr (text, "<x:x") ?: text, *end = g_strrstr (start, "pmeta>");
  if (end == NULL || end == strstr (start, "pmeta"))
    return news_fail (error, NEWS_ERROR_INCOMPLETE,
                      "The XMP is cut short: its last tag is missing");
  g_autoptr (GBytes) bytes = g_bytes_new (start, end + strlen ("pmeta>") - start);
  NewsMediaJob job = { bytes, input->name, .accept_incomplete = TRUE, .is_sidecar = TRUE };
  g_autoptr (NewsRecord) record = news_media_convert (NEWS_MODULE_PICTURE, &job, error);
  if (record != NULL && record->body == NULL && !record->has_position
      && !news_fields_any_stated (record))
    return news_fail (error, NEWS_ERROR_UNSUPPORTED,
                      "The XMP has no headline, caption, date, place or credit");
  return record != NULL && sink->add (sink, input, g_steal_pointer (&record), error);
}

/* libmagic has no type for transport streams and some others. It loses an MP3 behind padding. */
static gboolean
accepts_av (const NewsInput *input)
{
  static const char *const types[] = { "application/ogg", "application/mxf",
                                       "application/vnd.rn-realmedia", NULL };
  const char *type = input->mime_type;
  if (input->head != NULL)
    return FALSE;
  if (g_str_has_prefix (type, "audio/") || g_str_has_prefix (type, "video/")
      || g_strv_contains (types, type))
    return TRUE;
  gsize size;
  const guint8 *data = g_bytes_get_data (input->bytes, &size);
  return g_str_equal (type, "application/octet-stream")
         && (news_framing_transport_packet (data, size) != 0
             || (size > 8 && (memcmp (data, "ID3", 3) == 0 || memcmp (data + 4, "ftyp", 4) == 0))
             || news_input_has_extension (input, "aac|ac3|amr|ape|caf|dts|dv|eac3|m2ts|mov|mp2|mp3|"
                                                 "mp4|mpeg|mpg|mts|ts|vob|w64|wav|wtv|wv"));
}

static gboolean
read_av (const NewsInput *input, NewsSink *sink, GError **error)
{
  return convert (NEWS_MODULE_AV, input, sink, error);
}

static gboolean
accepts_playlist (const NewsInput *input)
{
  const char *head = input->head;
  return head != NULL
         && (g_str_has_prefix (head, "#EXTM3U") || g_str_has_prefix (head, "ffconcat version")
             || g_str_has_prefix (head, "[playlist]")
             || news_input_has_extension (input, "m3u|m3u8|ffconcat"));
}

static gboolean
refuse_playlist (const NewsInput *input G_GNUC_UNUSED, NewsSink *sink G_GNUC_UNUSED, GError **error)
{
  return news_fail (
      error, NEWS_ERROR_UNSUPPORTED,
      "A playlist only names other files, which are never opened; drop those instead");
}

const NewsReader news_reader_picture = { "picture", accepts_picture, read_picture };
const NewsReader news_reader_xmp = { "xmp", accepts_xmp, read_xmp };
const NewsReader news_reader_av = { "av", accepts_av, read_av };
const NewsReader news_reader_playlist = { "playlist", accepts_playlist, refuse_playlist };
