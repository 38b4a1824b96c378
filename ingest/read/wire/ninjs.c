/* Version 2 made lists of version 1's single values and maps, and version 3 wrote the keys in
 * camel case. So keys are matched in any case, and each value is taken in any of its shapes. */
#include "ingest/read/wire/ninjs.h"

#include <string.h>

#include "base/text.h"
#include "ingest/read/draft.h"
#include "ingest/read/json/syntax.h"
#include "ingest/read/readers.h"
#include "ingest/read/wire/wire.h"

static const char *
text_of (json_t *object, const char *name)
{
  const char *text = json_string_value (news_json_get_any_case (object, name));
  return text != NULL && *text != '\0' ? text : NULL;
}

static char *
text_or_number (json_t *object, const char *name)
{
  json_t *value = news_json_get_any_case (object, name);
  return json_is_number (value) ? g_strdup_printf ("%.0f", json_number_value (value))
                                : g_strdup (text_of (object, name));
}

/* Returns: (transfer full): the objects of a list or a map, with a map's keys as their "name". */
static json_t *
list_of (json_t *object, const char *name, const char *older_name)
{
  json_t *value =
      news_json_get_any_case (object, name) ?: news_json_get_any_case (object, older_name);
  if (!json_is_object (value))
    return json_is_array (value) ? json_incref (value) : json_array ();
  json_t *list = json_array (), *each;
  const char *key;
  json_object_foreach (value, key, each)
  {
    json_t *named = json_copy (each);
    json_object_set_new (named, "name", json_string (key));
    json_array_append_new (list, named);
  }
  return list;
}

/* The value with this role in a version 2 list, or else the first that is no credit. */
static const char *
value_in_role (json_t *object, const char *name, const char *role)
{
  const char *first = NULL;
  gsize i;
  json_t *each;
  json_array_foreach (news_json_get_any_case (object, name), i, each)
  {
    const char *its_role = news_wire_code (text_of (each, "role")) ?: "";
    if (g_ascii_strcasecmp (its_role, role) == 0)
      return text_of (each, "value");
    if (first == NULL && strcasestr (its_role, "credit") == NULL)
      first = text_of (each, "value");
  }
  return first;
}

/* HTML keeps the paragraphs that an agency's plain text often loses. */
static char *
read_body (json_t *object)
{
  char *body = news_draft_html (text_of (object, "body_html") ?: text_of (object, "body_xhtml")
                                    ?: text_of (object, "body_html5"));
  gsize i;
  json_t *each;
  json_array_foreach (news_json_get_any_case (object, "bodies"), i,
                      each) if (body == NULL
                                && strstr (text_of (each, "contenttype") ?: "", "html") != NULL)
      body = news_draft_html (text_of (each, "value"));
  news_draft_offer (&body, news_draft_prose (text_of (object, "body_text")
                                                 ?: value_in_role (object, "bodies", "text") ?: text_of (object, "body")));
  return body;
}

static void
read_words (NewsRecord *record, json_t *object)
{
  record->title = g_strdup (text_of (object, "headline")
                               ?: value_in_role (object, "headlines", "main")
                               ?: text_of (object, "title"));
  record->byline = g_strdup (text_of (object, "byline") ?: text_of (object, "by"));
  record->language = g_strdup (text_of (object, "language"));
  record->body = read_body (object);
  record->abstract = news_draft_prose (text_of (object, "description_text")
                                           ?: value_in_role (object, "descriptions", "caption"));
  news_draft_offer (&record->abstract,
                    news_draft_html (text_of (object, "description_html")
                                         ?: text_of (object, "description_xhtml")));
  if (record->abstract != NULL
      && (record->body == NULL || g_strcmp0 (record->body, record->title) == 0))
    news_text_replace (&record->body, g_steal_pointer (&record->abstract));
  if (record->body == NULL)
    news_draft_offer (&record->title, g_strdup (text_of (object, "slugline")));
}

static void
add_names (GPtrArray **names, json_t *object, const char *name, const char *older_name)
{
  const gsize max_names = 100;
  g_autoptr (json_t) list = list_of (object, name, older_name);
  for (gsize i = 0; i < MIN (json_array_size (list), max_names); i++)
    news_texts_add (names, text_of (json_array_get (list, i), "name"));
}

static void
read_subjects (NewsRecord *record, json_t *object)
{
  add_names (&record->people, object, "people", "person");
  add_names (&record->places, object, "places", "place");
  if (record->places == NULL)
    news_texts_add (&record->places, text_of (object, "located"));

  NewsBallot ballot = { 0 };
  g_autoptr (json_t) subjects = list_of (object, "subjects", "subject");
  gsize i;
  json_t *each;
  json_array_foreach (subjects, i, each)
  {
    news_wire_vote (&ballot,
                      text_of (each, "code") ?: text_of (each, "literal") ?: text_of (each, "uri"));
    news_wire_vote (&ballot, text_of (each, "name"));
  }
  news_wire_elect (record, &ballot);
}

