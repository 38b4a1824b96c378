/* What readers share. It stands apart from their table, so that a program that needs only this does
 * not map every format's library. */
#include "ingest/read/reader.h"

#include "base/fields.h"
#include "base/text.h"
#include "ingest/read/match.h"

#include <string.h>

#define MAX_EXTENSION 8

char *
news_input_extension (const NewsInput *input)
{
  const char *name = input->name, *end = name + strlen (name);
  if (end - name > 3 && g_ascii_strcasecmp (end - 3, ".gz") == 0)
    end -= 3;
  const char *start = end;
  while (start > name && g_ascii_isalnum (start[-1]))
    start--;
  if (start == name || start[-1] != '.' || start == end || end - start > MAX_EXTENSION)
    return NULL;
  return g_ascii_strdown (start, end - start);
}

gboolean
news_input_has_extension (const NewsInput *input, const char *extensions)
{
  g_autofree char *extension = news_input_extension (input);
  return extension != NULL && news_is_listed (extension, strlen (extension), extensions);
}

NewsInput
news_input_member (const NewsInput *container, const char *name, GBytes *bytes)
{
  return (NewsInput){ .name = name,
                      .bytes = bytes,
                      .depth = container->depth + 1,
                      .describe_only = container->describe_only,
                      .settings = container->settings,
                      .splitting = container->splitting };
}

char *
news_input_decode (const NewsInput *input, GError **error)
{
  gsize size = 0;
  const void *data = g_bytes_get_data (input->bytes, &size);
  return news_text_decode (data, size, input->charset, error);
}

static void
tidy_list (GPtrArray **list)
{
  g_autoptr (GPtrArray) untidy = g_steal_pointer (list);
  for (guint i = 0; untidy != NULL && i < untidy->len; i++)
    {
      g_autofree char *text = news_text_tidy_line (untidy->pdata[i]);
      news_texts_add (list, text);
    }
}

void
news_record_tidy (NewsRecord *record)
{
  /* Databases end each name in a list with a semicolon. */
  if (record->byline != NULL && g_str_has_suffix (record->byline, ";"))
    record->byline[strlen (record->byline) - 1] = '\0';
  NEWS_EACH_FIELD (field, 0)
    if (field->stated.number != 0 && field->kind == NEWS_KIND_LINE)
      news_text_replace (&NEWS_TEXT_AT (record, field->stated),
                         news_text_tidy_line (NEWS_TEXT_AT (record, field->stated)));
    else if (field->stated.number != 0 && field->kind == NEWS_KIND_LIST)
      tidy_list (&NEWS_LIST_AT (record, field->stated));
  /* Cues are places in the body, so a body that has them must stay as it is. */
  if (record->cues == NULL)
    news_text_replace (&record->body, news_text_tidy_body (record->body));
  news_text_replace (&record->comments, news_text_tidy_body (record->comments));

  if (record->body != NULL && strstr (record->body, "\ufffd") != NULL)
    news_texts_add (&record->notes, "Some characters could not be decoded and show as \ufffd");
  tidy_list (&record->notes);
}
