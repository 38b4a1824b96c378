/* docx and odt: XML in a zip file. They differ in the names of their members and elements. */
#include <string.h>

#include "base/text.h"
#include "ingest/read/container/unpack.h"
#include "ingest/read/document/document.h"
#include "ingest/read/readers.h"
#include "ingest/read/xml/tree.h"

enum
{
  MAX_XML_SIZE = 128 << 20
};

typedef struct
{
  const char *extension;
  const char *text_member;
  const char *properties_member;
  const char *created;        /* the property's element */
  const char *text_element;   /* the only one whose text is shown; NULL for all */
  const char *const *skipped; /* deleted text, comments, and copies for older programs */
} Dialect;

static const Dialect docx = {
  "docx",
  "word/document.xml",
  "docProps/core.xml",
  "created",
  "t",
  (const char *const[]){ "del", "moveFrom", "Fallback", "pPr", "rPr", "rt", NULL },
};

static const Dialect odt = {
  "odt",
  "content.xml",
  "meta.xml",
  "creation-date",
  NULL,
  (const char *const[]){ "tracked-changes", "annotation", "note-citation", "binary-data",
                         "ruby-text", "desc", "title", NULL },
};

typedef struct
{
  const Dialect *dialect;
  NewsDocument *document;
  GHashTable *styles; /* a style's id to its name, which is English in every language's Word */
  GString *text;
  guint rows; /* that are open */
} Walk;

static double
prominence_of (xmlNode *paragraph, const Walk *walk)
{
  const char *id = news_xml_attribute_at (paragraph, "pPr/pStyle", "val")
                       ?: news_xml_attribute (paragraph, "style-name") ?: "";
  const char *name = g_hash_table_lookup (walk->styles, id) ?: id;
  if (g_ascii_strcasecmp (name, "Title") == 0)
    return NEWS_PROMINENCE_TITLE;
  if (g_ascii_strcasecmp (name, "heading 1") == 0 || g_str_equal (name, "Heading1")
      || g_strcmp0 (news_xml_attribute (paragraph, "outline-level"), "1") == 0)
    return NEWS_PROMINENCE_HEADING;
  /* Set by hand, in half points, against ordinary text of 12 points. */
  const char *size = news_xml_attribute_at (paragraph, "r/rPr/sz", "val");
  return CLAMP (g_ascii_strtod (size ?: "0", NULL) / 24, 1, NEWS_PROMINENCE_HEADING);
}

static void walk_children (xmlNode *parent, Walk *walk);

/* A table's row is one paragraph. */
static void
walk_element (xmlNode *node, Walk *walk)
{
  const char *name = news_xml_name (node);
  if (g_strv_contains (walk->dialect->skipped, name))
    return;
  gboolean is_row = g_str_equal (name, "tr") || g_str_equal (name, "table-row");
  gboolean is_paragraph = g_str_equal (name, "p") || g_str_equal (name, "h");
  if (g_str_equal (name, "br") || g_str_equal (name, "cr") || g_str_equal (name, "line-break"))
    g_string_append_c (walk->text, '\n');
  else if (g_str_equal (name, "noBreakHyphen"))
    g_string_append_c (walk->text, '-');
  else if (g_str_equal (name, "tab") || g_str_equal (name, "s") || is_paragraph)
    g_string_append_c (walk->text, ' ');

  /* A row of one cell is a frame around ordinary paragraphs. */
  xmlNode *cell = is_row ? news_xml_at (node, "tc") ?: news_xml_at (node, "table-cell") : NULL;
  is_row = cell != NULL && news_xml_next (cell->next, news_xml_name (cell)) != NULL;
  walk->rows += is_row;
  walk_children (node, walk);
  walk->rows -= is_row;
  if ((is_row || is_paragraph) && walk->rows == 0)
    news_document_end_paragraph (walk->document, walk->text, prominence_of (node, walk));
}

static void
walk_children (xmlNode *parent, Walk *walk)
{
  const char *shown = walk->dialect->text_element;
  for (xmlNode *node = parent->children; node != NULL; node = node->next)
    if (node->type == XML_ELEMENT_NODE)
      walk_element (node, walk);
    else if (node->type == XML_TEXT_NODE && (shown == NULL || news_xml_is (parent, shown)))
      g_string_append (walk->text, (const char *) node->content);
}

