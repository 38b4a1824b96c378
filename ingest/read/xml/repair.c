/* libxml2's own recovery drops every "&amp;" and "&lt;" after the first fault, which ruins a feed's
 * escaped HTML, so faults are mended before it sees them. It never sees a DOCTYPE either: no entity
 * can name a file or expand into others. One pass, with output a bounded multiple of the input. */
#include "ingest/read/xml/repair.h"

#include <libxml/HTMLparser.h>
#include <libxml/chvalid.h>
#include <string.h>

#include "ingest/read/xml/markup.h"

enum
{
  MAX_ATTRIBUTES = 100,
  MAX_REFERENCE = 32,
  MAX_ENTITY_VALUE = 200,
};

typedef struct
{
  GString *out;
  GHashTable *entities;
  NewsMarkup open[NEWS_XML_MAX_DEPTH];
  guint depth;
} Repair;

static const char *
skip_space (const char *at, const char *end)
{
  while (at < end && g_ascii_isspace (*at))
    at++;
  return at;
}

/* Finds the value at @at, quoted or not, and returns what follows it. */
static const char *
read_value (const char *at, const char *end, const char **value, const char **value_end)
{
  if (at < end && (*at == '"' || *at == '\''))
    {
      const char *close = memchr (at + 1, *at, end - at - 1);
      *value = at + 1;
      *value_end = close != NULL ? close : end;
      return close != NULL ? close + 1 : end;
    }
  *value = at;
  while (at < end && !g_ascii_isspace (*at))
    at++;
  return *value_end = at;
}

GHashTable *
news_xml_entities (const char *text, gsize length)
{
  GHashTable *entities = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  NewsMarkup token = { .end = text };
  while (news_markup_next (&token, text + length) && token.name == NULL)
    {
      if (token.kind != NEWS_MARKUP_DECLARATION || strncmp (token.start, "<!ENTITY", 8) != 0)
        continue;
      const char *name = skip_space (token.start + 8, token.end);
      const char *name_end = news_markup_skip_name (name, token.end);
      const char *quote = skip_space (name_end, token.end), *value, *value_end;
      read_value (quote, token.end, &value, &value_end);
      if (value != quote && value_end - value <= MAX_ENTITY_VALUE)
        g_hash_table_insert (entities, g_strndup (name, name_end - name),
                             g_strndup (value, value_end - value));
    }
  return entities;
}

static void
put_character (GString *out, gunichar character)
{
  if (character == '&')
    g_string_append (out, "&#38;");
  else if (character == '<')
    g_string_append (out, "&#60;");
  else if (character == '>')
    g_string_append (out, "&#62;");
  else if (character == '"')
    g_string_append (out, "&#34;");
  else if (xmlIsCharQ (character))
    g_string_append_unichar (out, character);
}

