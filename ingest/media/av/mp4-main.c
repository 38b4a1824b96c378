/* newsfs-mp4 OUTPUT: repackages the FLV file that is its standard input. It is a program of its own
 * so that the server never maps FFmpeg. */
#include "ingest/media/av/mp4.h"

#include <unistd.h>

static gssize
read_input (gpointer data G_GNUC_UNUSED, void *buffer, gsize size, guint64 offset)
{
  return pread (STDIN_FILENO, buffer, size, offset);
}

int
main (int argc, char **argv)
{
  off_t size = lseek (STDIN_FILENO, 0, SEEK_END);
  if (argc != 2 || size < 0)
    {
      g_printerr ("Usage: newsfs-mp4 OUTPUT.mp4 < INPUT.flv\n");
      return 2;
    }
  g_autoptr (GError) error = NULL;
  if (!news_mp4_from_flv (read_input, NULL, size, argv[1], &error))
    g_printerr ("%s\n", error->message);
  return error != NULL;
}
