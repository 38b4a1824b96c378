/* Files compiled into the program by meson's `embed` generator. */
#pragma once

#include <stddef.h>

/* NEWS_EMBEDDED (items_sql) declares news_embedded_items_sql and news_embedded_items_sql_size. */
#define NEWS_EMBEDDED(name)                                                                        \
  extern const char news_embedded_##name[];                                                        \
  extern const size_t news_embedded_##name##_size
