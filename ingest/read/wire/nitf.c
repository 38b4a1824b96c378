/* NITF 2 and 3, the IPTC's News Industry Text Format. */
#include "ingest/read/wire/nitf.h"

#include <string.h>

#include "ingest/read/draft.h"
#include "ingest/read/readers.h"
#include "ingest/read/wire/wire.h"
#include "ingest/read/xml/parts.h"
#include "ingest/read/xml/prose.h"

static void
read_people (NewsRecord *record, xmlNode *top)
{
  const guint max_people = 100;
  NEWS_XML_EACH_BELOW (person, top, "person")
    {
      g_autofree char *name = news_xml_line (person, NULL);
      if (name == NULL || (record->people != NULL && record->people->len >= max_people))
        continue;
      if (g_str_has_suffix (name, "'s") || g_str_has_suffix (name, "’s"))
        *g_utf8_prev_char (name + strlen (name) - 1) = '\0';
      news_texts_add (&record->people, name);
    }
}

static void
read_locations (NewsRecord *record, xmlNode *top)
{
  NEWS_XML_EACH (location, top, "location")
    {
      g_autofree char *country = news_xml_line (location, "country");
      g_autofree char *state = news_xml_line (location, "state");
      g_autofree char *city =
          news_xml_line (location, xmlFirstElementChild (location) != NULL ? "city" : NULL);
      news_wire_add_place (record, country, state, city);
    }
}

static char *
read_body (xmlNode *body)
{
  g_autoptr (GString) text = g_string_new (NULL);
  NEWS_XML_EACH (content, body, "body.content")
    {
      g_autofree char *prose = news_xml_prose (content);
      g_string_append_printf (text, "%s\n\n", prose ?: "");
    }
  /* Agencies that grew up on teleprinters break each line with <br/>. */
  return news_draft_unwrap (text->str);
}

static void
read_text (NewsRecord *record, xmlNode *nitf)
{
  xmlNode *body = news_xml_at (nitf, "body"), *head = news_xml_at (body, "body.head");
  news_draft_offer (&record->title, news_xml_line (news_xml_find (head, NULL, "hl1"), NULL));
  news_draft_offer (&record->title, news_xml_line (nitf, "head/title"));
  news_draft_offer (&record->abstract, news_xml_prose (news_xml_at (head, "abstract")));
  news_draft_offer (&record->byline, news_xml_line (head, "byline"));
  news_draft_offer (&record->body, read_body (body));
  read_locations (record, news_xml_at (head, "dateline"));
  NEWS_XML_EACH (content, body, "body.content")
    read_people (record, content);
  NEWS_XML_EACH_BELOW (media, body, "media-reference")
    news_draft_add_link (record, news_xml_attribute (media, "source"));
}

void
news_nitf_fill_from_content (NewsRecord *record, xmlNode *content)
{
  xmlNode *nitf = news_xml_at (content, "nitf");
  if (nitf != NULL)
    read_text (record, nitf);
  else
    news_draft_offer (&record->body, news_xml_prose (content));
}

static void
read_subjects (NewsRecord *record, xmlNode *head)
{
  NewsBallot ballot = { 0 };
  NEWS_XML_EACH_BELOW (subject, head, "tobject.subject")
    news_wire_vote (&ballot, news_xml_attribute (subject, "tobject.subject.refnum")
                                 ?: news_xml_attribute (subject, "tobject.subject.type"));
  news_wire_elect (record, &ballot);

  xmlNode *data = news_xml_at (head, "docdata");
  NEWS_XML_EACH (place, data, "evloc")
    news_wire_add_place (record, news_xml_attribute (place, "iso-cc"),
                         news_xml_attribute (place, "state-prov"),
                         news_xml_attribute (place, "city"));
  NEWS_XML_EACH (identified, data, "identified-content")
    {
      read_people (record, identified);
      read_locations (record, identified);
    }
}

/* Every story may have a release time, and many give their time of issue there. With no zone, that
 * would hold a fresh story for up to a day, so it counts only if it is ahead in every zone. */
static void
read_status (NewsRecord *record, xmlNode *data, const char *status)
{
  const char *release = news_xml_attribute_at (data, "date.release", "norm");
  gint64 earliest = news_wire_time (record, release, NEWS_FIRST_ZONE);
  gboolean is_routine = g_strcmp0 (release, news_xml_attribute_at (data, "date.issue", "norm")) == 0
                        && earliest != 0 && earliest <= g_get_real_time () / G_USEC_PER_SEC;
  gboolean is_embargoed = news_wire_status (status) == NEWS_WIRE_EMBARGOED;
  /* Superdesk gives the end of an embargo as the time of expiry. */
  const char *expiry = news_xml_attribute_at (data, "date.expire", "norm");
  if (is_embargoed && expiry != NULL && (release == NULL || is_routine))
    news_wire_set_embargo (record, expiry);
  else if (release != NULL && *release != '\0' && (is_embargoed || !is_routine))
    news_wire_set_embargo (record, release);
  news_wire_set_status (record, status);
}

/* The id of another document that this one cancels, withholds or embargoes, or NULL. */
static const char *
held_document (xmlNode *data)
{
  const char *status = news_xml_attribute (data, "management-idref-status")
                           ?: news_xml_attribute (data, "management-status");
  return news_wire_status (status) != NEWS_WIRE_USABLE
             ? news_xml_attribute (data, "management-doc-idref")
             : NULL;
}