static xmlDoc *
parse_member (const NewsInput *input, const char *name, GError **error)
{
  g_autoptr (GBytes) bytes = news_unpack_named (input, name, MAX_XML_SIZE, error);
  if (bytes == NULL)
    return NULL;
  g_autofree char *text =
      news_text_decode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), NULL, error);
  if (text == NULL)
    return NULL;
  xmlDoc *tree = news_xml_parse (text, strlen (text), NULL);
  if (tree == NULL)
    news_fail (error, NEWS_ERROR_INVALID, "The document is damaged: %s is not XML", name);
  return tree;
}

static void
read_styles (xmlNode *top, GHashTable *styles)
{
  NEWS_XML_EACH (style, top, "style")
    {
      const char *id = news_xml_attribute (style, "styleId") ?: news_xml_attribute (style, "name");
      const char *name = news_xml_attribute_at (style, "name", "val")
                             ?: news_xml_attribute (style, "parent-style-name");
      if (id != NULL && name != NULL)
        g_hash_table_insert (styles, (char *) id, (char *) name);
    }
}

static void
read_properties (const Dialect *dialect, const NewsInput *input, NewsDocument *document)
{
  g_autoptr (xmlDoc) tree = parse_member (input, dialect->properties_member, NULL);
  xmlNode *root = xmlDocGetRootElement (tree);
  document->title = news_xml_line (news_xml_find (root, NULL, "title"), NULL);
  g_autofree char *created = news_xml_line (news_xml_find (root, NULL, dialect->created), NULL);
  if (created != NULL)
    news_date_parse (created, NULL, &document->created, NULL);
}

static gboolean
read_office (const Dialect *dialect, const NewsInput *input, NewsSink *sink, GError **error)
{
  g_autoptr (xmlDoc) tree = parse_member (input, dialect->text_member, error);
  if (tree == NULL)
    return FALSE;
  xmlNode *root = xmlDocGetRootElement (tree), *body = news_xml_at (root, "body");
  if (body == NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "The document is damaged: it has no body");

  g_autoptr (xmlDoc) sheet =
      dialect == &docx ? parse_member (input, "word/styles.xml", NULL) : NULL;
  g_autoptr (GHashTable) styles = g_hash_table_new (g_str_hash, g_str_equal);
  read_styles (xmlDocGetRootElement (sheet) ?: news_xml_at (root, "automatic-styles"), styles);

  g_autoptr (NewsDocument) document = news_document_new (dialect->extension);
  g_autoptr (GString) text = g_string_new (NULL);
  walk_children (body, &(Walk){ dialect, document, styles, text, 0 });
  read_properties (dialect, input, document);
  if (document->paragraphs->len == 0
      && news_xml_find (body, NULL, dialect == &docx ? "drawing" : "image"))
    news_texts_add (&document->story->notes, "no text");
  return news_document_submit (document, input, sink, error);
}

/* libmagic knows a docx only by the usual order of its members, so they are looked up. */
static gboolean
accepts_docx (const NewsInput *input)
{
  return news_unpack_is_zip (input)
         && (strstr (input->mime_type, "wordprocessingml") != NULL
             || news_unpack_has (input, docx.text_member));
}

static gboolean
read_docx (const NewsInput *input, NewsSink *sink, GError **error)
{
  return read_office (&docx, input, sink, error);
}

static gboolean
accepts_odt (const NewsInput *input)
{
  return g_str_has_prefix (input->mime_type, "application/vnd.oasis.opendocument.text")
         || (news_unpack_is_zip (input) && news_input_has_extension (input, "odt"));
}

static gboolean
read_odt (const NewsInput *input, NewsSink *sink, GError **error)
{
  return read_office (&odt, input, sink, error);
}

const NewsReader news_reader_docx = { "docx", accepts_docx, read_docx };
const NewsReader news_reader_odt = { "odt", accepts_odt, read_odt };
