/* What an input is likely to be and to cost, by its name and size alone: the catalogue node does
 * not parse it. A wrong guess costs balance, and changes no result. */
#pragma once

#include "ingest/pipeline/cluster/slicing.h"

typedef enum
{
  NEWS_KIND_UNKNOWN, /* among them archives and files of rows */
  NEWS_KIND_TEXT,
  NEWS_KIND_DOCUMENT,
  NEWS_KIND_IMAGE,
  NEWS_KIND_AUDIO,
  NEWS_KIND_VIDEO,
  NEWS_N_KINDS
} NewsKind;

NewsKind news_kind_of_name (const char *name);

static inline gboolean
news_kind_is_slow (NewsKind kind)
{
  return kind == NEWS_KIND_AUDIO || kind == NEWS_KIND_VIDEO;
}

/* Fills in @piece for one record. @key is the setting queue.key; @url may be NULL. */
void news_estimate (NewsPiece *piece, NewsKind kind, guint64 size, const char *name,
                    const char *url, const char *key);
