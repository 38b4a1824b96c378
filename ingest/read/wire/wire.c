#include "ingest/read/wire/wire.h"

#include <string.h>

#include "ingest/read/draft.h"
#include "ingest/read/match.h"

typedef struct
{
  const char *category;
  /* Beginnings of IPTC codes, then the names and ANPA or IPTC 7901 letters that agencies use. */
  const char *subjects;
} Topic;

static const Topic topics[] = {
  { NULL, "" },
  { "games", "10001" },
  { "technology", "13010|13016|13021|13022|04003|technology" },
  { "cars", "04011002|automotive" },
  { "property", "04004003|real estate" },
  { "entertainment", "01|e|cul|ent|entertainment|arts, culture and entertainment" },
  { "society", "02|03|12|14|17|crime, law and justice|society|social affairs" },
  { "finance", "04|09|f|eco|fin|wi|business|finance|economy|economy, business and finance" },
  { "education", "05|education" },
  { "environment", "06|environment|environmental issue" },
  { "science", "13|sci|science|science and technology" },
  { "health", "07|health" },
  { "lifestyle", "08|10|l|lifestyle|lifestyle and leisure" },
  { "politics", "11|p|pl|pol|politics|government and politics|politics and government" },
  { "sports", "15|s|q|sp|spo|sport|sports" },
  { "military", "16|military|conflict, war and peace" },
};

/* The domain in "urn:newsml:dpa.com:…", "tag:reuters.com,2013:…" or "http://tt.se/…". */
static char *
issuer_of (const char *id)
{
  static const char *const schemes[] = { "urn:newsml:", "urn:publicid:", "tag:", "http://",
                                         "https://" };
  for (gsize i = 0; i < G_N_ELEMENTS (schemes); i++)
    if (g_str_has_prefix (id, schemes[i]))
      {
        const char *domain = id + strlen (schemes[i]);
        if (g_str_has_prefix (domain, "www."))
          domain += 4;
        gsize length = strcspn (domain, ":,/?#");
        return length > 0 ? g_ascii_strdown (domain, (gssize) length) : NULL;
      }
  return NULL;
}

void
news_wire_link (NewsRecord *record, const char *id)
{
  const guint max_links = 1000;
  if (id == NULL || (record->groups != NULL && record->groups->len >= max_links))
    return;
  /* A bare number such as "1041" is unique only within its source. */
  const char *scope = strchr (id, ':') != NULL ? "" : record->source;
  if (scope == NULL)
    return;
  g_autofree char *key = g_strconcat ("wire:", scope, "|", id, NULL);
  news_texts_add (&record->groups, key);
}

void
news_wire_set_id (NewsRecord *record, const char *id)
{
  if (id == NULL)
    return;
  news_text_replace (&record->id, g_strdup (id));
  char *domain = issuer_of (id);
  news_draft_offer (&record->source, g_strdup (domain));
  if (domain != NULL)
    news_text_replace (&record->issuer, domain);
  news_wire_link (record, id);
}

void
news_wire_set_urgency (NewsRecord *record, const char *urgency)
{
  gint64 number = g_ascii_strtoll (urgency ?: "", NULL, 10);
  if (record->urgency == 0 && number >= 1 && number <= 9)
    record->urgency = (int) number;
}

void
news_wire_set_revision (NewsRecord *record, const char *number, const char *time)
{
  /* Some agencies count from 0, which in a record means no number. */
  if (number != NULL
      && g_ascii_string_to_signed (number, 10, 0, G_MAXINT64, &record->revision, NULL))
    record->revision = record->revision ?: -1;
  NewsDate made;
  if (time != NULL && news_date_parse (time, NULL, &made, NULL))
    record->revised = made;
}

const char *
news_wire_code (const char *qualified)
{
  const char *code = qualified;
  for (const char *at = qualified; at != NULL && *at != '\0'; at++)
    if (*at == ':' || *at == '/')
      code = at + 1;
  return code;
}

gint64
news_wire_time (const NewsRecord *record, const char *time, int default_offset)
{
  NewsDate date;
  if (time == NULL || !news_date_parse (time, NULL, &date, NULL) || date.day == 0)
    return 0;
  date.has_time = TRUE; /* a bare day begins at midnight */
  if (!date.has_zone)
    date.utc_offset = record->date.has_zone ? record->date.utc_offset : default_offset;
  date.has_zone = TRUE;
  return news_date_to_unix (&date) ?: -1;
}

