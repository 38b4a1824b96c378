/* The table of readers, and what is done for every record whichever reader made it. */
#include "ingest/read/readers.h"

#include "base/text.h"
#include "ingest/read/sniff.h"

#include <string.h>

/* First match wins, so specific formats precede general ones. */
static const NewsReader *const readers[] = {
  /* A saved page is also a mail message. */
  &news_reader_mhtml,

  /* Pictures, sound, video and subtitles. */
  &news_reader_picture,
  &news_reader_xmp,
  &news_reader_av,
  &news_reader_subtitles,
  &news_reader_playlist,

  /* Wire formats, feeds, documents, mail and archives. */
  &news_reader_feed,
  &news_reader_json_feed,
  &news_reader_opml,
  &news_reader_records,
  &news_reader_newsml_g2,
  &news_reader_newsml_1,
  &news_reader_nitf,
  &news_reader_ninjs,
  &news_reader_iptc_7901,
  &news_reader_anpa_1312,
  &news_reader_pdf,
  &news_reader_docx,
  &news_reader_odt,
  &news_reader_xlsx,
  &news_reader_rtf,
  &news_reader_doc,
  &news_reader_mbox,
  &news_reader_mail,
  &news_reader_archive,

  /* Pages, JSON and text. */
  &news_reader_gzip,
  &news_reader_warc,
  &news_reader_json_lines,
  &news_reader_json,
  &news_reader_csv,
  &news_reader_markdown,
  &news_reader_html,
  &news_reader_text,
};

/* Stands between a reader and the caller's sink. */
typedef struct
{
  NewsSink sink;
  const NewsReader *reader;
  const char *doubt; /* a note for each record; nullable */
} Finisher;

static gboolean
finish_record (NewsSink *sink, const NewsInput *input, NewsRecord *record, GError **error)
{
  Finisher *finisher = (Finisher *) sink;
  if (record->name == NULL)
    record->name = g_strdup (input->name);
  if (record->format == NULL)
    record->format = g_strdup (finisher->reader->name);
  if (record->extension == NULL)
    record->extension = news_input_extension (input);
  if (record->extension == NULL)
    record->extension = g_strdup (input->head != NULL ? "txt" : "bin");
  if (record->url == NULL && record->original == NULL)
    record->url = g_strdup (input->url);
  if (record->date.day != 0 && record->date_from == NULL)
    record->date_from = g_strdup ("metadata");
  if (finisher->doubt != NULL)
    news_texts_add (&record->notes, finisher->doubt);
  if (input->note != NULL)
    news_texts_add (&record->notes, input->note);
  news_record_tidy (record);
  return sink->outer->add (sink->outer, input, record, error);
}

static gboolean
pass_refusal (NewsSink *sink, const char *name, gint64 line, GBytes *raw, const char *reason,
              GError **error)
{
  return sink->outer->refuse (sink->outer, name, line, raw, reason, error);
}

static gboolean
pass_input (NewsSink *sink, const NewsInput *input, GError **error)
{
  return sink->outer->defer (sink->outer, input, error);
}

static void
pass_alive (NewsSink *sink)
{
  news_sink_alive (sink->outer);
}

NewsSink
news_sink_before (NewsSink *outer, NewsAddFunc add)
{
  return (NewsSink){ add, pass_refusal, pass_input, outer->scratch_dir, pass_alive, outer };
}

static const NewsReader *
find_reader (const NewsInput *input, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    if (input->format != NULL ? g_str_equal (readers[i]->name, input->format)
                              : readers[i]->accepts (input))
      return readers[i];

  if (input->format != NULL)
    news_fail (error, NEWS_ERROR_USAGE, "There is no reader for the format \"%s\"", input->format);
  else if (g_str_equal (input->mime_type, "application/octet-stream")
           && news_input_has_extension (input,
                                        "txt|md|json|jsonl|xml|html|htm|csv|tsv|srt|vtt|ass"))
    news_fail (
        error, NEWS_ERROR_INVALID,
        "The file has bytes that no text has: it is damaged, or UTF-16 with no byte-order mark");
  else if (g_str_equal (input->mime_type, "application/octet-stream"))
    news_fail (error, NEWS_ERROR_UNSUPPORTED,
               "The file is not text, a document, a picture, sound or video of any known kind");
  else
    news_fail (error, NEWS_ERROR_UNSUPPORTED, "The file is %s, of a kind that holds no news",
               input->mime_type);
  return NULL;
}

/* Returns: (transfer full) (nullable): a note, if the encoding of a text is a doubtful guess. */
static char *
doubt_of (const NewsInput *input)
{
  gsize size;
  const char *data = g_bytes_get_data (input->bytes, &size);
  g_autofree char *charset = input->head != NULL && input->charset == NULL && input->first_line == 0
                                 ? news_text_doubtful_charset (data, size)
                                 : NULL;
  if (charset == NULL || memmem (data, size, "charset", 7) || memmem (data, size, "encoding=", 9))
    return NULL;
  return g_strdup_printf (
      "Its encoding is guessed to be %s; if letters look wrong, save it as UTF-8", charset);
}

gboolean
news_read (const NewsInput *input, NewsSink *sink, GError **error)
{
  gsize size = 0;
  const void *data = g_bytes_get_data (input->bytes, &size);
  if (size == 0)
    return news_fail (error, NEWS_ERROR_INVALID, "The file is empty");
  if (input->depth > NEWS_MAX_DEPTH)
    return news_fail (error, NEWS_ERROR_LIMIT, "Containers are nested past the limit of %d",
                      NEWS_MAX_DEPTH);

  NewsSniff sniff;
  if (!news_sniff (data, size, &sniff, error))
    return FALSE;
  NewsInput typed = *input;
  typed.mime_type = sniff.mime_type;
  typed.head = sniff.is_text ? sniff.head : NULL;
  const NewsReader *reader = find_reader (&typed, error);
  if (reader == NULL)
    return FALSE;

  /* A container's reader may call back for a part of its own; one finishing is enough. */
  NewsSink *outer = sink->add == finish_record ? sink->outer : sink;
  g_autofree char *doubt = doubt_of (&typed);
  Finisher finisher = { news_sink_before (outer, finish_record), reader, doubt };
  return reader->read (&typed, &finisher.sink, error);
}
