/* One JSON object into one story. */
#pragma once

#include "ingest/read/fields.h"
#include "ingest/read/json/syntax.h"
#include "ingest/read/reader.h"

#define NEWS_MAX_ROW_SIZE (64 << 20)

/* Rows are handed out in slices of about this size: a tenth of a second of work. */
#define NEWS_SLICE_SIZE ((gsize) 512 << 10)

/* Whether @value is an object with a headline or a body, or wraps one that has. */
gboolean news_json_holds_record (json_t *value);

/* That object, or NULL. Borrowed. */
json_t *news_json_find_record (json_t *value);

/* Returns: (transfer full): the object in @text, or else NULL and the @reason. */
json_t *news_json_load_row (JsonSpan text, char **reason);

/* Returns: (transfer full): a member's value as news_fields_set() takes it. */
char *news_json_field_text (json_t *value, NewsField field);

/* Makes plain text of a row's body, abstract and comments where they are HTML. */
void news_record_strip_markup (NewsRecord *record);

/* Returns: (transfer full): a story with whatever fields @object states. */
NewsRecord *news_json_to_record (json_t *object, NewsSettings *settings);

/* Gives @sink the story in @text, or else refuses it. @raw is the row as the file has it. */
gboolean news_json_add_row (const NewsInput *input, NewsSink *sink, JsonSpan text, GBytes *raw,
                            gint64 line, GError **error);

/* Reads @slice here if it is the whole file, and otherwise defers it. */
gboolean news_json_hand_out (const NewsInput *input, NewsSink *sink, const NewsReader *reader,
                             GBytes *slice, gint64 line, gboolean is_whole, GError **error);
