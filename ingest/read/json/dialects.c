#include "ingest/read/json/dialects.h"

#include "base/fields.h"

#include <string.h>

#define KEYS(...) ((const char *const[]){ __VA_ARGS__, NULL })

typedef struct
{
  const char *mark;               /* a key that it always has */
  const char *const *other_marks; /* and it has one of these */
  const char *const *fields[10];  /* each our key and then its keys, the best first */
  const char *harmless;           /* if it writes secrets: the other keys that never hold one */
} Dialect;

static const Dialect dialects[] = {
  /* yt-dlp and youtube-dl. Their "url" is a signed address of the media itself. */
  { "webpage_url",
    KEYS ("extractor", "extractor_key", "formats"),
    { KEYS ("id", "id"), KEYS ("title", "fulltitle", "title"), KEYS ("abstract", "description"),
      KEYS ("date", "release_timestamp", "timestamp", "release_date", "upload_date"),
      KEYS ("source", "channel", "uploader", "webpage_url_domain"), KEYS ("url", "webpage_url"),
      KEYS ("language", "language"), KEYS ("places", "location"), KEYS ("comments", "comments") },
    "extractor extractor_key display_id alt_title modified_date categories tags chapters license "
    "creators series episode playlist_title uploader_id uploader_url channel_id channel_url" },
  /* news-please. */
  { "source_domain",
    KEYS ("maintext", "date_download", "date_publish"),
    { KEYS ("id", "id"), KEYS ("title", "title", "title_page", "title_rss"),
      KEYS ("body", "maintext", "text"), KEYS ("abstract", "description"),
      KEYS ("date", "date_publish"), KEYS ("source", "source_domain"), KEYS ("url", "url"),
      KEYS ("byline", "authors"), KEYS ("language", "language") } },
  /* trafilatura. Its "source" is the page's address. */
  { "hostname",
    KEYS ("raw_text", "source-hostname", "fingerprint", "filedate"),
    { KEYS ("title", "title"), KEYS ("body", "text", "raw_text"),
      KEYS ("abstract", "excerpt", "description"), KEYS ("date", "date"),
      KEYS ("source", "source-hostname", "sitename", "hostname"), KEYS ("url", "url", "source"),
      KEYS ("byline", "author"), KEYS ("language", "language"), KEYS ("comments", "comments") } },
};

/* Returns: (nullable): the dialect of the tool that wrote @object. */
static const Dialect *
dialect_of (json_t *object)
{
  for (const Dialect *dialect = dialects; dialect < dialects + G_N_ELEMENTS (dialects); dialect++)
    for (const char *const *mark = dialect->other_marks;
         *mark != NULL && json_object_get (object, dialect->mark) != NULL; mark++)
      if (json_object_get (object, *mark) != NULL)
        return dialect;
  return NULL;
}

/* Python's None is null, or the word where the program made a string of it. */
static json_t *
first_value (json_t *object, const char *const *keys)
{
  for (; *keys != NULL; keys++)
    {
      json_t *value = json_object_get (object, *keys);
      const char *text = json_string_value (value);
      if (value != NULL && !json_is_null (value)
          && (text == NULL || (*text != '\0' && !g_str_equal (text, "None"))))
        return value;
    }
  return NULL;
}

json_t *
news_json_translate (json_t *object)
{
  const Dialect *dialect = dialect_of (object);
  if (dialect == NULL)
    return NULL;
  json_t *ours = json_object ();
  for (gsize i = 0; i < G_N_ELEMENTS (dialect->fields) && dialect->fields[i] != NULL; i++)
    json_object_set (ours, dialect->fields[i][0], first_value (object, dialect->fields[i] + 1));
  const char *source = news_json_get_text (ours, "source");
  if (source != NULL && g_str_has_prefix (source, "www."))
    json_object_set_new (ours, "source", json_string (source + strlen ("www.")));
  return ours;
}

static gboolean
is_harmless (const Dialect *dialect, const char *key, json_t *value)
{
  for (gsize i = 0; i < G_N_ELEMENTS (dialect->fields) && dialect->fields[i] != NULL; i++)
    if (g_strv_contains (dialect->fields[i] + 1, key))
      return TRUE;
  return json_is_number (value) || json_is_boolean (value) || json_is_null (value)
         || news_is_among (key, dialect->harmless);
}

/* Each of yt-dlp's extractors may add keys, so it is the harmless ones that are listed. */
GBytes *
news_json_without_secrets (json_t *object)
{
  const Dialect *dialect = dialect_of (object);
  if (dialect == NULL || dialect->harmless == NULL)
    return NULL;
  g_autoptr (json_t) kept = json_object ();
  const char *key;
  json_t *value;
  json_object_foreach (object, key, value)
  {
    if (is_harmless (dialect, key, value))
      json_object_set (kept, key, value);
  }
  if (json_object_size (kept) == json_object_size (object))
    return NULL;
  g_autofree char *line = news_json_line (kept);
  return g_string_free_to_bytes (g_string_append_c (g_string_new (line), '\n'));
}

gboolean
news_json_may_describe_download (const char *text, gsize length)
{
  return memmem (text, length, "\"webpage_url\"", strlen ("\"webpage_url\"")) != NULL;
}
