/* ANPA 1312. The header's second line is "r a <DC3><DC1> keyword version 11-13 1693": priority,
 * category, and a date with no year. The text opens with lines between "^" and "<" or "=": slug,
 * headline, notes and byline. AP's trailer, "AP-WF-11-13-13 0745GMT", has the full date. */
#include <string.h>

#include "base/text.h"
#include "ingest/read/draft.h"
#include "ingest/read/match.h"
#include "ingest/read/readers.h"
#include "ingest/read/wire/teleprinter.h"
#include "ingest/read/wire/wire.h"

#define HEADER "^([a-z]\\d{4})[^\\n\\r]*[\\n\\r]+([a-z]) ([a-z])[^ ]* *([^\\n]*)"
#define TRAILER "([a-z]+)-\\w+-(\\d\\d)-(\\d\\d)-(\\d\\d) +(\\d\\d)(\\d\\d) ?([a-z]*)"
#define NOTE                                                                                       \
  "^\\(?(?:eds?:|editor'?s'? note|AP (?:photo|video|graphic)|with |" NEWS_EMBARGO_WORDS ")"

enum
{
  MAX_HEADING_LINES = 30
};

static void
read_trailer (NewsRecord *record, const char *trailer)
{
  g_auto (GStrv) at = news_match_groups (TRAILER, trailer);
  if (at == NULL)
    return;
  record->source = g_strdup (at[1]);
  g_autofree char *spelled =
      g_strdup_printf ("%s%s-%s-%s %s:%s %s", strcmp (at[4], "70") < 0 ? "20" : "19", at[4], at[2],
                       at[3], at[5], at[6], at[7]);
  news_date_parse (spelled, NULL, &record->date, NULL);
}

/* With no trailer, the year is the one that puts the header's day nearest to a date in the file's
 * name. Failing that the story is undated, and its versions meet on the last such day to have
 * begun. Returns: that day, or 0. */
static int
complete_day (NewsRecord *record, const char *header, const char *name)
{
  g_auto (GStrv) at = news_match_groups ("\\b(\\d\\d)-(\\d\\d) +\\d+\\s*$", header);
  NewsDate named, date = { 0 };
  gboolean is_named = news_date_find_in_name (name, NULL, &named);
  int latest = is_named ? news_day_from_count (news_day_to_count (named.day) + 182)
                        : news_date_from_unix (g_get_real_time () / G_USEC_PER_SEC, 14 * 3600).day;
  for (int year = latest / 10000; at != NULL && year >= latest / 10000 - 1; year--)
    {
      g_autofree char *spelled = g_strdup_printf ("%d-%s-%s", year, at[1], at[2]);
      if (news_date_parse (spelled, NULL, &date, NULL) && date.day <= latest)
        break;
      date.day = 0;
    }
  if (is_named && date.day != 0)
    record->date = date;
  else
    news_texts_add (&record->notes, "the message states no year, and its file's name no date");
  return date.day;
}

/* "BC-US--Ethanol, 2nd Ld-Writethru,1140": the slug names one story for a day, and leads number
 * its versions. Alerts all share a slug, and an "Add" continues a story without replacing it. */
static void
read_slug (NewsRecord *record, const char *slug, const char *number, int day)
{
  g_auto (GStrv) parts = news_match_groups ("^([^,]+)(.*)", slug);
  if (parts == NULL)
    return;
  g_auto (GStrv) lead = news_match_groups ("(\\d+)\\w\\w ?Ld", parts[2]);
  gboolean is_apart = news_matches ("alert|\\badd\\b|advisory", slug);
  g_auto (GStrv) status = news_match_groups ("\\b(?:(kill|elimination)|withhold)\\b", parts[2]);
  if (status != NULL)
    news_wire_set_status (record, *status[1] != '\0' ? "canceled" : "withheld");
  if (day == 0)
    return;
  record->id =
      g_strdup_printf ("%s-%d", is_apart && status == NULL ? number : g_strstrip (parts[1]), day);
  /* With no time, a kill is the last word and other versions go by their lead. */
  gint64 place = lead != NULL ? MIN (g_ascii_strtoull (lead[1], NULL, 10), 98) : 0;
  record->revision = record->date.has_time ? news_date_to_unix (&record->date) * 100 + place
                     : record->killed      ? G_MAXINT64
                     : status != NULL      ? 0
                                           : 1 + place;
  if (record->date.has_time)
    record->revised = record->date;
}

