/* Files dropped together: in one folder or archive, within ten minutes, with one stem.
 *
 * They share an event, and a sidecar or subtitles among them describe the rest, in whatever order
 * they come. One that comes alone is filed as an item, so that nothing is lost, and that item is
 * removed again when the first of its files arrives. A name that comes again with other content
 * starts a new set. Calls are inside the filer's batch. */
#pragma once

#include "ingest/pipeline/task.h"

/* Files the output's story, and sets its `receipt` or `joined`. */
gboolean news_companions_file (NewsStore *store, NewsFiler *filer, NewsOutput *output,
                               GError **error);

gboolean news_companions_expire (NewsStore *store, GError **error);
