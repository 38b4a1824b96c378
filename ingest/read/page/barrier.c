/* Pages that a site sends in place of a story: bot checks and error pages. They are short and state
 * no date, which tells them from a story about such things. */
#include "base/error.h"
#include "ingest/read/page/page.h"

#include <string.h>

#define MAX_BODY 1500
#define MAX_BARE 2500
#define MAX_BARE_BLOCKS 25

/* clang-format off */
/* In the markup of the services that make such checks. */
static const char *const check_marks[] = {
  "cf_chl_", "id=\"challenge-form\"", "cf-browser-verification", "cf-error-details",
  "captcha-delivery.com", "px-captcha", "Incapsula incident ID", "awswaf.com", "anubis_challenge",
  "ddos-guard/js-challenge", NULL,
};

static const char *const check_titles[] = {
  "just a moment", "one moment, please", "attention required", "access denied", "access to this page has been denied",
  "are you a robot", "are you human", "pardon our interruption", "robot check", "security check",
  "human verification", "checking your browser", "making sure you're not a bot", "captcha",
  "安全验证", "百度安全验证", "访问验证", "人机验证", "验证码", "滑动验证", "环境异常", "访问被拒绝",
  "请稍候", "請稍候", NULL,
};

static const char *const check_words[] = {
  "you are human", "you are a human", "you are not a robot", "you're not a robot",
  "you’re not a robot", "checking your browser", "unusual traffic from your",
  "enable javascript and cookies to continue", "完成验证后即可继续访问", "请完成下方验证",
  "请完成安全验证", "拖动滑块完成", "您的访问过于频繁", NULL,
};

static const char *const error_titles[] = {
  "404", "404 not found", "404 page not found", "error 404", "page not found", "not found", "403 forbidden", "429 too many requests",
  "500 internal server error", "502 bad gateway", "503 service unavailable", "504 gateway time",
  "页面不存在",
  "页面未找到", "找不到页面", "找不到網頁", NULL,
};
/* clang-format on */

static gboolean
has_any (const char *text, const char *const *phrases)
{
  while (*phrases != NULL && strcasestr (text, *phrases) == NULL)
    phrases++;
  return *phrases != NULL;
}

/* "Access denied | Example" is one, but "Access denied to aid convoy" is a headline. */
static gboolean
is_titled (const Page *page, const char *const *phrases)
{
  for (guint i = 0; i < page->titles->len; i++)
    for (const char *const *phrase = phrases; *phrase != NULL; phrase++)
      {
        const char *title = page->titles->pdata[i];
        if (g_ascii_strncasecmp (title, *phrase, strlen (*phrase)) != 0)
          continue;
        const char *rest = title + strlen (*phrase);
        if (!g_unichar_isalnum (g_utf8_get_char (rest + strspn (rest, " "))))
          return TRUE;
      }
  return FALSE;
}

gboolean
page_check_is_story (const Page *page, GError **error)
{
  const NewsRecord *record = page->record;
  const char *body = record->body ?: "";
  /* A check has the address of the story that it hides, so a date from that proves nothing. */
  if (strlen (body) > MAX_BODY || g_strcmp0 (record->date_from, "dateline") == 0
      || (record->date.day != 0 && record->date_from == NULL))
    return TRUE;
  /* A site that uses such a service names it on its real pages too, but those have menus. */
  const GString *text = page->document->text;
  gboolean is_bare = text->len <= MAX_BARE && page->document->n_blocks <= MAX_BARE_BLOCKS;
  if (is_titled (page, check_titles)
      || (is_bare && (has_any (text->str, check_words) || has_any (page->html, check_marks))))
    return news_fail (error, NEWS_ERROR_UNSUPPORTED,
                      "The page is a bot check, and holds no article. Pass the check in a browser, "
                      "and save the page from there");
  if (is_titled (page, error_titles))
    return news_fail (error, NEWS_ERROR_UNSUPPORTED,
                      "The page is a site's error page, and holds no article");
  return TRUE;
}
