/* An article runs from an opening line or up to a closing one. Its first lines give fields by their
 * place, and the rest is text with labelled lines above and below it. A line in the text that only
 * looks labelled stays text, so a misjudgement costs a field and not a paragraph. */
#include "ingest/read/split/download.h"

#include "base/text.h"
#include "ingest/read/draft.h"
#include "ingest/read/fields.h"
#include "ingest/read/match.h"
#include "ingest/read/prose.h"
#include "ingest/read/split/databases.h"

#include <string.h>

enum
{
  MAX_SECTION_WORDS = 3,
  MAX_NAME_WORDS = 6,
  LONGEST_MARK = 2048, /* bytes in a line of an opening or closing */
  LEAST_PROSE = 100,   /* bytes in a line */
};

typedef struct
{
  const NewsDatabase *database;
  const char *text;
  const GArray *marks;
  const NewsInput *input;
  GPtrArray *records;
  NewsLineCounter lines;
} Download;

typedef struct
{
  const char *start;
  const char *end;
} Span;

/* Returns: (transfer full) (nullable) */
static GMatchInfo *
search (const char *pattern, Span span, GRegexMatchFlags flags)
{
  if (pattern == NULL)
    return NULL;
  GRegex *regex = news_regex (pattern, G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF);
  g_autoptr (GMatchInfo) match = NULL;
  return g_regex_match_full (regex, span.start, span.end - span.start, 0, flags, &match, NULL)
             ? g_steal_pointer (&match)
             : NULL;
}

/* Both ends are NULL for a group that took no part. */
static Span
span_of (const GMatchInfo *match, const char *group)
{
  int start = -1, end = -1;
  if (group != NULL)
    g_match_info_fetch_named_pos (match, group, &start, &end);
  else
    g_match_info_fetch_pos (match, 0, &start, &end);
  const char *subject = g_match_info_get_string (match);
  return start >= 0 ? (Span){ subject + start, subject + end } : (Span){ 0 };
}

/* PCRE checks all of its subject for UTF-8 at each search, so a search for the next article is
 * given only as much as it needs. */
static GMatchInfo *
search_ahead (const char *pattern, Span rest)
{
  for (gssize size = 2 * LONGEST_MARK; size < rest.end - rest.start; size *= 2)
    {
      const char *end = memchr (rest.start + size, '\n', rest.end - rest.start - size) ?: rest.end;
      g_autoptr (GMatchInfo) match = search (pattern, (Span){ rest.start, end }, 0);
      if (match != NULL && end - span_of (match, NULL).end >= LONGEST_MARK)
        return g_steal_pointer (&match);
    }
  return search (pattern, rest, 0);
}

static char *
text_of (Span span)
{
  return span.start != NULL ? g_strndup (span.start, span.end - span.start) : NULL;
}

/* The next line of @rest that is not empty. At the end it is empty. */
static Span
take_line (Span *rest)
{
  while (rest->start < rest->end && *rest->start == '\n')
    rest->start++;
  Span line = { rest->start, memchr (rest->start, '\n', rest->end - rest->start) ?: rest->end };
  rest->start = line.end;
  return line;
}

static gboolean
is_empty (Span span)
{
  return span.start == span.end;
}

static int
compare_marks (const void *a, const void *b)
{
  gsize first = ((const NewsTextMark *) a)->offset, second = ((const NewsTextMark *) b)->offset;
  return (first > second) - (first < second);
}

static NewsTextMark
mark_at (const Download *download, const char *place)
{
  NewsTextMark wanted = { place - download->text };
  const NewsTextMark *found = download->marks != NULL && download->marks->len > 0
                                  ? bsearch (&wanted, download->marks->data, download->marks->len,
                                             sizeof wanted, compare_marks)
                                  : NULL;
  return found != NULL ? *found : wanted;
}

/* Fields. */

static void
set_field (const Download *download, NewsRecord *record, const char *key, const char *given)
{
  g_autofree char *value = news_text_tidy_line (given);
  if (value == NULL || *key == '\0' || g_ascii_strcasecmp (value, "None available.") == 0)
    return;
  if (g_str_equal (key, "byline"))
    {
      /* Citations have a line for each author. */
      g_autofree char *name = news_draft_byline (value);
      news_text_replace (&value, record->byline != NULL
                                     ? g_strjoin ("; ", record->byline, name, NULL)
                                     : g_steal_pointer (&name));
    }
  else if (g_str_equal (key, "source") && download->database->is_all_labelled)
    value[strcspn (value, ";")] = '\0'; /* the place of publication follows */
  /* A citation's year may be a whole date, and is no fault if it is not. */
  if (g_str_equal (key, "published"))
    news_fields_set (record, key, value, download->input->settings, NULL);
  else
    news_fields_offer (record, key, value ?: "", download->input->settings);
}

