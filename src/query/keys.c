#include "query/keys.h"

#include "base/extra.h"
#include "base/fold.h"
#include "base/record.h"
#include "query/days.h"
#include "query/edits.h"

#define CONNECTOR_DIGITS 8
#define MOST_STARS 5

/* Completes a node that has its key's kind, facet and field, and the `value` folded and trimmed.
 * Returns whether that value is right. */
typedef gboolean (*ParseFunc) (NewsQueryNode *node);

struct NewsKey
{
  const char *names; /* folded, between spaces */
  ParseFunc parse;   /* nullable */
  NewsQueryNodeKind kind;
  const char *wanted;
  NewsField field;
};

static gboolean
parse_words (NewsQueryNode *node)
{
  node->pattern = news_pattern_new (node->value, NEWS_PATTERN_INFLECTED);
  return node->pattern != NULL;
}

static gboolean
parse_name (NewsQueryNode *node)
{
  node->pattern = news_pattern_new (node->value, NEWS_PATTERN_AS_WRITTEN);
  return TRUE;
}

static gboolean
parse_days (NewsQueryNode *node)
{
  g_autofree char *value = g_steal_pointer (&node->value);

  return news_days_parse (value, &node->days);
}

static gboolean
parse_type (NewsQueryNode *node)
{
  static const char *const names[NEWS_N_TYPES] = {
    [NEWS_TYPE_TEXT] = "text txt article 文本 文字 文章",
    [NEWS_TYPE_IMAGE] = "image jpg picture photo 图片 图像 照片",
    [NEWS_TYPE_AUDIO] = "audio mp3 sound 音频 声音 录音",
    [NEWS_TYPE_VIDEO] = "video flv clip 视频 影片 录像",
  };
  g_autofree char *value = g_steal_pointer (&node->value);

  for (NewsType type = 0; type < NEWS_N_TYPES; type++)
    if (news_is_among (value, names[type]))
      node->value = g_strdup (news_type_name (type));
  return node->value != NULL;
}

static gboolean
parse_language (NewsQueryNode *node)
{
  if (news_is_among (node->value, "english 英文 英语"))
    news_text_replace (&node->value, g_strdup ("en"));
  else if (news_is_among (node->value, "chinese 中文 汉语"))
    news_text_replace (&node->value, g_strdup ("zh"));

  node->value[strcspn (node->value, "-_")] = '\0';

  gsize length = strspn (node->value, "abcdefghijklmnopqrstuvwxyz");
  return length >= 2 && length <= 3 && node->value[length] == '\0';
}

static NewsQueryNode *
add_alternative (NewsQueryNode *node, NewsQueryNodeKind kind, const char *value)
{
  NewsQueryNode *alternative = news_node_new (kind);

  alternative->facet = node->facet;
  alternative->value = g_strdup (value);
  news_node_add (node, alternative);
  return alternative;
}

static gboolean
parse_star_count (const char *text, int *first, int *last)
{
  *first = *last = text[0] - '0';
  return *first >= 1 && *first <= MOST_STARS && (text[1] == '\0' || g_str_equal (text + 1, "星"));
}

static gboolean
parse_stars (NewsQueryNode *node)
{
  g_autofree char *value = g_steal_pointer (&node->value);
  int first = 1, last = MOST_STARS;

  if (!news_range_parse (value, parse_star_count, &first, &last))
    return FALSE;

  node->kind = NEWS_NODE_OR;
  for (int stars = first; stars <= last; stars++)
    add_alternative (node, NEWS_NODE_TAG, (char[]){ '0' + stars, '\0' });
  return TRUE;
}

static gboolean
parse_drop (NewsQueryNode *node)
{
  return node->value[strspn (node->value, "0123456789")] == '\0';
}

static gboolean
is_connector (const char *text)
{
  return strlen (text) == CONNECTOR_DIGITS && strspn (text, "0123456789abcdef") == CONNECTOR_DIGITS;
}

static gboolean
parse_connector (NewsQueryNode *node)
{
  return is_connector (node->value);
}

/* Words of the name, the connector, or the directory's name, which ends in it. */
static gboolean
parse_event (NewsQueryNode *node)
{
  const char *underscore = strrchr (node->value, '_');
  const char *end = underscore != NULL ? underscore + 1 : node->value;

  if (!is_connector (end))
    return parse_words (node);

  node->kind = NEWS_NODE_OR;
  add_alternative (node, NEWS_NODE_CONNECTOR, end);
  return parse_words (add_alternative (node, NEWS_NODE_EVENT, node->value));
}