/* Renditions are one thing in several sizes; the largest stands for them. */
static void
link_rendition (NewsRecord *record, json_t *object)
{
  g_autoptr (json_t) renditions = list_of (object, "renditions", "renditions");
  json_t *largest = json_array_get (renditions, 0), *each;
  gsize i;
  json_array_foreach (renditions, i,
                      each) if (json_number_value (news_json_get_any_case (each, "width"))
                                > json_number_value (news_json_get_any_case (largest, "width")))
      largest = each;
  news_draft_add_link (record, text_of (largest, "href"));
}

static const char *
id_of (json_t *object)
{
  return text_of (object, "uri") ?: text_of (object, "guid");
}

/* Returns: (nullable): the embargo's value, unless it says that there is none. */
static json_t *
embargo_of (json_t *object)
{
  static const char *const keys[] = { "embargoed", "embargoeduntil" };
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      json_t *value = news_json_get_any_case (object, keys[i]);
      if (text_of (object, keys[i]) != NULL || json_is_true (value)
          || json_number_value (value) != 0)
        return value;
    }
  return NULL;
}

static gboolean
states_a_hold (json_t *object)
{
  return embargo_of (object) != NULL
         || news_wire_status (text_of (object, "pubstatus")) != NEWS_WIRE_USABLE;
}

static void
read_management (NewsRecord *record, json_t *object, const NewsRecord *parent,
                 const NewsInput *input)
{
  g_autoptr (json_t) sources = list_of (object, "infosources", "infosource");
  record->source = g_strdup (text_of (object, "source") ?: text_of (object, "copyrightholder")
                                ?: text_of (json_array_get (sources, 0), "name"));
  if (parent != NULL)
    news_draft_offer (&record->source, g_strdup (parent->source));
  news_wire_set_id (record, id_of (object));

  const char *made = text_of (object, "versioncreated");
  news_draft_offer_date (record, made, input);
  news_draft_offer_date (record, text_of (object, "firstcreated"), input);
  news_draft_offer_date (record, text_of (object, "contentcreated"), input);
  g_autofree char *version = text_or_number (object, "version");
  g_autofree char *urgency = text_or_number (object, "urgency");
  news_wire_set_revision (record, version, made);
  news_wire_set_urgency (record, urgency);

  /* Version 1 says "incomplete", and later ones "partial". */
  const char *extent = text_of (object, "representationtype") ?: "";
  if (g_ascii_strcasecmp (extent, "incomplete") == 0 || g_ascii_strcasecmp (extent, "partial") == 0)
    record->form = NEWS_FORM_TEASER;
  if (embargo_of (object) != NULL)
    news_wire_set_embargo (record, json_string_value (embargo_of (object)));
  news_wire_set_status (record, text_of (object, "pubstatus"));
  news_wire_note_kind (record, text_of (object, "type"));
}

static NewsRecord *
record_of (json_t *object, const NewsRecord *parent, const NewsInput *input)
{
  NewsRecord *record = news_record_new (NEWS_TYPE_TEXT);
  record->format = g_strdup ("ninjs");
  record->extension = g_strdup ("json");
  read_management (record, object, parent, input);
  read_words (record, object);
  read_subjects (record, object);
  link_rendition (record, object);
  return record;
}

/* A logo, a "related" story or a file photo serves many events, which must not merge through it. */
static gboolean
is_part (json_t *association, const NewsRecord *parent, gboolean in_package)
{
  const int max_age = 2; /* days */
  const char *name = text_of (association, "name") ?: "";
  const char *made =
      text_of (association, "firstcreated") ?: text_of (association, "versioncreated");
  NewsDate date;
  gboolean is_old =
      made != NULL && parent->date.day != 0 && news_date_parse (made, NULL, &date, NULL)
      && news_day_to_count (parent->date.day) - news_day_to_count (date.day) > max_age;
  return strcasestr (name, "logo") == NULL && strcasestr (name, "related") == NULL
         && (in_package || !is_old);
}

/* A package's parts are stories if they say anything; a story's, if they have a text of their own.
 * A part is as hidden as its parent. */
