/* The owner's own line for sh. The news reaches it only on stdin, and never as part of that line.
 */

#include "deliver/ways.h"

static char *
ids_of (const NewsDelivery *delivery)
{
  GString *ids = g_string_new (NULL);
  NEWS_SET_EACH (each, delivery->items)
    {
      NewsId id = news_item_id (delivery->store, each.current_value);
      g_string_append_printf (ids, "%s%s", ids->len > 0 ? " " : "", id.text);
    }
  return g_string_free (ids, FALSE);
}

static gboolean
run (NewsDelivery *delivery, GBytes *text, GError **error)
{
  g_autofree char *ids = ids_of (delivery);
  g_auto (GStrv) environment = g_get_environ ();
  environment =
      g_environ_setenv (environment, "NEWSFS_STORE", news_store_dir (delivery->store), TRUE);
  environment =
      g_environ_setenv (environment, "NEWSFS_SUBSCRIPTION", delivery->subscription->name, TRUE);
  environment = g_environ_setenv (environment, "NEWSFS_DELIVERY", delivery->id, TRUE);
  environment = g_environ_setenv (environment, "NEWSFS_IDS", ids, TRUE);
  return news_run_program ((char *[]){ "/bin/sh", "-c", (char *) delivery->target, NULL },
                           environment, text, error);
}

const NewsCarrier news_carrier_command = { news_delivery_text, run };
