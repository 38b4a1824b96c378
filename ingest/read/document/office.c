/* docx and odt: XML in a zip file. They differ in the names of their members and elements. */
#include <string.h>

#include "base/text.h"
#include "ingest/read/container/unpack.h"
#include "ingest/read/document/document.h"
#include "ingest/read/html-text.h"
#include "ingest/read/page/charset.h"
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
  const NewsInput *input;
  NewsSink *sink;
  NewsDocument *document;
  GHashTable *targets;       /* what a docx's relationships point to, by their id */
  GHashTable *styles;        /* elements, by their id */
  GPtrArray *notes;          /* the footnotes and endnotes that were met, which follow the text */
  GHashTable *note_texts[2]; /* a docx's footnotes and endnotes, by their id */
  guint anchor;              /* of the note that is being read */
  GString *text;
  guint rows;               /* that are open */
  gboolean in_hidden_style; /* the open paragraph's */
  gboolean has_plain_run;   /* likewise: some of its text is not bold */
  gsize linked;             /* likewise: how many bytes of it are in a link */
} Walk;

static const char *const off[] = { "0", "false", "off", NULL };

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
  if (note == NULL)
    return FALSE;
  note->_private = GUINT_TO_POINTER (walk->anchor ?: walk->document->paragraphs->len + 1);
  g_ptr_array_add (walk->notes, note);
  return TRUE;
}

/* A style's name is English in every language's Word. */
static const char *
style_name_of (xmlNode *paragraph, const Walk *walk)
{
  xmlNode *style = g_hash_table_lookup (walk->styles, style_id_of (paragraph));
  const char *name = news_xml_attribute_at (style, "name", "val") ?: style_id_of (paragraph);
  if (style != NULL && news_xml_is (style->parent, "automatic-styles"))
    name = news_xml_attribute (style, "parent-style-name") ?: name;
  return name;
}

static int
level_of (xmlNode *paragraph, const Walk *walk)
{
  const char *name = style_name_of (paragraph, walk);
  const char *number = g_ascii_strncasecmp (name, "heading", 7) == 0
                           ? name + 7 + (name[7] == ' ')
                           : news_xml_attribute (paragraph, "outline-level") ?: "";
  return *number >= '1' && *number <= '6' && number[1] == '\0' ? *number - '0' : 0;
}

static double
prominence_of (xmlNode *paragraph, const Walk *walk)
{
  if (g_ascii_strcasecmp (style_name_of (paragraph, walk), "Title") == 0)
    return NEWS_PROMINENCE_TITLE;
  if (level_of (paragraph, walk) == 1)
    return NEWS_PROMINENCE_HEADING;
  /* Set by hand, in half points, against ordinary text of 12 points. */
  const char *size = news_xml_attribute_at (paragraph, "r/rPr/sz", "val");
  return CLAMP (g_ascii_strtod (size ?: "0", NULL) / 24, 1, NEWS_PROMINENCE_HEADING);
}

static void
end_paragraph (xmlNode *node, Walk *walk)
{
  NewsParagraph *next = &walk->document->next;
  next->level = level_of (node, walk);
  next->is_bold = !walk->has_plain_run;
  next->anchor = walk->anchor;
  if (walk->linked < walk->text->len * 3 / 4)
    g_clear_pointer (&next->link, g_free);
  news_document_end_paragraph (walk->document, walk->text, prominence_of (node, walk));
  walk->has_plain_run = FALSE;
  walk->linked = 0;
}

/* Chunks: whole files of HTML, RTF or text that Word is to merge when it opens the document. */

typedef struct
{
  NewsSink sink;
  NewsDocument *document;
} Chunk;

static void
add_paragraphs (NewsDocument *document, const char *text)
{
  g_auto (GStrv) paragraphs = g_strsplit (text ?: "", "\n\n", -1);
  g_autoptr (GString) one = g_string_new (NULL);
  for (char **paragraph = paragraphs; *paragraph != NULL; paragraph++)
    news_document_end_paragraph (document, g_string_assign (one, *paragraph), 1);
}

static gboolean
take_story (NewsSink *sink, G_GNUC_UNUSED const NewsInput *input, NewsRecord *taken,
            G_GNUC_UNUSED GError **error)
{
  g_autoptr (NewsRecord) record = taken;
  if (record->type == NEWS_TYPE_TEXT && record->original == NULL)
    {
      /* A saved page's title is its subject, which Word does not show. */
      if (!g_str_equal (record->format, news_reader_mail.name))
        add_paragraphs (((Chunk *) sink)->document, record->title);
      add_paragraphs (((Chunk *) sink)->document, record->body);
    }
  return TRUE;
}

