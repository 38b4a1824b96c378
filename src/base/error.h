/* The one error domain. Fronts map its codes to an exit status, an errno or an HTTP status. */
#pragma once

#include <glib.h>

#define NEWS_ERROR (news_error_quark ())

typedef enum
{
  NEWS_ERROR_FAILED,
  NEWS_ERROR_USAGE,       /* a wrong call, query or value */
  NEWS_ERROR_INVALID,     /* damaged or empty input */
  NEWS_ERROR_UNSUPPORTED, /* input of a kind that holds no news */
  NEWS_ERROR_INCOMPLETE,  /* input that is visibly cut short and may yet be resumed */
  NEWS_ERROR_LIMIT,       /* input past a stated limit */
  NEWS_ERROR_NOT_FOUND,
  NEWS_ERROR_EXISTS,
  NEWS_ERROR_DENIED,
  NEWS_ERROR_UNAVAILABLE, /* a lock or a server; worth another try */
  NEWS_ERROR_FULL,        /* no space left */
  NEWS_ERROR_READ_ONLY,
  NEWS_ERROR_STORAGE, /* any other fault of the store or its disk */
} NewsErrorCode;

GQuark news_error_quark (void);

/* Both set @error and return FALSE. The second takes its code and its last words from errno. */
gboolean news_fail (GError **error, NewsErrorCode code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
gboolean news_fail_errno (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Finds @value, or for NULL the first, among @choices, which end at NULL. Any other value is a
 * NEWS_ERROR_USAGE that names @option. */
gboolean news_choose (const char *option, const char *value, const char *const *choices,
                      guint *chosen, GError **error);
