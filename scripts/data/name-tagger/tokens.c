/* Gives training the program's own features: name-tokens en|zh reads texts that each end with NUL,
 * and writes their tokens as NewsNameToken, with an offset in characters for the pointer and for
 * the length. Each text's tokens are followed by one with the offset -1. */
#include "ingest/analyse/names/tokens.h"

#include <stdio.h>
#include <stdlib.h>

int
main (int argc, char **argv)
{
  g_autoptr (GArray) tokens = g_array_new (FALSE, FALSE, sizeof (NewsNameToken));
  char *text = NULL;
  size_t size = 0;

  while (argc == 2 && getdelim (&text, &size, '\0', stdin) > 0)
    {
      const char *at = text;
      gint64 offset = 0;

      (g_str_equal (argv[1], "zh") ? news_chinese_tokens : news_english_tokens) (text, tokens);
      for (guint i = NEWS_TOKEN_MARGIN; i <= tokens->len - NEWS_TOKEN_MARGIN; i++)
        {
          NewsNameToken token = g_array_index (tokens, NewsNameToken, i);

          offset = i < tokens->len - NEWS_TOKEN_MARGIN
                       ? offset + g_utf8_pointer_to_offset (at, token.text)
                       : -1;
          at = token.text;
          token.length = g_utf8_pointer_to_offset (at, news_token_end (&token));
          if (fwrite (&offset, sizeof offset, 1, stdout) != 1
              || fwrite (token.keys, sizeof token - sizeof offset, 1, stdout) != 1)
            return EXIT_FAILURE;
        }
    }
  free (text);
  return argc == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
