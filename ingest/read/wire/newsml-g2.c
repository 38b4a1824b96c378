/* NewsML-G2 news items and packages, alone or in a news message. */
#include <string.h>

#include "ingest/read/draft.h"
#include "ingest/read/readers.h"
#include "ingest/read/wire/nitf.h"
#include "ingest/read/wire/wire.h"
#include "ingest/read/xml/parts.h"
#include "ingest/read/xml/prose.h"

/* A concept is given as a qcode, or since version 2.11 as a URI. */
static const char *
concept_code (const xmlNode *node)
{
  return news_wire_code (news_xml_attribute (node, "qcode") ?: news_xml_attribute (node, "uri"));
}

static char *
concept_name (xmlNode *node)
{
  return news_xml_line (node, "name") ?: g_strdup (news_xml_attribute (node, "literal"));
}

static gboolean
attribute_has (const xmlNode *node, const char *name, const char *word)
{
  return strcasestr (news_xml_attribute (node, name) ?: "", word) != NULL;
}

/* Wider places are nested, or listed from the nearest outwards. */
static void
read_place (NewsRecord *record, xmlNode *place)
{
  g_autofree char *name = concept_name (place);
  g_autofree char *region = NULL;
  g_autofree char *country = NULL;
  NEWS_XML_EACH_BELOW (broader, place, "broader")
    if (region == NULL && !attribute_has (broader, "type", "world"))
      {
        region = g_steal_pointer (&country);
        country = concept_name (broader);
      }
  news_wire_add_place (record, country, region, name);
}

static gboolean
is_place (xmlNode *subject)
{
  static const char *const types[] = { "geoArea", "city", "country", "statprov", "cptType:5" };
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (attribute_has (subject, "type", types[i]))
      return TRUE;
  return news_xml_at (subject, "geoAreaDetails") != NULL;
}

static void
read_subjects (NewsRecord *record, xmlNode *meta)
{
  NewsBallot ballot = { 0 };
  NEWS_XML_EACH (subject, meta, "subject")
    {
      g_autofree char *name = concept_name (subject);
      const char *code = concept_code (subject);
      if (attribute_has (subject, "type", "person")
          || news_xml_at (subject, "personDetails") != NULL)
        news_texts_add (&record->people, name);
      else if (!is_place (subject))
        news_wire_vote (&ballot, code != NULL && strlen (code) == 8 ? code : name);
      else if (!attribute_has (subject, "why", "ancestor"))
        read_place (record, subject);
    }
  news_wire_elect (record, &ballot);
  NEWS_XML_EACH (place, meta, "located")
    read_place (record, place);
}

static char *
read_headline (xmlNode *meta)
{
  NEWS_XML_EACH (headline, meta, "headline")
    if (news_xml_attribute (headline, "role") == NULL || attribute_has (headline, "role", "main"))
      return news_xml_line (headline, NULL);
  return news_xml_line (meta, "headline");
}

/* The descriptions are the text of an item that has no other. */
static void
read_descriptions (NewsRecord *record, xmlNode *meta)
{
  g_autoptr (GString) all = g_string_new (NULL);
  NEWS_XML_EACH (description, meta, "description")
    {
      g_autofree char *text = news_xml_prose (description);
      if (text == NULL)
        continue;
      g_string_append_printf (all, "%s\n\n", text);
      if (record->body != NULL && !attribute_has (description, "role", "caption"))
        news_draft_offer (&record->abstract, g_steal_pointer (&text));
    }
  news_draft_offer (&record->body, g_strdup (all->str));
}

static void
read_content (NewsRecord *record, xmlNode *set)
{
  NEWS_XML_EACH (content, set, "inlineXML")
    news_nitf_fill_from_content (record, content);
  NEWS_XML_EACH (content, set, "inlineData")
    if (news_xml_attribute (content, "encoding") == NULL)
      news_nitf_fill_from_content (record, content);
  NEWS_XML_EACH (content, set, "remoteContent")
    news_draft_add_link (record, news_xml_attribute (content, "href"));
}

/* A package's text is what it says of its parts. */
static void
read_package (NewsRecord *record, xmlNode *set)
{
  g_autoptr (GString) contents = g_string_new (NULL);
  NEWS_XML_EACH_BELOW (part, set, "itemRef")
    {
      news_wire_link (record, news_xml_attribute (part, "residref")
                                  ?: news_xml_attribute (part, "guidref"));
      g_autofree char *title = news_xml_line (part, "headline") ?: news_xml_line (part, "title");
      g_autofree char *description = news_xml_line (part, "description");
      if (title != NULL || description != NULL)
        g_string_append_printf (contents, "%s\n%s\n\n", title ?: "", description ?: "");
    }
  news_draft_offer (&record->body, g_strdup (contents->str));
}

