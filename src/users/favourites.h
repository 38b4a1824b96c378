/* A user's bookmarks and saved keywords. A hidden item's bookmark is out of sight until the item
 * is back. Each change is a transaction of its own; removing what is not there is
 * NEWS_ERROR_NOT_FOUND. */
#pragma once

#include "catalogue/items.h"

typedef struct
{
  gint64 item;
  gint64 at;
  char *name;   /* in favourites/; NULL is the item's own */
  char *target; /* of a symbolic link, or NULL */
  gint64 favourite;
} NewsFavourite;

/* Does nothing if the item is a favourite already. */
gboolean news_favourite_add (NewsStore *store, const char *user, gint64 item, GError **error);

/* An item may have several of these. @name and @target are as in NewsFavourite. */
gboolean news_favourite_add_named (NewsStore *store, const char *user, gint64 item,
                                   const char *name, const char *target, GError **error);

/* Removes all of an item's bookmarks; and only the one with this @name (nullable). */
gboolean news_favourite_remove (NewsStore *store, const char *user, gint64 item, GError **error);
gboolean news_favourite_remove_named (NewsStore *store, const char *user, gint64 item,
                                      const char *name, GError **error);

/* Returns: (transfer full): NewsFavourites, the latest first. */
GPtrArray *news_favourites_list (NewsStore *store, const char *user, GError **error);

/* Returns: (transfer full): their items (gint64), each once, the latest first. */
GArray *news_favourite_items (NewsStore *store, const char *user, GError **error);

typedef struct
{
  gint64 keyword;
  char *query;
} NewsKeyword;

/* A keyword is any query. Saving it again does nothing. */
gboolean news_keyword_add (NewsStore *store, const char *user, const char *query, GError **error);
gboolean news_keyword_remove (NewsStore *store, const char *user, const char *query,
                              GError **error);

/* Returns: (transfer full): NewsKeywords, in the order of their saving. */
GPtrArray *news_keywords_list (NewsStore *store, const char *user, GError **error);
