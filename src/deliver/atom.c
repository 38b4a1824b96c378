/* An Atom file, replaced as a whole. Writing it again is harmless, as entries keep their ids. */

#include "deliver/ways.h"

static GBytes *
pack (const NewsDelivery *delivery, GError **error)
{
  return news_bulletin (delivery->store, delivery->subscription, delivery->items,
                        news_delivery_options (delivery, NEWS_DIGEST_FEED), error);
}

static gboolean
replace_file (NewsDelivery *delivery, GBytes *feed, GError **error)
{
  return g_file_set_contents_full (
      delivery->target, g_bytes_get_data (feed, NULL), g_bytes_get_size (feed),
      G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666, error);
}

const NewsCarrier news_carrier_atom = { pack, replace_file };
