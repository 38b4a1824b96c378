#include "ingest/read/wire/teleprinter.h"

#include <string.h>

#include "base/text.h"
#include "ingest/read/draft.h"
#include "ingest/read/match.h"

enum
{
  SOH = 1,
  STX = 2,
  ETX = 3,
  SYN = 0x16,
  MAX_HEADER = 400,
};

gboolean
news_teleprinter_accepts (const NewsInput *input, const char *header_pattern)
{
  gsize size;
  const char *at = g_bytes_get_data (input->bytes, &size), *end = at + MIN (size, MAX_HEADER);
  if (size > 3 && memcmp (at, "\ufeff", 3) == 0)
    at += 3;
  while (at < end && (*at == SYN || *at == '\0' || g_ascii_isspace (*at)))
    at++;
  if (at == end || *at != SOH)
    return FALSE;
  g_autofree char *header = g_utf8_make_valid (at + 1, end - at - 1);
  return news_matches (header_pattern, header);
}

/* Days from @day to the next weekday that @text names, or a week if it names none. */
static int
days_until_named (const char *text, int day)
{
  static const char *const weekdays[] = { "thursday", "friday",  "saturday", "sunday",
                                          "monday",   "tuesday", "wednesday" };
  int days = 0;
  while (days < 7 && strcasestr (text, weekdays[(news_day_to_count (day) + days) % 7]) == NULL)
    days++;
  return days;
}

void
news_teleprinter_read_embargo (NewsRecord *record, const char *notes)
{
  g_auto (GStrv) found =
      news_match_groups ("(?m)(?:^\\W*(?:eds:.*?)?|[.(] ?)" NEWS_EMBARGO_WORDS "(.*)", notes);
  if (found == NULL)
    return;
  NewsDate date = { 0 };
  if (!news_date_find (found[1], strlen (found[1]), NULL, &date) && record->date.day != 0)
    {
      int days = days_until_named (found[1], record->date.day);
      date = (NewsDate){ .day = news_day_from_count (news_day_to_count (record->date.day) + days) };
      news_texts_add (&record->notes, "its embargo names no full date, so it may be held too long");
    }
  /* With no hour or no zone, the end of that day in the last zone is the safe reading. */
  if (!date.has_time)
    date.second = 24 * 3600 - 1;
  if (!date.has_zone)
    date.utc_offset = -12 * 3600;
  date.has_time = date.has_zone = TRUE;
  record->embargo = date.day != 0 ? news_date_to_unix (&date) : NEWS_EMBARGO_INDEFINITE;
  record->embargo_kind = date.day != 0 ? NEWS_EMBARGO_STATED : NEWS_EMBARGO_UNREADABLE;
}

/* Returns: (transfer full): the message in UTF-8, less its carriage returns. */
static char *
decode (const char *data, gsize size, const NewsInput *input, GError **error)
{
  g_autoptr (GString) kept = g_string_sized_new (size);
  for (gsize i = 0; i < size; i++)
    if (data[i] == '\r' && i + 1 < size && data[i + 1] != '\n' && data[i + 1] != '\r')
      g_string_append_c (kept, '\n');
    else if (data[i] != '\r' && data[i] != '\0' && data[i] != 0x7F)
      g_string_append_c (kept, data[i]);
  return news_text_decode (kept->str, kept->len, input->charset, error);
}

/* Ends @text at @mark, and returns what followed it. */
static char *
cut_at (char *text, char mark)
{
  char *at = strchrnul (text, mark);
  if (*at != '\0')
    *at++ = '\0';
  return at;
}

gboolean
news_teleprinter_read (const NewsInput *input, NewsSink *sink,
                       void (*fill) (NewsRecord *, const NewsTelegram *), GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (input->bytes, &size), *end = data + size;
  const char *last = memrchr (data, SOH, size);
  if (last == NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "It holds no wire message");
  if (memchr (last, ETX, end - last) == NULL && !input->accept_incomplete)
    return news_fail (error, NEWS_ERROR_INCOMPLETE, "The wire message has no end-of-text mark");

  NewsLineCounter lines = { data, 1 };
  const char *first = memchr (data, SOH, size);
  for (const char *start = first, *next; start < end; start = next)
    {
      next = memchr (start + 1, SOH, end - start - 1) ?: end;
      g_autofree char *message = decode (start + 1, next - start - 1, input, error);
      if (message == NULL)
        return FALSE;
      NewsTelegram telegram = { .name = input->name, .header = message };
      telegram.text = cut_at (telegram.header, STX);
      telegram.trailer = cut_at (telegram.text, ETX);

      NewsRecord *record = news_record_new (NEWS_TYPE_TEXT);
      record->line = news_line_at (&lines, start);
      if (first != last)
        record->original = g_bytes_new_from_bytes (input->bytes, start - data, next - start);
      fill (record, &telegram);
      if (!news_draft_submit (record, input, sink, error))
        return FALSE;
    }
  return TRUE;
}
