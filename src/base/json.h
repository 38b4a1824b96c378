/* Small conveniences over jansson. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_t, json_decref)

/* A string, or null for NULL. Bytes that are not UTF-8, as in a file's name, become U+FFFD. */
json_t *news_json_text (const char *text);

/* A Unix time in ISO 8601, in UTC. */
json_t *news_json_time (gint64 seconds);

/* An array of the strings in @texts, which may be NULL. */
json_t *news_json_texts (const GPtrArray *texts);

/* A member of @object: NULL, or 0, if it has none of that type. */
const char *news_json_get_text (const json_t *object, const char *key);
gint64 news_json_get_number (const json_t *object, const char *key);

/* Returns: (nullable): the member whose key is @key in any case. */
json_t *news_json_get_any_case (json_t *object, const char *key);

/* Returns: (transfer full): @value on one line, without a newline. */
char *news_json_line (const json_t *value);

/* Appends a string, a number or a list of them as plain text. A list has @separator between its
 * values, and slashes between the levels of one. Objects and lists of objects give nothing. */
GString *news_json_append_plain (GString *out, const json_t *value, const char *separator);
