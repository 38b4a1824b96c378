/* What `about:` and `like:` look for: the telling words of a text, each with the words that may
 * stand in for it, in both languages. A topic refers to no store. */
#pragma once

#include "base/tokens.h"
#include "query/query.h"

#define NEWS_TOPIC_FORMS 3

/* One way to say a word of the topic. */
typedef struct
{
  NewsTerm terms[NEWS_TOPIC_FORMS]; /* an item needs one of these... */
  guint n_terms;
  NewsTerm also; /* ...and this, unless it is 0: the rest of a phrase or a long Chinese word */
  double weight; /* how well it stands in, up to 1 */
} NewsTopicWording;

typedef struct
{
  double weight;    /* how much the text dwells on it; 1 for one mention */
  double most_idf;  /* what its rarity in the language at large makes it worth, at most */
  GArray *wordings; /* NewsTopicWordings, the text's own first */
} NewsTopicWord;

/* Both return (transfer full) NewsTopicWords, the most telling first. Their number and that of
 * their wordings have a bound, and so has the cost of a search for them. */
GArray *news_topic_of_text (const char *text);
GArray *news_topic_of_record (const NewsRecord *record);

/* Where a text has one of the words that a query wants, which are numbered. */
typedef struct
{
  NewsRange range;
  guint word;
} NewsHit;

/* Appends the NewsHits among @tokens, at most one at a token. The topic's words are numbered from
 * @first_word. */
void news_topic_find (const GArray *topic, const GArray *tokens, guint first_word, GArray *hits);
