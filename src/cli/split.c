#include "cli/command.h"
#include "cli/show.h"
#include "ingest/pipeline/split-item.h"

#include <stdio.h>

gboolean
news_command_split (NewsCall *call, GError **error)
{
  if (!news_call_parse (call, NULL, "ID",
                        "Replace an item by the stories under its headings, and print their ids.\n"
                        "Its bookmarks go to the first of them, and its own id ends.",
                        1, 1, error)
      || news_call_store (call, error) == NULL)
    return FALSE;
  gint64 item = news_item_from_operand (call->store, call->args[0], error);
  g_autoptr (GArray) made = g_array_new (FALSE, FALSE, sizeof (gint64));
  if (item == 0 || !news_split_item (call->store, item, made, error))
    return FALSE;
  for (guint i = 0; i < made->len; i++)
    puts (news_item_id (call->store, g_array_index (made, gint64, i)).text);
  return TRUE;
}
