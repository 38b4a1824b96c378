#include "store/store.h"
#include "store/watch.h"
NewsStore *
news_store_open (const char *dir, GError **error)
{
  news_fail (error, NEWS_ERROR_FAILED, "Cannot open %s: the catalogue is not written yet", dir);
  return NULL;
}
void
news_store_close (NewsStore *store G_GNUC_UNUSED)
{
}
gboolean
news_store_process_has_written (void)
{
  return FALSE;
}
void
news_watch_sync (const char *store_dir G_GNUC_UNUSED)
{
}
