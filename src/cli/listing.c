#include "cli/listing.h"

#include "fs-layout/dir.h"
#include "render/csv.h"
#include "render/item-json.h"

#include <sys/stat.h>
#include <unistd.h>

static void
print_item (NewsStore *store, const NewsItem *item, gboolean as_json)
{
  g_autoptr (json_t) object = as_json ? news_item_json (store, item) : NULL;
  g_autofree char *day = news_day_format (item->entry.day);
  if (as_json)
    news_print_json (object);
  else
    news_print ("%s  %-10s  %-5s  %-5.*s  %s\n", item->id.text, day ?: "undated",
                news_type_name (item->entry.type), item->entry.stars, "*****", item->entry.title);
}

gboolean
news_print_items (const NewsCall *call, GArray *items, GError **error)
{
  g_autoptr (GArray) taken = items;
  for (guint i = 0; taken != NULL && i < taken->len; i++)
    {
      GError *failure = NULL;
      g_autoptr (NewsItem) item =
          news_item_load (call->store, g_array_index (taken, gint64, i), &failure);
      if (item != NULL)
        print_item (call->store, item, call->as_json);
      else if (!news_is_only_missing (failure, error))
        return FALSE;
    }
  return taken != NULL;
}

void
news_print_csv_mark (void)
{
  struct stat status;
  if (fstat (STDOUT_FILENO, &status) == 0 && S_ISREG (status.st_mode) && status.st_size == 0)
    fputs (NEWS_CSV_MARK, stdout);
}
