#include "ingest/read/json/row.h"

#include "base/extra.h"
#include "ingest/read/fields.h"
#include "ingest/read/html-text.h"
#include "ingest/read/json/dialects.h"
#include "ingest/read/json/order.h"
#include "ingest/read/wire/ninjs.h"

#define MAX_WRAPPING 3

/* The member that stands for an object: {"name": "Reuters"}, {"rendered": …}, {"$date": …}. */
static json_t *
main_member (json_t *object, NewsField field)
{
  static const char *const keys[] = { "text", "body",  "content", "rendered",
                                      "name", "title", "value",   "label" };
  gsize first = field == NEWS_FIELD_BODY || field == NEWS_FIELD_COMMENTS ? 0 : 3;
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      json_t *member = json_object_get (object, keys[(first + i) % G_N_ELEMENTS (keys)]);
      if (member != NULL)
        return member;
    }
  return json_object_size (object) == 1 ? json_object_iter_value (json_object_iter (object)) : NULL;
}

/* What joins the elements of a list, or NULL where only the first counts. */
static const char *
joint (NewsField field, int depth)
{
  if (news_fields[field].kind == NEWS_KIND_LIST)
    return depth > 0 && news_fields[field].flags & NEWS_LEVELS ? "/" : ";";
  if (field == NEWS_FIELD_BODY || field == NEWS_FIELD_COMMENTS || field == NEWS_FIELD_ABSTRACT)
    return "\n\n";
  return field == NEWS_FIELD_BYLINE ? ", " : NULL;
}

static void
append_value (GString *out, json_t *value, NewsField field, int depth)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  if (json_is_string (value))
    g_string_append_len (out, json_string_value (value), (gssize) json_string_length (value));
  else if (json_is_number (value) && field == NEWS_FIELD_COMMENTS)
    return; /* how many there are */
  else if (json_is_integer (value))
    g_string_append_printf (out, "%" JSON_INTEGER_FORMAT, json_integer_value (value));
  else if (json_is_real (value))
    g_string_append (out,
                     g_ascii_formatd (number, sizeof number, "%.16g", json_real_value (value)));
  else if (json_is_object (value) && depth < MAX_WRAPPING)
    append_value (out, main_member (value, field), field, depth + 1);
  else if (json_is_array (value) && depth < MAX_WRAPPING)
    for (gsize i = 0; i < json_array_size (value) && (i == 0 || joint (field, depth) != NULL); i++)
      {
        g_string_append (out, i > 0 ? joint (field, depth) : "");
        append_value (out, json_array_get (value, i), field, depth + 1);
      }
}

static gboolean
states_record (json_t *object)
{
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach (object, key, value)
  {
    NewsField field = news_field_find (key);
    if ((field == NEWS_FIELD_TITLE && !json_is_null (value))
        || (field == NEWS_FIELD_BODY
            && (json_is_string (value) || json_is_string (json_array_get (value, 0)))))
      return TRUE;
  }
  return FALSE;
}

/* @value itself, or what it wraps, as in {"_id": 1, "_source": {…}}. */
static json_t *
find_record (json_t *value, int depth)
{
  if (states_record (value))
    return value;
  const char *key = NULL;
  json_t *member = NULL;
  json_object_foreach (value, key, member)
  {
    NewsField field = *key == '_' ? NEWS_FIELD_NONE : news_field_find (key);
    json_t *found = depth < MAX_WRAPPING && (field == NEWS_FIELD_NONE || field == NEWS_FIELD_BODY)
                        ? find_record (member, depth + 1)
                        : NULL;
    if (found != NULL)
      return found;
  }
  return NULL;
}

gboolean
news_json_holds_record (json_t *value)
{
  return find_record (value, 0) != NULL || (json_is_object (value) && news_ninjs_accepts (value));
}

json_t *
news_json_find_record (json_t *value)
{
  return find_record (value, 0);
}

char *
news_json_field_text (json_t *value, NewsField field)
{
  GString *text = g_string_new (NULL);
  if (field != NEWS_FIELD_NONE || json_is_number (value))
    append_value (text, value, field, 0);
  else if (json_is_boolean (value))
    g_string_append (text, json_is_true (value) ? "true" : "false");
  else
    news_json_append_plain (text, value, "; ");
  /* A semicolon keeps "Paris, Texas" whole when it is a list's only element. */
  if (json_is_array (value) && news_fields[field].kind == NEWS_KIND_LIST)
    g_string_append_c (text, ';');
  return g_string_free (text, FALSE);
}

