#include "db/compress.h"

#include "base/error.h"

#include <zstd.h>

#define LEVEL 1
#define MAX_CONTENT_SIZE G_MAXINT32

static void
free_compressor (gpointer context)
{
  ZSTD_freeCCtx (context);
}

static void
free_decompressor (gpointer context)
{
  ZSTD_freeDCtx (context);
}

/* Making a context costs more than a short text does. */
static GPrivate compressor = G_PRIVATE_INIT (free_compressor);
static GPrivate decompressor = G_PRIVATE_INIT (free_decompressor);

GBytes *
news_compress (const void *data, gsize size)
{
  return news_compress_against (data, size, NULL);
}

GBytes *
news_compress_against (const void *data, gsize size, GBytes *base)
{
  ZSTD_CCtx *context = g_private_get (&compressor);
  if (context == NULL)
    {
      context = ZSTD_createCCtx ();
      ZSTD_CCtx_setParameter (context, ZSTD_c_compressionLevel, LEVEL);
      ZSTD_CCtx_setParameter (context, ZSTD_c_checksumFlag, 1);
      g_private_set (&compressor, context);
    }
  if (base != NULL)
    ZSTD_CCtx_refPrefix (context, g_bytes_get_data (base, NULL), g_bytes_get_size (base));
  gsize room = ZSTD_compressBound (size);
  void *frame = g_malloc (room);
  gsize length = ZSTD_compress2 (context, frame, room, data, size);
  g_assert (!ZSTD_isError (length));
  return g_bytes_new_take (frame, length);
}

GBytes *
news_decompress (const void *data, gsize size, GError **error)
{
  return news_decompress_against (data, size, NULL, error);
}

GBytes *
news_decompress_against (const void *data, gsize size, GBytes *base, GError **error)
{
  if (g_private_get (&decompressor) == NULL)
    g_private_set (&decompressor, ZSTD_createDCtx ());
  unsigned long long length = ZSTD_getFrameContentSize (data, size);
  if (length <= MAX_CONTENT_SIZE)
    {
      g_autofree char *content = g_malloc (length + 1);
      ZSTD_DCtx *context = g_private_get (&decompressor);
      if (base != NULL)
        ZSTD_DCtx_refPrefix (context, g_bytes_get_data (base, NULL), g_bytes_get_size (base));
      if (ZSTD_decompressDCtx (context, content, length, data, size) == length)
        return g_bytes_new_take (g_steal_pointer (&content), length);
    }
  news_fail (error, NEWS_ERROR_STORAGE, "A stored text is damaged; run `newsfs check`");
  return NULL;
}
