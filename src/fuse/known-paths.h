/* The inodes that the kernel has for directories, generated files and links, by number and by the
 * scope of the commits that can change them. Not thread-safe. */
#pragma once

#include "fuse/daemon.h"

typedef struct NewsPath NewsPath;
struct NewsPath
{
  fuse_ino_t ino; /* first, as the table's key */
  NewsPath *parent;
  NewsPath *next_in_scope;
  NewsPath *previous_in_scope;
  guint64 references;  /* the kernel's, and one for each child */
  gint64 changed;      /* its mtime, in microseconds */
  fuse_ino_t moved_to; /* by a rename, or 0 */
  NewsScope scope;
  guint32 listed_at;      /* monotonic seconds, plus one; 0 if the kernel has no listing */
  guint32 doubtful_until; /* likewise: the kernel may have its entry, and it is narrowed */
  guint8 kind;            /* a NewsNodeKind */
  guint8 is_in_scope;
  guint8 is_plain; /* a directory that is open to all, and lasts until it is changed */
  char name[];
};

typedef struct NewsKnownPaths NewsKnownPaths;

NewsKnownPaths *news_known_paths_new (void);
void news_known_paths_free (NewsKnownPaths *known);

NewsPath *news_known_paths_find (NewsKnownPaths *known, fuse_ino_t ino);

/* The number that a path has, or would get. */
fuse_ino_t news_known_paths_number (NewsKnownPaths *known, fuse_ino_t parent, const char *name,
                                    NewsNodeKind kind);

/* Counts one reference of the kernel's. A new path's `changed` is 0. */
NewsPath *news_known_paths_enter (NewsKnownPaths *known, fuse_ino_t parent, const char *name,
                                  NewsNodeKind kind);
void news_known_paths_forget (NewsKnownPaths *known, fuse_ino_t ino, guint64 count);

/* Notes a new directory of an event, of which there are three for each. Past a fixed number,
 * returns the oldest, whose entry should be taken back from the kernel; else NULL. */
const NewsPath *news_known_paths_make_room (NewsKnownPaths *known, const NewsPath *path);

void news_known_paths_join_scope (NewsKnownPaths *known, NewsPath *path, NewsScope scope);
void news_known_paths_leave_scope (NewsKnownPaths *known, NewsPath *path);
NewsPath *news_known_paths_first_in_scope (NewsKnownPaths *known, NewsScope scope);

/* Returns: (transfer container): every NewsPath. */
GList *news_known_paths_all (NewsKnownPaths *known);
