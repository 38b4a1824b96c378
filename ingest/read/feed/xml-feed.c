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

/* Atom's text is plain unless its type says otherwise (RFC 4287, 3.1.1). RSS has no such rule. */
static gboolean
is_plain_text (const xmlNode *node)
{
  const char *type = news_xml_attribute (node, "type");
  if (type != NULL || node == NULL)
    return type != NULL && (g_str_equal (type, "text") || g_str_equal (type, "text/plain"));
  const xmlNode *owner = news_xml_is (node->parent, "source") ? node->parent->parent : node->parent;
  return (news_xml_is (owner, "entry") || news_xml_is (owner, "feed"))
         && !news_xml_is (node, "encoded") && !news_xml_is (node, "description")
         && news_xml_attribute (node, "mode") == NULL;
}

/* Atom's content of any type but text and XML is in base64 (4.1.3.3). */
static gboolean
is_binary (const xmlNode *node)
{
  const char *type = news_xml_attribute (node, "type");
  return type != NULL && strchr (type, '/') != NULL && g_ascii_strncasecmp (type, "text/", 5) != 0
         && strcasestr (type, "xml") == NULL;
}

static char *
read_text (const xmlNode *node)
{
  if (is_binary (node))
    return NULL;
  if (g_strcmp0 (news_xml_attribute (node, "mode"), "base64") != 0)
    return is_plain_text (node) ? news_xml_prose (node) : news_xml_html (node);
  /* Atom 0.3. */
  gsize size;
  g_autofree char *encoded = news_xml_content (node);
  g_autofree guchar *bytes = g_base64_decode (encoded ?: "", &size);
  g_autofree char *text = size > 0 ? news_text_decode (bytes, size, NULL, NULL) : NULL;
  return is_plain_text (node) ? news_draft_prose (text) : news_draft_html (text);
}

/* Returns: (transfer full) (nullable): what addresses in @node are relative to. Each xml:base is
 * itself relative to the one around it, and the outermost to @outer. */
static char *
base_of (const xmlNode *node, const char *outer)
{
  if (node == NULL || node->type != XML_ELEMENT_NODE)
    return g_strdup (outer);
  g_autofree char *around = base_of (node->parent, outer);
  return news_entry_resolve (news_xml_attribute (node, "base"), around)
             ?: g_steal_pointer (&around);
}

static char *
resolve (const char *link, const xmlNode *node, const char *outer)
{
  g_autofree char *base = link != NULL ? base_of (node, outer) : NULL;
  return news_entry_resolve (link, base);
}