static char *
read_source (xmlNode *item)
{
  xmlNode *provider = news_xml_at (item, "itemMeta/provider");
  char *source = news_xml_line (provider, "name");
  /* A provider given as "reuters.com" is better known by its credit. */
  if (attribute_has (provider, "literal", "."))
    news_draft_offer (&source, news_xml_line (item, "contentMeta/creditline"));
  news_draft_offer (&source, concept_name (provider));
  news_draft_offer (&source, g_strdup (news_wire_code (news_xml_attribute (provider, "qcode"))));
  news_draft_offer (&source, concept_name (news_xml_at (item, "rightsInfo/copyrightHolder")));
  return source;
}

static void
read_management (NewsRecord *record, xmlNode *item, const NewsInput *input)
{
  xmlNode *meta = news_xml_at (item, "itemMeta");
  record->source = read_source (item);
  news_wire_set_id (record, news_xml_attribute (item, "guid"));
  g_autofree char *made = news_xml_line (meta, "versionCreated");
  news_wire_set_revision (record, news_xml_attribute (item, "version") ?: "1", made);

  static const char *const dates[] = { "itemMeta/versionCreated", "itemMeta/firstCreated",
                                       "contentMeta/contentCreated" };
  for (gsize i = 0; i < G_N_ELEMENTS (dates); i++)
    {
      g_autofree char *date = news_xml_line (item, dates[i]);
      news_draft_offer_date (record, date, input);
    }

  /* An empty <embargoed/> is an embargo with no set end. */
  g_autofree char *embargo = news_xml_line (meta, "embargoed");
  if (news_xml_at (meta, "embargoed") != NULL)
    news_wire_set_embargo (record, embargo);
  news_wire_set_status (record, concept_code (news_xml_at (meta, "pubStatus")));
  news_wire_note_kind (record, concept_code (news_xml_at (meta, "itemClass")));
  NEWS_XML_EACH (link, meta, "link")
    if (attribute_has (link, "rel", "associatedWith"))
      news_wire_link (record, news_xml_attribute (link, "residref"));
}

static void
fill_item (NewsRecord *record, xmlNode *item, xmlNode *message, const NewsInput *input)
{
  xmlNode *meta = news_xml_at (item, "contentMeta");
  read_management (record, item, input);
  record->title = read_headline (meta);
  record->byline = news_xml_line (meta, "by") ?: news_xml_line (meta, "creator/name");
  record->language = g_strdup (news_xml_attribute_at (meta, "language", "tag")
                                   ?: news_xml_attribute (item, "lang"));
  read_subjects (record, meta);
  read_content (record, news_xml_at (item, "contentSet"));
  read_descriptions (record, meta);
  read_package (record, news_xml_at (item, "groupSet"));
  news_draft_offer (&record->title, news_xml_line (item, "itemMeta/title"));
  if (record->body == NULL)
    news_draft_offer (&record->title, news_xml_line (meta, "slugline"));
  if (record->body == NULL && news_xml_is (item, "packageItem"))
    news_draft_offer (&record->title, g_strdup (record->id));

  g_autofree char *sent = news_xml_line (message, "header/sent");
  news_draft_offer_date (record, sent, input);
  g_autofree char *urgency =
      news_xml_line (meta, "urgency") ?: news_xml_line (message, "header/priority");
  news_wire_set_urgency (record, urgency);
}

static gboolean
accepts (const NewsInput *input)
{
  /* Other formats call their root "newsitem" too. */
  return news_xml_root_is (input, "newsMessage|newsItem|packageItem")
         && (strstr (input->head, "iptc.org") != NULL || strstr (input->head, "guid") != NULL
             || strcasestr (input->head, "newsMessage") != NULL);
}

static gboolean
read_g2 (const NewsInput *input, NewsSink *sink, GError **error)
{
  static const NewsXmlFormat format = { "newsItem|packageItem", "news items or packages", TRUE,
                                        fill_item };
  return news_xml_read_parts (&format, input, sink, error);
}

const NewsReader news_reader_newsml_g2 = { "newsml-g2", accepts, read_g2 };
