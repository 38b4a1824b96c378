#include "ingest/analyse/dating.h"

#define STAMP_LINE_MAX 120
#define AMBIGUITY "ambiguous date in the"
#define STAMP_LINES 8
#define OPENING_DATE_MAX 24

typedef gboolean (*Finder) (const NewsRecord *record, const NewsOpening *opening, const char *order,
                            NewsDate *date);

static gboolean
in_dateline (const NewsRecord *record G_GNUC_UNUSED, const NewsOpening *opening, const char *order,
             NewsDate *date)
{
  return opening->lead > opening->dateline
         && news_date_find (opening->dateline, opening->lead - opening->dateline, order, date);
}

/* A caption or a subheading tells of some day; a time stamp has little else in small letters. */
static gboolean
is_stamp (const char *line, gsize length)
{
  guint small_words = 0;
  for (gsize i = 1; i < length; i++)
    small_words += line[i - 1] == ' ' && g_ascii_islower (line[i]);
  return length <= STAMP_LINE_MAX && small_words <= 3 && g_strstr_len (line, length, "。") == NULL
         && g_strstr_len (line, length, "，") == NULL;
}

/* The short lines above the lead, or at the top of a body that has no real sentence. */
static gboolean
in_front_matter (const NewsRecord *record, const NewsOpening *opening, const char *order,
                 NewsDate *date)
{
  const char *line = opening->front;
  for (guint number = 0; number < STAMP_LINES && *line != '\0'; number++)
    {
      gsize length = strcspn (line, "\n");
      if (line >= opening->lead && (line > opening->front || opening->lead > opening->front))
        break;
      gboolean is_title = record->title != NULL && g_str_has_prefix (line, record->title);
      if (!is_title && is_stamp (line, length) && news_date_find (line, length, order, date))
        return TRUE;
      line += length + strspn (line + length, "\n");
    }
  return FALSE;
}

static gboolean
in_url (const NewsRecord *record, const NewsOpening *opening G_GNUC_UNUSED, const char *order,
        NewsDate *date)
{
  return record->url != NULL && news_date_find_in_name (record->url, order, date);
}

static gboolean
is_one_of_many (const NewsRecord *record)
{
  return record->line > 1 || (record->line == 1 && !g_str_has_suffix (record->name, ".json"));
}

/* The name of an export or a feed tells when it was saved, not when each of its rows appeared.
 * Likewise a folder counts only if it is named by nothing but the day: 2024/03/02/quake.txt. */
static gboolean
in_file_name (const NewsRecord *record, const NewsOpening *opening G_GNUC_UNUSED, const char *order,
              NewsDate *date)
{
  if (record->name == NULL || is_one_of_many (record))
    return FALSE;
  const char *slash = strrchr (record->name, '/');
  if (news_date_find_in_name (slash != NULL ? slash + 1 : record->name, order, date))
    return TRUE;
  if (slash == NULL)
    return FALSE;

  const char *start = slash;
  while (start > record->name && (g_ascii_isdigit (start[-1]) || strchr ("/-_.", start[-1])))
    start--;
  start = start > record->name ? strchr (start, '/') : start;
  g_autofree char *folders = g_strndup (start, slash + 1 - start);
  return news_date_find_in_name (folders, order, date);
}

static gboolean
mentions_later_year (const char *text, int year)
{
  for (const char *at = text + 4; (at = strstr (at, "年")) != NULL; at++)
    if (g_ascii_isdigit (at[-4]) && g_ascii_strtoll (at - 4, NULL, 10) > year)
      return TRUE;
  return FALSE;
}

/* Chinese reports open with the day of the news: "2024年3月2日，重庆…". So do retrospectives. */
static gboolean
in_first_words (const NewsRecord *record, const NewsOpening *opening, const char *order,
                NewsDate *date)
{
  static const char *const looking_back[] = { "周年", "年前", "年后", "年过去",
                                              "当年", "如今", "近日" };
  const char *day = g_strstr_len (opening->lead, OPENING_DATE_MAX, "日");
  if (!g_ascii_isdigit (*opening->lead) || day == NULL
      || !news_date_find (opening->lead, day + strlen ("日") - opening->lead, order, date))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (looking_back); i++)
    if (strstr (opening->lead, looking_back[i]) != NULL
        || strstr (record->found.title, looking_back[i]) != NULL)
      return FALSE;
  return !mentions_later_year (opening->lead, date->day / 10000);
}

/* The most trusted first. */
static const struct
{
  Finder find;
  const char *date_from;
  const char *place; /* for a note */
} finders[] = {
  { in_dateline, "dateline", "dateline" },
  { in_front_matter, "text", "text" },
  { in_url, "url", "address" },
  { in_file_name, "filename", "file's name" },
  { in_first_words, "text", "text" },
};

static void
note_ambiguity (NewsRecord *record, const NewsOpening *opening)
{
  NewsDate day_first, month_first;
  for (gsize i = 0; i < G_N_ELEMENTS (finders); i++)
    if (finders[i].find (record, opening, "dmy", &day_first)
        && finders[i].find (record, opening, "mdy", &month_first))
      {
        g_autofree char *one = news_day_format (day_first.day);
        g_autofree char *other = news_day_format (month_first.day);
        g_autofree char *note = g_strdup_printf (
            AMBIGUITY " %s: %s or %s; set date.order to dmy or mdy", finders[i].place, one, other);
        news_texts_add (&record->notes, note);
        return;
      }
}

/* A stored story is analysed again after date.order has been set. */
static void
drop_old_note (NewsRecord *record)
{
  for (guint i = record->notes != NULL ? record->notes->len : 0; i-- > 0;)
    if (g_str_has_prefix (record->notes->pdata[i], AMBIGUITY))
      g_ptr_array_remove_index (record->notes, i);
}

void
news_dating_find (NewsRecord *record, const NewsOpening *opening, const char *order)
{
  drop_old_note (record);
  if (record->date.day != 0)
    {
      record->found.date = record->date;
      record->found.date_from =
          g_strdup (record->date_from != NULL ? record->date_from : "metadata");
      return;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (finders); i++)
    {
      NewsDate date = { 0 };
      if (finders[i].find (record, opening, order, &date))
        {
          record->found.date = date;
          record->found.date_from = g_strdup (finders[i].date_from);
          return;
        }
    }
  note_ambiguity (record, opening);
}
