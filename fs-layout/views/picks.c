/* headlines, hot-pictures and for-you: short lists that are picked when they are asked for.
 * Appended to another view, each picks among that view's items. */

#include "fs-layout/views.h"
#include "users/habits.h"
#include "users/leading.h"

typedef GArray *(*Ranking) (NewsStore *store, const NewsSet *within, guint limit, GError **error);

static NewsSet *
pick (NewsStore *store, NewsDir *dir, Ranking rank, guint limit, GError **error)
{
  const NewsSet *within;
  return news_dir_within (store, dir, &within, error)
             ? news_set_take_numbers (rank (store, within, limit, error))
             : NULL;
}

static NewsSet *
select_headlines (NewsStore *store, NewsDir *dir, GError **error)
{
  return pick (store, dir, news_headlines, NEWS_HEADLINE_COUNT, error);
}

static NewsSet *
select_pictures (NewsStore *store, NewsDir *dir, GError **error)
{
  return pick (store, dir, news_hot_pictures, NEWS_HOT_PICTURE_COUNT, error);
}

static NewsSet *
select_suggestions (NewsStore *store, NewsDir *dir, GError **error)
{
  return pick (store, dir, news_for_local_user, NEWS_FOR_YOU_COUNT, error);
}

/* full/ has the same names as the thumbnails. It is not listed, so that a viewer or a copy of the
 * directory meets each picture once. */
static gboolean
lookup_full (NewsStore *store G_GNUC_UNUSED, NewsDir *dir, const char *name, NewsNode *node,
             GError **error G_GNUC_UNUSED)
{
  static const NewsDirKind kind = { .hold = news_dir_holds_all };
  if (g_str_equal (name, "full"))
    {
      *node = news_node_for_dir (news_dir_new (dir, &kind, name));
      node->dir->quality = NEWS_QUALITY_BEST;
    }
  return TRUE;
}

static const NewsDirKind headlines = { .select = select_headlines, .hold = news_dir_holds_all };
static const NewsDirKind suggestions = { .select = select_suggestions, .hold = news_dir_holds_all };
static const NewsDirKind pictures = { .select = select_pictures,
                                      .hold = news_dir_holds_all,
                                      .lookup = lookup_full };

const NewsView news_view_headlines = { "headlines", &headlines, NEWS_NEVER_KEPT, .narrows = TRUE };
const NewsView news_view_hot_pictures = { "hot-pictures", &pictures, NEWS_NEVER_KEPT,
                                          .narrows = TRUE, .lists_lesser = TRUE };
const NewsView news_view_for_you = { "for-you", &suggestions, NEWS_NEVER_KEPT, .narrows = TRUE,
                                     .is_private = TRUE };
