/* Counts attempts, such as logins, under keys for a quarter of an hour. Thread-safe. */
#pragma once

#include <glib.h>

typedef struct NewsThrottle NewsThrottle;

NewsThrottle *news_throttle_new (void);
void news_throttle_free (NewsThrottle *throttle);

/* Counts an attempt before it is judged, so that parallel ones gain nothing. Gives 0, or once
 * @limit is reached the seconds to wait. */
guint news_throttle_take (NewsThrottle *throttle, const char *key, guint limit);

/* Takes an attempt back, as it has succeeded. */
void news_throttle_refund (NewsThrottle *throttle, const char *key);