static char *
read_title (xmlNode *parent)
{
  xmlNode *title = own_child (parent, "title");
  gboolean is_plain = is_plain_text (title) && xmlFirstElementChild (title) == NULL;
  g_autofree char *text = is_plain ? news_xml_content (title) : news_xml_html (title);
  return is_plain ? news_entry_plain_title (text) : news_text_tidy_line (text);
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
        return resolve (target ?: text, link, base);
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
add_enclosure (NewsRecord *record, const xmlNode *node, const char *attribute, const char *base)
{
  g_autofree char *url = resolve (news_xml_attribute (node, attribute), node, base);
  news_draft_add_link (record, url);
}

static gboolean
is_still (const xmlNode *content)
{
  const char *kind = news_xml_attribute (content, "medium") ?: news_xml_attribute (content, "type");
  return kind != NULL && g_str_has_prefix (kind, "image");
}

static gint64
width_of (const xmlNode *content)
{
  return g_ascii_strtoll (news_xml_attribute (content, "width") ?: "0", NULL, 10);
}

/* The members of a media:group are forms of one thing. So are, by custom, those whose addresses
 * differ only in a query that asks for another width. */
static gboolean
is_same_media (const xmlNode *a, const xmlNode *b)
{
  if (a->parent == b->parent && news_xml_is (a->parent, "group"))
    return TRUE;
  const char *first = news_xml_attribute (a, "url"), *second = news_xml_attribute (b, "url");
  gsize length = strcspn (first, "?");
  return width_of (a) != width_of (b) && width_of (a) > 0 && width_of (b) > 0
         && strcspn (second, "?") == length && strncmp (first, second, length) == 0
         && memchr (first + length - MIN (length, 5), '.', MIN (length, 5)) != NULL
         && strcasestr (first, ".php?") == NULL;
}

/* Adds the best form of each thing, unless an enclosure is that thing already. */
static void
read_media (NewsRecord *record, xmlNode *entry, const char *base)
{
  g_autoptr (GPtrArray) things = g_ptr_array_new ();
  gboolean is_enclosed = FALSE;
  xmlNode *last = NULL;
  NEWS_XML_EACH_BELOW (content, entry, "content")
    {
      const char *url = news_xml_attribute (content, "url");
      if (url == NULL)
        continue;
      if (last == NULL || !is_same_media (last, content))
        {
          g_ptr_array_add (things, content);
          is_enclosed = FALSE;
        }
      last = content;
      xmlNode **best = (xmlNode **) &things->pdata[things->len - 1];
      if (record->links != NULL
          && g_ptr_array_find_with_equal_func (record->links, url, g_str_equal, NULL))
        is_enclosed = TRUE;
      else if (is_enclosed
               || (is_still (content) != is_still (*best) ? is_still (content)
                                                          : width_of (content) <= width_of (*best)))
        continue;
      *best = content;
    }
  /* A lone picture beside an enclosure is its cover, or itself in another size. */
  if (record->links != NULL && things->len == 1 && is_still (things->pdata[0]))
    return;
  for (guint i = 0; i < things->len; i++)
    add_enclosure (record, things->pdata[i], "url", base);
}

static void
read_enclosures (NewsRecord *record, xmlNode *entry, const char *base)
{
  NEWS_XML_EACH (enclosure, entry, "enclosure")
    add_enclosure (record, enclosure, news_xml_attribute (enclosure, "url") ? "url" : "resource",
                   base);
  NEWS_XML_EACH (link, entry, "link")
    if (g_strcmp0 (news_xml_attribute (link, "rel"), "enclosure") == 0)
      add_enclosure (record, link, "href", base);
  NEWS_XML_EACH (content, entry, "content")
    if (is_binary (content))
      add_enclosure (record, content, "src", base);
  read_media (record, entry, base);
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
  if (is_binary (own_child (entry, "content")))
    news_texts_add (&record->notes, "Its content is no text, and is only in the original");
  static const char *const summaries[] = { "description", "summary", "subtitle" };
  for (gsize i = 0; i < G_N_ELEMENTS (summaries) && record->abstract == NULL; i++)
    record->abstract = read_text (own_child (entry, summaries[i]));
  if (record->abstract == NULL && record->body == NULL)
    record->abstract = read_text (news_xml_find (entry, NULL, "description"));
}

/* An aggregator names each entry's publisher: in an element, and often after the headline too. */
static void
read_publisher (NewsRecord *record, xmlNode *entry, const char *home)
{
  xmlNode *origin = own_child (entry, "source");
  if (xmlFirstElementChild (origin) != NULL)
    record->source = read_title (origin);
  else if (news_xml_attribute (origin, "url") != NULL
           || (origin != NULL && news_xml_has_prefix (origin, "News")))
    record->source = news_xml_line (origin, NULL);

  static const char *const dashes[] = { " - ", " – ", " — ", " | " };
  g_autofree char *summary = news_text_tidy_line (record->abstract);
  for (gsize i = 0; i < G_N_ELEMENTS (dashes) && record->title != NULL; i++)
    {
      g_autofree char *stated = g_strconcat (dashes[i], record->source, NULL);
      char *dash = g_strrstr (record->title, stated);
      if (dash == NULL || dash == record->title
          || (record->source != NULL && !g_str_equal (dash, stated)))
        continue;
      /* Google's summary is the headline and the publisher again. */
      const char *name = dash + strlen (dashes[i]);
      g_autofree char *echo =
          g_strdup_printf ("%.*s %s", (int) (dash - record->title), record->title, name);
      gboolean is_echo = g_strcmp0 (summary, echo) == 0;
      if (record->source == NULL && !is_echo && strstr (home ?: "", "//news.google.") == NULL)
        continue;
      news_draft_offer (&record->source, g_strdup (name));
      *dash = '\0';
      if (is_echo)
        g_clear_pointer (&record->abstract, g_free);
      return;
    }
}

static void
fill_entry (NewsRecord *record, xmlNode *entry, xmlNode *frame, const NewsInput *input)
{
  xmlNode *channel = news_xml_at (frame, "channel") ?: frame;
  g_autofree char *home = read_link (channel, input->url);
  g_autofree char *base = base_of (channel, input->url ?: home);

  read_words (record, entry);
  read_identity (record, entry, base);
  read_enclosures (record, entry, base);
  record->byline = read_author (entry);

  read_publisher (record, entry, home);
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
  return news_xml_root_is (input, "rss|RDF|feed|entry");
}

static gboolean
read_feed (const NewsInput *input, NewsSink *sink, GError **error)
{
  static const NewsXmlFormat format = { "item|entry", "feed entries", FALSE, fill_entry };
  return news_xml_read_parts (&format, input, sink, error);
}

const NewsReader news_reader_feed = { "feed", accepts, read_feed };

static gboolean
accepts_opml (const NewsInput *input)
{
  return news_xml_root_is (input, "opml");
}

static gboolean
refuse_opml (G_GNUC_UNUSED const NewsInput *input, G_GNUC_UNUSED NewsSink *sink, GError **error)
{
  return news_fail (error, NEWS_ERROR_UNSUPPORTED,
                    "It is an OPML list of feeds and holds no news itself; "
                    "`newsfs feed` can follow the feeds in it");
}

const NewsReader news_reader_opml = { "opml", accepts_opml, refuse_opml };
