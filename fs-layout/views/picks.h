/* The short lists that are picked when they are asked for: views, commands and `view=` alike. */
#pragma once

#include "catalogue/items.h"

typedef struct
{
  const char *name;
  /* Returns: (transfer full): items (gint64) of @within (NULL: all), the best first. */
  GArray *(*pick) (NewsStore *store, const char *user, const NewsSet *within, guint limit,
                   GError **error);
  guint count; /* the usual limit */
} NewsPick;

enum
{
  NEWS_PICK_HEADLINES,
  NEWS_PICK_PICTURES,
  NEWS_PICK_FOR_YOU,
  NEWS_N_PICKS
};

extern const NewsPick news_picks[NEWS_N_PICKS];

/* Returns: (nullable) */
const NewsPick *news_pick_named (const char *name);
