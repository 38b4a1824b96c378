/* Bytes into UTF-8. Apart from text.c so that programs which never decode do not map ICU. */
#include "base/error.h"
#include "base/text.h"
#include "base/tracer.h"

#include <uchardet.h>
#include <unicode/ucnv.h>

#define MAX_SAMPLE ((gsize) 1 << 20)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UConverter, ucnv_close)

/* Labels that in practice mean a larger set, as in the WHATWG Encoding Standard. */
static UConverter *
open_converter (const char *label)
{
  static const char *const supersets[][2] = {
    { "gb2312", "gb18030" },        { "gbk", "gb18030" },        { "iso-8859-1", "windows-1252" },
    { "us-ascii", "windows-1252" }, { "ascii", "windows-1252" },
  };
  if (label == NULL || *label == '\0')
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (supersets); i++)
    if (ucnv_compareNames (label, supersets[i][0]) == 0)
      label = supersets[i][1];
  return ucnv_open (label, &(UErrorCode){ U_ZERO_ERROR });
}

gboolean
news_text_knows_charset (const char *label)
{
  g_autoptr (UConverter) converter = open_converter (label);
  return converter != NULL;
}

char *
news_text_charset (const void *data, gsize size)
{
  uchardet_t detector = uchardet_new ();
  uchardet_handle_data (detector, data, MIN (size, MAX_SAMPLE));
  uchardet_data_end (detector);
  char *charset = g_strdup (uchardet_get_charset (detector));
  uchardet_delete (detector);
  return charset;
}

static UConverter *
choose_converter (const char *bytes, gsize size, const char *label)
{
  UConverter *converter = open_converter (label);
  g_autofree char *detected = converter == NULL ? news_text_charset (bytes, size) : NULL;
  return converter != NULL ? converter : open_converter (detected);
}

char *
news_text_decode (const void *data, gsize size, const char *declared, GError **error)
{
  if (size > NEWS_MAX_TEXT_SIZE)
    {
      news_fail (error, NEWS_ERROR_LIMIT, "The text is over the limit of %d MB",
                 NEWS_MAX_TEXT_SIZE >> 20);
      return NULL;
    }
  const char *bytes = size > 0 ? data : "";
  UErrorCode status = U_ZERO_ERROR;
  int32_t mark_size = 0;
  const char *marked = ucnv_detectUnicodeSignature (bytes, (int32_t) size, &mark_size, &status);
  if (marked == NULL && g_utf8_validate_len (bytes, size, NULL))
    return g_strndup (bytes, size);

  g_autoptr (UConverter) converter =
      choose_converter (bytes, size, marked != NULL ? marked : declared);
  gsize room = size * 3 + 1;
  g_autofree char *text = g_malloc (room);
  gsize length = ucnv_toAlgorithmic (UCNV_UTF8, converter, text, (int32_t) room, bytes + mark_size,
                                     (int32_t) size - mark_size, &status);
  if (converter == NULL || status != U_ZERO_ERROR || strlen (text) != length)
    {
      news_fail (error, NEWS_ERROR_INVALID, "The text's encoding cannot be told: save it as UTF-8");
      return NULL;
    }
  return g_realloc (g_steal_pointer (&text), length + 1);
}

struct NewsTracer
{
  UConverter *converter;
  const char *start;
  const char *next;
  const char *end;
  gsize decoded; /* bytes of UTF-8 that those before @next make */
};

NewsTracer *
news_tracer_new (const void *data, gsize size, const char *declared)
{
  const char *bytes = data;
  int32_t mark_size = 0;
  const char *marked = ucnv_detectUnicodeSignature (bytes, (int32_t) size, &mark_size,
                                                    &(UErrorCode){ U_ZERO_ERROR });
  NewsTracer tracer = { choose_converter (bytes, size, marked != NULL ? marked : declared), bytes,
                        bytes + mark_size, bytes + size };
  return g_memdup2 (&tracer, sizeof tracer);
}

void
news_tracer_free (NewsTracer *tracer)
{
  ucnv_close (tracer->converter);
  g_free (tracer);
}

gsize
news_tracer_advance (NewsTracer *tracer, gsize offset)
{
  for (UErrorCode status = U_ZERO_ERROR; tracer->decoded < offset && U_SUCCESS (status);)
    {
      UChar32 character =
          ucnv_getNextUChar (tracer->converter, &tracer->next, tracer->end, &status);
      tracer->decoded += g_unichar_to_utf8 (character, NULL);
    }
  return tracer->next - tracer->start;
}
