/* Pictures, recordings and clips become stories with renditions.
 *
 * Mapping libvips or FFmpeg costs as much as reading a hundred articles, so each lives in a module
 * that is loaded when the first file needs it. The files in this folder serve both modules. */
#pragma once

#include "base/error.h"
#include "base/record.h"

/* The longest side of a thumbnail. */
#define NEWS_THUMBNAIL_SIDE 400

typedef struct
{
  GBytes *bytes;
  const char *name;
  const char *scratch_dir;
  gboolean accept_incomplete;
  gboolean describe_only;
  gboolean is_sidecar;           /* XMP alone, with no picture */
  void (*alive) (gpointer data); /* nullable; called about once a second while work advances */
  gpointer alive_data;
  gint64 last_alive;
} NewsMediaJob;

typedef enum
{
  NEWS_MODULE_PICTURE,
  NEWS_MODULE_AV,
  NEWS_N_MODULES
} NewsMediaModule;

/* Returns: (transfer full): the story, with its parts in the scratch folder. A failure leaves no
 * file there. */
NewsRecord *news_media_convert (NewsMediaModule module, NewsMediaJob *job, GError **error);

/* What each module exports. It sets the story's type. */
gboolean news_module_convert (NewsMediaJob *job, NewsRecord *record, GError **error);

/* Makes an empty scratch file the part @name of @record. Returns: (transfer none): its path. */
const char *news_media_new_part (const NewsMediaJob *job, NewsRecord *record, const char *name,
                                 GError **error);

/* The same, with its content. */
gboolean news_media_write_part (const NewsMediaJob *job, NewsRecord *record, const char *name,
                                const void *data, gsize size, GError **error);

void news_media_advance (NewsMediaJob *job);
