/* Tells what an input is by its content. */
#pragma once

#include <glib.h>

#define NEWS_HEAD_SIZE 4096

typedef struct
{
  /* libmagic's, but for text one of text/html, text/xml, application/json and text/plain. */
  char mime_type[128];
  /* How a text begins, past any mark and space: UTF-16 is decoded, other encodings are not. */
  char head[NEWS_HEAD_SIZE + 1];
  gboolean is_text;
} NewsSniff;

gboolean news_sniff (const void *data, gsize size, NewsSniff *sniff, GError **error);