/* A member of a member is the column "a.b". */
static void
add_extra (NewsRecord *record, const char *name, json_t *value, const json_t *except, int depth)
{
  g_autofree char *text = news_json_field_text (value, NEWS_FIELD_NONE);
  news_extra_add (record, name, text);
  const char *key = NULL;
  json_t *member = NULL;
  json_object_foreach (value, key, member)
  {
    g_autofree char *path = g_strconcat (name, ".", key, NULL);
    if (member != except && depth < MAX_WRAPPING)
      add_extra (record, path, member, except, depth + 1);
  }
}

static void
set_fields (NewsRecord *record, json_t *object, const json_t *except, NewsSettings *settings)
{
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach (object, key, value)
  {
    NewsField field = news_field_find (key);
    if (field == NEWS_FIELD_NONE && value != except)
      add_extra (record, key, value, except, 0);
    if (field == NEWS_FIELD_NONE || value == except)
      continue;
    g_autofree char *text = news_json_field_text (value, field);
    news_fields_offer (record, key, text, settings);
  }
}

void
news_record_strip_markup (NewsRecord *record)
{
  char **texts[] = { &record->body, &record->abstract, &record->comments };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      char *plain = *texts[i] != NULL && news_looks_like_html (*texts[i])
                        ? news_html_to_text (*texts[i])
                        : NULL;
      if (plain != NULL)
        news_text_replace (texts[i], plain);
    }
}

NewsRecord *
news_json_to_record (json_t *object, NewsSettings *settings)
{
  NewsRecord *record = news_record_new (NEWS_TYPE_TEXT);
  g_autoptr (json_t) translated = news_json_translate (object);
  object = translated ?: object;
  json_t *inner = find_record (object, 0);
  if (inner != NULL && inner != object)
    set_fields (record, object, inner, settings);
  set_fields (record, inner != NULL ? inner : object, NULL, settings);
  news_record_strip_markup (record);
  record->extension = g_strdup ("json");
  return record;
}

json_t *
news_json_load_row (JsonSpan text, char **reason)
{
  json_error_t fault;
  gboolean fits = text.end - text.start <= NEWS_MAX_ROW_SIZE;
  g_autoptr (json_t) row = fits ? news_json_load (text, &fault) : NULL;
  if (json_is_object (row))
    return g_steal_pointer (&row);
  if (!fits)
    *reason = g_strdup_printf ("The row is over the limit of %d MB", NEWS_MAX_ROW_SIZE >> 20);
  else if (row != NULL)
    *reason = g_strdup ("The row is not a JSON object");
  else
    {
      /* jansson's message may cut a character. */
      g_autofree char *cause = g_utf8_make_valid (fault.text, -1);
      *reason = g_strconcat ("The row is not valid JSON: ", cause, NULL);
    }
  return NULL;
}

gboolean
news_json_add_row (const NewsInput *input, NewsSink *sink, JsonSpan text, GBytes *raw, gint64 line,
                   GError **error)
{
  g_autofree char *reason = NULL;
  g_autoptr (json_t) row = news_json_load_row (text, &reason);
  if (row == NULL)
    return sink->refuse (sink, input->name, line, raw, reason, error);
  if (news_ninjs_accepts (row))
    return news_ninjs_add (row, raw, line, input, sink, error);

  if (input->date_order != NULL)
    news_row_settle_dates (row, input->date_order);
  g_autoptr (NewsRecord) record = news_json_to_record (row, input->settings);
  if (record->title == NULL && record->body == NULL && record->abstract == NULL)
    return sink->refuse (sink, input->name, line, raw, "The row has no \"title\" and no \"body\"",
                         error);
  record->format = g_strdup ("json");
  record->original = news_json_without_secrets (row) ?: g_bytes_ref (raw);
  record->line = line;
  return sink->add (sink, input, g_steal_pointer (&record), error);
}

gboolean
news_json_hand_out (const NewsInput *input, NewsSink *sink, const NewsReader *reader, GBytes *slice,
                    gint64 line, gboolean is_whole, GError **error)
{
  NewsInput part = *input;
  part.bytes = slice;
  part.format = reader->name;
  part.first_line = line;
  return is_whole ? reader->read (&part, sink, error) : sink->defer (sink, &part, error);
}
