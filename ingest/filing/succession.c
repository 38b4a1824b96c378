/* Which version an item shows: only a later one from the same maker, or the full text of a trimmed
 * story, takes the place of the first. */

#include "ingest/filing/filer-private.h"
#include "users/accounts.h"

/* A body shorter than this share of the one shown is a trimmed version, and no correction. */
#define TRIMMED_BELOW 0.85

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static gboolean
is_from_reader (const NewsRecord *record)
{
  return record->issuer != NULL && g_str_has_prefix (record->issuer, NEWS_UPLOADS_FOLDER "/");
}

gboolean
news_confine_to_uploader (NewsStore *store, NewsRecord *record)
{
  if (record->name == NULL || !g_str_has_prefix (record->name, NEWS_UPLOADS_FOLDER "/"))
    return FALSE;
  const char *start = record->name + strlen (NEWS_UPLOADS_FOLDER "/");
  g_autofree char *name = g_strndup (start, strcspn (start, "/"));
  g_autoptr (NewsAccount) account = news_account_find (store, name, NULL);
  if (account == NULL || account->role >= NEWS_ACCESS_EDITOR)
    return FALSE;
  news_text_replace (&record->issuer, g_strconcat (NEWS_UPLOADS_FOLDER "/", name, NULL));
  return TRUE;
}

gboolean
news_same_maker (const NewsRecord *a, const NewsRecord *b)
{
  if (a->issuer != NULL && b->issuer != NULL)
    return g_ascii_strcasecmp (a->issuer, b->issuer) == 0;
  if (a->source == NULL || b->source == NULL)
    return news_record_maker (a) == news_record_maker (b);
  return g_ascii_strcasecmp (a->source, b->source) == 0;
}

/* Each gives 0 when the stories do not tell which is the later. */
static int
compare_revisions (const NewsRecord *a, const NewsRecord *b)
{
  /* Each story counts its own versions. */
  gboolean share_a_count = g_strcmp0 (a->id, b->id) == 0 && a->revision > 0 && b->revision > 0;
  return share_a_count ? COMPARE (a->revision, b->revision) : 0;
}

static int
compare_dates (const NewsDate *a, const NewsDate *b)
{
  if (a->day == 0 || b->day == 0)
    return 0;
  if (a->has_time && b->has_time && a->has_zone == b->has_zone)
    return COMPARE (news_date_to_unix (a), news_date_to_unix (b));
  return COMPARE (a->day, b->day);
}

static gsize
body_size (const NewsRecord *record)
{
  return record->body != NULL ? strlen (record->body) : 0;
}

static gboolean
has_other_text (const NewsRecord *record, const NewsRecord *shown)
{
  return g_strcmp0 (record->body, shown->body) != 0 || g_strcmp0 (record->title, shown->title) != 0;
}

static gboolean
loses_text (const NewsRecord *record, const NewsRecord *shown)
{
  return body_size (record) < TRIMMED_BELOW * body_size (shown)
         || (record->title == NULL && shown->title != NULL);
}

gboolean
news_succeeds (const NewsRecord *record, const NewsRecord *shown, NewsKinship kinship)
{
  if (is_from_reader (record) && g_strcmp0 (record->issuer, shown->issuer) != 0)
    return FALSE;
  int order = compare_revisions (record, shown);
  if (record->killed)
    return order >= 0;
  if (order == 0)
    order = compare_dates (&record->found.date, &shown->found.date);

  /* A kill may overtake its story, so the order of arrival cannot undo one. */
  if (shown->killed)
    return order > 0;
  if (kinship == NEWS_KIN_SAME_ID)
    return order >= 0;

  gint64 pixels = (gint64) record->width * record->height;
  gint64 shown_pixels = (gint64) shown->width * shown->height;
  if (loses_text (record, shown) || pixels < shown_pixels)
    return FALSE;
  return kinship == NEWS_KIN_FULLER || pixels > shown_pixels
         || (order >= 0 && news_same_maker (record, shown) && has_other_text (record, shown));
}
