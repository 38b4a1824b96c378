#include "ingest/sources/address.h"

#include "net/fetch.h"

#define MAX_LENGTH 8192
#define MIN_SECRET_LENGTH 8 /* a shorter one may well be a word of a story */
/* Parts of a parameter's name, but not as in "keyword", "author", "design" or "passage". */
#define SECRET_WORDS                                                                               \
  "pass(?!age|enger)|pwd|token|key(?!word)|secret|auth(?!or(?!i[sz]))|(?<!de|as|in)sig"
#define SECRET_PARAMETER "([?&;][^=&;#]*(?:" SECRET_WORDS ")[^=&;#]*=)[^&;#]*"

/* Spaces and other scripts are escaped, as a browser would; what is escaped already stays so. */
static gboolean
go_to (CURLU *url, const char *text)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (text));
  return strlen (text) <= MAX_LENGTH
         && curl_url_set (url, CURLUPART_URL, trimmed, CURLU_ALLOW_SPACE | CURLU_URLENCODE)
                == CURLUE_OK;
}

static char *
spell (CURLU *url, gboolean is_valid, GError **error)
{
  curl_url_set (url, CURLUPART_FRAGMENT, NULL, 0);
  g_autofree char *text =
      is_valid ? news_url_part (url, CURLUPART_URL, CURLU_NO_DEFAULT_PORT) : NULL;
  g_autofree char *host =
      news_url_host (text != NULL && g_utf8_validate (text, -1, NULL) ? text : "", error);
  return host != NULL ? g_steal_pointer (&text) : NULL;
}

/* A user's name is often a mail address. For libcurl the first @ would end the login. */
static char *
escape_login (const char *text)
{
  GString *url = g_string_new (text);
  const char *slashes = strstr (text, "://");
  gsize start = slashes != NULL ? (gsize) (slashes - text) + strlen ("://") : url->len;
  gboolean is_in_login = FALSE;
  for (gsize at = start + strcspn (text + start, "/?#"); at-- > start;)
    {
      if (text[at] == '@' && is_in_login)
        g_string_insert (g_string_erase (url, at, 1), at, "%40");
      is_in_login |= text[at] == '@';
    }
  return g_string_free (url, FALSE);
}

char *
news_address_parse (const char *text, char **login, GError **error)
{
  /* Browsers hand feeds over as feed://host/… and feed:https://host/…. */
  g_autofree char *plain = g_str_has_prefix (text, "feed://") ? g_strconcat ("http", text + 4, NULL)
                           : g_str_has_prefix (text, "feed:") ? g_strdup (text + 5)
                                                              : g_strdup (text);
  g_autofree char *escaped = escape_login (plain);
  g_autoptr (CURLU) url = curl_url ();
  gboolean is_valid = go_to (url, escaped);
  g_autofree char *user = news_url_part (url, CURLUPART_USER, 0);
  g_autofree char *password = news_url_part (url, CURLUPART_PASSWORD, 0);
  if (login != NULL)
    *login = user != NULL || password != NULL ? g_strjoin (":", user ?: "", password, NULL) : NULL;
  curl_url_set (url, CURLUPART_USER, NULL, 0);
  curl_url_set (url, CURLUPART_PASSWORD, NULL, 0);
  return spell (url, is_valid, error);
}

char *
news_address_resolve (const char *base, const char *link, GError **error)
{
  g_autoptr (CURLU) url = curl_url ();
  return spell (url, go_to (url, base) && go_to (url, link), error);
}

char *
news_address_with_login (const char *url, const char *login)
{
  if (login == NULL)
    return g_strdup (url);
  const char *host = strstr (url, "://") + strlen ("://");
  return g_strdup_printf ("%.*s%s@%s", (int) (host - url), url, login, host);
}

static GRegex *
compile_once (GRegex **regex, const char *pattern)
{
  if (g_once_init_enter (regex))
    g_once_init_leave (regex, g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL));
  return *regex;
}

char *
news_address_show_link (const char *text)
{
  static GRegex *login, *mistyped_login, *parameter;
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *host = news_url_host (valid, NULL);
  /* In what is no address, a password may hold any character. */
  const GRegex *found = host != NULL ? compile_once (&login, "^(\\w+:/+)[^/?#]*@")
                                     : compile_once (&mistyped_login, "^([\\w:]+:/+|).*@");
  g_autofree char *bare = g_regex_replace (found, valid, -1, 0, "\\1", 0, NULL);
  return g_regex_replace (compile_once (&parameter, SECRET_PARAMETER), bare, -1, 0, "\\1…", 0,
                          NULL);
}

typedef enum
{
  OTHER,
  DIGIT,
  LOWER,
  UPPER
} Kind;

static Kind
kind_of (char c)
{
  return g_ascii_isdigit (c)   ? DIGIT
         : g_ascii_islower (c) ? LOWER
         : g_ascii_isupper (c) ? UPPER
                               : OTHER;
}

