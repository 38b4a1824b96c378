#include "query/keys.h"

#include "base/extra.h"
#include "base/fold.h"
#include "base/record.h"
#include "query/days.h"
#include "query/edits.h"

#define CONNECTOR_DIGITS 8
#define MOST_STARS 5

/* Gives NULL for a wrong value, which comes folded and trimmed. */
typedef NewsQueryNode *(*ParseFunc) (const NewsKey *key, const char *value);

struct NewsKey
{
  const char *names; /* folded, between spaces */
  ParseFunc parse;
  NewsQueryNodeKind kind;
  NewsFacet facet;
  const char *wanted;
  NewsField field;
};

static NewsQueryNode *
value_node (NewsQueryNodeKind kind, NewsFacet facet, const char *value)
{
  NewsQueryNode *node = news_node_new (kind);

  node->facet = facet;
  node->value = g_strdup (value);
  return node;
}

static NewsQueryNode *
parse_words (const NewsKey *key, const char *value)
{
  return news_node_new_words (key->kind, value);
}

static NewsQueryNode *
parse_topic (const NewsKey *key, const char *value)
{
  return value_node (key->kind, NEWS_FACET_NONE, value);
}

static NewsQueryNode *
parse_name (const NewsKey *key, const char *value)
{
  NewsQueryNode *node = value_node (key->kind, key->facet, value);

  node->pattern = news_pattern_new (value, NEWS_PATTERN_AS_WRITTEN);
  return node;
}

static NewsQueryNode *
parse_value (const NewsKey *key, const char *value)
{
  NewsQueryNode *node = value_node (key->kind, NEWS_FACET_NONE, value);

  node->field = key->field;
  return node;
}

static NewsQueryNode *
parse_days (const NewsKey *key, const char *value)
{
  g_autoptr (NewsQueryNode) node = news_node_new (key->kind);

  return news_days_parse (value, &node->days) ? g_steal_pointer (&node) : NULL;
}

static NewsQueryNode *
parse_type (const NewsKey *key, const char *value)
{
  static const char *const names[NEWS_N_TYPES] = {
    [NEWS_TYPE_TEXT] = "text txt article 文本 文字 文章",
    [NEWS_TYPE_IMAGE] = "image jpg picture photo 图片 图像 照片",
    [NEWS_TYPE_AUDIO] = "audio mp3 sound 音频 声音 录音",
    [NEWS_TYPE_VIDEO] = "video flv clip 视频 影片 录像",
  };

  for (NewsType type = 0; type < NEWS_N_TYPES; type++)
    if (news_is_among (value, names[type]))
      return value_node (key->kind, key->facet, news_type_name (type));
  return NULL;
}

static NewsQueryNode *
parse_language (const NewsKey *key, const char *value)
{
  if (news_is_among (value, "english 英文 英语"))
    value = "en";
  else if (news_is_among (value, "chinese 中文 汉语"))
    value = "zh";

  g_autofree char *code = g_strndup (value, strspn (value, "abcdefghijklmnopqrstuvwxyz"));
  gsize length = strlen (code);
  if (length < 2 || length > 3 || strchr ("-_", value[length]) == NULL)
    return NULL;
  return value_node (key->kind, key->facet, code);
}

static gboolean
parse_star_count (const char *text, int *first, int *last)
{
  *first = *last = text[0] - '0';
  return *first >= 1 && *first <= MOST_STARS && (text[1] == '\0' || g_str_equal (text + 1, "星"));
}

static NewsQueryNode *
parse_stars (const NewsKey *key, const char *value)
{
  int first = 1, last = MOST_STARS;

  if (!news_range_parse (value, parse_star_count, &first, &last))
    return NULL;

  NewsQueryNode *node = news_node_new (NEWS_NODE_OR);
  for (int stars = first; stars <= last; stars++)
    news_node_add (node, value_node (key->kind, key->facet, (char[]){ '0' + stars, '\0' }));
  return node;
}

static NewsQueryNode *
parse_drop (const NewsKey *key, const char *value)
{
  return value[strspn (value, "0123456789")] == '\0' ? value_node (key->kind, key->facet, value)
                                                     : NULL;
}

static NewsQueryNode *
parse_connector (const NewsKey *key G_GNUC_UNUSED, const char *value)
{
  if (strlen (value) != CONNECTOR_DIGITS || strspn (value, "0123456789abcdef") != CONNECTOR_DIGITS)
    return NULL;
  return value_node (NEWS_NODE_CONNECTOR, NEWS_FACET_NONE, value);
}

/* Words of the name, the connector, or the directory's name, which ends in it. */
static NewsQueryNode *
parse_event (const NewsKey *key, const char *value)
{
  const char *underscore = strrchr (value, '_');
  NewsQueryNode *connector = parse_connector (key, underscore != NULL ? underscore + 1 : value);
  NewsQueryNode *words = parse_words (key, value);

  if (connector == NULL)
    return words;
  return news_node_add (news_node_add (news_node_new (NEWS_NODE_OR), connector), words);
}

static NewsQueryNode *
parse_story (const NewsKey *key, const char *value)
{
  NewsQueryNode *node = parse_words (key, value);

  if (node != NULL)
    node->value = g_strdup (value);
  return node;
}

static NewsQueryNode *
parse_tone (const NewsKey *key, const char *value)
{
  static const char *const names[] = { "negative 负面", "neutral 中性", "positive 正面" };

  for (int sign = -1; sign <= 1; sign++)
    if (news_is_among (value, names[sign + 1]))
      {
        NewsQueryNode *node = news_node_new (key->kind);
        node->sign = sign;
        return node;
      }
  return NULL;
}

