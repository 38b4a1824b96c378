/* What the four writers of digests share. */
#pragma once

#include "render/digest.h"

/* A digest's own words, in the store's language. */
typedef struct
{
  const char *language;
  const char *all_items;
  const char *items;
  const char *events;
  const char *limited; /* before the number of items that there are */
  const char *undated;
  const char *sources;
  const char *separator;
  const char *types[NEWS_N_TYPES];
} NewsDigestWords;

typedef struct
{
  const NewsDigestOptions *options;
  const NewsDigestWords *words;
  GPtrArray *items;  /* NewsItem, newest first */
  GPtrArray *events; /* each a GPtrArray of the same items, oldest first; earliest event first */
  guint64 total;     /* with the items left out */
  GString *out;
} NewsDigest;

void news_digest_write_text (NewsDigest *digest);
void news_digest_write_html (NewsDigest *digest);
void news_digest_write_playlist (NewsDigest *digest);
void news_digest_write_feed (NewsDigest *digest);

/* All return (transfer full) one plain line. */
char *news_digest_title (const NewsDigest *digest);
/* How many items and events there are, and how many were left out. */
char *news_digest_extent (const NewsDigest *digest);
/* An event's days, stars and connector. */
char *news_digest_event_line (const NewsDigest *digest, const GPtrArray *event);
/* An item's day, medium and sources, its copies' among them. */
char *news_digest_item_line (const NewsDigest *digest, const NewsItem *item);

/* The abstract or the body, as the options say; NULL if it would only repeat the headline. */
const char *news_digest_item_text (const NewsDigest *digest, const NewsItem *item);

/* The story's own address, if it is http or https. */
const char *news_digest_web_address (const NewsItem *item);

/* Returns: (transfer full): the link to @part as a URL reference. */
char *news_digest_url (const NewsDigest *digest, const NewsItem *item, const char *part);

/* Appends HTML or XML. The arguments are escaped, and what XML cannot hold is dropped. */
void news_digest_markup (NewsDigest *digest, const char *format, ...) G_GNUC_PRINTF (2, 3);
