#include "ingest/read/page/phrases.h"

#include "base/date.h"

#include <string.h>

#define MAX_ASIDE 300
#define MAX_SMALL_PRINT 900
#define MAX_CLOSING 60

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
  "扫描二维码", "点击进入", "点击查看", "上一篇", "下一篇", "上一条", "下一条",
  "上一页", "下一页", "标签：",
  "关键词：", "广告\n", "返回顶部", "字号", "字体：", "未经授权", "本文来源", NULL,
};

/* These match anywhere in a block. */
static const char *const notices[] = {
  "ll rights reserved", "ign up for our", "ubscribe to our", "our newsletter", "nable JavaScript",
  "browser does not support", "请勿转载", "不得转载", "禁止转载", "转载请注明", "不代表本",
  "仅代表作者", "仅提供信息存储", "浏览器不支持", "长按识别", "扫码关注", NULL,
};

/* Small print has one of these, or three of the hints, which a story may use too. */
static const char *const small_print[] = {
  "ICP备0", "ICP备1", "ICP备2", "ICP证", "公网安备", "免责声明：", "免責聲明：", "版权声明：", "凡本网",
  "凡注明", "如有侵权", "版权归原", "不构成投资建议", "不构成任何投资", "转载请", "严禁转载",
  "网友评论仅", "The content above", "All Rights Reserved", "All rights reserved", NULL,
};

static const char *const small_print_hints[] = {
  "版权所有", "版權所有", "著作权归", "如涉及", "联系删除", "联系我们", "与我们联系", "风险自担",
  "仅供参考", "未经授权", "书面授权", "转载", "轉載", "本站", "本网", "本文", "二维码",
  "扫一扫", "长按", "公众号", "关注我们", "下载APP",  "分辨率", "主办", "地址：",
  "电话：", "邮编：", "Copyright", "©", NULL,
};

static const char *const appeals[] = {
  "Sign up", "sign up for", "sign up here", "ubscribe to", "ubscribe now", "ubscribe here", "newsletter",
  "lick here", "Follow ", "follow us", "like us on", "ownload our", "ownload the app", "Send us",
   "点击", "點我", "點擊", NULL,
};

static const char *const closings[] = {
  "related articles", "related stories", "related posts", "related news", "related content",
  "related coverage", "more from ", "more stories", "more on this", "you may also like",
  "you might also like", "recommended for you", "most read", "most popular", "about the author",
  "leave a reply", "leave a comment", "comments\n", "share this", "like this:", "相关阅读",
  "相关新闻", "相关文章", "相关报道", "相关推荐", "相关链接", "推荐阅读", "延伸阅读", "热门推荐",
  "猜你喜欢", "往期回顾", "网友评论", "相關新聞", "延伸閱讀", "责任编辑", "責任編輯",
  "责编", "编辑：", "编辑:", "上一篇", "下一篇", "上一条", "下一条", "相关内容", "相关资讯", "热门文章",
  "为你推荐", "精彩推荐", "发表评论", "我要评论", "更多精彩", "版权声明", "免责声明", NULL,
};
/* clang-format on */

static gboolean
is_one_of (const char *character, const char *characters)
{
  return memmem (characters, strlen (characters), character, g_utf8_skip[(guchar) *character])
         != NULL;
}

static gboolean
has (const PageBlock *block, const char *phrase)
{
  return memmem (block->text, block->length, phrase, strlen (phrase)) != NULL;
}

static guint
count_phrases (const PageBlock *block, const char *const *phrases)
{
  guint found = 0;
  for (; *phrases != NULL; phrases++)
    found += has (block, *phrases);
  return found;
}

gboolean
page_ends_sentence (const PageBlock *block)
{
  const char *at = g_utf8_find_prev_char (block->text, block->text + block->length);
  while (at != NULL && is_one_of (at, "\"')]”’»」』）】"))
    at = g_utf8_find_prev_char (block->text, at);
  return at != NULL && is_one_of (at, ".!?:;。！？：；…।؟");
}

gboolean
page_has_chinese_clauses (const PageBlock *block)
{
  return has (block, "，") || has (block, "。");
}

gboolean
page_has_clauses (const PageBlock *block)
{
  return block->length > 300 || has (block, ", ") || has (block, ". ") || has (block, "、")
         || page_has_chinese_clauses (block);
}

gboolean
page_is_notice (const PageBlock *block)
{
  return block->length <= MAX_SMALL_PRINT
         && (count_phrases (block, small_print) > 0
             || count_phrases (block, small_print_hints) >= 3);
}

gboolean
page_is_appeal (const PageBlock *block)
{
  return block->length <= MAX_ASIDE && count_phrases (block, appeals) > 0;
}

gboolean
page_offers_newsletter (const PageBlock *block)
{
  return block->length <= 2 * MAX_ASIDE && has (block, "ewsletter")
         && (has (block, "Sign up") || has (block, "Subscribe"));
}

/* Blocks end in a newline. */
static gboolean
opens_with (const char *text, const char *const *phrases)
{
  while (*text == ' ' || is_one_of (text, "([（【>»•*-—"))
    text = g_utf8_next_char (text);
  for (; *phrases != NULL; phrases++)
    if ((*text | 0x20) == (**phrases | 0x20)
        && g_ascii_strncasecmp (text, *phrases, strlen (*phrases)) == 0)
      return TRUE;
  return FALSE;
}

gboolean
page_is_aside_phrase (const PageBlock *block)
{
  return block->length <= MAX_ASIDE
         && (opens_with (block->text, asides) || count_phrases (block, notices) > 0);
}

gboolean
page_is_closing_phrase (const PageBlock *block)
{
  return block->length <= MAX_CLOSING && opens_with (block->text, closings);
}

gboolean
page_is_comments_heading (const PageBlock *block)
{
  static const char *const alone[] = { "comments\n", "comments (", "reader comments", "网友评论",
                                       "全部评论",   "热门评论",   "最新评论",        NULL };
  static const char *const counted[] = { "comment",    "responses to", "thoughts on “",
                                         "replies to", "条评论",       NULL };
  gsize digits = strspn (block->text, "0123456789");
  return opens_with (block->text + digits, digits > 0 ? counted : alone);
}

gboolean
page_is_dateline (const PageBlock *block)
{
  return block->length <= PAGE_MAX_DATELINE && !page_ends_sentence (block) && page_has_date (block);
}

gboolean
page_has_date (const PageBlock *block)
{
  NewsDate date;
  return news_date_find (block->text, block->length, "dmy", &date);
}