static guint
count_words (Span line)
{
  guint count = 2;
  for (const char *at = line.start; at < line.end; at = g_utf8_next_char (at))
    count += *at == ' ' ? 2 : g_unichar_iswide (g_utf8_get_char (at));
  return count / 2;
}

static gboolean
is_prose (Span line)
{
  return line.end - line.start >= LEAST_PROSE && memcmp (line.end - 3, "...", 3) != 0
         && (line.end[-1] == '.' || memcmp (line.end - 3, "。", 3) == 0);
}

/* A head's `top` reaches up as far as it may. The article begins at the last line in it that stands
 * out, or else below any full paragraph. */
static const char *
start_of_top (const Download *download, Span top)
{
  const char *start = top.start;
  gboolean is_marked = FALSE;
  for (Span line = take_line (&top), next; !is_empty (line); line = next)
    {
      next = take_line (&top);
      if (mark_at (download, line.start).stands_out && !g_str_has_prefix (line.start, "By "))
        {
          start = line.start;
          is_marked = TRUE;
        }
      else if (!is_marked && is_prose (line) && !is_empty (next)
               && count_words (next) > MAX_SECTION_WORDS)
        start = next.start;
    }
  return start;
}

/* @rest has perhaps a section, then the headline, and then perhaps a byline and a credit. Where no
 * line stands out, a section is told by being short and followed by more than a name. */
static void
read_top (const Download *download, Span rest, NewsRecord *record)
{
  Span line = take_line (&rest), next = take_line (&rest), after = rest;
  if (!mark_at (download, line.start).stands_out && count_words (line) <= MAX_SECTION_WORDS
      && !is_empty (next) && g_ascii_strncasecmp (next.start, "by ", 3) != 0
      && (count_words (next) > count_words (line) || !is_empty (take_line (&after))))
    {
      line = next;
      next = take_line (&rest);
    }
  record->title = text_of (line);
  for (; !is_empty (next) && record->byline == NULL; next = take_line (&rest))
    {
      g_autofree char *text = text_of (next);
      after = rest;
      gboolean is_byline = count_words (next) <= MAX_NAME_WORDS || is_empty (take_line (&after))
                           || g_ascii_strncasecmp (text, "by ", 3) == 0;
      set_field (download, record, is_byline ? "byline" : "abstract", text);
    }
}

static void
read_head (const Download *download, const GMatchInfo *head, const char *start, NewsRecord *record)
{
  static const char *const keys[] = { "title", "source", "date", "time" };
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autofree char *value = text_of (span_of (head, keys[i]));
      set_field (download, record, keys[i], value);
    }
  if (!is_empty (span_of (head, "top")))
    read_top (download, (Span){ start, span_of (head, "top").end }, record);

  const char *link = mark_at (download, start).link;
  g_autoptr (GMatchInfo) id =
      link != NULL ? search (download->database->linked_id, (Span){ link, link + strlen (link) }, 0)
                   : NULL;
  if (id != NULL)
    record->id = text_of (span_of (id, NULL));
}

/* Labelled lines. */

/* Returns: the key of a labelled line, "" for a notice, or NULL for text. Sets where its @value
 * starts. A description that lists no labels to pass over passes over all that it does not list. */
static const char *
key_of (const NewsDatabase *database, Span line, const char **value)
{
  g_autoptr (GMatchInfo) label = search (database->label, line, G_REGEX_MATCH_ANCHORED);
  g_autofree char *name = label != NULL ? g_match_info_fetch (label, 1) : NULL;
  g_autofree char *folded = name != NULL ? g_utf8_strdown (name, -1) : NULL;
  const NewsLabels *row = database->labels;
  while (name != NULL && row->key != NULL && !news_is_listed (folded, strlen (folded), row->labels))
    row++;
  if (name != NULL && (row->key != NULL || *row[-1].key != '\0'))
    {
      *value = span_of (label, NULL).end;
      return row->key ?: "";
    }
  g_autoptr (GMatchInfo) notice = search (database->notice, line, G_REGEX_MATCH_ANCHORED);
  *value = line.end;
  return notice != NULL ? "" : NULL;
}

static gboolean
opens_paragraph (const Download *download, Span line)
{
  return line.start - download->text < 2 || line.start[-2] == '\n';
}

/* Whether a labelled line in the text is followed by another, or by the article's end. */
static gboolean
ends_text (const Download *download, Span line, Span rest)
{
  const char *value;
  Span next = take_line (&rest);
  while (!is_empty (next) && opens_paragraph (download, line) && !opens_paragraph (download, next)
         && key_of (download->database, next, &value) == NULL)
    next = take_line (&rest);
  return is_empty (next) || key_of (download->database, next, &value) != NULL;
}

typedef struct
{
  const char *key;     /* of the value that is being gathered; "body" adds to the text */
  gboolean is_heading; /* its label stood alone, so that it goes on over paragraphs */
  GString *value;
  GString *body;
} Gathering;

