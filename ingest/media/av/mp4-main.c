/* newsfs-mp4 OUTPUT: repackages the FLV file that is its standard input. It is a program of its own
 * so that the server never maps FFmpeg. */
#include "ingest/media/av/mp4.h"

#include <unistd.h>

int
main (int argc, char **argv)
{
  if (argc != 2 || lseek (STDIN_FILENO, 0, SEEK_END) < 0)
    {
      g_printerr ("Usage: newsfs-mp4 OUTPUT.mp4 < INPUT.flv\n");
      return 2;
    }
  g_autoptr (GError) error = NULL;
  if (!news_mp4_from_flv (STDIN_FILENO, argv[1], &error))
    g_printerr ("%s\n", error->message);
  return error != NULL;
}
