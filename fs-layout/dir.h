/* Directories of the tree, for any front.
 *
 * A NewsDir is a resolved path. Most stand for a set of items: a kind selects some, and whatever
 * stands before the view's name in the path narrows them. Sets are worked out on first use and then
 * kept, so a NewsDir is a snapshot: drop it after a commit. Threads may share one, each with its
 * own store handle. A name that does not exist is NEWS_ERROR_NOT_FOUND. */
#pragma once

#include "fs-layout/node.h"
#include "render/digest.h"

typedef struct NewsView NewsView;

/* A listing goes by ascending keys, so that it can resume after any entry while items arrive.
 * A kind's own entries have keys from 1 to below NEWS_KEY_PERIODS. */
#define NEWS_KEY_PERIODS (G_GUINT64_CONSTANT (1) << 32)
#define NEWS_KEY_ITEMS (G_GUINT64_CONSTANT (2) << 32)

typedef struct NewsListing NewsListing;
struct NewsListing
{
  guint64 after; /* the last key that was taken, at first 0 */
  gboolean is_full;
  /* Borrows @node. Returns FALSE, and leaves it out, if there is no more room. */
  gboolean (*take) (NewsListing *listing, guint64 key, const char *name, const NewsNode *node);
};

/* Offers an entry unless the listing is full or past @key. Takes @node. */
void news_listing_add (NewsListing *listing, guint64 key, const char *name, NewsNode node);
void news_listing_add_dir (NewsListing *listing, guint64 key, NewsDir *dir);

/* Offers the directory that @make gives for each of @numbers, which are its keys, and NULL after an
 * error. @make may give NULL, with no error or with NEWS_ERROR_NOT_FOUND, for one that has gone. */
typedef NewsDir *(*NewsDirMaker) (NewsStore *store, NewsDir *parent, gint64 number, GError **error);
gboolean news_listing_add_dirs (NewsListing *listing, NewsStore *store, NewsDir *parent,
                                const NewsSet *numbers, NewsDirMaker make, GError **error);

/* Takes @failure: drops it and returns TRUE if it is NEWS_ERROR_NOT_FOUND, or else passes it on. An
 * item may have been hidden since its directory's set was worked out. */
gboolean news_is_only_missing (GError *failure, GError **error);

/* Every function may be NULL. */
typedef struct
{
  /* The items at or below the directory, before narrowing. Without it they are the parent's. */
  NewsSet *(*select) (NewsStore *store, NewsDir *dir, GError **error);

  /* The items that it lists as files, before narrowing: news_dir_holds_all, or a part of them. */
  NewsSet *(*hold) (NewsStore *store, NewsDir *dir, GError **error);

  /* Its other entries. A lookup that finds nothing leaves @node alone and returns TRUE. */
  gboolean (*lookup) (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
                      GError **error);
  gboolean (*list) (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error);

  /* In place of those two, for a short list: adds every entry with news_entries_add(). */
  gboolean (*fill) (NewsStore *store, NewsDir *dir, GArray *entries, GError **error);

  /* Forms its digests, in place of news_digest(). */
  GBytes *(*digest) (NewsStore *store, NewsDir *dir, const NewsSet *items,
                     const NewsDigestOptions *options, GError **error);

  gboolean is_plain; /* it stands for no items, so it has no digests and cannot be narrowed */
  gboolean splits;   /* tree.split lists the items that it holds by year and month */

  /* Returns: (transfer full): the "KEY=VALUE" that moving an item into the directory means. */
  char *(*correction) (const NewsDir *dir);

  /* Changes, each in a transaction of its own. A missing one is refused. */
  gboolean (*link) (NewsStore *store, NewsDir *dir, const char *name, gint64 item, GError **error);
  gboolean (*symlink) (NewsStore *store, NewsDir *dir, const char *name, const char *target,
                       GError **error);
  /* Called when a file is made, with no content, and again whenever a writer closes it. */
  gboolean (*write) (NewsStore *store, NewsDir *dir, const char *name, GBytes *content,
                     GError **error);
  gboolean (*make_dir) (NewsStore *store, NewsDir *dir, const char *name, GError **error);
  /* For unlink and rmdir alike. */
  gboolean (*remove) (NewsStore *store, NewsDir *dir, const char *name, GError **error);
} NewsDirKind;