static gboolean
pass_over_refusal (G_GNUC_UNUSED NewsSink *sink, G_GNUC_UNUSED const char *name,
                   G_GNUC_UNUSED gint64 line, G_GNUC_UNUSED GBytes *raw,
                   G_GNUC_UNUSED const char *reason, G_GNUC_UNUSED GError **error)
{
  return TRUE;
}

static gboolean
refuse_container (G_GNUC_UNUSED NewsSink *sink, G_GNUC_UNUSED const NewsInput *input,
                  GError **error)
{
  return news_fail (error, NEWS_ERROR_UNSUPPORTED, "It is no text");
}

static gboolean
read_chunk (const char *name, const Walk *walk, GError **error)
{
  g_autoptr (GBytes) bytes = news_unpack_named (walk->input, name, MAX_XML_SIZE, error);
  if (bytes == NULL)
    return FALSE;
  NewsInput input = { name,
                      bytes,
                      .depth = walk->input->depth + NEWS_MAX_DEPTH / 2,
                      .accept_incomplete = TRUE,
                      .describe_only = TRUE,
                      .settings = walk->input->settings,
                      .splitting = NEWS_SPLITTING_NEVER };
  /* All of a page counts here, and not only its article. */
  if (g_bytes_get_size (bytes) > 0 && news_input_has_extension (&input, "htm|html|xhtml"))
    {
      g_autofree char *html = page_decode (&input, error);
      g_autofree char *text = news_html_to_text (html);
      add_paragraphs (walk->document, text);
      return html != NULL;
    }
  if (news_input_has_extension (&input, "mht|mhtml"))
    input.format = news_reader_mail.name;
  Chunk chunk = { { take_story, pass_over_refusal, refuse_container, walk->sink->scratch_dir },
                  walk->document };
  return news_read (&input, &chunk.sink, error);
}

static void
merge_chunk (xmlNode *node, Walk *walk)
{
  const char *id = news_xml_attribute (node, "id") ?: "";
  g_autoptr (GError) error = NULL;
  const char *name = g_hash_table_lookup (walk->targets, id);
  if (name != NULL && !read_chunk (name, walk, &error))
    {
      g_autofree char *note =
          g_strdup_printf ("Its part %s was not read: %s", name, error->message);
      news_texts_add (&walk->document->record->notes, note);
    }
  g_hash_table_remove (walk->targets, id);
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
  if (g_str_equal (name, "altChunk"))
    merge_chunk (node, walk);
  else if (g_str_equal (name, "br") || g_str_equal (name, "cr") || g_str_equal (name, "line-break"))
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
  gsize before = walk->text->len;
  walk_children (node, walk);
  const char *link =
      g_str_equal (name, "hyperlink")
          ? g_hash_table_lookup (walk->targets, news_xml_attribute (node, "id") ?: "")
          : NULL;
  if (link != NULL && walk->text->len > before)
    {
      news_text_replace (&walk->document->next.link, g_strdup (link));
      walk->linked += walk->text->len - before;
    }
  walk->in_hidden_style = was_hidden;
  walk->rows -= is_row;
  if ((is_row || is_paragraph) && walk->rows == 0)
    end_paragraph (node, walk);
}

static gboolean
is_bold (xmlNode *run)
{
  xmlNode *bold = news_xml_at (run, "rPr/b");
  return bold != NULL && !g_strv_contains (off, news_xml_attribute (bold, "val") ?: "");
}

