/* Text as the taggers read it: tokens, each with what the word lists say of it.
 *
 * The models are trained on exactly these features (scripts/data/name-tagger), so a change to how
 * they are made needs new models. Additions to the word lists do not. */
#pragma once

#include "ingest/analyse/names/tables.h"

/* Each feature is a small number that picks a learnt vector. */
typedef enum
{
  NEWS_FEATURE_SHAPE,  /* case and spacing; in Chinese, the character's position in its word */
  NEWS_FEATURE_TRAITS, /* three bytes of NewsWordTraits */
  NEWS_FEATURE_LISTED = NEWS_FEATURE_TRAITS + 3, /* see news_tokens_mark_listed() */
  NEWS_FEATURE_SIZE,                             /* of the largest place with this name */
  NEWS_FEATURE_PREFIX,                           /* in Chinese, how rare the word is */
  NEWS_FEATURE_SUFFIX,
  NEWS_N_FEATURES
} NewsNameFeature;

/* In English, the bits of NEWS_FEATURE_SHAPE above those of the word's case. */
enum
{
  NEWS_OPENS_SENTENCE = 16,
  NEWS_UNSPACED = 32,
  NEWS_IN_TITLE_CASE = 64, /* a line where capitals say little */
  NEWS_IN_UPPER_CASE = 128,
};

typedef struct
{
  const char *text;
  guint64 keys[2]; /* in the model's vocabulary, or 0: the token; the word that it is part of */
  guint16 features[NEWS_N_FEATURES];
  guint32 traits; /* of the word or listed phrase that starts here */
  guint16 phrase; /* its length; 0 inside one */
  guint16 length; /* 0 where tokens were left out, and at both ends of the text */
} NewsNameToken;

/* The tokens of length 0 at each end. No layer of a tagger looks further. */
#define NEWS_TOKEN_MARGIN 4

/* Both replace the contents of @tokens. English leaves out whatever is far from a capital. */
void news_english_tokens (const char *text, GArray *tokens);
void news_chinese_tokens (const char *text, GArray *tokens);

/* Leaves out the clauses in which nothing suggests a name, over a third of a usual article. */
void news_chinese_drop_plain_clauses (GArray *tokens);

static inline const char *
news_token_end (const NewsNameToken *token)
{
  return token->text + token->length;
}

/* Whatever its case. */
static inline gboolean
news_token_is (const NewsNameToken *token, const char *text)
{
  gsize same = 0;

  while (same < token->length && text[same] != '\0'
         && (token->text[same] == text[same]
             || ((token->text[same] ^ text[same]) == 0x20 && g_ascii_isalpha (text[same]))))
    same++;
  return same == token->length && text[same] == '\0';
}

static inline guint64
news_tokens_hash (const NewsNameToken *first, const NewsNameToken *last)
{
  return news_name_hash (0, first->text, news_token_end (last) - first->text);
}

/* Of the word or listed phrase that starts at @token. */
static inline guint64
news_token_word_hash (const NewsNameToken *token)
{
  return news_name_hash (0, token->text, token->phrase);
}

/* Of the one word that @token is, or is part of. */
static inline guint32
news_token_word_traits (const NewsNameToken *token)
{
  const guint16 *bytes = token->features + NEWS_FEATURE_TRAITS;

  return bytes[0] | bytes[1] << 8 | (guint32) bytes[2] << 16;
}

/* Pages past those that are written are never touched. Returns: where the first token goes. */
static inline NewsNameToken *
news_tokens_begin (GArray *tokens, const char *text)
{
  NewsNameToken *token;

  g_array_set_size (tokens, strlen (text) + 2 * NEWS_TOKEN_MARGIN);
  token = &g_array_index (tokens, NewsNameToken, 0);
  for (int i = 0; i < NEWS_TOKEN_MARGIN; i++)
    *token++ = (NewsNameToken){ text };
  return token;
}

static inline void
news_tokens_finish (GArray *tokens, NewsNameToken *end, const char *text_end)
{
  for (int i = 0; i < NEWS_TOKEN_MARGIN; i++)
    *end++ = (NewsNameToken){ text_end };
  g_array_set_size (tokens, end - &g_array_index (tokens, NewsNameToken, 0));
}

static inline void
news_token_set_word_traits (NewsNameToken *token, guint32 traits)
{
  traits &= ~NEWS_WORD_PREFIX;
  token->features[NEWS_FEATURE_TRAITS] = traits & 0xff;
  token->features[NEWS_FEATURE_TRAITS + 1] = traits >> 8 & 0xff;
  token->features[NEWS_FEATURE_TRAITS + 2] = traits >> 16 & 0xff;
}

/* @hash is the word's. Sizes are 1 for an area with no known size, up to 6 for a country. */
static inline void
news_token_set_traits (NewsNameToken *token, guint32 traits, guint64 hash)
{
  news_token_set_word_traits (token, traits);
  if (traits & NEWS_WORD_PLACE)
    {
      guint32 number = *news_places_named (hash);
      guint32 size = news_place (number)->thousands;

      token->features[NEWS_FEATURE_SIZE] = number == 0 ? 1
                                           : news_place (number)->parent == 0
                                               ? 6
                                               : 2 + (size >= 30) + (size >= 200) + (size >= 1500);
    }
}

/* Notes in each token that a listed name with @traits begins, goes on or ends there. */
static inline void
news_tokens_mark_listed (NewsNameToken *first, const NewsNameToken *last, guint32 traits)
{
  if (G_LIKELY (!(traits & (NEWS_WORD_PERSON | NEWS_WORD_PLACE | NEWS_WORD_ORGANISATION))))
    return;

  guint kinds = (traits & NEWS_WORD_PERSON ? 1 : 0) | (traits & NEWS_WORD_PLACE ? 2 : 0)
                | (traits & NEWS_WORD_ORGANISATION ? 4 : 0);
  for (NewsNameToken *token = first; token <= last; token++)
    token->features[NEWS_FEATURE_LISTED] |= kinds << (token == first ? 0 : token < last ? 3 : 6);
}
