#include "ingest/read/container/forward.h"

#include "base/record.h"
#include "base/text.h"
#include "ingest/read/match.h"

#include <string.h>

enum
{
  MAX_FORWARDS = 8,
  MAX_REMARK = 2000, /* bytes; a longer text is a story that quotes a mail */
};

#define QUOTE "^[> *]*"
#define COLON "\\*? ?[:：]\\*?[ \\t]*"
#define FROM "From|Von|De|发件人|寄件者|寄件人"
#define DATE "Date|Sent|Datum|Gesendet|Envoyé|发送时间|发送日期|时间|日期|寄件日期"
#define SUBJECT "Subject|Betreff|Objet|主 ?题|主旨"
#define OTHER "To|Cc|Reply-To|Organization|Importance|An|À|收件人|收件者|抄 ?送|副本|回复"
#define ANNOUNCEMENT                                                                                            \
  "(?:-+ ?)?(?:(?<forwarded>(?:Begin )?forwarded message|Weitergeleitete Nachricht|"                            \
  "Message transféré|转发的?邮件(?:信息)?|已?轉寄的?郵件|下面是被转发的邮件)|Original " \
  "Message|原始[邮郵]件)"                                                                                  \
  "[:：]?(?: ?-+)?|_{8,}"
#define HEADER QUOTE "(?:" FROM "|" DATE "|" SUBJECT "|" OTHER ")" COLON ".*(?:\\n|\\z)"
#define VALUE_OF(names) "(?m)" QUOTE "(?:" names ")" COLON "(.+(?:\n(?!" HEADER ").+)?)"
/* A long subject or list of addresses is folded. */
#define BLOCK                                                                                      \
  "(?:" QUOTE "(?:" ANNOUNCEMENT ")[ \\t]*\\n(?:" QUOTE "\\n)*)?(?<block>(?:" HEADER               \
  "(?:(?!" HEADER ")(?:.+\\n(?=" HEADER ")|.*@.*>;? *\\n))?){2,12})"

void
news_forward_clear (NewsForward *forward)
{
  g_free (forward->remark);
  g_free (forward->from);
  g_free (forward->date);
  g_free (forward->subject);
}

static char *
header_value (const char *block, const char *pattern)
{
  g_auto (GStrv) groups = news_match_groups (pattern, block);
  return groups != NULL ? news_text_tidy_line (groups[1]) : NULL;
}

static char *
unquote (const char *text)
{
  return g_regex_replace_literal (news_regex ("^> ?", G_REGEX_MULTILINE), text, -1, 0, "", 0, NULL);
}

static char *
unwrap_once (const char *text, gboolean says_so, NewsForward *forward)
{
  GRegex *blocks = news_regex (BLOCK, G_REGEX_MULTILINE | G_REGEX_CASELESS);
  g_autofree char *top = news_text_shorten (text, 3 * MAX_REMARK);
  g_autoptr (GMatchInfo) match = NULL;
  int start, end;
  if (!g_regex_match (blocks, top, 0, &match) || !g_match_info_fetch_pos (match, 0, &start, &end)
      || start > MAX_REMARK)
    return NULL;
  g_autofree char *announced = g_match_info_fetch_named (match, "forwarded");
  g_autofree char *block = g_match_info_fetch_named (match, "block");
  g_autofree char *from = header_value (block, VALUE_OF (FROM));
  if (from == NULL || (!says_so && *announced == '\0'))
    return NULL;

  g_autofree char *above = g_strndup (text, start);
  g_autofree char *remarks = g_strconcat (forward->remark ?: "", "\n\n", above, NULL);
  news_text_replace (&forward->remark, news_text_tidy_body (remarks));
  news_text_replace (&forward->from, g_steal_pointer (&from));
  news_text_replace (&forward->date, header_value (block, VALUE_OF (DATE)));
  news_text_replace (&forward->subject, header_value (block, VALUE_OF (SUBJECT)));
  return *block == '>' ? unquote (text + end) : g_strdup (text + end);
}

char *
news_forward_unwrap (const char *text, gboolean says_so, NewsForward *forward)
{
  g_auto (GStrv) lines = g_strsplit (text, "\r\n", -1);
  g_autofree char *plain = g_strjoinv ("\n", lines);
  char *inner = unwrap_once (plain, says_so, forward);
  for (int i = 1; inner != NULL && i < MAX_FORWARDS; i++)
    {
      char *next = unwrap_once (inner, news_forward_prefix (forward->subject ?: "") > 0, forward);
      if (next == NULL)
        break;
      news_text_replace (&inner, next);
    }
  return inner;
}

gsize
news_forward_prefix (const char *subject)
{
  static const char *const prefixes[] = { "fwd:",   "fw:",   "wg:",   "tr:",
                                          "转发：", "转发:", "轉寄:", "轉寄：" };
  const char *at = subject;
  for (gsize i = 0; i < G_N_ELEMENTS (prefixes);)
    if (g_ascii_strncasecmp (at, prefixes[i], strlen (prefixes[i])) == 0)
      {
        at += strlen (prefixes[i]);
        at += strspn (at, " ");
        i = 0;
      }
    else
      i++;
  return at - subject;
}
