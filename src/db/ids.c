#include "db/ids.h"

#include "db/db.h"

#define ID_LENGTH 6
#define CONNECTOR_LENGTH 8
#define ROUNDS 4

/* A Feistel network over two halves is a permutation of half², whatever it mixes in. */
#define ID_HALF (36 * 36 * 36)
#define CONNECTOR_HALF 65536

static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";

static const NewsModule module = { .size = sizeof (guint64), .free = g_free };

static guint64
shuffle_key (NewsStore *store)
{
  guint64 *key = news_db_module (store, &module);
  if (*key == 0)
    *key = news_db_number (store, "SELECT shuffle FROM identity");
  return *key;
}

/* Part of the store's format: a change would rename every item. */
static guint64
mix (guint64 key, int round, guint64 value)
{
  guint64 bits = (key + value * ROUNDS + round) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
  return bits ^ bits >> 32;
}

static NewsId
encode (guint64 key, guint64 number, guint64 half, int base, int length)
{
  guint64 left = number / half % half, right = number % half;
  for (int round = 0; round < ROUNDS; round++)
    {
      guint64 mixed = (left + mix (key, round, right) % half) % half;
      left = right;
      right = mixed;
    }
  NewsId id = { { 0 } };
  for (guint64 rest = left * half + right; length > 0; rest /= base)
    id.text[--length] = digits[rest % base];
  return id;
}

static gint64
decode (guint64 key, const char *text, guint64 half, int base, gsize length)
{
  if (strlen (text) != length)
    return 0;
  guint64 shuffled = 0;
  for (gsize i = 0; i < length; i++)
    {
      const char *digit = memchr (digits, g_ascii_tolower (text[i]), base);
      if (digit == NULL)
        return 0;
      shuffled = shuffled * base + (digit - digits);
    }
  guint64 left = shuffled / half, right = shuffled % half;
  for (int round = ROUNDS - 1; round >= 0; round--)
    {
      guint64 unmixed = (right + half - mix (key, round, left) % half) % half;
      right = left;
      left = unmixed;
    }
  return left * half + right;
}

NewsId
news_item_id (NewsStore *store, gint64 item)
{
  return encode (shuffle_key (store), item, ID_HALF, 36, ID_LENGTH);
}

NewsId
news_event_connector (NewsStore *store, gint64 event)
{
  return encode (shuffle_key (store), event, CONNECTOR_HALF, 16, CONNECTOR_LENGTH);
}

gint64
news_item_from_id (NewsStore *store, const char *id)
{
  return decode (shuffle_key (store), id, ID_HALF, 36, ID_LENGTH);
}

gint64
news_event_from_connector (NewsStore *store, const char *connector)
{
  return decode (shuffle_key (store), connector, CONNECTOR_HALF, 16, CONNECTOR_LENGTH);
}

/* With another key, so that a story's id is no event's connector. */
NewsId
news_story_id (NewsStore *store, gint64 story)
{
  return encode (~shuffle_key (store), story, CONNECTOR_HALF, 16, CONNECTOR_LENGTH);
}

gint64
news_story_from_id (NewsStore *store, const char *id)
{
  return decode (~shuffle_key (store), id, CONNECTOR_HALF, 16, CONNECTOR_LENGTH);
}
