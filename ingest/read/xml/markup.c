#include "ingest/read/xml/markup.h"

#include "ingest/read/match.h"

#include <string.h>

static const char *
skip_past (const char *at, const char *end, const char *closer)
{
  const char *found = memmem (at, end - at, closer, strlen (closer));
  return found != NULL ? found + strlen (closer) : end;
}

const char *
news_markup_skip_name (const char *at, const char *end)
{
  if (at == end || !(g_ascii_isalpha (*at) || *at == '_'))
    return at;
  while (at < end
         && (g_ascii_isalnum (*at) || *at == '_' || *at == ':' || *at == '-' || *at == '.'))
    at++;
  return at;
}

/* Gives up at the next "<", which keeps the pass linear whatever is left unclosed. */
static const char *
find_tag_end (const char *at, const char *end, gboolean is_declaration)
{
  char quote = '\0', previous = '\0';
  for (; at < end && *at != '<'; at++)
    {
      if (quote != '\0')
        quote = *at == quote ? '\0' : quote;
      else if ((*at == '"' || *at == '\'') && (is_declaration || previous == '='))
        quote = *at;
      else if (*at == '>' || (is_declaration && *at == '['))
        return at + 1;
      if (!g_ascii_isspace (*at))
        previous = *at;
    }
  return NULL;
}

static gboolean
read_tag (NewsMarkup *token, const char *end)
{
  gboolean closes = news_starts_with (token->start, end, "</");
  const char *name = token->start + 1 + closes;
  const char *after = news_markup_skip_name (name, end);
  if (after == name || after == end
      || !(g_ascii_isspace (*after) || *after == '/' || *after == '>'))
    return FALSE;
  token->end = find_tag_end (after, end, FALSE);
  if (token->end == NULL)
    return FALSE;
  token->name = name;
  token->name_end = after;
  token->kind = token->end[-2] == '/' ? NEWS_MARKUP_EMPTY : NEWS_MARKUP_OPEN;
  if (closes)
    token->kind = NEWS_MARKUP_CLOSE;
  return TRUE;
}

static gboolean
read_markup (NewsMarkup *token, const char *end)
{
  const char *at = token->start;
  if (end - at < 2 || (at[1] != '!' && at[1] != '?'))
    return read_tag (token, end);
  if (news_starts_with (at, end, "<![CDATA["))
    {
      token->kind = NEWS_MARKUP_CDATA;
      token->end = skip_past (at, end, "]]>");
    }
  else if (news_starts_with (at, end, "<!--"))
    {
      token->kind = NEWS_MARKUP_COMMENT;
      token->end = skip_past (at + 4, end, "-->");
    }
  else
    {
      token->kind = NEWS_MARKUP_DECLARATION;
      token->end = find_tag_end (at + 2, end, TRUE);
    }
  return token->end != NULL;
}

gboolean
news_markup_next (NewsMarkup *token, const char *end)
{
  const char *at = token->end;
  if (at >= end)
    return FALSE;
  *token = (NewsMarkup){ .start = at };
  if (*at == '<' && read_markup (token, end))
    return TRUE;
  const char *next = memchr (at + 1, '<', end - at - 1);
  token->kind = NEWS_MARKUP_TEXT;
  token->end = next != NULL ? next : end;
  return TRUE;
}

gboolean
news_markup_is (const NewsMarkup *token, const char *names)
{
  if (token->name == NULL)
    return FALSE;
  const char *colon = memchr (token->name, ':', token->name_end - token->name);
  const char *local = colon != NULL ? colon + 1 : token->name;
  return news_is_listed (local, token->name_end - local, names);
}
