#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK (newsfs, news_error)

gboolean
news_fail (GError **error, NewsErrorCode code, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  if (error != NULL)
    g_propagate_error (error, g_error_new_valist (NEWS_ERROR, code, format, arguments));
  va_end (arguments);
  return FALSE;
}

static NewsErrorCode
code_of_errno (int number)
{
  switch (number)
    {
    case ENOENT:
      return NEWS_ERROR_NOT_FOUND;
    case EEXIST:
      return NEWS_ERROR_EXISTS;
    case EACCES:
    case EPERM:
      return NEWS_ERROR_DENIED;
    case ENOSPC:
    case EDQUOT:
      return NEWS_ERROR_FULL;
    case EROFS:
      return NEWS_ERROR_READ_ONLY;
    default:
      return NEWS_ERROR_STORAGE;
    }
}

gboolean
news_fail_errno (GError **error, const char *format, ...)
{
  int number = errno;
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *what = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return news_fail (error, code_of_errno (number), "%s: %s", what, g_strerror (number));
}

gboolean
news_choose (const char *option, const char *value, const char *const *choices, guint *chosen,
             GError **error)
{
  for (*chosen = 0; choices[*chosen] != NULL; ++*chosen)
    if (value == NULL || g_str_equal (value, choices[*chosen]))
      return TRUE;

  g_autofree char *all = g_strjoinv (", ", (char **) choices);
  return news_fail (error, NEWS_ERROR_USAGE, "%s takes one of %s, not \"%s\"", option, all, value);
}