/* No rule tells a token from a name for sure. Names are words, dates and short numbers, with marks
 * between them. A token changes often between digits and letters of either case, or goes on for
 * long with no mark and is no word. */
static gboolean
looks_random (const char *text)
{
  guint changes = 0, run = 0, vowels = 0, digits = 0;
  for (const char *at = text; *at != '\0'; at++)
    {
      Kind kind = kind_of (*at), before = at > text ? kind_of (at[-1]) : OTHER;
      if (kind == OTHER)
        {
          run = vowels = digits = 0;
          continue;
        }
      changes += before != OTHER && before != kind && !(before == UPPER && kind == LOWER);
      run++;
      digits += kind == DIGIT;
      vowels += strchr ("aeiouy", g_ascii_tolower (*at)) != NULL;
      if (run >= 16 && kind_of (at[1]) == OTHER && (digits > 0 || vowels * 4 < run))
        return TRUE;
    }
  return strlen (text) >= 10 && changes >= 4 && changes * 7 >= strlen (text);
}

/* Adds the segments of the path that hold a token, each without an ending such as ".xml". */
static void
add_path_tokens (GPtrArray *tokens, const char *url)
{
  static GRegex *announcer, *uuid;
  const char *host = strstr (url, "://");
  const char *start = host != NULL ? host + 3 + strcspn (host + 3, "/?#") : "";
  g_autofree char *path = g_strndup (start, strcspn (start, "?#"));
  g_auto (GStrv) segments = g_strsplit (path, "/", -1);
  for (char **segment = segments; *segment != NULL; segment++)
    {
      char *dot = strrchr (*segment, '.');
      if (dot != NULL && strlen (dot) <= strlen (".atom"))
        *dot = '\0';
      g_autofree char *plain = g_uri_unescape_string (*segment, NULL);
      gboolean is_announced =
          segment > segments && strlen (*segment) >= MIN_SECRET_LENGTH
          && g_regex_match (
              compile_once (&announcer,
                            "^((api|access|auth)[_-]?)?(key|token)s?$|^(secret|private|auth)$"),
              segment[-1], 0, NULL);
      if (is_announced || looks_random (plain ?: *segment)
          || g_regex_match (compile_once (&uuid, "[\\da-f]{8}(-[\\da-f]{4}){4}"), *segment, 0,
                            NULL))
        g_ptr_array_add (tokens, g_strdup (*segment));
    }
}

/* No rule finds a token that reads like a word, so the owner may name those. */
static void
add_named_tokens (NewsStore *store, GPtrArray *tokens, const char *url)
{
  g_auto (GStrv) words =
      g_strsplit (news_settings_text (news_store_settings (store), "feed.tokens"), " ", -1);
  for (char **word = words; *word != NULL; word++)
    if (**word != '\0' && strstr (url, *word) != NULL)
      g_ptr_array_add (tokens, g_strdup (*word));
}

void
news_address_add_secrets (NewsStore *store, GPtrArray *secrets, const char *url)
{
  static GRegex *parameter;
  add_path_tokens (secrets, url);
  add_named_tokens (store, secrets, url);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (compile_once (&parameter, SECRET_PARAMETER), url, 0, &match);
       g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *whole = g_match_info_fetch (match, 0);
      const char *value = strchr (whole, '=') + 1;
      if (strlen (value) >= MIN_SECRET_LENGTH)
        g_ptr_array_add (secrets, g_strdup (value));
    }
}

char *
news_address_show (NewsStore *store, const char *text)
{
  g_autofree char *link = news_address_show_link (text);
  g_autoptr (GPtrArray) tokens = g_ptr_array_new_with_free_func (g_free);
  add_path_tokens (tokens, link);
  add_named_tokens (store, tokens, link);
  GString *shown = g_string_new (link);
  for (guint i = 0; i < tokens->len; i++)
    g_string_replace (shown, tokens->pdata[i], "…", 0);
  return g_string_free (shown, FALSE);
}

static char *
server_of (const char *text, gboolean as_https)
{
  g_autoptr (CURLU) url = curl_url ();
  go_to (url, text);
  g_autofree char *scheme = news_url_part (url, CURLUPART_SCHEME, 0);
  g_autofree char *host = news_url_part (url, CURLUPART_HOST, 0);
  g_autofree char *port = news_url_part (url, CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
  return g_strjoin (" ", as_https ? "https" : scheme ?: "", host, port, NULL);
}

gboolean
news_address_shares_login (const char *home, const char *url)
{
  g_autofree char *asked = server_of (url, FALSE);
  g_autofree char *same = server_of (home, FALSE);
  g_autofree char *secured = server_of (home, TRUE);
  return g_ascii_strcasecmp (asked, same) == 0 || g_ascii_strcasecmp (asked, secured) == 0;
}
