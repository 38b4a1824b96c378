/* What the readers of feeds, wires and documents share while they fill a story.
 * Any text given to these functions may be NULL. */
#pragma once

#include "ingest/read/reader.h"

/* Gives *@field the @text, which it takes, unless the field has a value. So the first source of a
 * value that is offered wins. */
void news_draft_offer (char **field, char *text);

/* Dates an undated story. A value that is no date, or is ambiguous, becomes a note. */
void news_draft_offer_date (NewsRecord *record, const char *text, const NewsInput *input);

/* Adds an http or https address to the story's links, and nothing else. */
void news_draft_add_link (NewsRecord *record, const char *url);
gboolean news_draft_is_web_address (const char *text);

/* These return (transfer full) (nullable) text. The first reads HTML, where a value without tags
 * keeps its line breaks. The second reads text that is plain unless it visibly has tags. */
char *news_draft_html (const char *html);
char *news_draft_prose (const char *text);

/* Returns: (transfer full) (nullable): @text with lines that were wrapped at a margin joined. */
char *news_draft_unwrap (const char *text);

/* Returns: (transfer full) (nullable): the names in a byline, with no "By" or last semicolon. */
char *news_draft_byline (const char *text);

/* Appends the next line of a paragraph, with a space where the script needs one. */
void news_draft_join (GString *paragraph, const char *line);

/* Whether an input's head opens a JSON object, past any comment. */
gboolean news_draft_opens_object (const char *head);

/* Takes @record and adds it to @sink, or refuses it there if it says nothing. */
gboolean news_draft_submit (NewsRecord *record, const NewsInput *input, NewsSink *sink,
                            GError **error);

/* Numbers lines for places that only move forward. Start with { text, 1 }. */
typedef struct
{
  const char *at;
  gint64 line;
} NewsLineCounter;

gint64 news_line_at (NewsLineCounter *counter, const char *place);
