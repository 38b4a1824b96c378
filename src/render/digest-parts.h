/* What the writers of digests share. */
#pragma once

#include "render/digest.h"
#include "render/passage.h"

#define NEWS_BETWEEN " · "

/* A digest's own words, in the store's language. */
typedef struct
{
  const char *language;
  const char *all_items;
  const char *items;
  const char *events;
  const char *limited;    /* before the number of items that there are */
  const char *weightiest; /* before the number of events that are shown */
  const char *reports;
  const char *subscriptions;
  const char *undated;
  const char *sources;
  const char *separator;
  const char *types[NEWS_N_TYPES];
} NewsDigestWords;

typedef struct
{
  NewsStore *store;
  const NewsDigestOptions *options;
  const NewsDigestWords *words;
  GPtrArray *items;     /* NewsItem: newest first, or in a briefing the events' leaders */
  GPtrArray *events;    /* each a GPtrArray of the same items, oldest first; earliest event first */
  guint64 total;        /* with the items left out */
  guint total_events;   /* of a briefing, likewise */
  GHashTable *passages; /* NewsSnippet, by NewsItem; only those that have hits */
  GHashTable *lines;    /* of a briefing: each leader's line about its event */
  GString *out;
} NewsDigest;

/* Loads an item and adds it to the digest, which owns it. */
const NewsItem *news_digest_add_item (NewsDigest *digest, gint64 number, GError **error);

gboolean news_briefing_load (NewsDigest *digest, const NewsSet *items, GError **error);

void news_digest_write_text (NewsDigest *digest);
void news_digest_write_html (NewsDigest *digest);
void news_digest_write_playlist (NewsDigest *digest);
void news_digest_write_feed (NewsDigest *digest);

/* Returns: (transfer full): the days from @first to @last, and the stars. */
GString *news_digest_span (const NewsDigest *digest, int first, int last, int stars);

/* Appends @label and the first @most of @names, unless that is NULL, as one more part of @line. */
void news_digest_append_list (const NewsDigest *digest, GString *line, const char *label,
                              const GPtrArray *names, guint most);

/* All return (transfer full) one plain line. */
char *news_digest_title (const NewsDigest *digest);
/* How many items and events there are, and how many were left out. */
char *news_digest_extent (const NewsDigest *digest);
/* An event's days, stars and connector. */
char *news_digest_event_line (const NewsDigest *digest, const GPtrArray *event);
/* An item's day, medium and sources, its copies' among them; in a briefing, its event's. */
char *news_digest_item_line (const NewsDigest *digest, const NewsItem *item);

/* The abstract or the body, as the options say; NULL if it would only repeat the headline. */
const char *news_digest_item_text (const NewsDigest *digest, const NewsItem *item);

/* The story's own address, if it is http or https. */
const char *news_digest_web_address (const NewsItem *item);

/* Returns: (transfer full): the link to @part as a URL reference. */
char *news_digest_url (const NewsDigest *digest, const NewsItem *item, const char *part);

/* Appends HTML or XML. The arguments are escaped, and what XML cannot hold is dropped. */
void news_digest_markup (NewsDigest *digest, const char *format, ...) G_GNUC_PRINTF (2, 3);
