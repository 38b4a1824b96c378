/* An Atom file, replaced as a whole. Writing it again is harmless, as entries keep their ids. */

#include "deliver/ways.h"

static GBytes *
pack (const NewsParcel *parcel, GError **error)
{
  return news_bulletin (parcel->store, parcel->subscription, parcel->items,
                        news_parcel_options (parcel, NEWS_DIGEST_FEED), error);
}

static gboolean
replace_file (NewsParcel *parcel, GBytes *feed, GError **error)
{
  return g_file_set_contents_full (
      parcel->target, g_bytes_get_data (feed, NULL), g_bytes_get_size (feed),
      G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666, error);
}

const NewsCarrier news_carrier_atom = { pack, replace_file };
