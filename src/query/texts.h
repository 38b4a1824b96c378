/* The texts in which a query looks for an item's words: the one shown, then those of its copies. */
#pragma once

#include "catalogue/items.h"
#include "query/pattern.h"

/* Loads stories as they are asked for. Set the first two fields. */
typedef struct
{
  NewsStore *store;
  gint64 item;
  GPtrArray *records;
  GArray *copies;  /* their versions */
  GArray *scanned; /* NewsScannedText, for each part of each record */
  GError *error;
} NewsItemTexts;

void news_item_texts_clear (NewsItemTexts *texts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsItemTexts, news_item_texts_clear)

/* Borrowed. Ask for 0, 1, 2… in turn, until it gives NULL, with or without `error` set. */
const NewsRecord *news_item_texts_get (NewsItemTexts *texts, guint number);

typedef enum
{
  NEWS_TEXT_TITLE,
  NEWS_TEXT_ABSTRACT,
  NEWS_TEXT_BODY,
  NEWS_N_TEXT_PARTS
} NewsTextPart;

/* Looks in a part of a story that has been got. */
gboolean news_item_texts_have (NewsItemTexts *texts, guint number, NewsTextPart part,
                               const NewsPattern *pattern);
