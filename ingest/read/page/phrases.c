#include "ingest/read/page/phrases.h"

#include <string.h>

#define MAX_ASIDE 300
#define MAX_CLOSING 40

/* clang-format off */
/* A phrase matches a block's start. One that ends in "\n" must be all of it. */
static const char *const asides[] = {
  "advertisement\n", "advertisement -", "ad\n", "advert\n", "sponsored\n", "story continues",
  "article continues", "continue reading", "scroll down for", "read more", "read also",
  "read next", "read:", "also read", "see also", "see more:", "related:", "more:", "watch:",
  "recommended:", "don't miss:", "click here", "sign up ", "subscribe to ", "follow us ",
  "share this", "share on ", "photo:", "photo by ", "photo credit", "image:", "image credit",
  "image source", "credit:", "copyright ", "©", "all rights reserved", "tags:", "filed under",
  "loading", "this site uses", "we use cookies", "责任编辑", "責任編輯", "责编", "编辑：",
  "编辑:", "免责声明", "版权声明", "版权所有", "特别声明", "声明：", "分享到", "扫一扫",
  "扫描二维码", "点击进入", "点击查看", "上一篇", "下一篇", "上一页", "下一页", "标签：",
  "关键词：", "广告\n", "返回顶部", "字号", "字体：", "未经授权", "本文来源",
};

/* These match anywhere in a block. */
static const char *const notices[] = {
  "ll rights reserved", "ign up for our", "ubscribe to our", "our newsletter", "nable JavaScript",
  "browser does not support", "请勿转载", "不得转载", "禁止转载", "转载请注明", "不代表本",
  "仅代表作者", "仅提供信息存储", "浏览器不支持", "长按识别", "扫码关注",
};

static const char *const closings[] = {
  "related articles", "related stories", "related posts", "related news", "related content",
  "related coverage", "more from ", "more stories", "more on this", "you may also like",
  "you might also like", "recommended for you", "most read", "most popular", "about the author",
  "leave a reply", "leave a comment", "comments\n", "share this", "like this:", "相关阅读",
  "相关新闻", "相关文章", "相关报道", "相关推荐", "相关链接", "推荐阅读", "延伸阅读", "热门推荐",
  "猜你喜欢", "往期回顾", "网友评论", "相關新聞", "延伸閱讀", "责任编辑", "責任編輯",
};
/* clang-format on */

static gboolean
is_one_of (const char *character, const char *characters)
{
  return memmem (characters, strlen (characters), character, g_utf8_skip[(guchar) *character])
         != NULL;
}

gboolean
page_ends_sentence (const char *text, gsize length)
{
  const char *at = g_utf8_find_prev_char (text, text + length);
  while (at != NULL && is_one_of (at, "\"')]”’»」』）】"))
    at = g_utf8_find_prev_char (text, at);
  return at != NULL && is_one_of (at, ".!?:;。！？：；…।؟");
}

gboolean
page_has_clauses (const char *text, gsize length)
{
  static const char *const marks[] = { ", ", ". ", "，", "。", "、" };
  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (memmem (text, length, marks[i], strlen (marks[i])) != NULL)
      return TRUE;
  return length > 300;
}

/* Blocks end in a newline. */
static gboolean
opens_with (const char *text, const char *const *phrases, gsize count)
{
  while (*text == ' ' || is_one_of (text, "([（【>»•*-—"))
    text = g_utf8_next_char (text);
  for (gsize i = 0; i < count; i++)
    if ((*text | 0x20) == (*phrases[i] | 0x20)
        && g_ascii_strncasecmp (text, phrases[i], strlen (phrases[i])) == 0)
      return TRUE;
  return FALSE;
}

gboolean
page_is_aside_phrase (const char *text, gsize length)
{
  for (gsize i = 0; i < G_N_ELEMENTS (notices) && length <= MAX_ASIDE; i++)
    if (memmem (text, length, notices[i], strlen (notices[i])) != NULL)
      return TRUE;
  return length <= MAX_ASIDE && opens_with (text, asides, G_N_ELEMENTS (asides));
}

gboolean
page_is_closing_phrase (const char *text, gsize length)
{
  return length <= MAX_CLOSING && opens_with (text, closings, G_N_ELEMENTS (closings));
}

gboolean
page_is_comments_heading (const char *text)
{
  static const char *const alone[] = { "comments\n", "comments (", "reader comments", "网友评论",
                                       "全部评论",   "热门评论",   "最新评论" };
  static const char *const counted[] = { "comment", "responses to", "thoughts on “", "replies to",
                                         "条评论" };
  gsize digits = strspn (text, "0123456789");
  return digits > 0 ? opens_with (text + digits, counted, G_N_ELEMENTS (counted))
                    : opens_with (text, alone, G_N_ELEMENTS (alone));
}
