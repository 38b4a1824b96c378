/* item/<id>/from-754s.mp3 and .flv: a recording or clip from that second on.
 *
 * Playlists have no way that all players know to start inside a file, so they name one of these.
 * It is the tail of the best rendition, with nothing encoded or stored. */
#pragma once

#include "blobs/blobs.h"

/* The second in such a name for an item of @type, or 0 if it is none. */
guint news_excerpt_second (const char *name, NewsType type);

/* Takes @whole. NEWS_ERROR_NOT_FOUND if that is over by then. */
NewsBlob *news_excerpt_open (NewsBlob *whole, guint second, GError **error);
