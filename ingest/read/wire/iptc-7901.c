/* IPTC 7901. The header is "eca062 4 i 211 … dpa 061": service and number, priority, category,
 * word count and free text, then a line of keywords. The trailer is "131137 GMT Nov 13". */
#include <string.h>

#include "base/text.h"
#include "ingest/read/draft.h"
#include "ingest/read/match.h"
#include "ingest/read/readers.h"
#include "ingest/read/wire/teleprinter.h"
#include "ingest/read/wire/wire.h"

#define HEADER "^([a-z]{1,4}) ?(\\d{3,5}) +(\\d) +(\\w{1,3}) +\\d+(.*)"
#define TRAILER "(\\d\\d)(\\d\\d)(\\d\\d) +(?:([a-z]{3,4}) +)?([a-z]{3}) +(\\d\\d)\\b"
/* Lines above the headline that say which take this is. */
#define TAKE_LABEL                                                                                 \
  "^(?:refile|urgent|flash|bulletin|correction|corrected|repeat|update ?\\d*"                      \
  "|(?:\\d+\\w\\w )?lead|" NEWS_EMBARGO_WORDS ".*|eds:.*)\\W*$"

enum
{
  MAX_HEADING = 600
};

static void
read_date (NewsRecord *record, const char *trailer)
{
  g_auto (GStrv) at = news_match_groups (TRAILER, trailer);
  if (at == NULL)
    return;
  /* The format dates from 1979. */
  g_autofree char *spelled =
      g_strdup_printf ("%s %s %s%s %s:%s %s", at[1], at[5], strcmp (at[6], "79") < 0 ? "20" : "19",
                       at[6], at[2], at[3], at[4]);
  if (!news_date_parse (spelled, NULL, &record->date, NULL))
    {
      *strrchr (spelled, ' ') = '\0'; /* a zone by its local name */
      news_date_parse (spelled, NULL, &record->date, NULL);
    }
}

/* The heading ends at " =" where the agency marks it so, and else with its first line. */
static char *
take_heading (NewsRecord *record, char *text)
{
  g_auto (GStrv) marked = news_match_groups ("^((?:.+\\n){0,5}?.*?) ?= *\\n", text);
  if (marked != NULL && strlen (marked[0]) > MAX_HEADING)
    g_clear_pointer (&marked, g_strfreev);
  gsize length = marked != NULL ? strlen (marked[0]) : strcspn (text, "\n");
  g_autofree char *heading = marked != NULL ? g_strdup (marked[1]) : g_strndup (text, length);

  g_autoptr (GString) title = g_string_new (NULL);
  g_auto (GStrv) lines = g_strsplit (heading, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    {
      g_strstrip (*line);
      if (title->len > 0 && g_str_has_prefix (*line, "By "))
        news_draft_offer (&record->byline, g_strdup (*line));
      else if (!news_matches (TAKE_LABEL, *line) && record->byline == NULL)
        news_draft_join (title, *line);
    }
  news_teleprinter_read_embargo (record, heading);
  record->title = news_text_tidy_line (title->str);
  return text + length;
}

static void
read_header (NewsRecord *record, const char *header)
{
  g_auto (GStrv) fields = news_match_groups (HEADER, header);
  if (fields == NULL)
    return;
  NewsBallot ballot = { 0 };
  news_wire_vote (&ballot, fields[4]);
  news_wire_elect (record, &ballot);
  news_wire_set_urgency (record, fields[3]);

  /* The free text ends in the agency and its own count, by custom. */
  g_auto (GStrv) agency = news_match_groups ("([a-z]+)[-\\w]* +\\d+ *$", fields[5]);
  record->source = g_strdup (agency != NULL ? agency[1] : fields[1]);
  /* Numbers start again, so one names a message only with its time. */
  if (record->date.day != 0)
    record->id = g_strdup_printf ("%s%s-%d-%02d%02d", fields[1], fields[2], record->date.day,
                                  record->date.second / 3600, record->date.second / 60 % 60);
}

static void
fill_message (NewsRecord *record, const NewsTelegram *message)
{
  read_date (record, message->trailer);
  read_header (record, message->header);
  char *body = take_heading (record, message->text + strspn (message->text, " \n"));
  record->revised = record->date;
  news_teleprinter_read_embargo (record, message->header);

  /* What follows is for the thread pool: contacts and notes, which stay in the original. */
  g_auto (GStrv) notes = news_match_groups (
      "(?s)(?:\\n# \\w+ notebook\\s*)?(?:\\n[* ]+)?\\n[^\\n]{0,40} not for publication\\s*\\n.*",
      body);
  if (notes != NULL)
    body[strlen (body) - strlen (notes[0])] = '\0';
  record->body = news_draft_unwrap (body);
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

const NewsReader news_reader_iptc_7901 = { "iptc-7901", accepts, read_messages };
