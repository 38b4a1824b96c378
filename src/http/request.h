/* One request as a route's handler sees it, and the ways to answer it. */
#pragma once

#include "http/content.h"
#include "http/state.h"
#include "query/query.h"
#include "render/naming.h"
#include "users/accounts.h"
#include "users/credentials.h"

#define NEWS_MAX_PATH_VALUES 2

typedef struct NewsWebRequest NewsWebRequest;
typedef struct NewsHttpUpload NewsHttpUpload;

/* One that succeeds without a reply answers 204. */
typedef gboolean NewsHandler (NewsWebRequest *request, GError **error);

typedef enum
{
  NEWS_ROUTE_SHARED = 1 << 0,      /* the answer depends on the path alone, so it may be kept */
  NEWS_ROUTE_FEED = 1 << 1,        /* a feed key opens it */
  NEWS_ROUTE_UPLOAD = 1 << 2,      /* the body is a file */
  NEWS_ROUTE_EDITS = 1 << 3,       /* it changes the archive, so a read-only server refuses it */
  NEWS_ROUTE_RAW = 1 << 4,         /* the body is a small file, and holds no fields */
  NEWS_ROUTE_SELECTS = 1 << 5,     /* it is about the items that `q` and `view` ask for */
  NEWS_ROUTE_OWN_SUBJECT = 1 << 6, /* its handler finds what the path names */
} NewsRouteFlags;

typedef struct
{
  const char *method;
  const char *path; /* "{name}" stands for one segment, and "{name...}" for the rest */
  NewsHandler *handler;
  NewsAccess access;
  NewsPool pool;
  NewsRouteFlags flags;
} NewsHttpRoute;

typedef struct
{
  NewsAccount *account;
  NewsGrant grant;
  NewsTokenKind kind;
  char *proof; /* of a session: what a change must carry as X-CSRF-Token */
} NewsLogin;

/* See api/selection.h. */
typedef struct
{
  NewsQuery *query;
  GArray *view;    /* nullable: the items (gint64) of a view that has an order of its own */
  NewsSet *within; /* nullable: the view's items */
  GPtrArray *subscriptions; /* nullable: the NewsNamedQuerys of a view of subscriptions */
  json_t *next;             /* once a page is chosen: the cursor of the following one, or null */
} NewsSelection;

struct NewsWebRequest
{
  NewsServer *server;
  struct MHD_Connection *connection;
  const char *method;
  const char *path;
  const NewsHttpRoute *route;
  char *values[NEWS_MAX_PATH_VALUES]; /* of the route's path */
  gint64 subject;                     /* what the first names: see news_route_run() */
  NewsLogin *login;                   /* NULL on a public route */
  NewsStore *store;                   /* while at a thread pool */
  GString *body;                      /* nullable */
  NewsHttpUpload *upload;             /* nullable */
  GHashTable *fields;
  NewsSelection selection;
  gboolean is_gbk; /* the client asked for that */
  NewsPool pool;   /* a handler that changes this is called again there */

  guint status;
  NewsContent *content;
  GPtrArray *headers; /* nullable: names and values in turn */
};

void news_request_clear (NewsWebRequest *request);

const char *news_request_header (const NewsWebRequest *request, const char *name);

/* "en" or "zh", as the web reader's cookie says; or NULL, for the store's own language. */
const char *news_request_language (const NewsWebRequest *request);

/* Gathers the fields of the query and of a JSON or form body, as UTF-8 text. */
gboolean news_request_read_fields (NewsWebRequest *request, GError **error);

/* Borrowed. The first gives NULL for a missing or empty field; the second fails. */
const char *news_request_text (const NewsWebRequest *request, const char *key);
const char *news_request_need (const NewsWebRequest *request, const char *key, GError **error);

gboolean news_request_flag (const NewsWebRequest *request, const char *key);

/* Both leave their result alone if the field is missing. @choices ends at NULL. */
gboolean news_request_number (const NewsWebRequest *request, const char *key, guint min, guint max,
                              guint *number, GError **error);
gboolean news_request_choice (const NewsWebRequest *request, const char *key,
                              const char *const *choices, guint *chosen, GError **error);

/* Returns: (transfer full): what @find gives (gint64) for each name in a field that lists some. */
GArray *news_request_numbers (const NewsWebRequest *request, const char *key, NewsFinder find,
                              GError **error);

/* Returns: (transfer full): the fields but @others, which stand between spaces, as "KEY=VALUE". */
GStrv news_request_assignments (const NewsWebRequest *request, const char *others, GError **error);

/* Borrowed: the name under which the account's favourites, habits and subscriptions are kept. */
const char *news_request_user (const NewsWebRequest *request);

/* As the client sees them, through a proxy if the settings say that there is one. The first two
 * return: (transfer full): "203.0.113.7", and "https://news.example". */
char *news_request_client (const NewsWebRequest *request);
char *news_request_origin (const NewsWebRequest *request);
gboolean news_request_is_secure (const NewsWebRequest *request);

/* These take their value, and return whether there is one, so that a handler can end with them. */
gboolean news_reply (NewsWebRequest *request, NewsContent *content);
gboolean news_reply_json (NewsWebRequest *request, json_t *value);
gboolean news_reply_list (NewsWebRequest *request, const char *key, json_t *list);

/* The same for @bytes, and for @text, of the static media @type. With a @name it is a download. */
gboolean news_reply_bytes (NewsWebRequest *request, GBytes *bytes, const char *type,
                           const char *name);
gboolean news_reply_string (NewsWebRequest *request, char *text, const char *type,
                            const char *name);

/* Returns: (transfer full): a path for the download @name, in a temporary folder of its own. */
char *news_download_path (const char *name, GError **error);

/* Answers with that file if it @is_written, and removes the folder. */
gboolean news_reply_download (NewsWebRequest *request, const char *path, gboolean is_written,
                              const char *type, GError **error);

void news_reply_header (NewsWebRequest *request, const char *name, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Fails with a status that no NewsErrorCode stands for. */
#define NEWS_HTTP_ERROR (g_quark_from_static_string ("news-http-error"))
#define news_refuse(error, status, ...)                                                            \
  (g_set_error (error, NEWS_HTTP_ERROR, status, __VA_ARGS__), FALSE)

/* Makes {"error": …} the answer. The one place where errors become statuses. */
void news_reply_error (NewsWebRequest *request, const GError *error);
