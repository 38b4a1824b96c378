/* tree.split: YYYY/MM/ and undated/ in place of the items of a directory that could grow without
 * bound. A period's number is its date tag. */

#include "fs-layout/views.h"

static const NewsDirKind year_kind, month_kind;

gboolean
news_tree_is_split (NewsStore *store)
{
  return news_settings_is_on (news_store_settings (store), "tree.split");
}

gboolean
news_dir_is_split (NewsStore *store, const NewsDir *dir)
{
  return dir->kind->splits && news_tree_is_split (store);
}

static NewsSet *
select_period (NewsStore *store, NewsDir *dir, GError **error)
{
  const NewsSet *held = news_dir_held_items (store, dir->parent, error);
  NewsSet *items = held != NULL ? news_tag_items (store, dir->number, error) : NULL;
  if (items != NULL)
    roaring_bitmap_and_inplace (items, held);
  return items;
}

static char *
correct_as_parent (const NewsDir *dir)
{
  return dir->parent->kind->correction != NULL ? dir->parent->kind->correction (dir->parent) : NULL;
}

static NewsDir *
period_new (NewsDir *parent, const char *name, gint64 tag)
{
  gboolean is_year = parent->kind != &year_kind && g_ascii_isdigit (*name);
  return news_dir_new_numbered (parent, is_year ? &year_kind : &month_kind, name, tag);
}

gboolean
news_periods_lookup (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
                     GError **error)
{
  if (!news_dir_is_split (store, dir))
    return TRUE;
  g_autofree char *key =
      dir->kind == &year_kind ? g_strjoin ("/", dir->name, name, NULL) : g_strdup (name);
  gint64 tag = news_tag_find (store, NEWS_FACET_DATE, key);
  return tag == 0 || news_dir_offer_if_filled (store, period_new (dir, name, tag), node, error);
}

gboolean
news_periods_list (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error)
{
  const NewsSet *held = news_dir_held_items (store, dir, error);
  if (held == NULL)
    return FALSE;
  g_autoptr (GPtrArray) tags = news_tags_list (
      store, NEWS_FACET_DATE, dir->kind == &year_kind ? dir->number : 0, held,
      (gint64) (MAX (listing->after, NEWS_KEY_PERIODS) - NEWS_KEY_PERIODS), 0, error);
  for (guint i = 0; tags != NULL && i < tags->len; i++)
    {
      const NewsTag *tag = tags->pdata[i];
      news_listing_add_dir (listing, NEWS_KEY_PERIODS + tag->tag,
                            period_new (dir, tag->name, tag->tag));
    }
  return tags != NULL;
}

static const NewsDirKind year_kind = {
  .select = select_period,
  .hold = news_dir_holds_all,
  .splits = TRUE,
  .correction = correct_as_parent,
};

static const NewsDirKind month_kind = {
  .select = select_period,
  .hold = news_dir_holds_all,
  .correction = correct_as_parent,
};
