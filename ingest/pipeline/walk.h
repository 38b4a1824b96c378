/* Walks the files below a folder in order of name, so that results are repeatable. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

/* @path is relative to the top. Either @status is that of something other than a folder, or @error
 * says why @path cannot be looked at. */
typedef void (*NewsWalkFunc) (const char *path, const struct stat *status, const GError *error,
                              gpointer data);

typedef struct
{
  const char *top;
  gboolean follows_links; /* each folder is still walked only once */
  const char *left_out;   /* nullable: a folder */
  NewsWalkFunc func;
  gpointer data;
} NewsWalk;

/* @start is a file or folder relative to the top, or "" for all of it. */
void news_walk (const NewsWalk *walk, const char *start);
