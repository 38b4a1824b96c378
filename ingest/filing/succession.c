/* Which version an item shows: only a later one from the same maker, or the full text of a trimmed
 * story, takes the place of the first. */

#include "ingest/filing/desk.h"
#include "store/accounts.h"

/* A body shorter than this share of the one shown is a trimmed version, and no correction. */
#define TRIMMED_BELOW 0.85

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static gboolean
is_from_reader (const NewsStory *story)
{
  return story->issuer != NULL && g_str_has_prefix (story->issuer, NEWS_UPLOADS_FOLDER "/");
}

gboolean
news_confine_to_uploader (NewsStore *store, NewsStory *story)
{
  if (story->name == NULL || !g_str_has_prefix (story->name, NEWS_UPLOADS_FOLDER "/"))
    return FALSE;
  const char *start = story->name + strlen (NEWS_UPLOADS_FOLDER "/");
  g_autofree char *name = g_strndup (start, strcspn (start, "/"));
  g_autoptr (NewsAccount) account = news_account_find (store, name, NULL);
  if (account == NULL || account->role >= NEWS_ACCESS_EDITOR)
    return FALSE;
  news_text_replace (&story->issuer, g_strconcat (NEWS_UPLOADS_FOLDER "/", name, NULL));
  return TRUE;
}

gboolean
news_same_maker (const NewsStory *a, const NewsStory *b)
{
  if (a->issuer != NULL && b->issuer != NULL)
    return g_ascii_strcasecmp (a->issuer, b->issuer) == 0;
  if (a->source == NULL || b->source == NULL)
    return news_story_maker (a) == news_story_maker (b);
  return g_ascii_strcasecmp (a->source, b->source) == 0;
}

/* Each gives 0 when the stories do not tell which is the later. */
static int
compare_revisions (const NewsStory *a, const NewsStory *b)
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
body_size (const NewsStory *story)
{
  return story->body != NULL ? strlen (story->body) : 0;
}

static gboolean
has_other_text (const NewsStory *story, const NewsStory *shown)
{
  return g_strcmp0 (story->body, shown->body) != 0 || g_strcmp0 (story->title, shown->title) != 0;
}

static gboolean
loses_text (const NewsStory *story, const NewsStory *shown)
{
  return body_size (story) < TRIMMED_BELOW * body_size (shown)
         || (story->title == NULL && shown->title != NULL);
}

gboolean
news_succeeds (const NewsStory *story, const NewsStory *shown, NewsKinship kinship)
{
  if (is_from_reader (story) && g_strcmp0 (story->issuer, shown->issuer) != 0)
    return FALSE;
  int order = compare_revisions (story, shown);
  if (story->killed)
    return order >= 0;
  if (order == 0)
    order = compare_dates (&story->found.date, &shown->found.date);

  /* A kill may overtake its story, so the order of arrival cannot undo one. */
  if (shown->killed)
    return order > 0;
  if (kinship == NEWS_KIN_SAME_ID)
    return order >= 0;

  gint64 pixels = (gint64) story->width * story->height;
  gint64 shown_pixels = (gint64) shown->width * shown->height;
  if (loses_text (story, shown) || pixels < shown_pixels)
    return FALSE;
  return kinship == NEWS_KIN_FULLER || pixels > shown_pixels
         || (order >= 0 && news_same_maker (story, shown) && has_other_text (story, shown));
}
