/* The texts in which a query looks for an item's words: the one shown, then those of its copies. */
#pragma once

#include "catalogue/items.h"
#include "query/pattern.h"

/* Set the first two fields. Faults stick to the store's handle. */
typedef struct
{
  NewsStore *store;
  gint64 item;
  GPtrArray *records; /* loaded on first use, unless they are given */
  GPtrArray *tokens;  /* an array of NewsTokens or NULL, for each part of each record */
} NewsItemTexts;

void news_item_texts_clear (NewsItemTexts *texts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsItemTexts, news_item_texts_clear)

/* Appends the NewsSpans of @pattern in a part of each record or, for NEWS_TEXT_BODY, in all parts.
 */
void news_item_texts_find (NewsItemTexts *texts, const NewsPattern *pattern, NewsTextPart wanted,
                           GArray *spans);
