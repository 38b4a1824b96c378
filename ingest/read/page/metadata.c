/* What a page states about itself for machines. Its section ("Latest", "All") is no category. */
#include "base/text.h"
#include "ingest/read/draft.h"
#include "ingest/read/html-text.h"
#include "ingest/read/json/syntax.h"
#include "ingest/read/page/page.h"

#include <string.h>

#define MAX_NESTING 4
#define MAX_TITLES 8

typedef enum
{
  NOTHING,
  TITLE,
  DATE,
  WEAK_DATE,
  SOURCE,
  URL,
  BYLINE,
  DESCRIPTION,
  BODY,
} Property;

typedef struct
{
  const char *name;
  Property property;
} Name;

static const Name schema_names[] = {
  { "headline", TITLE },       { "datePublished", DATE },     { "dateCreated", WEAK_DATE },
  { "uploadDate", WEAK_DATE }, { "dateModified", WEAK_DATE }, { "publisher", SOURCE },
  { "author", BYLINE },        { "articleBody", BODY },
};

/* In lower case, with nothing but letters. Dates are told by their words instead. */
static const Name meta_names[] = {
  { "ogtitle", TITLE },        { "twittertitle", TITLE },
  { "dctitle", TITLE },        { "articletitle", TITLE },
  { "ogsitename", SOURCE },    { "dcpublisher", SOURCE },
  { "sitename", SOURCE },      { "ogurl", URL },
  { "author", BYLINE },        { "dccreator", BYLINE },
  { "articleauthor", BYLINE }, { "ogdescription", DESCRIPTION },
};

/* Sites also put staff numbers, mail addresses and handles where a name belongs. */
static gboolean
is_name (const char *text)
{
  return text[strspn (text, "0123456789")] != '\0' && strchr (text, '@') == NULL
         && strstr (text, "www.") == NULL;
}

static void
offer_date (const Page *page, const char *value, NewsDate *held)
{
  NewsDate date = { 0 };
  /* Templates fill an unknown date with the start of Unix time. */
  if (news_date_parse (value, page->date_order, &date, NULL) && date.day / 100 != 197001
      && date.day != 19691231 && (held->day == 0 || (held->day == date.day && !held->has_time)))
    *held = date;
}

static void
offer (Page *page, Property property, const char *value)
{
  NewsRecord *record = page->record;
  char **texts[] = { [SOURCE] = &record->source,
                     [URL] = &record->url,
                     [BYLINE] = &record->byline,
                     [DESCRIPTION] = &page->description,
                     [BODY] = &page->stated_body };
  if (property == NOTHING || value == NULL || *value == '\0'
      || news_draft_is_web_address (value) != (property == URL))
    return;
  if ((property == BYLINE || property == SOURCE) && !is_name (value))
    return;
  if (property == BYLINE && g_ascii_strncasecmp (value, "by ", 3) == 0)
    value += 3;
  if (property == DATE || property == WEAK_DATE)
    offer_date (page, value, property == DATE ? &record->date : &page->weak_date);
  else if (property == TITLE && page->titles->len < MAX_TITLES)
    {
      /* Sites escape their metadata once too often. */
      g_autofree char *plain =
          strchr (value, '<') == NULL ? news_html_to_text (value) : g_strdup (value);
      char *title = news_text_tidy_line (plain);
      if (title != NULL)
        g_ptr_array_add (page->titles, title);
    }
  else if (property != TITLE && *texts[property] == NULL)
    *texts[property] = property == URL ? g_strdup (value) : news_html_to_text (value);
}

/* A text, or the name of the thing or of the first of the things. */
static const char *
schema_text (json_t *value)
{
  if (json_is_array (value))
    value = json_array_get (value, 0);
  return json_string_value (json_is_object (value) ? json_object_get (value, "name") : value);
}

static gboolean
is_article (json_t *thing)
{
  const char *type = schema_text (json_object_get (thing, "@type"));
  return type != NULL
         && (strstr (type, "Article") != NULL || strstr (type, "Posting") != NULL
             || g_str_equal (type, "Report") || g_str_equal (type, "Review"));
}

