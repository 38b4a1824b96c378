/* docx and odt: XML in a zip file. They differ in the names of their members and elements. */
#include <string.h>

#include "base/text.h"
#include "ingest/read/container/unpack.h"
#include "ingest/read/document/document.h"
#include "ingest/read/readers.h"
#include "ingest/read/xml/tree.h"

enum
{
  MAX_XML_SIZE = 128 << 20,
  MOST_BASES = 16, /* of a style */
};

typedef struct
{
  const char *extension;
  const char *text_member;
  const char *styles_member;
  const char *properties_member;
  const char *created;        /* the property's element */
  const char *text_element;   /* the only one whose text is shown; NULL for all */
  const char *const *skipped; /* deleted text, comments, and copies for older programs */
} Dialect;

static const Dialect docx = {
  "docx",
  "word/document.xml",
  "word/styles.xml",
  "docProps/core.xml",
  "created",
  "t",
  (const char *const[]){ "del", "moveFrom", "Fallback", "pPr", "rPr", "rt", NULL },
};

static const Dialect odt = {
  "odt",
  "content.xml",
  "styles.xml",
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
  GHashTable *styles;        /* elements, by their id */
  GPtrArray *notes;          /* the footnotes and endnotes that were met, which follow the text */
  GHashTable *note_texts[2]; /* a docx's footnotes and endnotes, by their id */
  GString *text;
  guint rows;               /* that are open */
  gboolean in_hidden_style; /* the open paragraph's */
} Walk;

static const char *
style_id_of (xmlNode *node)
{
  return news_xml_attribute_at (node, "pPr/pStyle", "val")
             ?: news_xml_attribute (node, "style-name") ?: "";
}

/* What a run or a style itself says: TRUE, FALSE, or -1 for nothing. */
static int
states_hidden (xmlNode *node)
{
  static const char *const off[] = { "0", "false", "off", NULL };
  xmlNode *vanish = news_xml_at (node, "rPr/vanish");
  if (vanish != NULL)
    return !g_strv_contains (off, news_xml_attribute (vanish, "val") ?: "");
  const char *display = news_xml_attribute_at (node, "text-properties", "display");
  return display != NULL ? g_str_equal (display, "none") : -1;
}

static gboolean
style_hides (const Walk *walk, const char *id)
{
  for (int i = 0; i < MOST_BASES && id != NULL; i++)
    {
      xmlNode *style = g_hash_table_lookup (walk->styles, id);
      if (states_hidden (style) >= 0)
        return states_hidden (style);
      id = news_xml_attribute_at (style, "basedOn", "val")
               ?: news_xml_attribute (style, "parent-style-name");
    }
  return FALSE;
}

static gboolean
run_is_hidden (xmlNode *run, const Walk *walk)
{
  if (states_hidden (run) >= 0)
    return states_hidden (run);
  return walk->in_hidden_style
         || style_hides (walk, news_xml_attribute_at (run, "rPr/rStyle", "val"));
}

/* An odt also has sections and fields that hide, always or on a condition that was last met. */
static gboolean
is_hidden (xmlNode *node, const Walk *walk)
{
  if (walk->dialect == &docx)
    return news_xml_is (node, "r") && run_is_hidden (node, walk);
  xmlNode *field = news_xml_is (node, "p") ? news_xml_at (node, "hidden-paragraph") : node;
  return g_strcmp0 (news_xml_attribute (node, "display"), "none") == 0
         || g_strcmp0 (news_xml_attribute (field, "is-hidden"), "true") == 0
         || style_hides (walk, news_xml_attribute (node, "style-name"));
}

/* Returns whether @node is a note or refers to one. */
static gboolean
put_off_note (xmlNode *node, Walk *walk)
{
  gboolean is_last = news_xml_is (node, "endnoteReference");
  const char *id = news_xml_attribute (node, "id") ?: "";
  xmlNode *note = news_xml_is (node, "note-body") ? node : NULL;
  if (is_last || news_xml_is (node, "footnoteReference"))
    g_hash_table_steal_extended (walk->note_texts[is_last], id, NULL, (gpointer *) &note);
  if (note != NULL)
    g_ptr_array_add (walk->notes, note);
  return note != NULL;
}

static double
prominence_of (xmlNode *paragraph, const Walk *walk)
{
  /* A style's name is English in every language's Word. */
  xmlNode *style = g_hash_table_lookup (walk->styles, style_id_of (paragraph));
  const char *name = news_xml_attribute_at (style, "name", "val") ?: style_id_of (paragraph);
  if (style != NULL && news_xml_is (style->parent, "automatic-styles"))
    name = news_xml_attribute (style, "parent-style-name") ?: name;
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
  if (g_strv_contains (walk->dialect->skipped, name) || is_hidden (node, walk)
      || put_off_note (node, walk))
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
  gboolean was_hidden = walk->in_hidden_style;
  if (is_paragraph)
    walk->in_hidden_style = style_hides (walk, style_id_of (node));
  walk->rows += is_row;
  walk_children (node, walk);
  walk->in_hidden_style = was_hidden;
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
index_children (GHashTable *index, xmlNode *parent, const char *name, const char *key)
{
  NEWS_XML_EACH (child, parent, name)
    if (news_xml_attribute (child, key) != NULL)
      g_hash_table_insert (index, (char *) news_xml_attribute (child, key), child);
}

static void
read_body (const Dialect *dialect, const NewsInput *input, xmlNode *body, NewsDocument *document)
{
  g_autoptr (xmlDoc) sheet = parse_member (input, dialect->styles_member, NULL);
  g_autoptr (GHashTable) styles = g_hash_table_new (g_str_hash, g_str_equal);
  index_children (styles, xmlDocGetRootElement (sheet), "style", "styleId");
  index_children (styles, news_xml_at (xmlDocGetRootElement (sheet), "styles"), "style", "name");
  index_children (styles, news_xml_at (body->parent, "automatic-styles"), "style", "name");

  gboolean has_feet = news_xml_find (body, NULL, "footnoteReference") != NULL;
  gboolean has_ends = news_xml_find (body, NULL, "endnoteReference") != NULL;
  g_autoptr (xmlDoc) feet = has_feet ? parse_member (input, "word/footnotes.xml", NULL) : NULL;
  g_autoptr (xmlDoc) ends = has_ends ? parse_member (input, "word/endnotes.xml", NULL) : NULL;
  g_autoptr (GHashTable) footnotes = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) endnotes = g_hash_table_new (g_str_hash, g_str_equal);
  index_children (footnotes, xmlDocGetRootElement (feet), "footnote", "id");
  index_children (endnotes, xmlDocGetRootElement (ends), "endnote", "id");

  g_autoptr (GPtrArray) notes = g_ptr_array_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  Walk walk = { dialect, document, styles, notes, { footnotes, endnotes }, text, 0 };
  walk_children (body, &walk);
  for (guint i = 0; i < notes->len; i++)
    walk_children (notes->pdata[i], &walk);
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

  g_autoptr (NewsDocument) document = news_document_new (dialect->extension);
  read_body (dialect, input, body, document);
  read_properties (dialect, input, document);
  if (document->paragraphs->len == 0
      && news_xml_find (body, NULL, dialect == &docx ? "drawing" : "image"))
    news_texts_add (&document->record->notes, "no text");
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
