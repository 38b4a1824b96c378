#include "base/helper.h"

#include <dlfcn.h>

char *
news_helper_path (const char *name)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  if (program != NULL)
    {
      g_autofree char *folder = g_path_get_dirname (program);
      /* A build folder, and an installation wherever it has been put. */
      static const char *const places[] = { ".", "../libexec/newsfs" };
      for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
        {
          g_autofree char *path = g_build_filename (folder, places[i], name, NULL);
          if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
            return g_canonicalize_filename (path, NULL);
        }
    }
  return g_build_filename (NEWS_HELPER_DIR, name, NULL);
}

gpointer
news_helper_load (const char *module, const char *symbol, GError **error)
{
  g_autofree char *path = news_helper_path (module);
  void *handle = dlopen (path, RTLD_LAZY | RTLD_LOCAL);
  void *address = handle != NULL ? dlsym (handle, symbol) : NULL;
  if (address == NULL)
    news_fail (error, NEWS_ERROR_FAILED, "Cannot load %s: %s", module, dlerror ());
  return address;
}
