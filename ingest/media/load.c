#include "base/helper.h"
#include "ingest/media/framing.h"
#include "ingest/media/media.h"

#include <unistd.h>

typedef gboolean (*Convert) (NewsMediaJob *job, NewsRecord *record, GError **error);

static const char *const module_names[NEWS_N_MODULES] = {
  [NEWS_MODULE_PICTURE] = "newsfs-pictures.so",
  [NEWS_MODULE_AV] = "newsfs-av.so",
};

NewsRecord *
news_media_convert (NewsMediaModule module, NewsMediaJob *job, GError **error)
{
  if (!job->accept_incomplete && !news_framing_check (job->bytes, error))
    return NULL;
  Convert convert = news_helper_load (module_names[module], "news_module_convert", error);
  if (convert == NULL)
    return NULL;

  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_IMAGE);
  if (convert (job, record, error))
    return g_steal_pointer (&record);
  for (guint i = 0; record->parts != NULL && i < record->parts->len; i++)
    unlink (((NewsPart *) record->parts->pdata[i])->path);
  return NULL;
}