static void
begin_value (const Download *download, Gathering *gathering, const char *key, NewsRecord *record)
{
  if (!g_str_equal (gathering->key, "body"))
    set_field (download, record, gathering->key, gathering->value->str);
  else if (g_ascii_strcasecmp (g_strstrip (gathering->value->str), "Not available.") != 0)
    g_string_append_printf (gathering->body, "%s\n\n", gathering->value->str);
  g_string_truncate (gathering->value, 0);
  gathering->key = key;
}

static gboolean
goes_on (const Download *download, const Gathering *gathering, Span line)
{
  if (g_str_equal (gathering->key, "body") || !opens_paragraph (download, line))
    return TRUE;
  if (g_str_equal (gathering->key, "abstract") && gathering->is_heading)
    return TRUE;
  /* In a table, the value is in the next cell. */
  return download->database->is_all_labelled && gathering->is_heading && gathering->value->len == 0;
}

static void
read_lines (const Download *download, Span rest, NewsRecord *record)
{
  const NewsDatabase *database = download->database;
  const char *unlabelled = database->is_all_labelled ? "" : "body";
  g_autoptr (GString) value = g_string_new (NULL);
  g_autoptr (GString) body = g_string_new (NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Gathering gathering = { unlabelled, FALSE, value, body };
  for (Span line = take_line (&rest); !is_empty (line); line = take_line (&rest))
    {
      const char *start, *key = key_of (database, line, &start);
      gboolean in_text =
          g_str_equal (gathering.key, "body") && (value->len > 0 || gathering.is_heading);
      g_autofree char *label = key != NULL ? text_of ((Span){ line.start, start }) : NULL;
      if (key != NULL && in_text
          && (g_hash_table_contains (seen, label)
              || !(g_str_equal (key, "body") || (g_str_equal (key, "abstract") && start == line.end)
                   || ends_text (download, line, rest))))
        key = NULL;
      if (key != NULL)
        g_hash_table_add (seen, g_steal_pointer (&label));
      if (key != NULL || !goes_on (download, &gathering, line))
        {
          begin_value (download, &gathering, key ?: unlabelled, record);
          gathering.is_heading = key != NULL && start == line.end;
        }
      if (value->len > 0)
        g_string_append (value, opens_paragraph (download, line) ? "\n\n" : "\n");
      start = key != NULL ? start : line.start;
      g_string_append_len (value, start, line.end - start);
    }
  begin_value (download, &gathering, "", record);
  record->body = news_draft_unwrap (body->str);
}

/* Articles. */

static NewsRecord *
add_record (Download *download, Span span)
{
  while (span.start < span.end && *span.start == '\n')
    span.start++;
  while (span.start < span.end && span.end[-1] == '\n')
    span.end--;
  NewsRecord *record = news_record_new (NEWS_TYPE_TEXT);
  char *own = g_strdup_printf ("%.*s\n", (int) (span.end - span.start), span.start);
  record->original = g_bytes_new_take (own, strlen (own));
  record->extension = g_strdup ("txt");
  record->format = g_strdup (download->database->format);
  record->line = news_line_at (&download->lines, span.start);
  g_ptr_array_add (download->records, record);
  return record;
}

static void
add_unread (Download *download, Span span, const char *note)
{
  g_autofree char *text = text_of (span);
  NewsRecord *record = add_record (download, span);
  news_prose_fill (record, text, download->input->settings);
  g_autofree char *whole = g_strdup_printf ("%s a %s download", note, download->database->name);
  news_texts_add (&record->notes, whole);
}

/* A cover sheet, a list of contents or a summary of the search has no full paragraphs. Text that
 * has some was put beside the articles by somebody. */
static void
add_outside (Download *download, Span span)
{
  guint paragraphs = 0;
  Span rest = span;
  for (Span line = take_line (&rest); !is_empty (line); line = take_line (&rest))
    paragraphs += is_prose (line);
  if (paragraphs >= 2)
    add_unread (download, span, "It stood beside the articles of");
}

/* Returns whether @span was read as an article. @closing (nullable) is the match of its end. */
static gboolean
add_article (Download *download, Span span, const GMatchInfo *closing)
{
  const NewsDatabase *database = download->database;
  g_autoptr (GMatchInfo) head = search (database->head, span, 0);
  if (head == NULL && !database->is_all_labelled)
    return FALSE;
  Span rest = span;
  if (head != NULL)
    {
      rest.start = span_of (head, NULL).end;
      Span top = span_of (head, "top");
      const char *start =
          is_empty (top) ? span_of (head, NULL).start : start_of_top (download, top);
      add_outside (download, (Span){ span.start, start });
      span.start = start;
    }
  NewsRecord *record = add_record (download, span);
  if (head != NULL)
    read_head (download, head, span.start, record);
  read_lines (download, rest, record);
  if (closing != NULL)
    news_draft_offer (&record->id, text_of (span_of (closing, "id")));
  if (record->id != NULL)
    record->issuer = g_strdup (database->issuer);
  if (record->title != NULL || record->body != NULL || record->abstract != NULL)
    return TRUE;
  g_ptr_array_set_size (download->records, (int) download->records->len - 1);
  return FALSE;
}

#define UNREAD "Its header is not laid out as is usual in"

static guint
cut_at_openings (Download *download, Span rest)
{
  g_autoptr (GMatchInfo) opening = search_ahead (download->database->opening, rest);
  if (opening == NULL)
    return add_article (download, rest, NULL);
  add_outside (download, (Span){ rest.start, span_of (opening, NULL).start });
  guint count = 0;
  while (opening != NULL)
    {
      Span line = span_of (opening, NULL);
      g_match_info_unref (opening);
      opening = search_ahead (download->database->opening, (Span){ line.end, rest.end });
      Span article = { download->database->is_all_labelled ? line.start : line.end,
                       opening != NULL ? span_of (opening, NULL).start : rest.end };
      Span unread = article;
      if (add_article (download, article, NULL))
        count++;
      else if (!is_empty (take_line (&unread)))
        add_unread (download, article, UNREAD);
    }
  return count;
}

static guint
cut_at_closings (Download *download, Span rest)
{
  const NewsDatabase *database = download->database;
  guint count = 0;
  for (GMatchInfo *closing; (closing = search_ahead (database->closing, rest)) != NULL;
       g_match_info_unref (closing))
    {
      Span article = { rest.start, span_of (closing, NULL).end };
      if (add_article (download, article, closing))
        count++;
      else
        add_unread (download, article, UNREAD);
      rest.start = article.end;
    }
  if (count > 0 && add_article (download, rest, NULL))
    news_texts_add (&((NewsRecord *) download->records->pdata[download->records->len - 1])->notes,
                    "The download breaks off in this article");
  else
    add_outside (download, rest);
  return count;
}

/* Every text passes here, and glibc's strstr() is several times as fast as its memmem(). */
gboolean
news_download_has_word (const char *text, const char *words)
{
  for (const char *at = words; *at != '\0'; at += *at == '|')
    {
      g_autofree char *word = g_strndup (at, strcspn (at, "|"));
      if (strstr (text, word) != NULL)
        return TRUE;
      at += strlen (word);
    }
  return FALSE;
}

gboolean
news_download_is_possible (const char *text)
{
  const NewsDatabase *database = news_databases;
  while (database->format != NULL && !news_download_has_word (text, database->words))
    database++;
  return database->format != NULL;
}

static GMatchInfo *
find_sign (const NewsDatabase *database, Span whole)
{
  return news_download_has_word (whole.start, database->words) ? search (database->sign, whole, 0)
                                                               : NULL;
}

gboolean
news_download_has_sign (const char *text)
{
  const Span whole = { text, text + strlen (text) };
  g_autoptr (GMatchInfo) sign = NULL;
  for (const NewsDatabase *database = news_databases; database->format != NULL && sign == NULL;
       database++)
    sign = find_sign (database, whole);
  return sign != NULL;
}

static NewsSplit
submit (const Download *download, NewsSink *sink, GError **error)
{
  for (guint i = 0; i < download->records->len; i++)
    if (!news_draft_submit (g_steal_pointer (&download->records->pdata[i]), download->input, sink,
                            error))
      return NEWS_SPLIT_FAILED;
  return NEWS_SPLIT_DONE;
}

NewsSplit
news_download_split (const char *text, const GArray *marks, const NewsInput *input, NewsSink *sink,
                     GError **error)
{
  const Span whole = { text, text + strlen (text) };
  if (input->splitting == NEWS_SPLITTING_NEVER)
    return NEWS_SPLIT_WHOLE;
  for (const NewsDatabase *database = news_databases; database->format != NULL; database++)
    {
      g_autoptr (GMatchInfo) sign = find_sign (database, whole);
      if (sign == NULL)
        continue;
      g_autoptr (GPtrArray) records =
          g_ptr_array_new_with_free_func ((GDestroyNotify) news_record_free);
      Download download = { database, text, marks, input, records, { text, 1 } };
      if ((database->opening != NULL ? cut_at_openings : cut_at_closings) (&download, whole) > 0)
        return submit (&download, sink, error);
      if (records->len == 0 && !is_empty (span_of (sign, "cover")))
        {
          news_fail (error, NEWS_ERROR_UNSUPPORTED,
                     "It is the cover sheet of a %s download, and holds no article",
                     database->name);
          return NEWS_SPLIT_FAILED;
        }
    }
  return NEWS_SPLIT_WHOLE;
}
