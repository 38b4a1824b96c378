/* The tags of XML that may be ill-formed, found in one pass over any ASCII-compatible encoding. */
#pragma once

#include <glib.h>

typedef enum
{
  NEWS_MARKUP_TEXT, /* also a "<" that starts no tag */
  NEWS_MARKUP_CDATA,
  NEWS_MARKUP_OPEN,
  NEWS_MARKUP_CLOSE,
  NEWS_MARKUP_EMPTY,
  NEWS_MARKUP_DECLARATION, /* <!DOCTYPE up to its "[", <!ENTITY …>, <?xml …?> */
  NEWS_MARKUP_COMMENT,
} NewsMarkupKind;

typedef struct
{
  NewsMarkupKind kind;
  const char *start;
  const char *end;
  const char *name; /* of a tag, with its prefix */
  const char *name_end;
} NewsMarkup;

/* Start with a token whose `end` is the start of the text. Returns FALSE at @end. */
gboolean news_markup_next (NewsMarkup *token, const char *end);

/* Whether @token is a tag with one of the @names, such as "br|p", whatever its prefix and case. */
gboolean news_markup_is (const NewsMarkup *token, const char *names);

const char *news_markup_skip_name (const char *at, const char *end);
