/* English text as words and marks. A listed phrase, such as "New York", is one word. */
#pragma once

#include <glib.h>

typedef enum
{
  NEWS_SHAPE_MARK, /* punctuation, or the end of a line */
  NEWS_SHAPE_NUMBER,
  NEWS_SHAPE_LOWER,
  NEWS_SHAPE_CAPITAL, /* this and the next two can be part of a name */
  NEWS_SHAPE_UPPER,
  NEWS_SHAPE_INITIAL,
} NewsWordShape;

typedef struct
{
  const char *text;
  guint64 hash;
  guint32 traits; /* known for capitalised words and those near them */
  guint16 length;
  guint8 shape;
  char mark;           /* in ASCII: any dash is '-', any quotation mark '"' */
  guint opens : 1;     /* a sentence */
  guint owns : 1;      /* 's follows */
  guint phrase : 1;    /* of several words */
  guint headline : 1;  /* in a line that capitalises every word */
  guint described : 1; /* the traits are set */
} NewsEnglishToken;

/* How many line ends stand before and after the text's tokens, so that neighbours always exist. */
#define NEWS_ENGLISH_MARGIN 4

/* Returns: (transfer full): NewsEnglishToken[]. @own is as in mention.h. */
GArray *news_english_tokens (const char *text, GHashTable *own);