/* Takes the articles in @thing, or else with @others the dates of whatever it describes. */
static void
read_schema (Page *page, json_t *thing, gboolean others, int depth)
{
  if (depth > MAX_NESTING || thing == NULL)
    return;
  for (gsize i = 0; i < json_array_size (thing); i++)
    read_schema (page, json_array_get (thing, i), others, depth + 1);
  for (gsize i = 0; i < G_N_ELEMENTS (schema_names) && is_article (thing) != others; i++)
    if (!others || schema_names[i].property == DATE || schema_names[i].property == WEAK_DATE)
      offer (page, schema_names[i].property,
             schema_text (json_object_get (thing, schema_names[i].name)));
  if (others)
    offer (page, DATE, schema_text (json_object_get (thing, "pubDate")));
  read_schema (page, json_object_get (thing, "@graph"), others, depth + 1);
  read_schema (page, json_object_get (thing, "mainEntity"), others, depth + 1);
}

static Property
property_of_meta (const char *name)
{
  char plain[48];
  gsize length = 0;
  for (const char *at = name; *at != '\0' && length < sizeof plain - 1; at++)
    if (g_ascii_isalpha (*at))
      plain[length++] = g_ascii_tolower (*at);
  plain[length] = '\0';
  for (gsize i = 0; i < G_N_ELEMENTS (meta_names); i++)
    if (g_str_equal (plain, meta_names[i].name))
      return meta_names[i].property;

  gboolean is_time = strstr (plain, "date") != NULL || strstr (plain, "time") != NULL;
  if ((is_time && (strstr (plain, "pub") != NULL || strstr (plain, "release") != NULL))
      || g_str_has_suffix (plain, "published") || g_str_has_suffix (plain, "publishedat")
      || g_str_has_suffix (plain, "issued") || g_str_equal (plain, "dcdate"))
    return DATE;
  return (is_time || strstr (plain, "create") != NULL) && strstr (plain, "expir") == NULL
             ? WEAK_DATE
             : NOTHING;
}

static void
read_element (Page *page, const PageElement *element)
{
  const char *content = page_attribute (element, "content");
  if (element->tag == GUMBO_TAG_META)
    {
      offer (page, property_of_meta (page_attribute (element, "property")), content);
      offer (page, property_of_meta (page_attribute (element, "name")), content);
    }
  else if (element->tag == GUMBO_TAG_LINK
           && g_str_equal (page_attribute (element, "rel"), "canonical"))
    offer (page, URL, page_attribute (element, "href"));
}

/* Microdata comes last, as teasers for other articles carry it too. */
static void
read_microdata (Page *page, const PageElement *element)
{
  if (strstr (page_attribute (element, "itemprop"), "datePublished") == NULL)
    return;
  offer (page, DATE, page_attribute (element, "content"));
  offer (page, DATE, page_attribute (element, "datetime"));
}

void
page_read_metadata (Page *page)
{
  const PageDocument *document = page->document;
  g_autoptr (json_t) things = json_array ();
  for (guint i = 0; i < document->data->len; i++)
    {
      const char *script = document->data->pdata[i];
      JsonSpan rest = { script, script + strlen (script) };
      JsonSpan value;
      if (news_json_next (&rest, &value))
        json_array_append_new (things, news_json_load (value, NULL));
    }
  read_schema (page, things, FALSE, 0);

  for (const PageElement *element = document->root; element < document->root->end; element++)
    read_element (page, element);

  read_schema (page, things, TRUE, 0);

  gboolean titled = FALSE;
  for (const PageElement *element = document->root; element < document->root->end; element++)
    {
      if (page->record->date.day == 0)
        read_microdata (page, element);
      if (element->tag == GUMBO_TAG_TITLE && !titled)
        {
          g_autofree char *title = page_element_text (document, element);
          offer (page, TITLE, title);
          titled = TRUE;
        }
    }
}
