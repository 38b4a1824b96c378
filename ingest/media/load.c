#include "base/helper.h"
#include "ingest/media/framing.h"
#include "ingest/media/media.h"

#include <dlfcn.h>
#include <unistd.h>

typedef gboolean (*Convert) (NewsMediaJob *job, NewsRecord *record, GError **error);

static const char *const module_names[NEWS_N_MODULES] = {
  [NEWS_MODULE_PICTURE] = "newsfs-pictures.so",
  [NEWS_MODULE_AV] = "newsfs-av.so",
};

/* A module stays for the life of the process. */
static Convert
load (NewsMediaModule module, GError **error)
{
  static Convert loaded[NEWS_N_MODULES];
  if (loaded[module] != NULL)
    return loaded[module];
  g_autofree char *path = news_helper_path (module_names[module]);
  void *handle = dlopen (path, RTLD_LAZY | RTLD_LOCAL);
  if (handle != NULL)
    loaded[module] = (Convert) dlsym (handle, "news_module_convert");
  if (loaded[module] == NULL)
    news_fail (error, NEWS_ERROR_FAILED, "Cannot load the converter: %s", dlerror ());
  return loaded[module];
}

NewsRecord *
news_media_convert (NewsMediaModule module, NewsMediaJob *job, GError **error)
{
  if (!job->accept_incomplete && !news_framing_check (job->bytes, error))
    return NULL;
  Convert convert = load (module, error);
  if (convert == NULL)
    return NULL;

  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_IMAGE);
  if (convert (job, record, error))
    return g_steal_pointer (&record);
  for (guint i = 0; record->parts != NULL && i < record->parts->len; i++)
    unlink (((NewsPart *) record->parts->pdata[i])->path);
  return NULL;
}
