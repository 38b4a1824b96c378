/* by-stars and by-type, whose directories exist whether or not they hold an item. */

#include "fs-layout/views.h"

static NewsDir *
fixed_dir_new (NewsStore *store, NewsDir *top, const NewsDirKind *kind, const char *key)
{
  gint64 tag = news_tag_find (store, top->view->facet, key);
  return news_dir_new_scoped (top, kind, key,
                              (NewsScope){ tag != 0 ? NEWS_SCOPE_TAG : NEWS_SCOPE_ANY, tag });
}

static NewsSet *
select_by_name (NewsStore *store, NewsDir *dir, GError **error)
{
  gint64 tag = news_tag_find (store, dir->view->facet, dir->name);
  return tag != 0 ? news_tag_items (store, tag, error) : roaring_bitmap_create ();
}

static char *
correct_stars (const NewsDir *dir)
{
  return g_strconcat ("stars=", dir->name, NULL);
}

static gboolean
fill_stars (NewsStore *store, NewsDir *top, GArray *entries, GError **error G_GNUC_UNUSED)
{
  static const NewsDirKind kind = {
    .select = select_by_name,
    .hold = news_dir_holds_all,
    .splits = TRUE,
    .correction = correct_stars,
  };
  for (char name[] = "1"; name[0] <= '5'; name[0]++)
    news_entries_add (entries, name, news_node_for_dir (fixed_dir_new (store, top, &kind, name)));
  return TRUE;
}

static gboolean
fill_qualities (NewsStore *store G_GNUC_UNUSED, NewsDir *dir, GArray *entries,
                GError **error G_GNUC_UNUSED)
{
  static const NewsDirKind kind = { .hold = news_dir_holds_all, .splits = TRUE };
  static const char *const names[NEWS_N_TYPES][NEWS_N_QUALITIES] = {
    [NEWS_TYPE_TEXT] = { "full", "abstract" },
    [NEWS_TYPE_IMAGE] = { "full", "thumbnail" },
    [NEWS_TYPE_AUDIO] = { "high", "normal" },
    [NEWS_TYPE_VIDEO] = { "hd", "normal" },
  };
  for (NewsQuality quality = 0; quality < NEWS_N_QUALITIES; quality++)
    {
      NewsDir *child = news_dir_new (dir, &kind, names[dir->number][quality]);
      child->quality = quality;
      news_entries_add (entries, child->name, news_node_for_dir (child));
    }
  return TRUE;
}

static gboolean
fill_types (NewsStore *store, NewsDir *top, GArray *entries, GError **error G_GNUC_UNUSED)
{
  static const NewsDirKind kind = { .select = select_by_name, .fill = fill_qualities };
  for (NewsType type = 0; type < NEWS_N_TYPES; type++)
    {
      NewsDir *dir = fixed_dir_new (store, top, &kind, news_type_name (type));
      dir->number = type;
      news_entries_add (entries, dir->name, news_node_for_dir (dir));
    }
  return TRUE;
}

static const NewsDirKind stars_kind = { .fill = fill_stars };
static const NewsDirKind types_kind = { .fill = fill_types };

const NewsView news_view_by_stars = { "by-stars", &stars_kind, NEWS_UNTIL_CHANGED, .narrows = TRUE,
                                      .facet = NEWS_FACET_STARS };
const NewsView news_view_by_type = { "by-type", &types_kind, NEWS_UNTIL_CHANGED, .narrows = TRUE,
                                     .facet = NEWS_FACET_TYPE };
