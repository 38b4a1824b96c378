#include "db/compress.h"

#include "base/embedded.h"
#include "base/error.h"

#include <zstd.h>

#define LEVEL 2
/* Too little is left beside a base to pay for a Huffman table, which this level leaves out. */
#define LEVEL_WITH_BASE (-1)
#define SAMPLE_SIZE 1024
#define MAX_CONTENT_SIZE G_MAXINT32

NEWS_EMBEDDED (english_zdict);
NEWS_EMBEDDED (chinese_zdict);

typedef struct
{
  const char *data;
  const size_t *size;
  gsize for_compressing; /* each made on first use */
  gsize for_decompressing;
} Dictionary;

/* A frame names its dictionary by an id. They are part of the store's format: never change one. */
static Dictionary dictionaries[] = {
  { news_embedded_english_zdict, &news_embedded_english_zdict_size },
  { news_embedded_chinese_zdict, &news_embedded_chinese_zdict_size },
};

static const ZSTD_CDict *
dictionary_for_text (const guint8 *data, gsize size)
{
  gsize sample = MIN (size, SAMPLE_SIZE), han = 0;
  for (gsize i = size - sample; i < size; i++)
    han += data[i] >= 0xe4 && data[i] <= 0xe9;
  Dictionary *chosen = &dictionaries[han > sample / 10];
  if (g_once_init_enter (&chosen->for_compressing))
    g_once_init_leave (&chosen->for_compressing,
                       (gsize) ZSTD_createCDict (chosen->data, *chosen->size, LEVEL));
  return GSIZE_TO_POINTER (chosen->for_compressing);
}

/* NULL for a frame that has none, as in format 1. */
static const ZSTD_DDict *
dictionary_of_frame (const void *frame, gsize size)
{
  guint id = ZSTD_getDictID_fromFrame (frame, size);
  for (Dictionary *each = dictionaries; each < dictionaries + G_N_ELEMENTS (dictionaries); each++)
    if (id == ZSTD_getDictID_fromDict (each->data, *each->size))
      {
        if (g_once_init_enter (&each->for_decompressing))
          g_once_init_leave (&each->for_decompressing,
                             (gsize) ZSTD_createDDict (each->data, *each->size));
        return GSIZE_TO_POINTER (each->for_decompressing);
      }
  return NULL;
}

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
      /* A dictionary brings its own level. */
      ZSTD_CCtx_setParameter (context, ZSTD_c_compressionLevel, LEVEL_WITH_BASE);
      ZSTD_CCtx_setParameter (context, ZSTD_c_checksumFlag, 1);
      g_private_set (&compressor, context);
    }
  if (base != NULL)
    ZSTD_CCtx_refPrefix (context, g_bytes_get_data (base, NULL), g_bytes_get_size (base));
  else
    ZSTD_CCtx_refCDict (context, dictionary_for_text (data, size));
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
      else
        ZSTD_DCtx_refDDict (context, dictionary_of_frame (data, size));
      if (ZSTD_decompressDCtx (context, content, length, data, size) == length)
        return g_bytes_new_take (g_steal_pointer (&content), length);
    }
  news_fail (error, NEWS_ERROR_STORAGE, "A stored text is damaged; run `newsfs check`");
  return NULL;
}