/* Whether it is a story of its own besides, such as one that replaces the other. */
static gboolean
stands_beside (xmlNode *data, const char *other)
{
  const char *own = news_xml_attribute_at (data, "doc-id", "id-string");
  const char *status = news_xml_attribute (data, "management-status");
  return own != NULL && strcmp (own, other) != 0 && status != NULL
         && news_wire_status (status) != NEWS_WIRE_CANCELED
         && news_xml_attribute (data, "management-idref-status") != NULL;
}

/* `generation` counts each sending under a key, and `version` the edits within one. */
static void
read_revision (NewsRecord *record, xmlNode *data)
{
  const gint64 versions_in_generation = 1 << 20;
  news_wire_set_revision (record, news_xml_attribute_at (data, "du-key", "version"),
                          news_xml_attribute_at (data, "date.issue", "norm"));
  gint64 generation;
  if (g_ascii_string_to_signed (news_xml_attribute_at (data, "du-key", "generation") ?: "", 10, 0,
                                G_MAXINT32, &generation, NULL))
    record->revision = (generation + 1) * versions_in_generation
                       + CLAMP (record->revision, 0, versions_in_generation - 1);
}

/* Makes @record a notice about the @other document, whose version numbers are not its own. */
static void
read_notice (NewsRecord *record, xmlNode *data, const char *other)
{
  record->form = NEWS_FORM_TEASER;
  if (news_xml_attribute (data, "management-idref-status") != NULL)
    read_status (record, data, news_xml_attribute (data, "management-idref-status"));
  news_wire_set_revision (record, NULL, news_xml_attribute_at (data, "date.issue", "norm"));
  news_wire_set_id (record, other);
}

static void
read_management (NewsRecord *record, xmlNode *data)
{
  const char *own = news_xml_attribute_at (data, "doc-id", "id-string");
  const char *other = held_document (data);
  read_status (record, data, news_xml_attribute (data, "management-status"));
  if (other != NULL && g_strcmp0 (own, other) != 0 && !stands_beside (data, other))
    {
      read_notice (record, data, other);
      return;
    }
  if (other != NULL && g_strcmp0 (own, other) == 0)
    news_wire_set_status (record, news_xml_attribute (data, "management-idref-status"));
  read_revision (record, data);
  news_wire_set_id (record, own ?: news_xml_attribute (data, "management-doc-idref"));
}

static NewsRecord *
notice_in (const NewsRecord *record, xmlNode *nitf)
{
  xmlNode *data = news_xml_at (nitf, "head/docdata");
  const char *other = held_document (data);
  if (other == NULL || !stands_beside (data, other))
    return NULL;
  NewsRecord *notice = news_record_new (NEWS_TYPE_TEXT);
  notice->source = g_strdup (record->source);
  notice->issuer = g_strdup (record->issuer);
  notice->date = record->date;
  read_notice (notice, data, other);
  return notice;
}

static void
fill_nitf (NewsRecord *record, xmlNode *nitf, G_GNUC_UNUSED xmlNode *frame, const NewsInput *input)
{
  xmlNode *head = news_xml_at (nitf, "head"), *data = news_xml_at (head, "docdata");
  read_text (record, nitf);
  read_subjects (record, head);
  record->language =
      g_strdup (news_xml_attribute (nitf, "baselang") ?: news_xml_attribute (nitf, "lang"));

  record->source = news_xml_line (nitf, "body/body.head/distributor");
  news_draft_offer (&record->source,
                    g_strdup (news_xml_attribute_at (data, "doc.copyright", "holder")
                                  ?: news_xml_attribute_at (head, "pubdata", "name")
                                  ?: news_xml_attribute_at (data, "doc.rights", "owner")
                                  ?: news_xml_attribute_at (data, "doc-id", "regsrc")));
  news_draft_offer (&record->source, news_xml_line (nitf, "body/body.head/rights/rights.owner"));
  news_draft_offer (&record->issuer, g_strdup (news_xml_attribute_at (data, "doc-id", "regsrc")));

  const char *issued = news_xml_attribute_at (data, "date.issue", "norm");
  news_draft_offer_date (record, issued, input);
  news_draft_offer_date (record, news_xml_attribute_at (head, "pubdata", "date.publication"),
                         input);
  news_draft_offer_date (
      record, news_xml_attribute (news_xml_find (nitf, NULL, "story.date"), "norm"), input);
  news_draft_offer_date (record, news_xml_attribute_at (data, "date.release", "norm"), input);
  read_management (record, data);
  news_wire_set_urgency (record, news_xml_attribute_at (data, "urgency", "ed-urg"));
  const char *url = news_xml_attribute_at (head, "pubdata", "ex-ref");
  record->url = news_draft_is_web_address (url) ? g_strdup (url) : NULL;
}

static gboolean
accepts (const NewsInput *input)
{
  return news_xml_root_is (input, "nitf");
}

static gboolean
read_nitf (const NewsInput *input, NewsSink *sink, GError **error)
{
  static const NewsXmlFormat format = { "nitf", "NITF documents", TRUE, fill_nitf, notice_in };
  return news_xml_read_parts (&format, input, sink, error);
}

const NewsReader news_reader_nitf = { "nitf", accepts, read_nitf };
