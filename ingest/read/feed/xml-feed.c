/* RSS 0.9 to 2.0, RSS 1.0 and Atom, with the Dublin Core, content, iTunes and Media RSS modules.
 * Feeds borrow each other's elements freely, so one set of rules reads them all. */
#include "ingest/read/draft.h"
#include "ingest/read/feed/entry.h"
#include "ingest/read/readers.h"
#include "ingest/read/xml/parts.h"
#include "ingest/read/xml/prose.h"

#include "base/text.h"

/* The first child of this name that has text and is not a module's namesake. */
static xmlNode *
own_child (xmlNode *parent, const char *name)
{
  xmlNode *fallback = NULL;
  NEWS_XML_EACH (child, parent, name)
    if (child->children == NULL || news_xml_has_prefix (child, "media"))
      continue;
    else if (!news_xml_has_prefix (child, "itunes"))
      return child;
    else
      fallback = child;
  return fallback;
}

static char *
own_line (xmlNode *parent, const char *name)
{
  return news_xml_line (own_child (parent, name), NULL);
}

static gboolean
is_plain_text (const xmlNode *node)
{
  const char *type = news_xml_attribute (node, "type");
  return g_strcmp0 (type, "text") == 0 || g_strcmp0 (type, "text/plain") == 0;
}

static char *
read_text (const xmlNode *node)
{
  return is_plain_text (node) ? news_xml_prose (node) : news_xml_html (node);
}

static char *
read_title (xmlNode *parent)
{
  xmlNode *title = own_child (parent, "title");
  if (is_plain_text (title))
    return news_xml_line (title, NULL);
  g_autofree char *text = news_xml_html (title);
  return news_text_tidy_line (text);
}

static char *
read_link (xmlNode *parent, const char *base)
{
  NEWS_XML_EACH (link, parent, "link")
    {
      const char *relation = news_xml_attribute (link, "rel");
      const char *target = news_xml_attribute (link, "href");
      g_autofree char *text = news_xml_line (link, NULL);
      if ((relation == NULL || g_str_equal (relation, "alternate")) && (target ?: text) != NULL)
        return news_entry_resolve (target ?: text, base);
    }
  return NULL;
}

static char *
read_author (xmlNode *parent)
{
  char *name = own_line (parent, "creator");
  news_draft_offer (&name, news_xml_line (parent, "author/name"));
  news_draft_offer (&name, own_line (parent, "author"));
  return name;
}

static void
add_enclosure (NewsRecord *record, const char *link, const char *base)
{
  g_autofree char *url = news_entry_resolve (link, base);
  news_draft_add_link (record, url);
}

static void
read_enclosures (NewsRecord *record, xmlNode *entry, const char *base)
{
  NEWS_XML_EACH (enclosure, entry, "enclosure")
    add_enclosure (
        record, news_xml_attribute (enclosure, "url") ?: news_xml_attribute (enclosure, "resource"),
        base);
  NEWS_XML_EACH (link, entry, "link")
    if (g_strcmp0 (news_xml_attribute (link, "rel"), "enclosure") == 0)
      add_enclosure (record, news_xml_attribute (link, "href"), base);
  if (record->links != NULL)
    return;

  /* Media RSS lists one thing in several sizes. */
  const char *widest = NULL;
  gint64 best = -1;
  NEWS_XML_EACH_BELOW (content, entry, "content")
    {
      gint64 width = g_ascii_strtoll (news_xml_attribute (content, "width") ?: "0", NULL, 10);
      if (news_xml_attribute (content, "url") != NULL && width > best)
        {
          widest = news_xml_attribute (content, "url");
          best = width;
        }
    }
  add_enclosure (record, widest, base);
}

static void
read_identity (NewsRecord *record, xmlNode *entry, const char *base)
{
  record->id = own_line (entry, "guid");
  news_draft_offer (&record->id, own_line (entry, "id"));
  news_draft_offer (&record->id, g_strdup (news_xml_attribute (entry, "about")));
  record->url = read_link (entry, base);
  if (record->url == NULL && news_draft_is_web_address (record->id)
      && g_strcmp0 (news_xml_attribute_at (entry, "guid", "isPermaLink"), "false") != 0)
    record->url = g_strdup (record->id);
}

static void
read_words (NewsRecord *record, xmlNode *entry)
{
  record->title = read_title (entry);
  record->body = read_text (own_child (entry, "encoded"));
  news_draft_offer (&record->body, read_text (own_child (entry, "content")));
  news_draft_offer (&record->body, read_text (own_child (entry, "full-text")));
  static const char *const summaries[] = { "description", "summary", "subtitle" };
  for (gsize i = 0; i < G_N_ELEMENTS (summaries) && record->abstract == NULL; i++)
    record->abstract = read_text (own_child (entry, summaries[i]));
  if (record->abstract == NULL && record->body == NULL)
    record->abstract = read_text (news_xml_find (entry, NULL, "description"));
}

static void
fill_entry (NewsRecord *record, xmlNode *entry, xmlNode *frame, const NewsInput *input)
{
  xmlNode *channel = news_xml_at (frame, "channel") ?: frame;
  g_autofree char *home = read_link (channel, input->url);
  const char *base = news_xml_attribute (entry, "base") ?: news_xml_attribute (frame, "base");
  if (!news_draft_is_web_address (base))
    base = input->url ?: home;

  read_words (record, entry);
  read_identity (record, entry, base);
  read_enclosures (record, entry, base);
  record->byline = read_author (entry);

  /* An aggregator names each entry's publisher. */
  xmlNode *origin = own_child (entry, "source");
  if (xmlFirstElementChild (origin) != NULL)
    record->source = read_title (origin);
  else if (news_xml_attribute (origin, "url") != NULL)
    record->source = news_xml_line (origin, NULL);
  record->issuer = g_strdup (record->source);
  news_draft_offer (&record->source, read_title (channel));

  static const char *const dates[] = { "pubDate", "published", "issued", "date", "created" };
  for (gsize i = 0; i < G_N_ELEMENTS (dates); i++)
    {
      g_autofree char *date = own_line (entry, dates[i]);
      news_draft_offer_date (record, date, input);
    }
  g_autofree char *updated = own_line (entry, "updated") ?: own_line (entry, "modified");
  news_entry_finish (record, updated, home, input);
}

static gboolean
accepts (const NewsInput *input)
{
  return news_xml_root_is (input, (const char *const[]){ "rss", "RDF", "feed", "entry", NULL });
}

static gboolean
read_feed (const NewsInput *input, NewsSink *sink, GError **error)
{
  static const char *const names[] = { "item", "entry", NULL };
  static const NewsXmlFormat format = { names, "feed entries", FALSE, fill_entry };
  return news_xml_read_parts (&format, input, sink, error);
}

const NewsReader news_reader_feed = { "feed", accepts, read_feed };

static gboolean
accepts_opml (const NewsInput *input)
{
  return news_xml_root_is (input, (const char *const[]){ "opml", NULL });
}

static gboolean
refuse_opml (G_GNUC_UNUSED const NewsInput *input, G_GNUC_UNUSED NewsSink *sink, GError **error)
{
  return news_fail (error, NEWS_ERROR_UNSUPPORTED,
                    "It is an OPML list of feeds and holds no news itself; "
                    "`newsfs feed` can follow the feeds in it");
}

const NewsReader news_reader_opml = { "opml", accepts_opml, refuse_opml };
