/* What a sidecar or subtitles add to the story of a file that was dropped with them. */
#pragma once

#include "base/record.h"

gboolean news_describes (const NewsRecord *describer, NewsType type);

/* A sidecar's values win; subtitles follow the body. Doing it twice changes nothing more. */
void news_describe (NewsRecord *record, const NewsRecord *describer);

/* Returns: (transfer full): the name of the part that keeps the describer's own bytes, as the
 * @number-th of its kind. Later ones sort later. */
char *news_describer_part_name (const NewsRecord *describer, guint number);