static void
read_header (NewsRecord *record, const char *header, const char *slug, int day)
{
  g_auto (GStrv) fields = news_match_groups (HEADER, header);
  if (fields == NULL)
    return;
  /* Flash, bulletin, urgent; rush and deferred are routine. */
  static const char priorities[] = "fbu rd";
  const char *rank = strchr (priorities, g_ascii_tolower (*fields[2]));
  record->urgency = rank != NULL ? (int) (rank - priorities) + 1 : 6;

  NewsBallot ballot = { 0 };
  news_wire_vote (&ballot, g_str_equal (fields[3], "z") ? "sports" : fields[3]);
  news_wire_elect (record, &ballot);
  read_slug (record, slug ?: "", fields[1], day);
}

/* The wire has no dash or curly quotes, and ends lines with typesetting marks. */
static char *
plain_text (const char *text)
{
  static const char *const marks[][2] = {
    { " _ ", " — " }, { "``", "\"" },  { "''", "\"" },  { "\n^", "\n" },
    { "< \n", "\n" }, { "<\n", "\n" }, { "=\n", "\n" }, { "\n\t", "\n\n" },
  };
  g_autoptr (GString) plain = g_string_new (NULL);
  while (*text != '\0')
    {
      gsize i = 0;
      while (i < G_N_ELEMENTS (marks) && strncmp (text, marks[i][0], strlen (marks[i][0])) != 0)
        i++;
      if (i < G_N_ELEMENTS (marks))
        g_string_append (plain, marks[i][1]);
      else
        g_string_append_c (plain, *text);
      text += i < G_N_ELEMENTS (marks) ? strlen (marks[i][0]) : 1;
    }
  return news_draft_unwrap (plain->str);
}

static void
read_heading_line (NewsRecord *record, const char *line, gboolean is_byline)
{
  if (news_matches (NOTE, line))
    news_teleprinter_read_embargo (record, line);
  else if (is_byline)
    news_draft_offer (&record->byline, g_strdup (line));
  else
    news_draft_offer (record->title == NULL ? &record->title : &record->abstract,
                      plain_text (line));
}

static void
fill_message (NewsRecord *record, const NewsTelegram *message)
{
  read_trailer (record, message->trailer);
  /* The agency's day turns in the American night, when it files least. */
  int day = record->date.day != 0
                ? news_date_from_unix (news_date_to_unix (&record->date), -8 * 3600).day
                : complete_day (record, message->header, message->name);
  const char *slug = NULL;
  char *text = message->text + strspn (message->text, " \n");
  for (int i = 0; i < MAX_HEADING_LINES && *text == '^'; i++)
    {
      char *line = text + 1, *end = strchrnul (line, '\n');
      text = end + strspn (end, " \n");
      while (end > line && end[-1] == ' ')
        end--;
      gboolean is_byline = end[-1] == '=';
      end[is_byline || end[-1] == '<' ? -1 : 0] = '\0';
      if (i == 0
          && (g_str_has_prefix (line, "BC-") || g_str_has_prefix (line, "AM-")
              || g_str_has_prefix (line, "PM-") || g_str_has_prefix (line, "AP-")))
        slug = line;
      else
        read_heading_line (record, line, is_byline);
    }
  read_header (record, message->header, slug, day);
  record->body = plain_text (text);
}

static gboolean
accepts (const NewsInput *input)
{
  return news_teleprinter_accepts (input, HEADER);
}

static gboolean
read_messages (const NewsInput *input, NewsSink *sink, GError **error)
{
  return news_teleprinter_read (input, sink, fill_message, error);
}

const NewsReader news_reader_anpa_1312 = { "anpa-1312", accepts, read_messages };
