/* NewsML 1.0 to 1.2. A NewsItem is a tree of components; the first value in it of each kind is the
 * story's. */
#include <string.h>

#include "ingest/read/draft.h"
#include "ingest/read/readers.h"
#include "ingest/read/wire/nitf.h"
#include "ingest/read/wire/wire.h"
#include "ingest/read/xml/parts.h"

static const char *
formal_name (xmlNode *node, const char *path)
{
  return news_xml_attribute_at (node, path, "FormalName");
}

static char *
first_line (xmlNode *item, const char *name)
{
  char *text = NULL;
  NEWS_XML_EACH_BELOW (node, item, name)
    news_draft_offer (&text, news_xml_line (node, NULL));
  return text;
}

/* "urn:newsml:provider:date:item:revision", less the revision. */
static char *
without_revision (const char *urn)
{
  g_auto (GStrv) parts = g_strsplit (urn, ":", 6);
  if (g_strv_length (parts) == 6)
    g_clear_pointer (&parts[5], g_free);
  return g_strjoinv (":", parts);
}

static char *
read_id (xmlNode *identifier)
{
  g_autofree char *provider = news_xml_line (identifier, "ProviderId");
  g_autofree char *day = news_xml_line (identifier, "DateId");
  g_autofree char *item = news_xml_line (identifier, "NewsItemId");
  if (provider != NULL && item != NULL)
    return g_strdup_printf ("urn:newsml:%s:%s:%s", provider, day ?: "", item);
  g_autofree char *urn = news_xml_line (identifier, "PublicIdentifier");
  return urn != NULL ? without_revision (urn) : g_steal_pointer (&item);
}

/* An item may announce several changes of status, in any order. It is public from the first that
 * makes it usable until the next that does not. */
static void
read_status (NewsRecord *record, xmlNode *management)
{
  const char *status = formal_name (management, "Status");
  gboolean is_held = news_wire_status (status) != NEWS_WIRE_USABLE;
  gint64 release = G_MAXINT64;
  NEWS_XML_EACH (change, management, "StatusWillChange")
    if (is_held && news_wire_status (formal_name (change, "FutureStatus")) == NEWS_WIRE_USABLE)
      {
        g_autofree char *time = news_xml_line (change, "DateAndTime");
        release = MIN (release, news_wire_time (record, time, NEWS_LAST_ZONE) ?: G_MAXINT64);
      }
  if (release != G_MAXINT64 && news_wire_status (status) != NEWS_WIRE_CANCELED)
    record->embargo = release;
  else
    news_wire_set_status (record, status);

  NEWS_XML_EACH (change, management, "StatusWillChange")
    {
      NewsWireStatus future = news_wire_status (formal_name (change, "FutureStatus"));
      g_autofree char *time = news_xml_line (change, "DateAndTime");
      gint64 at = news_wire_time (record, time, NEWS_FIRST_ZONE) ?: -1;
      gboolean precedes_release = at > 0 && at < record->embargo;
      if (future == NEWS_WIRE_CANCELED || (future != NEWS_WIRE_USABLE && !precedes_release))
        record->withdraws_at = MIN (record->withdraws_at ?: at, at);
    }
}

static void
read_management (NewsRecord *record, xmlNode *item, xmlNode *envelope, const NewsInput *input)
{
  xmlNode *identifier = news_xml_at (item, "Identification/NewsIdentifier");
  xmlNode *management = news_xml_at (item, "NewsManagement");
  record->source = g_strdup (formal_name (news_xml_find (item, NULL, "Provider"), "Party")
                                 ?: formal_name (envelope, "SentFrom/Party"));
  g_autofree char *id = read_id (identifier);
  news_wire_set_id (record, id);

  g_autofree char *revised = news_xml_line (management, "ThisRevisionCreated");
  g_autofree char *created = news_xml_line (management, "FirstCreated");
  g_autofree char *sent = news_xml_line (envelope, "DateAndTime");
  g_autofree char *revision = news_xml_line (identifier, "RevisionId");
  news_draft_offer_date (record, revised ?: created ?: sent, input);
  news_wire_set_revision (record, revision, revised);
  news_wire_set_urgency (record, formal_name (management, "Urgency"));
  news_wire_set_urgency (record, formal_name (envelope, "Priority"));

  read_status (record, management);
}