static void
walk_children (xmlNode *parent, Walk *walk)
{
  const char *shown = walk->dialect->text_element;
  for (xmlNode *node = parent->children; node != NULL; node = node->next)
    if (node->type == XML_ELEMENT_NODE)
      walk_element (node, walk);
    else if (node->type == XML_TEXT_NODE && (shown == NULL || news_xml_is (parent, shown)))
      {
        g_string_append (walk->text, (const char *) node->content);
        walk->has_plain_run = walk->has_plain_run || !is_bold (parent->parent);
      }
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

/* Returns: (transfer full): what the member @name, or for "" the package, points to: members and
 * addresses, by each relationship's id and by the last word of its type. */
static GHashTable *
read_targets (const NewsInput *input, const char *name)
{
  GHashTable *targets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  const char *slash = strrchr (name, '/'), *base = slash != NULL ? slash + 1 : name;
  g_autofree char *folder = g_strdup_printf ("/%.*s", (int) (base - name), name);
  g_autofree char *list = g_strdup_printf ("%s_rels/%s.rels", folder + 1, base);
  g_autoptr (xmlDoc) tree = parse_member (input, list, NULL);
  NEWS_XML_EACH (link, xmlDocGetRootElement (tree), "Relationship")
    {
      const char *target = news_xml_attribute (link, "Target") ?: "";
      const char *type = strrchr (news_xml_attribute (link, "Type") ?: "", '/') ?: "/";
      g_autofree char *path = g_canonicalize_filename (target, folder);
      if (g_strcmp0 (news_xml_attribute (link, "TargetMode"), "External") != 0)
        target = path + 1;
      g_hash_table_insert (targets, g_strdup (news_xml_attribute (link, "Id") ?: "/"),
                           g_strdup (target));
      g_hash_table_insert (targets, g_strdup (type), g_strdup (target));
    }
  return targets;
}

/* Returns: (transfer full) (nullable): the member that a package names as its main one. */
static char *
main_member_of (const NewsInput *input)
{
  g_autoptr (GHashTable) targets = read_targets (input, "");
  return g_strdup (g_hash_table_lookup (targets, "/officeDocument"));
}

/* @walk has its dialect, input, sink, document and targets. */
static void
read_body (xmlNode *body, Walk walk)
{
  const NewsInput *input = walk.input;
  g_autoptr (xmlDoc) sheet = parse_member (
      input, g_hash_table_lookup (walk.targets, "/styles") ?: walk.dialect->styles_member, NULL);
  g_autoptr (GHashTable) styles = g_hash_table_new (g_str_hash, g_str_equal);
  index_children (styles, xmlDocGetRootElement (sheet), "style", "styleId");
  index_children (styles, news_xml_at (xmlDocGetRootElement (sheet), "styles"), "style", "name");
  index_children (styles, news_xml_at (body->parent, "automatic-styles"), "style", "name");

  gboolean has_feet = news_xml_find (body, NULL, "footnoteReference") != NULL;
  gboolean has_ends = news_xml_find (body, NULL, "endnoteReference") != NULL;
  g_autoptr (xmlDoc) feet =
      has_feet ? parse_member (
          input, g_hash_table_lookup (walk.targets, "/footnotes") ?: "word/footnotes.xml", NULL)
               : NULL;
  g_autoptr (xmlDoc) ends =
      has_ends ? parse_member (
          input, g_hash_table_lookup (walk.targets, "/endnotes") ?: "word/endnotes.xml", NULL)
               : NULL;
  g_autoptr (GHashTable) footnotes = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) endnotes = g_hash_table_new (g_str_hash, g_str_equal);
  index_children (footnotes, xmlDocGetRootElement (feet), "footnote", "id");
  index_children (endnotes, xmlDocGetRootElement (ends), "endnote", "id");

  g_autoptr (GPtrArray) notes = g_ptr_array_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  walk.styles = styles;
  walk.notes = notes;
  walk.note_texts[0] = footnotes;
  walk.note_texts[1] = endnotes;
  walk.text = text;
  walk_children (body, &walk);
  for (guint i = 0; i < notes->len; i++)
    {
      xmlNode *note = notes->pdata[i];
      walk.anchor = GPOINTER_TO_UINT (note->_private);
      walk_children (note, &walk);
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
  g_autofree char *named = dialect == &docx ? main_member_of (input) : NULL;
  const char *member = named ?: dialect->text_member;
  g_autoptr (xmlDoc) tree = parse_member (input, member, error);
  if (tree == NULL)
    return FALSE;
  xmlNode *root = xmlDocGetRootElement (tree), *body = news_xml_at (root, "body");
  if (body == NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "The document is damaged: it has no body");

  g_autoptr (NewsDocument) document = news_document_new (dialect->extension);
  g_autoptr (GHashTable) targets = read_targets (input, member);
  read_body (body, (Walk){ dialect, input, sink, document, targets });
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
  if (!news_unpack_is_zip (input))
    return FALSE;
  if (strstr (input->mime_type, "wordprocessingml") != NULL)
    return TRUE;
  g_autofree char *member = main_member_of (input);
  return member != NULL ? strstr (member, "word") != NULL || strstr (member, "document") != NULL
                        : news_unpack_has (input, docx.text_member);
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
