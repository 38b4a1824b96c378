#include "base/common-words.h"

#define SLOT_BITS 9

static const char *const words[] = {
  NULL,
  "the",
  "to",
  "and",
  "of",
  "a",
  "in",
  "is",
  "for",
  "that",
  "it",
  "on",
  "with",
  "this",
  "was",
  "be",
  "as",
  "are",
  "have has had having",
  "at",
  "he",
  "not",
  "by",
  "but",
  "from",
  "or",
  "we",
  "an",
  "his",
  "they",
  "were",
  "been",
  "say says said saying sayings",
  "i",
  "you",
  "she",
  "her",
  "its",
  "their",
  "who",
  "which",
  "would",
  "could",
  "there",
  "all",
  "so",
  "if",
  "about",
  "after",
  "into",
  "than",
  "more",
  "also",
  "when",
  "what",
  "no",
};

static struct
{
  NewsTerm term;
  guint word;
} slots[1 << SLOT_BITS];

static inline guint
find_slot (NewsTerm term)
{
  guint at = term * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS);

  while (slots[at].term != term && slots[at].term != 0)
    at = (at + 1) % G_N_ELEMENTS (slots);
  return at;
}

guint
news_common_word (NewsTerm term)
{
  static gsize is_filled;

  if (g_once_init_enter (&is_filled))
    {
      for (guint word = 1; word < G_N_ELEMENTS (words); word++)
        {
          NewsScanner scanner = news_scanner (words[word]);

          for (NewsToken form; news_scanner_next (&scanner, &form);)
            slots[find_slot (form.term)] = (typeof (*slots)){ form.term, word };
        }
      g_once_init_leave (&is_filled, 1);
    }
  return slots[find_slot (term)].word;
}

const char *
news_common_word_forms (guint word)
{
  return words[word];
}
