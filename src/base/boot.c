#include "base/boot.h"

#include <glib.h>

char *
news_boot_id (void)
{
  char *id;
  return g_file_get_contents ("/proc/sys/kernel/random/boot_id", &id, NULL, NULL)
             ? id
             : g_uuid_string_random ();
}
