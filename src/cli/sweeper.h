/* A service that removes from S3 what purges and abandoned uploads have left there. */
#pragma once

#include <glib.h>

gpointer news_sweeper_start (const char *store_dir, GError **error);
void news_sweeper_stop (gpointer data);
