/* JSON Feed 1 and 1.1. Items are loaded one at a time, and each keeps its own text as its original.
 */
#include <string.h>

#include "ingest/read/draft.h"
#include "ingest/read/feed/entry.h"
#include "ingest/read/json/syntax.h"
#include "ingest/read/readers.h"

static const char *
text_of (json_t *object, const char *key)
{
  const char *text = news_json_get_text (object, key);
  return text != NULL && *text != '\0' ? text : NULL;
}

static const char *
author_of (json_t *item)
{
  return text_of (json_array_get (json_object_get (item, "authors"), 0), "name")
             ?: text_of (json_object_get (item, "author"), "name");
}

static void
fill_item (NewsRecord *record, json_t *item, json_t *feed, const NewsInput *input)
{
  const char *home = text_of (feed, "home_page_url");
  json_t *id = json_object_get (item, "id"), *attachment;
  record->id = json_is_number (id) ? news_json_line (id) : g_strdup (text_of (item, "id"));
  record->title = news_entry_plain_title (text_of (item, "title"));
  record->abstract = news_draft_prose (text_of (item, "summary"));
  record->body = news_draft_html (text_of (item, "content_html"));
  news_draft_offer (&record->body, g_strdup (text_of (item, "content_text")));
  record->url = news_entry_resolve (text_of (item, "url"), input->url ?: home);
  record->source = g_strdup (text_of (feed, "title"));
  record->byline = g_strdup (author_of (item) ?: author_of (feed));
  gsize i;
  json_array_foreach (json_object_get (item, "attachments"), i, attachment)
      news_draft_add_link (record, text_of (attachment, "url"));
  news_draft_offer_date (record, text_of (item, "date_published"), input);
  news_entry_finish (record, text_of (item, "date_modified"), home, input);
}

/* Returns: (transfer full): the feed's members, but for "items", whose inside becomes @items. */
static json_t *
load_frame (JsonSpan rest, JsonSpan *items)
{
  json_t *feed = json_object ();
  JsonSpan key, value;
  json_error_t fault;
  while (news_json_next (&rest, &key) && news_json_next (&rest, &value))
    {
      g_autoptr (json_t) name = news_json_load (key, &fault);
      if (g_strcmp0 (json_string_value (name), "items") == 0 && *value.start == '[')
        *items = (JsonSpan){ value.start + 1, value.end };
      else if (json_is_string (name))
        json_object_set_new (feed, json_string_value (name), news_json_load (value, &fault));
    }
  return feed;
}

static gboolean
read_item (JsonSpan span, gint64 line, json_t *feed, const NewsInput *input, NewsSink *sink,
           GError **error)
{
  g_autoptr (GBytes) original = g_bytes_new (span.start, span.end - span.start);
  json_error_t fault;
  g_autoptr (json_t) item = news_json_load (span, &fault);
  if (item == NULL)
    {
      g_autofree char *reason = g_strconcat ("The entry is not valid JSON: ", fault.text, NULL);
      return sink->refuse (sink, input->name, line, original, reason, error);
    }
  NewsRecord *record = news_record_new (NEWS_TYPE_TEXT);
  record->original = g_steal_pointer (&original);
  record->extension = g_strdup ("json");
  record->line = line;
  fill_item (record, item, feed, input);
  return news_draft_submit (record, input, sink, error);
}

static gboolean
read_feed (const NewsInput *input, NewsSink *sink, GError **error)
{
  g_autofree char *text = news_input_decode (input, error);
  if (text == NULL)
    return FALSE;
  const char *end = text + strlen (text), *start = news_json_skip_gap (text, end);
  if (*start != '{')
    return news_fail (error, NEWS_ERROR_INVALID, "The feed is not a JSON object");
  if (news_json_skip_value (start, end) == NULL && !input->accept_incomplete)
    return news_fail (error, NEWS_ERROR_INCOMPLETE,
                      "The feed is cut short: its last brace is missing");

  JsonSpan items = { end, end }, span;
  g_autoptr (json_t) feed = load_frame ((JsonSpan){ start + 1, end }, &items);
  NewsLineCounter lines = { text, 1 };
  guint count = 0;
  for (; news_json_next (&items, &span); count++)
    if (!read_item (span, news_line_at (&lines, span.start), feed, input, sink, error))
      return FALSE;
  return count > 0 || news_fail (error, NEWS_ERROR_UNSUPPORTED, NEWS_NO_ENTRIES);
}

static gboolean
names_the_format (const char *text, gsize length)
{
  return memmem (text, length, "/jsonfeed.org/version/", 22) != NULL
         || memmem (text, length, "/jsonfeed.org\\/version\\/", 24) != NULL;
}

/* "version" comes first by custom, and last where a program sorted the keys. */
static gboolean
accepts (const NewsInput *input)
{
  if (!news_draft_opens_object (input->head) || news_input_has_extension (input, "jsonl|ndjson"))
    return FALSE;
  gsize size;
  const char *data = g_bytes_get_data (input->bytes, &size);
  gsize tail = MIN (size, 1024);
  return names_the_format (input->head, strlen (input->head))
         || names_the_format (data + size - tail, tail);
}

const NewsReader news_reader_json_feed = { "json-feed", accepts, read_feed };
