/* A parsed query. It refers to no store and no moment, so it can be kept and shared by threads. */
#pragma once

#include "catalogue/tags.h"
#include "query/pattern.h"
#include "query/query.h"

typedef enum
{
  NEWS_NODE_AND, /* of no children: everything */
  NEWS_NODE_OR,  /* of no children: nothing */
  NEWS_NODE_NOT,
  NEWS_NODE_NEAR, /* each child is within its `distance` of the one before */

  /* `pattern`, in the text. A run of Chinese has as children the words that it may be cut into. */
  NEWS_NODE_WORDS,
  NEWS_NODE_TITLE,
  NEWS_NODE_ABSTRACT,

  /* Closeness in meaning. */
  NEWS_NODE_ABOUT, /* `value`, a text */
  NEWS_NODE_LIKE,  /* `value`, an item's id */

  /* Conditions, which the catalogue answers. */
  NEWS_NODE_TAG,        /* `facet` and `value`, a key */
  NEWS_NODE_NAME,       /* `facet` and `value`, any spelling; failing that, `pattern` in one */
  NEWS_NODE_DATE,       /* `days` */
  NEWS_NODE_DROP,       /* `value`, an id */
  NEWS_NODE_EVENT_DATE, /* `days` */
  NEWS_NODE_EVENT,      /* `pattern` */
  NEWS_NODE_CONNECTOR,  /* `value` */
  NEWS_NODE_STORY,      /* `value`, which may end in an id, or `pattern` in its name */
  NEWS_NODE_TONE,       /* `sign` and `scope` */
  NEWS_NODE_VALUE,      /* `field` and `value`, in a field that is no facet */
} NewsQueryNodeKind;

/* Both ends are included. A month ends on its 99th, and 0 to 0 is "undated". */
typedef struct
{
  int first;
  int last;
  gboolean relative; /* they count days from today, and are not yyyymmdd */
} NewsDays;

typedef struct NewsKey NewsKey;

typedef struct NewsQueryNode
{
  NewsQueryNodeKind kind;
  GPtrArray *children;
  NewsPattern *pattern;
  NewsFacet facet;
  NewsField field;
  char *value;
  NewsDays days;
  guint distance;
  int sign;
  const struct NewsQueryNode *scope; /* borrowed; see tones.h */
  char *bare;                        /* a word as it was typed, if it had no quotes, `=` or `*` */

  /* Of what the parser read as one word, phrase or value. */
  char *text; /* parses to this node */
  const NewsKey *key;
} NewsQueryNode;

struct NewsQuery
{
  NewsQueryNode *root;
  char *text;   /* as it was typed */
  gsize serial; /* no other query of the process has had it */
};

NewsQueryNode *news_node_new (NewsQueryNodeKind kind);
void news_node_free (NewsQueryNode *node);

/* Whether neither it nor a node below asks for words or a topic. */
gboolean news_node_is_condition (const NewsQueryNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsQueryNode, news_node_free)

/* Takes @child, which may be NULL. Returns @node. */
NewsQueryNode *news_node_add (NewsQueryNode *node, NewsQueryNode *child);

/* Returns: (nullable): a node with a pattern, or NULL if @text is only punctuation. */
NewsQueryNode *news_node_new_pattern (NewsQueryNodeKind kind, const char *text,
                                      NewsPatternFlags flags);

/* Likewise, for a word without quotes: it may be inflected, translated or cut into words. */
NewsQueryNode *news_node_new_bare (NewsQueryNodeKind kind, const char *text);

/* Where a text node looks. NEWS_TEXT_BODY stands for everywhere. */
static inline NewsTextPart
news_node_part (const NewsQueryNode *node)
{
  return node->kind == NEWS_NODE_TITLE      ? NEWS_TEXT_TITLE
         : node->kind == NEWS_NODE_ABSTRACT ? NEWS_TEXT_ABSTRACT
                                            : NEWS_TEXT_BODY;
}

static inline gboolean
news_node_is_topic (const NewsQueryNode *node)
{
  return node->kind == NEWS_NODE_ABOUT || node->kind == NEWS_NODE_LIKE;
}

static inline gboolean
news_node_is_text (const NewsQueryNode *node)
{
  return node->kind >= NEWS_NODE_WORDS && node->kind <= NEWS_NODE_ABSTRACT;
}
