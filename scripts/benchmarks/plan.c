/* For the cluster benchmark: slices work with the dispatcher's own code.
 *   bench-plan QUEUES on|off < NAME SIZE lines
 * prints each slice, the costliest first, as the numbers of its lines. */

#include "ingest/pipeline/cluster/estimate.h"

#include <stdio.h>

typedef struct
{
  NewsPiece piece;
  guint line;
} Input;

static void
free_input (gpointer input)
{
  g_free (((Input *) input)->piece.label);
  g_free (input);
}

int
main (int argc, char **argv)
{
  guint64 queues;
  if (argc != 3 || !g_ascii_string_to_unsigned (argv[1], 10, 1, G_MAXUINT16, &queues, NULL))
    return 2;
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func (free_input);
  for (char name[4096], *size; fgets (name, sizeof name, stdin) && (size = strrchr (name, ' '));)
    {
      *size++ = '\0';
      Input *input = g_new (Input, 1);
      input->line = inputs->len;
      news_estimate (&input->piece, news_kind_of_name (name), g_ascii_strtoull (size, NULL, 10),
                     name, NULL, "source");
      g_ptr_array_add (inputs, input);
    }
  g_autoptr (GPtrArray) slices = news_slice (inputs, queues, g_str_equal (argv[2], "on"));
  for (guint i = 0; i < slices->len; i++)
    {
      const GPtrArray *pieces = ((NewsSlice *) slices->pdata[i])->pieces;
      for (guint j = 0; j < pieces->len; j++)
        printf ("%u%c", ((Input *) pieces->pdata[j])->line, j + 1 < pieces->len ? ' ' : '\n');
    }
  return 0;
}
