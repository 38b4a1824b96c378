/* A custom subscription's template. Its look tells whether it makes JSON, markup, a row of a table
 * or plain text, and values are quoted to suit, so that no story can break what it is put into. */
#pragma once

#include "base/json.h"

gboolean news_template_check_field (const char *name, GError **error);

/* Appends @template with the members of @values in its fields. With no @values it only checks. */
gboolean news_template_expand (const char *template, const json_t *values, GString *out,
                               GError **error);

/* Returns: (transfer full): @value (nullable) as plain text. */
char *news_template_plain (const json_t *value);
