/* Moving whole versions and items about, in a filer's open batch. */
#pragma once

#include "catalogue/items.h"
#include "ingest/filer.h"

/* Takes some of an item's @versions (gint64, oldest first) away to a new item in the trash. */
gboolean news_filer_split_off (NewsFiler *filer, gint64 item, const GArray *versions,
                               const char *reason, GError **error);

/* An item as another store had it. */
typedef struct
{
  GArray *versions;       /* NewsVersion, oldest first; their records are staged */
  guint shown;            /* which of them */
  json_t *corrections;    /* fields to values */
  const char *event_key;  /* the same for all items of its event, and for no other */
  const char *event_name; /* nullable: one that a user or a source gave */
  gboolean event_is_pinned;
} NewsMovedItem;

/* Files it as it was, unless an item from before @first_item has its article: then that one gains
 * what it lacks. The @outcome is NEW, REVISION or UNCHANGED. */
gboolean news_filer_adopt (NewsFiler *filer, const NewsMovedItem *moved, gint64 first_item,
                           NewsFiled *outcome, GError **error);
