/* What an event is called. */
#pragma once

#include <glib.h>

/* Returns: (transfer full): a short name from a headline, without the labels of the desk
 * ("UPDATE 2-", "Opinion:", "【快讯】") or the site (" - Daily Post"). Never empty. */
char *news_event_name_from_title (const char *title);

/* The index of the headline that has most words in common with the others; of equals, the first. */
guint news_headlines_most_typical (const GPtrArray *headlines);

/* Returns: (transfer full): a phrase that most of these names of events share, such as "Orrin ferry
 * trial", or else the most typical of them. */
char *news_story_name_from_events (const GPtrArray *names);
