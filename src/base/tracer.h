/* Finds the bytes from which a stretch of decoded text came. Implemented in decode.c. */
#pragma once

#include <glib.h>

typedef struct NewsTracer NewsTracer;

/* For bytes that news_text_decode() has converted, with the same arguments. Borrows @data. */
NewsTracer *news_tracer_new (const void *data, gsize size, const char *declared);
void news_tracer_free (NewsTracer *tracer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsTracer, news_tracer_free)

/* The offset in the bytes of the character at @offset in the text. Offsets must not go back. */
gsize news_tracer_advance (NewsTracer *tracer, gsize offset);