static NewsRecord *
record_of_part (json_t *part, const NewsRecord *parent, gboolean in_package, const NewsInput *input)
{
  g_autoptr (NewsRecord) record = record_of (part, parent, input);
  g_autofree char *own_text = read_body (part);
  gboolean is_text = g_ascii_strcasecmp (text_of (part, "type") ?: "text", "text") == 0;
  gboolean is_story = record->body != NULL && (in_package || (is_text && own_text != NULL));
  gboolean is_notice = is_text && record->id != NULL && states_a_hold (part);
  if (parent->killed || !(is_story || is_notice))
    return NULL;
  if (record->form == NEWS_FORM_ALONE)
    record->form = is_text && own_text == NULL ? NEWS_FORM_TEASER : NEWS_FORM_ASSOCIATION;
  if (record->embargo == 0 && parent->embargo != 0)
    record->embargo_kind = NEWS_EMBARGO_INHERITED;
  record->embargo = MAX (record->embargo, parent->embargo);
  if (record->date.day == 0)
    record->date = parent->date;
  news_wire_link (record, parent->id);
  char *json = news_json_line (part);
  record->original = g_bytes_new_take (json, strlen (json));
  return g_steal_pointer (&record);
}

gboolean
news_ninjs_add (json_t *object, GBytes *original, gint64 line, const NewsInput *input,
                NewsSink *sink, GError **error)
{
  g_autoptr (GPtrArray) records =
      g_ptr_array_new_with_free_func ((GDestroyNotify) news_record_free);
  NewsRecord *record = record_of (object, NULL, input);
  record->original = original != NULL ? g_bytes_ref (original) : NULL;
  g_ptr_array_add (records, record);

  gboolean is_package = strcasestr (text_of (object, "type") ?: "", "composite") != NULL;
  g_autoptr (json_t) associations = list_of (object, "associations", "associations");
  gsize i;
  json_t *each;
  json_array_foreach (associations, i, each) if (is_part (each, record, is_package))
  {
    news_wire_link (record, id_of (each));
    link_rendition (record, each);
    NewsRecord *part = record_of_part (each, record, is_package, input);
    if (part != NULL)
      g_ptr_array_add (records, part);
  }
  if (is_package && record->body == NULL)
    news_draft_offer (&record->title, g_strdup (record->id));

  for (i = 0; i < records->len; i++)
    {
      NewsRecord *next = g_steal_pointer (&records->pdata[i]);
      next->line = line;
      if (!news_draft_submit (next, input, sink, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
news_ninjs_accepts (json_t *object)
{
  static const char *const marks[] = {
    "versioncreated", "firstcreated",     "contentcreated",   "pubstatus",    "representationtype",
    "headlines",      "bodies",           "body_text",        "body_html",    "body_xhtml",
    "descriptions",   "description_text", "description_html", "associations", "renditions",
  };
  if (id_of (object) == NULL)
    return FALSE;
  /* Only the id is required. As a plain row, a held story would be published. */
  if (states_a_hold (object))
    return TRUE;
  /* A row that has newsfs's own key for the text means it. */
  if (text_of (object, "body") != NULL)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (news_json_get_any_case (object, marks[i]) != NULL)
      return TRUE;
  return FALSE;
}

/* Returns: (transfer full) (nullable): the file's object, if that is all that it holds. */
static json_t *
load_lone_object (const NewsInput *input)
{
  g_autofree char *text = news_input_decode (input, NULL);
  JsonSpan rest = { text, text != NULL ? text + strlen (text) : NULL }, value, second;
  if (text == NULL || !news_json_next (&rest, &value) || news_json_next (&rest, &second))
    return NULL;
  return news_json_load (value, NULL);
}

/* Spares other JSON a second parse. Only the head is decoded from UTF-16. */
static gboolean
may_have_id (const NewsInput *input)
{
  gsize size;
  const char *data = g_bytes_get_data (input->bytes, &size), *head = input->head ?: "";
  return strstr (head, "\"uri\"") != NULL || strstr (head, "\"guid\"") != NULL
         || memmem (data, size, "\"uri\"", 5) != NULL || memmem (data, size, "\"guid\"", 6) != NULL;
}

NewsRecord *
news_ninjs_read_row (GBytes *row, NewsSettings *settings)
{
  const NewsInput input = { .bytes = row, .settings = settings };
  g_autoptr (json_t) object = may_have_id (&input) ? load_lone_object (&input) : NULL;
  return news_ninjs_accepts (object) ? record_of (object, NULL, &input) : NULL;
}

static gboolean
accepts (const NewsInput *input)
{
  const gsize max_size = 16 << 20;
  if (!news_draft_opens_object (input->head) || g_bytes_get_size (input->bytes) > max_size
      || !may_have_id (input))
    return FALSE;
  g_autoptr (json_t) object = load_lone_object (input);
  return news_ninjs_accepts (object);
}

static gboolean
read_ninjs (const NewsInput *input, NewsSink *sink, GError **error)
{
  g_autoptr (json_t) object = load_lone_object (input);
  return news_ninjs_add (object, NULL, 0, input, sink, error);
}

const NewsReader news_reader_ninjs = { "ninjs", accepts, read_ninjs };
