/* What the wording of a block shows, in English and Chinese. */
#pragma once

#include <glib.h>

gboolean page_ends_sentence (const char *text, gsize length);
gboolean page_has_clauses (const char *text, gsize length);
gboolean page_has_chinese_clauses (const char *text, gsize length);

/* A disclaimer, a claim of copyright or a plea to follow the site. */
gboolean page_is_notice (const char *text, gsize length);

/* "Sign up for…", "Follow us on…": the site speaks to its readers, if the block has a link. */
gboolean page_is_appeal (const char *text, gsize length);
gboolean page_offers_newsletter (const char *text, gsize length);

/* "Advertisement", "Read more: …", "责任编辑：…": a line that is the site's, not the story's. */
gboolean page_is_aside_phrase (const char *text, gsize length);

/* "Related articles", "相关阅读": a heading after which the story does not go on. */
gboolean page_is_closing_phrase (const char *text, gsize length);

/* "Comments", "34 responses to …", "网友评论". */
gboolean page_is_comments_heading (const char *text);