static void
hold_until_released (NewsRecord *record, NewsEmbargoKind kind)
{
  record->embargo = NEWS_EMBARGO_INDEFINITE;
  record->embargo_kind = kind;
  news_texts_add (&record->notes, "held until the agency releases it");
}

void
news_wire_set_embargo (NewsRecord *record, const char *time)
{
  record->embargo = news_wire_time (record, time, NEWS_LAST_ZONE);
  if (record->embargo == 0)
    hold_until_released (record, NEWS_EMBARGO_UNREADABLE);
}

NewsWireStatus
news_wire_status (const char *status)
{
  static const struct
  {
    const char *start;
    NewsWireStatus status;
  } words[] = {
    { "cancel", NEWS_WIRE_CANCELED },    { "kill", NEWS_WIRE_CANCELED },
    { "withdraw", NEWS_WIRE_CANCELED },  { "recall", NEWS_WIRE_CANCELED },
    { "unpublish", NEWS_WIRE_CANCELED }, { "withh", NEWS_WIRE_WITHHELD },
    { "embargo", NEWS_WIRE_EMBARGOED },
  };
  g_autofree char *code = g_strstrip (g_ascii_strdown (news_wire_code (status) ?: "", -1));
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_str_has_prefix (code, words[i].start))
      return words[i].status;
  return NEWS_WIRE_USABLE;
}

void
news_wire_set_status (NewsRecord *record, const char *status)
{
  NewsWireStatus meaning = news_wire_status (status);
  if (meaning == NEWS_WIRE_CANCELED)
    record->killed = TRUE;
  else if (meaning == NEWS_WIRE_WITHHELD)
    hold_until_released (record, NEWS_EMBARGO_STATED);
  else if (meaning == NEWS_WIRE_EMBARGOED && record->embargo == 0)
    hold_until_released (record, NEWS_EMBARGO_UNREADABLE);
}

void
news_wire_copy_state (NewsRecord *record, const NewsRecord *from)
{
  news_text_replace (&record->format, g_strdup (from->format));
  if (from->id != NULL)
    news_text_replace (&record->id, g_strdup (from->id));
  if (from->issuer != NULL && !news_record_is_upload (record))
    news_text_replace (&record->issuer, g_strdup (from->issuer));
  record->revision = from->revision;
  record->revised = from->revised;
  record->form = from->form;
  record->killed = from->killed;
  record->withdraws_at = from->withdraws_at;
  record->embargo = from->embargo;
  record->embargo_kind = from->embargo_kind;
}

void
news_wire_add_place (NewsRecord *record, const char *country, const char *region, const char *city)
{
  const char *levels[] = { country, region, city };
  g_autoptr (GString) path = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (levels); i++)
    if (levels[i] != NULL)
      g_string_append_printf (path, "%s%s", path->len > 0 ? "/" : "", levels[i]);
  news_texts_add (&record->places, path->str);
}

static guint
find_topic (const char *subject, gsize length)
{
  for (guint i = 1; i < G_N_ELEMENTS (topics); i++)
    if (news_is_listed (subject, length, topics[i].subjects))
      return i;
  return 0;
}

void
news_wire_vote (NewsBallot *ballot, const char *subject)
{
  G_STATIC_ASSERT (G_N_ELEMENTS (topics) <= G_N_ELEMENTS (ballot->votes));
  const char *code = news_wire_code (subject) ?: "";
  gsize digits = strspn (code, "0123456789");
  guint topic = 0;
  /* An IPTC code is two digits of subject, three of matter and three of detail. */
  if (digits == 8 && code[8] == '\0')
    topic = find_topic (code, 8) ?: find_topic (code, 5) ?: find_topic (code, 2);
  else if (digits == 0)
    topic = find_topic (code, strlen (code));
  if (topic != 0 && ballot->votes[topic] < G_MAXUINT8
      && ++ballot->votes[topic] > ballot->votes[ballot->leader])
    ballot->leader = topic;
}

void
news_wire_elect (NewsRecord *record, const NewsBallot *ballot)
{
  news_draft_offer (&record->category, g_strdup (topics[ballot->leader].category));
}

void
news_wire_note_kind (NewsRecord *record, const char *kind)
{
  static const char *const media[] = { "picture", "photo", "graphic", "audio", "video", NULL };
  g_autofree char *code = g_ascii_strdown (news_wire_code (kind) ?: "", -1);
  g_autofree char *note = g_strdup_printf ("describes a remote %s, which was not fetched", code);
  if (g_strv_contains (media, code))
    news_texts_add (&record->notes, note);
}
