#include "cli/command.h"
#include "cli/show.h"
#include "ingest/pipeline/split-item.h"

static gboolean
split (NewsCall *call, GError **error)
{
  gint64 item = news_item_from_operand (call->store, call->args[0], error);
  g_autoptr (GArray) made = g_array_new (FALSE, FALSE, sizeof (gint64));
  if (item == 0 || !news_split_item (call->store, item, made, error))
    return FALSE;
  news_print_ids (call->store, made);
  return TRUE;
}

NEWS_COMMAND (split, split, "ID", 1, 1,
              "Replace an item by the stories under its headings, and print their ids.\n"
              "Its bookmarks go to the first of them, and its own id ends.");