static const char *
property (xmlNode *parent, const char *name)
{
  NEWS_XML_EACH (each, parent, "Property")
    if (g_ascii_strcasecmp (news_xml_attribute (each, "FormalName") ?: "", name) == 0)
      return news_xml_attribute (each, "Value");
  return NULL;
}

static void
read_place (NewsRecord *record, xmlNode *parent)
{
  news_wire_add_place (record, property (parent, "Country"), property (parent, "CountryArea"),
                       property (parent, "City"));
}

static void
read_subjects (NewsRecord *record, xmlNode *item)
{
  NewsBallot ballot = { 0 };
  NEWS_XML_EACH_BELOW (codes, item, "SubjectCode")
    for (xmlNode *code = xmlFirstElementChild (codes); code != NULL; code = code->next)
      if (code->type == XML_ELEMENT_NODE)
        news_wire_vote (&ballot, news_xml_attribute (code, "FormalName"));
  news_wire_elect (record, &ballot);

  NEWS_XML_EACH_BELOW (metadata, item, "DescriptiveMetadata")
    {
      news_draft_offer (&record->language, g_strdup (formal_name (metadata, "Language")));
      read_place (record, metadata);
      NEWS_XML_EACH (location, metadata, "Location")
        read_place (record, location);
    }
  NEWS_XML_EACH_BELOW (topic, item, "Topic")
    if (g_ascii_strcasecmp (formal_name (topic, "TopicType") ?: "", "Person") == 0)
      {
        g_autofree char *name =
            news_xml_line (topic, "Description") ?: news_xml_line (topic, "FormalName");
        news_texts_add (&record->people, name);
      }
}

static gboolean
has_main_role (xmlNode *content)
{
  const char *role = formal_name (content->parent, "Role");
  return role == NULL || strcasestr (role, "main") != NULL || strcasestr (role, "body") != NULL;
}

static gboolean
is_text (xmlNode *content)
{
  return g_ascii_strcasecmp (formal_name (content, "MediaType") ?: "Text", "Text") == 0
         && g_ascii_strcasecmp (formal_name (content, "Format") ?: "", "CSS") != 0;
}

/* The main component's text, or else any other, such as a photo's caption. */
static void
read_content (NewsRecord *record, xmlNode *item)
{
  NEWS_XML_EACH_BELOW (content, item, "ContentItem")
    if (is_text (content) && has_main_role (content))
      news_nitf_fill_from_content (record, news_xml_at (content, "DataContent"));
  NEWS_XML_EACH_BELOW (content, item, "ContentItem")
    {
      if (record->body == NULL && is_text (content))
        news_nitf_fill_from_content (record, news_xml_at (content, "DataContent"));
      news_draft_add_link (record, news_xml_attribute (content, "Href"));
    }
}

static void
fill_item (NewsRecord *record, xmlNode *item, xmlNode *root, const NewsInput *input)
{
  read_management (record, item, news_xml_at (root, "NewsEnvelope"), input);
  record->title = first_line (item, "HeadLine");
  record->byline = first_line (item, "ByLine");
  read_subjects (record, item);
  read_content (record, item);
  news_draft_offer (&record->abstract, first_line (item, "SubHeadLine"));
  if (record->body == NULL)
    news_draft_offer (&record->title, first_line (item, "SlugLine"));

  NEWS_XML_EACH_BELOW (part, item, "NewsItemRef")
    if (news_xml_attribute (part, "NewsItem") != NULL)
      {
        g_autofree char *id = without_revision (news_xml_attribute (part, "NewsItem"));
        news_wire_link (record, id);
      }
}

static gboolean
accepts (const NewsInput *input)
{
  return news_xml_root_is (input, "NewsML");
}

static gboolean
read_newsml (const NewsInput *input, NewsSink *sink, GError **error)
{
  static const NewsXmlFormat format = { "NewsItem", "news items", TRUE, fill_item };
  return news_xml_read_parts (&format, input, sink, error);
}

const NewsReader news_reader_newsml_1 = { "newsml-1", accepts, read_newsml };
