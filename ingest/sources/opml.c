#include "ingest/sources/opml.h"

#include "base/text.h"
#include "ingest/read/xml/tree.h"
#include "ingest/sources/address.h"

static void
add_feed (NewsOpmlImport *import, const char *url, const char *name, const char *folder)
{
  NewsFeedWish wish = import->choices;
  wish.url = url;
  wish.name = name;
  wish.folder = folder;
  wish.keeps_old = TRUE;
  g_autoptr (GError) error = NULL;
  g_autofree char *shown = news_address_show (import->store, url);
  if (news_feed_add (import->store, &wish, &error) != 0)
    import->added++;
  else if (error->code == NEWS_ERROR_EXISTS)
    import->known++;
  else
    json_array_append_new (import->refused, json_pack ("{so so}", "url", news_json_text (shown),
                                                       "reason", news_json_text (error->message)));
}

/* Exporters put raw HTML in attributes, and the rest of such an outline is parsed as text. */
static void
read_broken_outlines (const char *text, const char *folder, NewsOpmlImport *import)
{
  while ((text = strcasestr (text, "xmlUrl=\"")) != NULL)
    {
      text += strlen ("xmlUrl=\"");
      g_autofree char *url = g_strndup (text, strcspn (text, "\""));
      add_feed (import, url, NULL, folder);
    }
}

static void
read_outlines (xmlNode *parent, const char *folder, NewsOpmlImport *import)
{
  for (xmlNode *node = parent->children; node != NULL; node = node->next)
    {
      if (node->type == XML_TEXT_NODE)
        read_broken_outlines ((const char *) node->content, folder, import);
      if (node->type != XML_ELEMENT_NODE)
        continue;
      gboolean is_outline = news_xml_is (node, "outline");
      const char *url = news_xml_attribute (node, "xmlUrl");
      const char *name = news_xml_attribute (node, "text") ?: news_xml_attribute (node, "title");
      if (is_outline && url != NULL)
        add_feed (import, url, g_strcmp0 (name, url) != 0 ? name : NULL, folder);
      g_autofree char *inner = is_outline && url == NULL && name != NULL
                                   ? g_build_path ("/", folder ?: "", name, NULL)
                                   : g_strdup (folder);
      read_outlines (node, inner, import);
    }
}

static char *
declared_encoding (const char *data, gsize size)
{
  const char *name = g_strstr_len (data, MIN (size, 100), "encoding=");
  if (name == NULL || data + size - name < 50)
    return NULL;
  g_autofree char *quoted = g_strndup (name + strlen ("encoding=\""), 40);
  return g_strndup (quoted, strcspn (quoted, "\"'"));
}

gboolean
news_opml_import (NewsOpmlImport *import, GBytes *bytes, GError **error)
{
  gsize size;
  const char *raw = g_bytes_get_data (bytes, &size) ?: "";
  g_autofree char *encoding = declared_encoding (raw, size);
  g_autofree char *text = news_text_decode (raw, size, encoding, error);
  if (text == NULL)
    return FALSE;
  const char *start = strcasestr (text, "<opml");
  g_autoptr (xmlDoc) document = start != NULL ? news_xml_parse (start, strlen (start), NULL) : NULL;
  if (xmlDocGetRootElement (document) == NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "It is not OPML: it has no <opml> element");
  read_outlines (xmlDocGetRootElement (document), NULL, import);
  return strcasestr (start, "</opml") != NULL
         || news_fail (error, NEWS_ERROR_INCOMPLETE,
                       "It breaks off before </opml>, so feeds may be missing");
}

static void append_markup (GString *out, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
append_markup (GString *out, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *markup = g_markup_vprintf_escaped (format, arguments);
  va_end (arguments);
  g_string_append (out, markup);
}

static void
write_feed (NewsStore *store, GString *out, const NewsFeed *feed, gboolean with_secrets)
{
  const char *login = news_address_shares_login (feed->origin, feed->url) ? feed->login : NULL;
  g_autofree char *url = with_secrets ? news_address_with_login (feed->url, login)
                                      : news_address_show (store, feed->url);
  g_autofree char *name =
      feed->name != NULL ? g_strdup (feed->name) : news_address_show (store, url);
  append_markup (out, "%s    <outline type=\"rss\" text=\"%s\" title=\"%s\" xmlUrl=\"%s\"/>\n",
                 feed->folder != NULL ? "  " : "", name, name, url);
}

static int
compare_folders (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 ((*(NewsFeed *const *) a)->folder, (*(NewsFeed *const *) b)->folder);
}

char *
news_opml_write (NewsStore *store, GPtrArray *feeds, gboolean with_secrets)
{
  g_ptr_array_sort (feeds, compare_folders);
  GString *out = g_string_new ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                               "<opml version=\"2.0\">\n"
                               "  <head><title>newsfs feeds</title></head>\n"
                               "  <body>\n");
  for (guint i = 0; i < feeds->len; i++)
    {
      gpointer *at = &feeds->pdata[i];
      const NewsFeed *feed = *at;
      if (feed->folder != NULL && (i == 0 || compare_folders (at, at - 1) != 0))
        append_markup (out, "    <outline text=\"%s\">\n", feed->folder);
      write_feed (store, out, feed, with_secrets);
      if (feed->folder != NULL && (i + 1 == feeds->len || compare_folders (at, at + 1) != 0))
        g_string_append (out, "    </outline>\n");
    }
  g_string_append (out, "  </body>\n</opml>\n");
  return g_string_free (out, FALSE);
}
