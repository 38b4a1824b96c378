/* How far apart two spellings are. */
#pragma once

#include <glib.h>

/* The fewest characters to put in, take out, replace or swap with a neighbour. */
guint news_edits_between (const char *one, const char *other);
