#include "render/feature.h"

#define NAMES_SIZE (offsetof (NewsFeature, kind))

G_STATIC_ASSERT (sizeof (NewsFeature) == 64);

static void
close_converter (gpointer converter)
{
  g_iconv_close (converter);
}

/* Opening a converter costs more than all the rest. */
static GPrivate encoder = G_PRIVATE_INIT (close_converter);
static GPrivate decoder = G_PRIVATE_INIT (close_converter);

static GIConv
converter (GPrivate *kept, const char *to, const char *from)
{
  if (g_private_get (kept) == NULL)
    g_private_set (kept, g_iconv_open (to, from));
  return g_private_get (kept);
}

/* iconv stops before the first character that does not fit. */
static void
put_name (char *field, gsize size, const char *name)
{
  g_autofree char *text = g_strdelimit (g_strdup (name != NULL ? name : ""), "#", ' ');
  char *next = text;
  gsize left = strlen (text);
  g_iconv (converter (&encoder, "GB18030", "UTF-8"), &next, &left, &field, &size);
  memset (field, NEWS_FEATURE_END, size);
}

static guint
parity (const NewsFeature *feature)
{
  guint8 all = 0;
  for (gsize i = 0; i < sizeof *feature; i++)
    all ^= ((const guint8 *) feature)[i];
  return __builtin_parity (all);
}

NewsFeature
news_feature_of (const NewsItem *item, NewsFeatureKind kind)
{
  NewsFeature feature = { .kind = kind, .stars_and_check = item->entry.stars << 1 };
  char date[16];
  g_snprintf (date, sizeof date, "%08d", item->entry.day);
  memcpy (feature.date, date, sizeof feature.date);

  const json_t *place = json_array_get (json_object_get (item->names, "places"), 0);
  put_name (feature.place, sizeof feature.place,
            json_string_value (json_array_get (place, json_array_size (place) - 1)));
  put_name (feature.person, sizeof feature.person,
            json_string_value (json_array_get (json_object_get (item->names, "people"), 0)));
  put_name (feature.event, sizeof feature.event, item->event_name);

  guint32 connector = GUINT32_TO_BE (g_ascii_strtoull (item->connector.text, NULL, 16));
  memcpy (feature.connector, &connector, sizeof connector);
  feature.stars_and_check |= parity (&feature);
  return feature;
}

static char *
decode_names (const NewsFeature *feature)
{
  return g_convert_with_iconv ((const char *) feature, NAMES_SIZE,
                               converter (&decoder, "UTF-8", "GB18030"), NULL, NULL, NULL);
}

char *
news_feature_text (const NewsFeature *feature)
{
  g_autofree char *names = decode_names (feature);
  const guint8 *connector = feature->connector;
  return g_strdup_printf ("%s%d%d%02x%02x%02x%02x%d%d", names != NULL ? names : "",
                          (feature->kind & NEWS_FEATURE_ABSTRACT) != 0,
                          (feature->kind & NEWS_FEATURE_BODY) != 0, connector[0], connector[1],
                          connector[2], connector[3], feature->stars_and_check >> 1,
                          feature->stars_and_check & 1);
}

gboolean
news_feature_is_sound (const NewsFeature *feature)
{
  g_autofree char *names = decode_names (feature);
  int stars = feature->stars_and_check >> 1;
  return names != NULL && parity (feature) == 0 && stars >= 1 && stars <= 5
         && (feature->kind == NEWS_FEATURE_BODY || feature->kind == NEWS_FEATURE_ABSTRACT);
}