static gboolean
parse_tone (NewsQueryNode *node)
{
  static const char *const names[] = { "negative 负面", "neutral 中性", "positive 正面" };
  g_autofree char *value = g_steal_pointer (&node->value);

  for (node->sign = -1; node->sign <= 1; node->sign++)
    if (news_is_among (value, names[node->sign + 1]))
      return TRUE;
  return FALSE;
}

#define DATES "a date (2024, 2024-03, 2024-03-02), a range (2024-01..2024-03), 7d or undated"

/* A field's key is named by the field table, and takes a name or a value unless it has a row here.
 */
static NewsKey keys[] = {
  [NEWS_FIELD_DATE] = { NULL, parse_days, NEWS_NODE_DATE, DATES },
  [NEWS_FIELD_TYPE] = { NULL, parse_type, NEWS_NODE_TAG, "text, image, audio or video" },
  [NEWS_FIELD_STARS] = { NULL, parse_stars, NEWS_NODE_TAG, "1 to 5, or a range (4.., 2..3)" },
  [NEWS_FIELD_LANGUAGE] = { NULL, parse_language, NEWS_NODE_TAG,
                            "a language code such as en or zh" },

  [NEWS_N_FIELDS] = { "title 标题", NULL, NEWS_NODE_TITLE, "words" },
  { "abstract 摘要", NULL, NEWS_NODE_ABSTRACT, "words" },
  { "about 关于", NULL, NEWS_NODE_ABOUT, "a headline, a question or a paragraph" },
  { "like 类似", NULL, NEWS_NODE_LIKE, "an item's id" },
  { "event 事件", parse_event, NEWS_NODE_EVENT, "words of an event's name" },
  { "story 专题", parse_words, NEWS_NODE_STORY, "words of a story's name, or its id" },
  { "tone 倾向", parse_tone, NEWS_NODE_TONE, "negative, neutral or positive" },
  { "event-date 事件时间", parse_days, NEWS_NODE_EVENT_DATE, DATES },
  { "connector 连接符", parse_connector, NEWS_NODE_CONNECTOR, "8 hex digits" },
  { "drop 批次", parse_drop, NEWS_NODE_DROP, "an id from `newsfs drops`" },
};

__attribute__ ((constructor)) static void
complete_field_keys (void)
{
  for (NewsField field = 1; field < NEWS_N_FIELDS; field++)
    {
      NewsKey *key = &keys[field];
      if (key->parse == NULL && news_fields[field].facet != NEWS_FACET_NONE)
        *key = (NewsKey){ NULL, parse_name, NEWS_NODE_NAME, "a name" };
      else if (key->parse == NULL)
        *key = (NewsKey){ NULL, NULL, NEWS_NODE_VALUE, "a value" };
      key->names = news_fields[field].keys;
      key->field = field;
    }
}

const NewsKey *
news_key_find (const char *folded)
{
  if (news_extra_is_key (folded))
    return &keys[NEWS_FIELD_EXTRA];
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (news_is_among (folded, keys[i].names))
      return &keys[i];
  return NULL;
}

char *
news_key_nearest (const char *folded, guint *edits)
{
  char *nearest = NULL;

  *edits = G_MAXUINT;
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_auto (GStrv) names = g_strsplit (keys[i].names ?: "", " ", -1);

      for (char **name = names; *name != NULL; name++)
        {
          /* "cat" is nearer to "category" than to "date". */
          guint own = g_str_has_prefix (*name, folded) ? 1 : news_edits_between (*name, folded);

          if (own < *edits && g_str_is_ascii (*name) == g_str_is_ascii (folded))
            {
              *edits = own;
              news_text_replace (&nearest, g_strdup (*name));
            }
        }
    }
  return nearest;
}

NewsQueryNodeKind
news_key_kind (const NewsKey *key)
{
  return key->kind;
}

NewsQueryNode *
news_key_parse (const NewsKey *key, const char *name, const char *value, GError **error)
{
  g_autoptr (NewsQueryNode) node = news_node_new (key->kind);

  node->field = key->field;
  node->facet = news_fields[key->field].facet;
  node->value = g_strstrip (news_fold (value));
  if (*node->value == '\0' || (key->parse != NULL && !key->parse (node)))
    {
      news_fail (error, NEWS_ERROR_USAGE, "%s: takes %s, not \"%s\"", name, key->wanted, value);
      return NULL;
    }
  if (key->field == NEWS_FIELD_EXTRA)
    {
      g_autofree char *column = news_extra_key (name);
      news_text_replace (&node->value, g_strconcat (column, "\t", node->value, NULL));
    }
  return g_steal_pointer (&node);
}
