/* The feature string: a fixed-width summary of an item that sorts by date, place, person and event.
 * It is derived, and never a key, since it cuts names short. */
#pragma once

#include "catalogue/items.h"

typedef enum
{
  NEWS_FEATURE_BODY = 1,
  NEWS_FEATURE_ABSTRACT = 2,
} NewsFeatureKind;

/* 64 bytes. Names are GB18030, cut at a whole character and padded with NEWS_FEATURE_END. */
typedef struct
{
  char date[8]; /* yyyymmdd; zeros if undated */
  char place[20];
  char person[10];
  char event[20];
  guint8 kind; /* the abstract bit and the body bit */
  guint8 connector[4];
  guint8 stars_and_check; /* stars << 1, and the bit that makes the number of set bits even */
} NewsFeature;

/* It is no second byte of any GB18030 character. */
#define NEWS_FEATURE_END '#'

NewsFeature news_feature_of (const NewsItem *item, NewsFeatureKind kind);

/* Returns: (transfer full): the four fields in UTF-8, then the two bits, the connector in hex, the
 * stars and the check bit. */
char *news_feature_text (const NewsFeature *feature);

/* Checks the parity, the two bits, the stars and that every name decodes. */
gboolean news_feature_is_sound (const NewsFeature *feature);
