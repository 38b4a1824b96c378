/* What an event is called. */
#pragma once

/* Returns: (transfer full): a short name from a headline, without the labels of the thread pool
 * ("UPDATE 2-", "Opinion:", "【快讯】") or the site (" - Daily Post"). Never empty. */
char *news_event_name_from_title (const char *title);
