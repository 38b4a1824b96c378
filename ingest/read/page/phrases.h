/* What the wording of a block shows, in English and Chinese. */
#pragma once

#include "ingest/read/page/document.h"

#define PAGE_MAX_DATELINE 200 /* bytes */

gboolean page_has_date (const PageBlock *block);

/* A short line with a date, and no sentence. */
gboolean page_is_dateline (const PageBlock *block);

gboolean page_ends_sentence (const PageBlock *block);
gboolean page_has_clauses (const PageBlock *block);
gboolean page_has_chinese_clauses (const PageBlock *block);

/* A disclaimer, a claim of copyright or a plea to follow the site. */
gboolean page_is_notice (const PageBlock *block);

/* "Sign up for…", "Follow us on…": the site speaks to its readers, if the block has a link. */
gboolean page_is_appeal (const PageBlock *block);
gboolean page_offers_newsletter (const PageBlock *block);

/* "Advertisement", "Read more: …", "责任编辑：…": a line that is the site's, not the story's. */
gboolean page_is_aside_phrase (const PageBlock *block);

/* "Related articles", "相关阅读": a heading after which the story does not go on. */
gboolean page_is_closing_phrase (const PageBlock *block);

/* "Comments", "34 responses to …", "网友评论". */
gboolean page_is_comments_heading (const PageBlock *block);
