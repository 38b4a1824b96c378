/* A JSON document: one story, a sidecar, a list of stories, or an object that wraps such a list.
 * Lists are scanned, never loaded whole, and handed out in slices like JSON Lines. */
#include "ingest/read/draft.h"
#include "ingest/read/fields.h"
#include "ingest/read/json/decoded.h"
#include "ingest/read/json/dialects.h"
#include "ingest/read/json/lines.h"
#include "ingest/read/json/order.h"
#include "ingest/read/json/row.h"
#include "ingest/read/readers.h"

#include <string.h>

#define MAX_WRAPPING 4
#define ROWS_TRIED 5
#define MAX_LABEL 60

static JsonSpan
span_of (GBytes *bytes)
{
  gsize size = 0;
  const char *data = g_bytes_get_data (bytes, &size);
  return (JsonSpan){ data, data + size };
}

static GBytes *
bytes_of (const NewsInput *input, JsonSpan span)
{
  return g_bytes_new_from_bytes (input->bytes, span.start - span_of (input->bytes).start,
                                 span.end - span.start);
}

static JsonSpan
inside (JsonSpan value)
{
  return (JsonSpan){ value.start + 1, value.end };
}

static gboolean
read_slice (const NewsInput *input, NewsSink *sink, GError **error)
{
  JsonSpan rest = span_of (input->bytes);
  NewsLineCounter lines = { rest.start, input->first_line };
  for (JsonSpan row; news_json_next (&rest, &row);)
    {
      g_autoptr (GBytes) raw = bytes_of (input, row);
      if (!news_json_add_row (input, sink, row, raw, news_line_at (&lines, row.start), error))
        return FALSE;
    }
  return TRUE;
}

typedef struct
{
  const NewsInput *input;
  NewsSink *sink;
  NewsLineCounter lines;
  guint lists;
} Document;

static const char *
find_date_order (JsonSpan rest, NewsSettings *settings)
{
  NewsRowDates dates = { 0 };
  for (JsonSpan row; news_json_next (&rest, &row) && news_row_dates_add (&dates, row);)
    continue;
  return news_row_dates_finish (&dates, settings);
}

/* Hands out the values at the front of @rest. */
static gboolean
hand_out (Document *document, JsonSpan rest, GError **error)
{
  gboolean is_small = g_bytes_get_size (document->input->bytes) <= NEWS_SLICE_SIZE;
  NewsInput dated = *document->input;
  dated.date_order = find_date_order (rest, dated.settings);
  for (JsonSpan slice, row; news_json_next (&rest, &slice);)
    {
      while ((gsize) (slice.end - slice.start) < NEWS_SLICE_SIZE && news_json_next (&rest, &row))
        slice.end = row.end;
      document->lists++;
      gint64 line = news_line_at (&document->lines, slice.start);
      g_autoptr (GBytes) bytes = bytes_of (document->input, slice);
      if (!news_json_hand_out (&dated, document->sink, &news_reader_json, bytes, line, is_small,
                               error))
        return FALSE;
    }
  return TRUE;
}

static NewsField
field_of_key (JsonSpan key)
{
  g_autoptr (json_t) text = news_json_load (key, NULL);
  return json_is_string (text) ? news_field_find (json_string_value (text)) : NEWS_FIELD_NONE;
}

static gboolean
lists_records (JsonSpan list)
{
  JsonSpan rest = inside (list);
  JsonSpan row;
  for (int i = 0; i < ROWS_TRIED && news_json_next (&rest, &row); i++)
    {
      g_autoptr (json_t) value =
          row.end - row.start <= NEWS_MAX_ROW_SIZE ? news_json_load (row, NULL) : NULL;
      if (news_json_holds_record (value))
        return TRUE;
    }
  return FALSE;
}

/* Beside a headline, a list under a key like "content" is the paragraphs of that one story. */
static gboolean
has_body (JsonSpan object)
{
  JsonSpan rest = inside (object);
  gboolean titled = FALSE;
  gboolean has_parts = FALSE;
  for (JsonSpan key, value; news_json_next (&rest, &key) && news_json_next (&rest, &value);)
    {
      NewsField field = field_of_key (key);
      if (field == NEWS_FIELD_BODY && *value.start == '"')
        return TRUE;
      titled |= field == NEWS_FIELD_TITLE;
      has_parts |= field == NEWS_FIELD_BODY;
    }
  return titled && has_parts;
}

/* A downloader's chapters and formats have titles too, and are no stories. */
static gboolean
describes_download (JsonSpan object)
{
  gsize size = object.end - object.start;
  g_autoptr (json_t) value =
      size <= NEWS_MAX_ROW_SIZE && news_json_may_describe_download (object.start, size)
          ? news_json_load (object, NULL)
          : NULL;
  g_autoptr (json_t) translated = news_json_translate (value);
  return translated != NULL;
}