static gunichar
character_of_reference (const char *name)
{
  if (*name != '#')
    {
      const htmlEntityDesc *entity = htmlEntityLookup ((const xmlChar *) name);
      return entity != NULL ? entity->value : 0;
    }
  gboolean is_hex = g_ascii_tolower (name[1]) == 'x';
  guint64 number = 0;
  g_ascii_string_to_unsigned (name + 1 + is_hex, is_hex ? 16 : 10, 1, 0x10FFFF, &number, NULL);
  if (number < 0x80 || number > 0x9F)
    return number;
  /* As in HTML, &#146; and its neighbours mean Windows-1252. */
  char byte = (char) number;
  g_autofree char *meant = g_convert (&byte, 1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
  return meant != NULL ? g_utf8_get_char (meant) : ' ';
}

static void put_text (GString *out, const char *at, const char *end, gboolean has_references,
                      GHashTable *entities);

/* Returns what follows the reference, or the bare "&", at @at. */
static const char *
put_reference (GString *out, const char *at, const char *end, GHashTable *entities)
{
  const char *semicolon = memchr (at, ';', MIN (end - at, MAX_REFERENCE));
  char name[MAX_REFERENCE] = "";
  if (semicolon != NULL)
    memcpy (name, at + 1, semicolon - at - 1);

  const char *value = entities != NULL ? g_hash_table_lookup (entities, name) : NULL;
  gunichar character = *name != '\0' ? character_of_reference (name) : 0;
  if (character != 0)
    put_character (out, character);
  else if (value != NULL && semicolon != NULL)
    put_text (out, value, value + strlen (value), TRUE, NULL);
  else
    {
      put_character (out, '&');
      return at + 1;
    }
  return semicolon + 1;
}

static gboolean
is_plain (guchar byte)
{
  /* 0xEF starts U+FFFE and U+FFFF, which XML forbids. */
  return byte >= ' ' && byte != '&' && byte != '<' && byte != '>' && byte != '"' && byte != 0xEF;
}

static void
put_text (GString *out, const char *at, const char *end, gboolean has_references,
          GHashTable *entities)
{
  while (at < end)
    {
      const char *run = at;
      while (at < end && is_plain (*at))
        at++;
      g_string_append_len (out, run, at - run);
      if (at < end && *at == '&' && has_references)
        at = put_reference (out, at, end, entities);
      else if (at < end)
        {
          put_character (out, g_utf8_get_char (at));
          at = g_utf8_next_char (at);
        }
    }
}

static void
put_attributes (Repair *repair, const char *at, const char *end)
{
  for (guint count = 0; count < MAX_ATTRIBUTES && at < end;)
    {
      const char *name = at, *name_end = news_markup_skip_name (at, end), *value, *value_end;
      at = name_end == name ? at + 1 : skip_space (name_end, end);
      if (name_end == name || at == end || *at != '=')
        continue;
      at = read_value (skip_space (at + 1, end), end, &value, &value_end);
      g_string_append_c (repair->out, ' ');
      g_string_append_len (repair->out, name, name_end - name);
      g_string_append (repair->out, "=\"");
      put_text (repair->out, value, value_end, TRUE, repair->entities);
      g_string_append_c (repair->out, '"');
      count++;
    }
}

static void
open_element (Repair *repair, const NewsMarkup *tag)
{
  gboolean is_empty = tag->kind == NEWS_MARKUP_EMPTY;
  g_string_append_len (repair->out, tag->start, tag->name_end - tag->start);
  put_attributes (repair, tag->name_end, tag->end - 1 - is_empty);
  if (is_empty || repair->depth == NEWS_XML_MAX_DEPTH)
    g_string_append_c (repair->out, '/');
  else
    repair->open[repair->depth++] = *tag;
  g_string_append_c (repair->out, '>');
}

static void
close_down_to (Repair *repair, guint depth)
{
  while (repair->depth > depth)
    {
      const NewsMarkup *tag = &repair->open[--repair->depth];
      g_string_append (repair->out, "</");
      g_string_append_len (repair->out, tag->name, tag->name_end - tag->name);
      g_string_append_c (repair->out, '>');
    }
}

static void
close_element (Repair *repair, const NewsMarkup *tag)
{
  gssize length = tag->name_end - tag->name;
  for (guint i = repair->depth; i-- > 0;)
    if (repair->open[i].name_end - repair->open[i].name == length
        && g_ascii_strncasecmp (repair->open[i].name, tag->name, length) == 0)
      {
        close_down_to (repair, i);
        return;
      }
}

static void
put_cdata (GString *out, const NewsMarkup *token)
{
  const char *text = token->start + strlen ("<![CDATA[");
  gboolean is_closed = token->end - text >= 3 && memcmp (token->end - 3, "]]>", 3) == 0;
  put_text (out, text, is_closed ? token->end - 3 : token->end, FALSE, NULL);
}

GString *
news_xml_repair (const char *text, gsize length, GHashTable *entities)
{
  Repair repair = { .out = g_string_sized_new (length + length / 8), .entities = entities };
  NewsMarkup token = { .end = text };
  while ((repair.depth > 0 || repair.out->len == 0) && news_markup_next (&token, text + length))
    if (token.kind == NEWS_MARKUP_OPEN || token.kind == NEWS_MARKUP_EMPTY)
      open_element (&repair, &token);
    else if (token.kind == NEWS_MARKUP_CLOSE)
      close_element (&repair, &token);
    else if (token.kind == NEWS_MARKUP_TEXT && repair.depth > 0)
      put_text (repair.out, token.start, token.end, TRUE, entities);
    else if (token.kind == NEWS_MARKUP_CDATA && repair.depth > 0)
      put_cdata (repair.out, &token);
  close_down_to (&repair, 0);
  return repair.out;
}
