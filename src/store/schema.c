#include "store/schema.h"

#include "base/embedded.h"

NEWS_EMBEDDED (items_sql);
NEWS_EMBEDDED (index_sql);

const char *const news_schema[] = {
  news_embedded_items_sql,
  news_embedded_index_sql,
  NULL,
};
