/* The files of the inbox and the rejected folder that the kernel knows, as a tree of names, so that
 * renaming a folder moves all below it. Numbers are never used twice. Not thread-safe. */
#pragma once

#include "fuse/daemon.h"

typedef struct NewsName NewsName;
struct NewsName
{
  fuse_ino_t ino;
  NewsName *parent; /* NULL for a top, and for a name that is gone */
  char *name;
  NewsNodeKind top;   /* NEWS_NODE_INBOX or NEWS_NODE_REJECTED */
  ino_t real_ino;     /* to notice another file under the same name */
  guint64 references; /* the kernel's */
  guint children;
  GSList *handles; /* its open files */
};

typedef struct NewsNameTree NewsNameTree;

NewsNameTree *news_name_tree_new (void);
void news_name_tree_free (NewsNameTree *names);

void news_name_tree_each (NewsNameTree *names, void (*func) (NewsName *, gpointer), gpointer data);

NewsName *news_name_top (NewsNameTree *names, NewsNodeKind top);
NewsName *news_name_find (NewsNameTree *names, fuse_ino_t ino);
NewsName *news_name_find_child (NewsNameTree *names, NewsName *parent, const char *name);
NewsName *news_name_add (NewsNameTree *names, NewsName *parent, const char *name, ino_t real_ino);
void news_name_move (NewsNameTree *names, NewsName *moved, NewsName *parent, const char *name);

/* Takes it out of the tree. It lasts only while it is open or has children. */
void news_name_remove (NewsNameTree *names, NewsName *removed);

/* Frees it if nothing needs it any more. */
void news_name_collect (NewsNameTree *names, NewsName *name);

/* Returns: (transfer full) (nullable): the path from its top ("." for that), with @child (nullable)
 * appended; NULL if it is gone. */
char *news_name_path (const NewsName *name, const char *child);
