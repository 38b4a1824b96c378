/* scripts/speech preloads this into whisper.cpp's server, which takes its secret path only as an
 * argument. Every user can read a process's arguments, but only its owner its environment.
 *
 * An argument `env:NAME` becomes the value of that variable before main() runs. The list of
 * processes goes on showing `env:NAME`. */
#include <stdlib.h>
#include <string.h>

#define PREFIX "env:"

/* glibc calls a constructor with the arguments of main(). */
__attribute__ ((constructor)) static void
take_arguments_from_environment (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    if (strncmp (argv[i], PREFIX, strlen (PREFIX)) == 0)
      argv[i] = getenv (argv[i] + strlen (PREFIX)) ?: argv[i];
}