/* Says which commits can change a listing: those that touch an item with this tag or event. */
typedef struct
{
  enum
  {
    NEWS_SCOPE_ANY,
    NEWS_SCOPE_TAG,
    NEWS_SCOPE_EVENT
  } kind;
  guint32 number;
} NewsScope;

/* Lifetimes, in seconds, for which a front may keep a directory's entries. The first is right where
 * an item comes or goes only with an entry in its history, the second anywhere. */
#define NEWS_UNTIL_CHANGED (365 * 24 * 3600)
#define NEWS_NEVER_KEPT 0

struct NewsDir
{
  const NewsDirKind *kind;
  NewsDir *parent;
  char *name;

  /* These start as the parent's. Whoever makes the directory sets them before handing it out. */
  const NewsView *view;
  NewsScope scope;
  guint lifetime;
  NewsQuality quality;
  gint64 number; /* the kind's own: a tag, an event, a month */

  /* Private. */
  NewsDir *base; /* the ancestor that narrows it, or NULL */
  GRecMutex lock;
  GSList *memos; /* under lock */
};

NewsDir *news_dir_new (NewsDir *parent, const NewsDirKind *kind, const char *name);
NewsDir *news_dir_new_numbered (NewsDir *parent, const NewsDirKind *kind, const char *name,
                                gint64 number);

/* A directory for one tag or event, which it has as its number and, unless narrowed, its scope. */
NewsDir *news_dir_new_scoped (NewsDir *parent, const NewsDirKind *kind, const char *name,
                              NewsScope scope);

NewsDir *news_dir_ref (NewsDir *dir);
void news_dir_unref (NewsDir *dir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsDir, news_dir_unref)

/* Whether it lies below a view that was appended to another. */
gboolean news_dir_is_narrowed (const NewsDir *dir);

/* Returns: (transfer full): the path from the top, and the way back there: "../../". */
char *news_dir_path (const NewsDir *dir);
char *news_dir_way_up (const NewsDir *dir);

/* Borrowed: the items at or below the directory, and those that it lists. */
const NewsSet *news_dir_items (NewsStore *store, NewsDir *dir, GError **error);
const NewsSet *news_dir_held_items (NewsStore *store, NewsDir *dir, GError **error);

/* Sets @within to the items that narrow the directory, borrowed, or to NULL if nothing does. */
gboolean news_dir_within (NewsStore *store, NewsDir *dir, const NewsSet **within, GError **error);

NewsSet *news_dir_holds_all (NewsStore *store, NewsDir *dir, GError **error);

/* Borrowed: what @make returns, which runs once for the directory, unless it fails. */
typedef gpointer (*NewsMemoFunc) (NewsStore *store, NewsDir *dir, GError **error);
gpointer news_dir_memo (NewsStore *store, NewsDir *dir, NewsMemoFunc make, GDestroyNotify free,
                        GError **error);
const NewsSet *news_dir_memo_set (NewsStore *store, NewsDir *dir, NewsMemoFunc make,
                                  GError **error);

/* For a kind's `fill`. Takes @node. */
void news_entries_add (GArray *entries, const char *name, NewsNode node);

/* Opening any of the files from @first on is reading @item. */
void news_entries_count_as_reading (GArray *entries, guint first, gint64 item);

/* The same in a list that can lose entries while it is read. Keys ascend, and stay with their
 * entries. */
void news_entries_add_keyed (GArray *entries, guint64 key, const char *name, NewsNode node);

/* For a kind's `lookup`: gives @found, which it takes, as @node unless it stands for no item. */
gboolean news_dir_offer_if_filled (NewsStore *store, NewsDir *found, NewsNode *node,
                                   GError **error);

gboolean news_dir_lookup (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
                          GError **error);
gboolean news_dir_list (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error);

/* Looks up a path from the top, such as "item/k3f9a2/thumbnail.jpg". It follows no link or "..". */
gboolean news_tree_lookup (NewsStore *store, const char *path, NewsNode *node, GError **error);
