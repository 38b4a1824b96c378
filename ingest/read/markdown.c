/* Markdown: its front matter gives fields, and the rest is rendered and read as plain text. */
#include "ingest/read/fields.h"
#include "ingest/read/html-text.h"
#include "ingest/read/match.h"
#include "ingest/read/prose.h"
#include "ingest/read/readers.h"
#include "ingest/read/split/split.h"

#include <cmark.h>
#include <string.h>
#include <yaml.h>

/* libyaml takes quadratic time over nested brackets. */
#define MAX_FRONT_MATTER 16384

static const char *
scalar_of (const yaml_node_t *node)
{
  return node != NULL && node->type == YAML_SCALAR_NODE ? (const char *) node->data.scalar.value
                                                        : "";
}

static void
set_field (NewsRecord *record, yaml_document_t *yaml, const yaml_node_pair_t *pair,
           NewsSettings *settings)
{
  const char *key = scalar_of (yaml_document_get_node (yaml, pair->key));
  const yaml_node_t *value = yaml_document_get_node (yaml, pair->value);
  if (value->type != YAML_SEQUENCE_NODE)
    news_fields_offer (record, key, scalar_of (value), settings);
  else
    for (const yaml_node_item_t *item = value->data.sequence.items.start;
         item < value->data.sequence.items.top; item++)
      news_fields_offer (record, key, scalar_of (yaml_document_get_node (yaml, *item)), settings);
}

static gboolean
read_yaml (const char *text, NewsRecord *record, NewsSettings *settings)
{
  yaml_parser_t parser;
  yaml_document_t yaml;
  yaml_parser_initialize (&parser);
  yaml_parser_set_input_string (&parser, (const guchar *) text, strlen (text));
  gboolean loaded = yaml_parser_load (&parser, &yaml);
  yaml_parser_delete (&parser);
  if (!loaded)
    return FALSE;
  const yaml_node_t *root = yaml_document_get_root_node (&yaml);
  gboolean is_mapping = root != NULL && root->type == YAML_MAPPING_NODE;
  if (is_mapping)
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++)
      set_field (record, &yaml, pair, settings);
  yaml_document_delete (&yaml);
  return is_mapping;
}

/* TOML's `key = value` is YAML's `key: value` for strings, dates and lists. Lines that YAML
 * refuses, such as `title: Quake: 12 dead`, are taken as they stand. Returns: whether any key was
 * known. */
static gboolean
read_lines (const char *text, NewsRecord *record, NewsSettings *settings)
{
  gboolean known = FALSE;
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    {
      char *mark = strpbrk (*line, ":=");
      if (mark == NULL)
        continue;
      *mark = '\0';
      known |= news_field_find (*line) != NEWS_FIELD_NONE;
      g_autofree char *pair = g_strconcat (*line, ": ", mark + 1, NULL);
      if (!read_yaml (pair, record, settings))
        news_fields_offer (record, *line, mark + 1, settings);
    }
  return known;
}

static gboolean
opens_front_matter (const char *text)
{
  return (g_str_has_prefix (text, "---") || g_str_has_prefix (text, "+++"))
         && g_ascii_isspace (text[3]);
}

/* Returns: what follows it. */
static const char *
take_front_matter (const char *text, NewsRecord *record, NewsSettings *settings)
{
  text += strspn (text, " \t\n");
  const char *close =
      opens_front_matter (text) ? strstr (text, *text == '-' ? "\n---" : "\n+++") : NULL;
  if (close == NULL || close - text > MAX_FRONT_MATTER)
    return text;
  g_autofree char *matter = g_strndup (text + 3, close - text - 3);
  gboolean taken = (*text == '-' && read_yaml (matter, record, settings))
                   || read_lines (matter, record, settings);
  return taken ? strchrnul (close + 1, '\n') : text;
}

static gboolean
accepts_markdown (const NewsInput *input)
{
  if (input->head == NULL)
    return FALSE;
  if (news_input_has_extension (input, "md|markdown"))
    return TRUE;
  return (g_str_has_prefix (input->head, "# ") || opens_front_matter (input->head))
         && !news_input_has_extension (input, "js|css|sh|py|csv|tsv");
}

static gboolean
read_markdown (const NewsInput *input, NewsSink *sink, GError **error)
{
  g_autofree char *source = news_prose_decode (input, error);
  if (source == NULL)
    return FALSE;
  /* Tidying would drop a terminal's colour codes, but the HTML parser mangles them first. */
  if (strchr (source, '\033') != NULL)
    {
      GRegex *colours = news_regex ("\\e\\[[0-9;]*m", 0);
      news_text_replace (&source, g_regex_replace_literal (colours, source, -1, 0, "", 0, NULL));
    }
  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_TEXT);
  const char *rest = take_front_matter (source, record, input->settings);
  /* "Unsafe" keeps the words in raw HTML; only text is taken from the result. */
  g_autofree char *html =
      cmark_markdown_to_html (rest, strlen (rest), CMARK_OPT_HARDBREAKS | CMARK_OPT_UNSAFE);
  NewsSplit split = news_split_markup (html, record, input, sink, error);
  if (split != NEWS_SPLIT_WHOLE)
    return split == NEWS_SPLIT_DONE;
  g_autofree char *text = news_html_to_text (html);
  const char *prose = text != NULL ? text : rest; /* past the limits on HTML, it stays as typed */
  /* The front matter's title is often repeated as the first heading. */
  if (record->title != NULL && g_str_has_prefix (prose, record->title)
      && prose[strlen (record->title)] == '\n')
    prose += strlen (record->title);
  return news_prose_add (input, sink, g_steal_pointer (&record), prose, error);
}

const NewsReader news_reader_markdown = { "markdown", accepts_markdown, read_markdown };