/* Hands out the lists of stories in {"data": {"articles": […]}} and the stories in {"17": {…}}. */
static gboolean
unwrap (Document *document, JsonSpan object, int depth, GError **error)
{
  if (has_body (object))
    return depth == 0 || hand_out (document, object, error);
  JsonSpan rest = inside (object);
  for (JsonSpan key, value; news_json_next (&rest, &key) && news_json_next (&rest, &value);)
    {
      NewsField field = field_of_key (key);
      if (field != NEWS_FIELD_NONE && field != NEWS_FIELD_BODY)
        continue;
      if (*value.start == '[' && lists_records (value)
          && !hand_out (document, inside (value), error))
        return FALSE;
      if (*value.start == '{' && depth < MAX_WRAPPING
          && !unwrap (document, value, depth + 1, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
fail_syntax (const NewsInput *input, JsonSpan value, const json_error_t *fault, GError **error)
{
  g_autofree char *text = g_utf8_make_valid (fault->text, -1);
  return news_fail (
      error, NEWS_ERROR_INVALID, "The JSON is not valid on line %" G_GINT64_FORMAT ": %s",
      news_count_lines (span_of (input->bytes).start, value.start) + fault->line, text);
}

/* A lost quote also leaves the brackets open, but no more bytes would mend that. */
static gboolean
fail_unclosed (const NewsInput *input, JsonSpan value, GError **error)
{
  json_error_t fault = { 0 };
  if (value.end - value.start <= NEWS_MAX_ROW_SIZE)
    {
      json_decref (news_json_load (value, &fault));
      if (fault.line <= news_count_lines (value.start, value.end)
          && json_error_code (&fault) != json_error_premature_end_of_input)
        return fail_syntax (input, value, &fault, error);
    }
  return news_fail (error, input->accept_incomplete ? NEWS_ERROR_INVALID : NEWS_ERROR_INCOMPLETE,
                    "The JSON breaks off before its closing bracket");
}

static gboolean
has_unknown_text (json_t *object)
{
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach (object, key, value)
  {
    if (news_field_find (key) == NEWS_FIELD_NONE
        && (json_string_length (value) > MAX_LABEL || json_is_object (value)))
      return TRUE;
  }
  return FALSE;
}

static gboolean
says_anything (const NewsRecord *record, json_t *object)
{
  NewsRecord telling = *record;
  /* A story under keys that we do not know often has these too, and is no sidecar. */
  if (has_unknown_text (object))
    telling.id = telling.byline = telling.language = NULL;
  return news_fields_any_stated (&telling) || record->notes != NULL;
}

/* Returns: (transfer full) (nullable) */
static NewsRecord *
read_object (const NewsInput *input, JsonSpan object, GError **error)
{
  json_error_t fault;
  gboolean fits = object.end - object.start <= NEWS_MAX_ROW_SIZE;
  g_autoptr (json_t) value = fits ? news_json_load (object, &fault) : NULL;
  g_autoptr (NewsRecord) record =
      value != NULL ? news_json_to_record (value, input->settings) : NULL;
  if (!fits)
    news_fail (error, NEWS_ERROR_LIMIT, "The JSON object is over the limit of %d MB",
               NEWS_MAX_ROW_SIZE >> 20);
  else if (record == NULL)
    fail_syntax (input, object, &fault, error);
  else if (record->body == NULL && !says_anything (record, value))
    news_fail (error, NEWS_ERROR_UNSUPPORTED,
               "The JSON holds no news: it has no \"title\", \"body\" or other known key");
  else
    {
      record->role = record->body == NULL ? NEWS_ROLE_SIDECAR : NEWS_ROLE_ITEM;
      record->original = news_json_without_secrets (value);
      return g_steal_pointer (&record);
    }
  return NULL;
}

/* @input is @original in UTF-8. */
static gboolean
read_utf8 (const NewsInput *input, const NewsInput *original, NewsSink *sink, GError **error)
{
  g_autoptr (NewsStream) stream = news_stream_new (input->bytes);
  if (input != original && news_json_has_lines (input, stream))
    return news_json_read_lines (input, stream, sink, error);

  const JsonSpan whole = span_of (input->bytes);
  JsonSpan rest = whole;
  JsonSpan value = { 0 };
  guint count = 0;
  while (news_json_next (&rest, &value))
    count++;
  if (rest.start != rest.end)
    return news_fail (error, NEWS_ERROR_INVALID,
                      "The JSON is not valid on line %" G_GINT64_FORMAT ": a bracket too many",
                      1 + news_count_lines (whole.start, rest.start));
  if (count > 0 && news_json_skip_value (value.start, value.end) == NULL)
    return fail_unclosed (input, value, error);

  Document document = { input, sink, { whole.start, 1 } };
  gboolean is_one_object = count == 1 && *value.start == '{';
  if (is_one_object && !describes_download (value) && !unwrap (&document, value, 0, error))
    return FALSE;
  if (is_one_object && document.lists == 0)
    {
      NewsRecord *record = read_object (input, value, error);
      return record != NULL && sink->add (sink, original, record, error);
    }
  for (rest = whole; !is_one_object && news_json_next (&rest, &value);)
    {
      /* Objects that follow one another are rows. */
      gboolean is_list = *value.start == '[';
      if (!hand_out (&document, is_list ? inside (value) : (JsonSpan){ value.start, whole.end },
                     error))
        return FALSE;
      if (!is_list)
        break;
    }
  return document.lists > 0 || news_fail (error, NEWS_ERROR_INVALID, "The JSON list is empty");
}

/* Allows for a last character that is cut. */
static gboolean
is_utf8 (JsonSpan span)
{
  const char *fault = NULL;
  return g_utf8_validate_len (span.start, span.end - span.start, &fault) || span.end - fault < 4;
}

static gboolean
read_json (const NewsInput *input, NewsSink *sink, GError **error)
{
  if (input->first_line > 0)
    return read_slice (input, sink, error);
  if (is_utf8 (span_of (input->bytes)))
    return read_utf8 (input, input, sink, error);
  return news_json_read_decoded (input, read_utf8, sink, error);
}

static gboolean
accepts_json (const NewsInput *input)
{
  return g_str_equal (input->mime_type, "application/json")
         || (input->head != NULL && *input->head != '\0' && strchr ("{[/`", *input->head) != NULL
             && news_input_has_extension (input, "json"));
}

const NewsReader news_reader_json = { "json", accepts_json, read_json };
