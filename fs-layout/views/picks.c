/* headlines, hot-pictures and for-you: short lists that are picked when they are asked for.
 * Appended to another view, each picks among that view's items. */

#include "fs-layout/views/picks.h"
#include "fs-layout/views.h"
#include "users/habits.h"
#include "users/leading.h"
#include "users/users.h"

static GArray *
headlines (NewsStore *store, const char *user G_GNUC_UNUSED, const NewsSet *within, guint limit,
           GError **error)
{
  return news_headlines (store, within, limit, error);
}

static GArray *
hot_pictures (NewsStore *store, const char *user G_GNUC_UNUSED, const NewsSet *within, guint limit,
              GError **error)
{
  return news_hot_pictures (store, within, limit, error);
}

const NewsPick news_picks[NEWS_N_PICKS] = {
  [NEWS_PICK_HEADLINES] = { "headlines", headlines, NEWS_HEADLINE_COUNT },
  [NEWS_PICK_PICTURES] = { "hot-pictures", hot_pictures, NEWS_HOT_PICTURE_COUNT },
  [NEWS_PICK_FOR_YOU] = { "for-you", news_for_you, NEWS_FOR_YOU_COUNT },
};

const NewsPick *
news_pick_named (const char *name)
{
  for (gsize i = 0; i < NEWS_N_PICKS; i++)
    if (g_str_equal (news_picks[i].name, name))
      return &news_picks[i];
  return NULL;
}

static NewsSet *
select_pick (NewsStore *store, NewsDir *dir, GError **error)
{
  const NewsPick *pick = news_pick_named (dir->view->name);
  const NewsSet *within;
  return news_dir_within (store, dir, &within, error) ? news_set_take_numbers (
             pick->pick (store, news_local_user (store), within, pick->count, error))
                                                      : NULL;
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

static const NewsDirKind picked = { .select = select_pick, .hold = news_dir_holds_all };
static const NewsDirKind pictures = { .select = select_pick,
                                      .hold = news_dir_holds_all,
                                      .lookup = lookup_full };

const NewsView news_view_headlines = { "headlines", &picked, NEWS_NEVER_KEPT, .narrows = TRUE };
const NewsView news_view_hot_pictures = { "hot-pictures", &pictures, NEWS_NEVER_KEPT,
                                          .narrows = TRUE, .lists_lesser = TRUE };
const NewsView news_view_for_you = { "for-you", &picked, NEWS_NEVER_KEPT, .narrows = TRUE,
                                     .is_private = TRUE };
