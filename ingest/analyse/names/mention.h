/* Finding names in text. Each finder's cost is linear in the text. */
#pragma once

#include <glib.h>

typedef enum
{
  NEWS_MENTION_PERSON,
  NEWS_MENTION_PLACE,
  NEWS_MENTION_HINT, /* points to a place without naming it: "French", 北京大学 */
} NewsMentionKind;

typedef struct
{
  const char *text; /* within the text searched */
  guint32 length;
  NewsMentionKind kind;
  guint64 hash;       /* of the name to look up: that of "Gaza" for "North Gaza" */
  guint64 with_title; /* of the name with the title beside it, "Pope Francis"; or 0 */
  gboolean sure;      /* more than its spelling speaks for it */
  gboolean credit;    /* a byline or a dateline */
} NewsMention;

/* Both append to @mentions. @own: (nullable): the user's aliases, by pointer to hash. */
void news_find_english_names (const char *text, GHashTable *own, GArray *mentions);
void news_find_chinese_names (const char *text, GHashTable *own, GArray *mentions);
