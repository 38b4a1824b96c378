#include "ingest/media/media.h"

#include <stdio.h>
#include <unistd.h>

const char *
news_media_new_part (const NewsMediaJob *job, NewsRecord *record, const char *name, GError **error)
{
  g_autofree char *path = g_strdup_printf ("%s/XXXXXX-%s", job->scratch_dir, name);
  int fd = g_mkstemp (path);
  if (fd < 0)
    {
      news_fail_errno (error, "Cannot make %s", name);
      return NULL;
    }
  close (fd);
  return news_record_add_part (record, name, path)->path;
}

gboolean
news_media_write_part (const NewsMediaJob *job, NewsRecord *record, const char *name,
                       const void *data, gsize size, GError **error)
{
  const char *path = news_media_new_part (job, record, name, error);
  if (path == NULL)
    return FALSE;
  FILE *file = fopen (path, "we");
  gboolean written = file != NULL && fwrite (data, 1, size, file) == size;
  if (file != NULL && fclose (file) != 0)
    written = FALSE;
  return written || news_fail_errno (error, "Cannot write %s", name);
}

void
news_media_advance (NewsMediaJob *job)
{
  gint64 now = g_get_monotonic_time ();
  if (job->alive == NULL || now - job->last_alive < G_USEC_PER_SEC)
    return;
  job->last_alive = now;
  job->alive (job->alive_data);
}