#define DATES "a date (2024, 2024-03, 2024-03-02), a range (2024-01..2024-03), 7d or undated"

/* A field's key is named by the field table, and takes a name or a value unless it has a row here.
 */
static NewsKey field_keys[NEWS_N_FIELDS] = {
  [NEWS_FIELD_DATE] = { NULL, parse_days, NEWS_NODE_DATE, .wanted = DATES },
  [NEWS_FIELD_TYPE] = { NULL, parse_type, NEWS_NODE_TAG, .wanted = "text, image, audio or video" },
  [NEWS_FIELD_STARS] = { NULL, parse_stars, NEWS_NODE_TAG,
                         .wanted = "1 to 5, or a range (4.., 2..3)" },
  [NEWS_FIELD_LANGUAGE] = { NULL, parse_language, NEWS_NODE_TAG,
                            .wanted = "a language code such as en or zh" },
};

static const NewsKey other_keys[] = {
  { "title 标题", parse_words, NEWS_NODE_TITLE, .wanted = "words" },
  { "abstract 摘要", parse_words, NEWS_NODE_ABSTRACT, .wanted = "words" },
  { "about 关于", parse_topic, NEWS_NODE_ABOUT, .wanted = "a headline, a question or a paragraph" },
  { "like 类似", parse_topic, NEWS_NODE_LIKE, .wanted = "an item's id" },
  { "event 事件", parse_event, NEWS_NODE_EVENT, .wanted = "words of an event's name" },
  { "story 专题", parse_story, NEWS_NODE_STORY, .wanted = "words of a story's name, or its id" },
  { "tone 倾向", parse_tone, NEWS_NODE_TONE, .wanted = "negative, neutral or positive" },
  { "event-date 事件时间", parse_days, NEWS_NODE_EVENT_DATE, .wanted = DATES },
  { "connector 连接符", parse_connector, .wanted = "8 hex digits" },
  { "drop 批次", parse_drop, NEWS_NODE_DROP, .wanted = "an id from `newsfs drops`" },
};

__attribute__ ((constructor)) static void
complete_field_keys (void)
{
  for (NewsField field = 1; field < NEWS_N_FIELDS; field++)
    {
      NewsKey *key = &field_keys[field];
      if (key->parse == NULL && news_fields[field].facet != NEWS_FACET_NONE)
        *key = (NewsKey){ NULL, parse_name, NEWS_NODE_NAME, .wanted = "a name" };
      else if (key->parse == NULL)
        *key = (NewsKey){ NULL, parse_value, NEWS_NODE_VALUE, .wanted = "a value" };
      key->names = news_fields[field].keys;
      key->facet = news_fields[field].facet;
      key->field = field;
    }
}

const NewsKey *
news_key_find (const char *folded)
{
  if (news_extra_is_key (folded))
    return &field_keys[NEWS_FIELD_EXTRA];
  for (NewsField field = 1; field < NEWS_N_FIELDS; field++)
    if (news_is_among (folded, field_keys[field].names))
      return &field_keys[field];
  for (gsize i = 0; i < G_N_ELEMENTS (other_keys); i++)
    if (news_is_among (folded, other_keys[i].names))
      return &other_keys[i];
  return NULL;
}

static void
keep_nearest (const char *names, const char *folded, char **nearest, guint *edits)
{
  g_auto (GStrv) each = g_strsplit (names != NULL ? names : "", " ", -1);

  for (char **name = each; *name != NULL; name++)
    {
      /* "cat" is nearer to "category" than to "date". */
      guint own = g_str_has_prefix (*name, folded) ? 1 : news_edits_between (*name, folded);

      if (own < *edits && g_str_is_ascii (*name) == g_str_is_ascii (folded))
        {
          *edits = own;
          g_free (*nearest);
          *nearest = g_strdup (*name);
        }
    }
}

char *
news_key_nearest (const char *folded, guint *edits)
{
  char *nearest = NULL;

  *edits = G_MAXUINT;
  for (NewsField field = 1; field < NEWS_N_FIELDS; field++)
    keep_nearest (field_keys[field].names, folded, &nearest, edits);
  for (gsize i = 0; i < G_N_ELEMENTS (other_keys); i++)
    keep_nearest (other_keys[i].names, folded, &nearest, edits);
  return nearest;
}

NewsQueryNodeKind
news_key_kind (const NewsKey *key)
{
  return key->kind;
}

gboolean
news_key_takes_words (const NewsKey *key)
{
  return key->parse == parse_words;
}

gboolean
news_key_takes_text (const NewsKey *key)
{
  return key->kind == NEWS_NODE_ABOUT;
}

NewsQueryNode *
news_key_parse (const NewsKey *key, const char *name, const char *value, GError **error)
{
  g_autofree char *folded = g_strstrip (news_fold (value));
  NewsQueryNode *node = *folded != '\0' ? key->parse (key, folded) : NULL;

  if (node == NULL)
    news_fail (error, NEWS_ERROR_USAGE, "%s: takes %s, not \"%s\"", name, key->wanted, value);
  else if (key->field == NEWS_FIELD_EXTRA)
    {
      g_autofree char *column = news_extra_key (name);
      news_text_replace (&node->value, g_strconcat (column, "\t", folded, NULL));
    }
  return node;
}
