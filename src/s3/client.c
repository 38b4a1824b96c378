/* Where the service is and who we are to it. */

#include "s3/client.h"

#define SCHEME "s3://"
#define BUCKET_PLACE "{bucket}"
#define DEFAULT_REGION "us-east-1"

static const char *
filled (const char *text)
{
  return text != NULL && *text != '\0' ? text : NULL;
}

static const char *
variable (const char *name)
{
  return filled (g_getenv (name));
}

static char *
credential (GKeyFile *file, const char *name)
{
  char *value = g_key_file_get_value (file, variable ("AWS_PROFILE") ?: "default", name, NULL);
  return value != NULL ? g_strchomp (value) : NULL;
}

static void
read_credentials_file (NewsS3 *s3)
{
  g_autofree char *usual = g_build_filename (g_get_home_dir (), ".aws", "credentials", NULL);
  g_autofree char *text = NULL;
  if (!g_file_get_contents (variable ("AWS_SHARED_CREDENTIALS_FILE") ?: usual, &text, NULL, NULL))
    return;
  /* For the AWS tools a line that begins with a semicolon is a comment too. */
  g_autoptr (GRegex) comment = g_regex_new ("^\\h*;", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autofree char *plain = g_regex_replace_literal (comment, text, -1, 0, "#", 0, NULL);
  g_autoptr (GKeyFile) file = g_key_file_new ();
  if (!g_key_file_load_from_data (file, plain, -1, G_KEY_FILE_NONE, NULL))
    return;
  s3->access_key = credential (file, "aws_access_key_id");
  s3->secret_key = credential (file, "aws_secret_access_key");
  s3->session_token = credential (file, "aws_session_token");
}

NewsS3 *
news_s3_new (NewsSettings *settings, NewsS3Patience patience)
{
  NewsS3 *s3 = g_new0 (NewsS3, 1);
  s3->patience = patience;
  s3->endpoint = g_strdup (filled (news_settings_text (settings, "s3.endpoint"))
                               ?: variable ("AWS_ENDPOINT_URL_S3")
                               ?: variable ("AWS_ENDPOINT_URL"));
  while (s3->endpoint != NULL && g_str_has_suffix (s3->endpoint, "/"))
    s3->endpoint[strlen (s3->endpoint) - 1] = '\0';
  s3->region = g_strdup (filled (news_settings_text (settings, "s3.region"))
                             ?: variable ("AWS_REGION")
                             ?: variable ("AWS_DEFAULT_REGION")
                             ?: DEFAULT_REGION);
  s3->access_key = g_strdup (variable ("AWS_ACCESS_KEY_ID"));
  if (s3->access_key == NULL)
    {
      read_credentials_file (s3);
      return s3;
    }
  s3->secret_key = g_strdup (variable ("AWS_SECRET_ACCESS_KEY"));
  s3->session_token = g_strdup (variable ("AWS_SESSION_TOKEN"));
  return s3;
}

void
news_s3_free (NewsS3 *s3)
{
  g_free (s3->endpoint);
  g_free (s3->region);
  g_free (s3->access_key);
  g_free (s3->secret_key);
  g_free (s3->session_token);
  g_free (s3);
}

gboolean
news_s3_is_url (const char *text)
{
  return g_str_has_prefix (text, SCHEME);
}

gboolean
news_s3_check_url (const char *url, GError **error)
{
  if (g_regex_match_simple ("^s3://[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](/(?!\\.\\.?(/|$))[^/]+)*/?$",
                            url, G_REGEX_DOLLAR_ENDONLY, 0))
    return TRUE;
  return news_fail (error, NEWS_ERROR_USAGE,
                    "An S3 address is s3://BUCKET/PREFIX, where BUCKET is 3 to 63 lower-case "
                    "letters, digits, dots and hyphens, and no level of PREFIX is empty, . or ..");
}

gboolean
news_s3_check_endpoint (const char *endpoint, GError **error)
{
  g_autoptr (GString) example = g_string_new (endpoint);
  g_string_replace (example, "//" BUCKET_PLACE ".", "//bucket.", 1);
  if (g_regex_match_simple ("^https?://[^/@?#{}\\s]+/*$", example->str, G_REGEX_DOLLAR_ENDONLY, 0)
      && g_uri_is_valid (example->str, G_URI_FLAGS_NONE, NULL))
    return TRUE;
  return news_fail (
      error, NEWS_ERROR_USAGE,
      "An S3 endpoint is http://HOST[:PORT] or https://HOST[:PORT], with no path; the "
      "credentials go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
}

char *
news_s3_split (const char *url, const char **key)
{
  const char *bucket = url + strlen (SCHEME), *end = strchrnul (bucket, '/');
  *key = *end == '/' ? end + 1 : end;
  return g_strndup (bucket, end - bucket);
}

static GData *regions; /* interned texts by bucket; GLib locks it */

const char *
news_s3_region (NewsS3 *s3, const char *url)
{
  const char *key;
  g_autofree char *bucket = news_s3_split (url, &key);
  return g_datalist_get_data (&regions, bucket) ?: s3->region;
}

gboolean
news_s3_learn_region (const char *url, const char *region)
{
  /* It becomes part of a host's name. */
  if (region == NULL || !g_regex_match_simple ("^[a-z0-9-]+\\z", region, 0, 0))
    return FALSE;
  const char *key;
  g_autofree char *bucket = news_s3_split (url, &key);
  g_datalist_set_data (&regions, bucket, (gpointer) g_intern_string (region));
  return TRUE;
}

/* Most services take the bucket in the path. Tencent's and Alibaba's need it in the host's name. */
static char *
address_at_endpoint (const char *endpoint, const char *bucket)
{
  GString *address = g_string_new (endpoint);
  const char *host = strstr (endpoint, "://");
  if (host != NULL
      && (g_str_has_prefix (host, "://cos.") || g_str_has_prefix (host, "://oss-")
          || g_str_has_prefix (host, "://s3.oss-"))
      && (g_str_has_suffix (host, ".myqcloud.com") || g_str_has_suffix (host, ".aliyuncs.com")))
    g_string_insert (address, host - endpoint + strlen ("://"), BUCKET_PLACE ".");
  if (g_string_replace (address, BUCKET_PLACE, bucket, 1) == 0)
    g_string_append_printf (address, "/%s", bucket);
  return g_string_free (address, FALSE);
}

/* Amazon prefers the bucket in the host's name, but its certificate covers no name with a dot. */
static char *
bucket_address (NewsS3 *s3, const char *bucket, const char *region)
{
  if (s3->endpoint != NULL)
    return address_at_endpoint (s3->endpoint, bucket);
  const char *domain = g_str_has_prefix (region, "cn-") ? "amazonaws.com.cn" : "amazonaws.com";
  if (strchr (bucket, '.') != NULL)
    return g_strdup_printf ("https://s3.%s.%s/%s", region, domain, bucket);
  return g_strdup_printf ("https://%s.s3.%s.%s", bucket, region, domain);
}

char *
news_s3_address (NewsS3 *s3, const char *url, const char *const *query)
{
  const char *key;
  g_autofree char *bucket = news_s3_split (url, &key);
  g_autofree char *base = bucket_address (s3, bucket, news_s3_region (s3, url));
  GString *address = g_string_append_c (g_string_new (base), '/');
  g_string_append_uri_escaped (address, key, "/", FALSE);
  for (char separator = '?'; query != NULL && query[0] != NULL; query += 2)
    if (query[1] != NULL)
      {
        g_string_append_printf (address, "%c%s=", separator, query[0]);
        g_string_append_uri_escaped (address, query[1], NULL, FALSE);
        separator = '&';
      }
  return g_string_free (address, FALSE);
}

char *
news_s3_host (NewsS3 *s3, const char *url)
{
  g_autofree char *address = news_s3_address (s3, url, NULL);
  const char *host = strstr (address, "://");
  host = host != NULL ? host + strlen ("://") : address;
  return g_strndup (host, strcspn (host, "/"));
}

NewsS3Place
news_s3_locate (NewsS3 *s3, const char *url)
{
  NewsS3Place place = { .region = news_s3_region (s3, url) };
  place.bucket = news_s3_split (url, &place.key);
  if (s3->endpoint == NULL)
    return place;
  g_autofree char *pattern = address_at_endpoint (s3->endpoint, BUCKET_PLACE);
  GString *address = g_string_new (pattern);
  place.has_bucket_in_path = g_string_replace (address, "//" BUCKET_PLACE ".", "//", 1) == 0;
  g_string_replace (address, "/" BUCKET_PLACE, "", 1);
  place.endpoint = g_string_free (address, FALSE);
  return place;
}

void
news_s3_place_clear (NewsS3Place *place)
{
  g_free (place->bucket);
  g_free (place->endpoint);
}

char **
news_s3_environ (NewsS3 *s3)
{
  const char *const variables[][2] = { { "AWS_ACCESS_KEY_ID", s3->access_key },
                                       { "AWS_SECRET_ACCESS_KEY", s3->secret_key },
                                       { "AWS_SESSION_TOKEN", s3->session_token },
                                       { "AWS_PROFILE", NULL },
                                       { "AWS_EC2_METADATA_DISABLED", "true" } };
  char **environment = g_get_environ ();
  for (gsize i = 0; i < G_N_ELEMENTS (variables); i++)
    environment = variables[i][1] != NULL
                      ? g_environ_setenv (environment, variables[i][0], variables[i][1], TRUE)
                      : g_environ_unsetenv (environment, variables[i][0]);
  return environment;
}
