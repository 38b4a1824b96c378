#include "ingest/read/draft.h"

#include <string.h>

#include "base/text.h"
#include "ingest/read/html-text.h"
#include "ingest/read/json/syntax.h"
#include "ingest/read/xml/markup.h"

enum
{
  NARROWEST_MARGIN = 50,
  WIDEST_MARGIN = 80,
};

void
news_draft_offer (char **field, char *text)
{
  if (*field == NULL && text != NULL && *text != '\0')
    *field = text;
  else
    g_free (text);
}

void
news_draft_offer_date (NewsRecord *record, const char *text, const NewsInput *input)
{
  if (record->date.day != 0 || text == NULL || *text == '\0')
    return;
  g_autoptr (GError) error = NULL;
  NewsDate date;
  if (news_date_parse (text, news_settings_text (input->settings, "date.order"), &date, &error))
    {
      record->date = date;
      news_text_replace (&record->date_from, g_strdup ("metadata"));
    }
  else
    news_texts_add (&record->notes, error->message);
}

gboolean
news_draft_is_web_address (const char *text)
{
  return text != NULL
         && (g_ascii_strncasecmp (text, "http://", 7) == 0
             || g_ascii_strncasecmp (text, "https://", 8) == 0);
}

void
news_draft_add_link (NewsRecord *record, const char *url)
{
  /* Each addition searches the list. */
  const guint max_links = 100;
  if (news_draft_is_web_address (url) && (record->links == NULL || record->links->len < max_links))
    news_texts_add (&record->links, url);
}

static gboolean
has_tags (const char *text)
{
  NewsMarkup token = { .end = text };
  const char *end = text + strlen (text);
  while (news_markup_next (&token, end))
    if (token.kind == NEWS_MARKUP_CLOSE || token.kind == NEWS_MARKUP_EMPTY
        || token.kind == NEWS_MARKUP_COMMENT || news_markup_is (&token, "br|p|img"))
      return TRUE;
  return FALSE;
}

char *
news_draft_html (const char *html)
{
  if (html == NULL)
    return NULL;
  if (has_tags (html))
    return news_html_to_text (html);
  if (strchr (html, '&') == NULL)
    return news_text_tidy_body (html);
  g_autoptr (GString) escaped = g_string_new (NULL);
  for (; *html != '\0'; html++)
    if (*html == '<' || *html == '\n')
      g_string_append (escaped, *html == '<' ? "&lt;" : "<br>");
    else
      g_string_append_c (escaped, *html);
  return news_html_to_text (escaped->str);
}

char *
news_draft_prose (const char *text)
{
  return text != NULL && news_looks_like_html (text + strspn (text, " \t\r\n"))
             ? news_html_to_text (text)
             : news_text_tidy_body (text);
}

char *
news_draft_byline (const char *text)
{
  gsize length = strlen (text ?: "");
  while (length > 0 && strchr (";, ", text[length - 1]) != NULL)
    length--;
  gsize by = length > 3 && g_ascii_strncasecmp (text, "by ", 3) == 0 ? 3 : 0;
  return length > 0 ? g_strndup (text + by, length - by) : NULL;
}

void
news_draft_join (GString *paragraph, const char *line)
{
  if (paragraph->len > 0 && *line != '\0')
    {
      const char *last = g_utf8_prev_char (paragraph->str + paragraph->len);
      gboolean is_hyphenated = *last == '-' && last > paragraph->str && g_ascii_isalpha (last[-1]);
      if (!is_hyphenated && !g_unichar_iswide (g_utf8_get_char (last))
          && !g_unichar_iswide (g_utf8_get_char (line)))
        g_string_append_c (paragraph, ' ');
    }
  g_string_append (paragraph, line);
}

static gsize
columns (const char *text, gsize length)
{
  gsize count = 0;
  for (const char *at = text; at < text + length; at = g_utf8_next_char (at))
    count += g_unichar_iswide (g_utf8_get_char (at)) ? 2 : 1;
  return count;
}

/* A line was wrapped if the next one's first word would hardly have fitted on it. */
static gboolean
continues (const char *line, const char *next, gsize margin)
{
  const gsize slack = 8;
  if (*line == '\0' || *next == '\0' || g_ascii_isspace (*next) || g_str_has_prefix (next, "- ")
      || g_str_has_prefix (next, "* ") || g_str_has_prefix (next, "\u3000") || *next == '>'
      || strstr (line, "   ") > line + strspn (line, " "))
    return FALSE;
  gsize width = columns (line, strlen (line));
  gsize word = g_unichar_iswide (g_utf8_get_char (next)) ? 2 : strcspn (next, " ");
  return width <= margin && width + MIN (word, 20) + slack > margin;
}

char *
news_draft_unwrap (const char *text)
{
  if (text == NULL)
    return NULL;
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  gsize margin = 0, full_lines = 0, longer_lines = 0;
  for (char **line = lines; *line != NULL; line++)
    {
      gsize width = columns (*line, strlen (g_strchomp (*line)));
      longer_lines += width > WIDEST_MARGIN;
      if (width >= NARROWEST_MARGIN && width <= WIDEST_MARGIN)
        {
          margin = MAX (margin, width);
          full_lines++;
        }
    }
  if (full_lines <= 4 * longer_lines)
    return news_text_tidy_body (text);

  g_autoptr (GString) out = g_string_new (NULL);
  for (char **line = lines; *line != NULL; line++)
    if (line > lines && continues (line[-1], *line, margin))
      news_draft_join (out, *line);
    else
      g_string_append_printf (out, "\n%s", *line);
  return news_text_tidy_body (out->str);
}

gboolean
news_draft_opens_object (const char *head)
{
  return head != NULL && *head != '\0' && strchr ("{/`", *head) != NULL
         && *news_json_skip_gap (head, head + strlen (head)) == '{';
}

gboolean
news_draft_submit (NewsRecord *record, const NewsInput *input, NewsSink *sink, GError **error)
{
  if (record->title != NULL || record->body != NULL || record->abstract != NULL || record->killed
      || (record->embargo != 0 && record->id != NULL) || record->links != NULL)
    return sink->add (sink, input, record, error);

  g_autoptr (NewsRecord) empty = record;
  const char *reason = "It has neither a headline nor any text";
  if (empty->original == NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "%s", reason);
  return sink->refuse (sink, input->name, empty->line, empty->original, reason, error);
}

gint64
news_line_at (NewsLineCounter *counter, const char *place)
{
  if (place > counter->at)
    counter->line += news_count_lines (counter->at, place);
  counter->at = MAX (counter->at, place);
  return counter->line;
}
