/* The views: the directories at the top of the tree. Each is one file in views/ and one row of the
 * table in views.c, but for those of facets, which follow from the field table. */
#pragma once

#include "fs-layout/dir.h"

struct NewsView
{
  const char *name;
  const NewsDirKind *kind; /* of its top directory */
  guint lifetime;          /* NEWS_UNTIL_CHANGED, NEWS_NEVER_KEPT, or seconds */
  gboolean narrows;        /* it may be appended to any other view */
  gboolean is_unlisted;
  gboolean is_private;   /* other users of a shared tree may not enter it */
  gboolean lists_lesser; /* its directories start with NEWS_QUALITY_LESSER */

  /* It lists an item's file once for each of its most exact tags of this facet, plus what
   * count_links gives. That is asked for every file listed, so it must cost next to nothing. */
  NewsFacet facet;
  guint (*count_links) (NewsStore *store, const NewsEntry *entry);
};

/* For a facet that has `views` in the field table. Made once, and never freed. */
NewsView news_view_of_facet (NewsFacet facet);

NewsDir *news_root_new (void);

guint news_views_count_links (NewsStore *store, const NewsEntry *entry);

/* Returns: (transfer full): the name of the directory for a value, such as a source. One that would
 * be taken for a view or a digest gets a trailing "_"; one that must be cut ends in "~@number". */
char *news_value_name (const char *value, gint64 number);

/* Returns: (transfer full) (nullable): the value that such a name stands for. */
char *news_name_value (const char *name);

/* What directories answer to besides their own entries, in the manner of a kind's `lookup`. */
gboolean news_views_lookup (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
                            GError **error);
gboolean news_digests_lookup (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
                              GError **error);
gboolean news_periods_lookup (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
                              GError **error);

/* tree.split: whether it is on, and whether @dir lists years in place of its items. */
gboolean news_tree_is_split (NewsStore *store);
gboolean news_dir_is_split (NewsStore *store, const NewsDir *dir);
gboolean news_periods_list (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error);
