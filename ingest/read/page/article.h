/* What choosing the article (article.c) hands to taking its text (body.c). */
#pragma once

#include "ingest/read/page/places.h"

typedef struct
{
  guint element;   /* holds the most of it */
  guint scope;     /* the element that it does not leave */
  guint end_block; /* it does not go past this */
} PageArticle;

PageArticle page_choose_article (const PagePlaces *places);
