#include "ingest/speech/client.h"

#include "base/json.h"
#include "base/text.h"
#include "ingest/speech/screen.h"
#include "net/fetch.h"

#include <arpa/inet.h>

#define PROBE_SECONDS 20
#define REASON_BYTES 200
/* In the address that scripts/speech gives its server, before the id of the user who runs it. */
#define OWNER_MARK "/uid-"

/* whisper.cpp takes as long again to detect a language as to listen, but given the wrong one it
 * writes fluent nonsense, and is sure of it. So a language is assumed only through unbroken speech,
 * for so many passages, and in a recording that has shown no other. */
#define ASSUMED_PASSAGES 8
#define BREAK_MILLISECONDS 1000

struct NewsSpeechClient
{
  NewsStore *store;
  const gint *cancelled;
  CURLSH *connections;
  gint64 retry_after;

  gboolean is_whisper_cpp;
  gboolean gives_only_text; /* it has refused to give segments */
  char *language;           /* the last detected in this recording, as the server names it */
  gboolean has_other_languages;
  guint assumed_passages; /* for which it may yet be assumed */
  gint64 last_end;        /* of the passage before */
};

NewsSpeechClient *
news_speech_client_new (NewsStore *store, const gint *cancelled)
{
  NewsSpeechClient *client = g_new (NewsSpeechClient, 1);
  *client = (NewsSpeechClient){ store, cancelled, news_connections_new () };
  return client;
}

void
news_speech_client_free (NewsSpeechClient *client)
{
  curl_share_cleanup (client->connections);
  g_free (client->language);
  g_free (client);
}

gint64
news_speech_client_retry_after (const NewsSpeechClient *client)
{
  return client->retry_after;
}

static const char *
setting (const NewsSpeechClient *client, const char *key)
{
  return news_settings_text (news_store_settings (client->store), key);
}

/* The request. */

/* People give a server's address alone, its base ending in /v1, or the whole route. */
static char *
route_of (const char *url)
{
  g_autofree char *base = g_strdup (url);
  for (gsize end = strlen (base); end > 0 && base[end - 1] == '/'; end--)
    base[end - 1] = '\0';
  const char *host = strstr (base, "://");
  return g_strconcat (base,
                      host != NULL && strchr (host + 3, '/') == NULL ? "/v1/audio/transcriptions"
                      : g_str_has_suffix (base, "/v1")               ? "/audio/transcriptions"
                                                                     : "",
                      NULL);
}

static void
put_little_endian (GString *out, guint32 number, int size)
{
  for (int i = 0; i < size; i++)
    g_string_append_c (out, (char) (number >> 8 * i));
}

/* Every server reads WAV, and whisper.cpp reads little else. */
static GString *
make_wav (const NewsSpeechPassage *passage)
{
  const guint32 size = passage->count * 2;
  const guint32 format[][2] = {
    { 16, 4 }, { 1, 2 },  { 1, 2 }, { NEWS_SPEECH_RATE, 4 }, { NEWS_SPEECH_RATE * 2, 4 },
    { 2, 2 },  { 16, 2 },
  };
  GString *wav = g_string_new ("RIFF");
  put_little_endian (wav, 36 + size, 4);
  g_string_append (wav, "WAVEfmt ");
  for (gsize i = 0; i < G_N_ELEMENTS (format); i++)
    put_little_endian (wav, format[i][0], format[i][1]);
  g_string_append (wav, "data");
  put_little_endian (wav, size, 4);
  for (gsize i = 0; i < passage->count; i++)
    put_little_endian (wav, passage->samples[i], 2);
  return wav;
}

typedef struct
{
  NewsSpeechClient *client;
  const GString *wav; /* NULL for a probe */
  gboolean is_local;
  const char *owner; /* nullable; begins with the id of the user whose server it must be */
  gboolean is_impostor;
  curl_mime *form;
} Exchange;

static curl_mimepart *
add_field (curl_mime *form, const char *name, const char *value, size_t size)
{
  curl_mimepart *part = curl_mime_addpart (form);
  curl_mime_name (part, name);
  curl_mime_data (part, value, size);
  return part;
}

static void
fill_form (const NewsSpeechClient *client, curl_mime *form, const GString *wav)
{
  /* Left to itself, whisper.cpp takes all speech for English, cuts segments at 60 bytes even inside
   * a character, and listens a third time to list how likely each language is. */
  const char *stated = setting (client, "speech.language");
  const char *likely = client->assumed_passages > 0 ? client->language : "auto";
  const char *language = *stated != '\0' ? stated : client->is_whisper_cpp ? likely : NULL;
  const char *const fields[][2] = {
    { "model", setting (client, "speech.model") },
    { "response_format", client->gives_only_text ? "json" : "verbose_json" },
    { "language", language },
    { "beam_size", client->is_whisper_cpp ? "5" : NULL }, /* as its own command searches */
    { "best_of", client->is_whisper_cpp ? "5" : NULL },
    { "max_len", client->is_whisper_cpp ? "100000" : NULL },
    { "no_context", client->is_whisper_cpp ? "true" : NULL },
    { "no_language_probabilities", client->is_whisper_cpp ? "true" : NULL },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    if (fields[i][1] != NULL)
      add_field (form, fields[i][0], fields[i][1], CURL_ZERO_TERMINATED);
  curl_mimepart *file = add_field (form, "file", wav->str, wav->len);
  curl_mime_filename (file, "passage.wav");
  curl_mime_type (file, "audio/wav");
}

/* Any user can take the port of a server that has stopped. This runs once there is a connection,
 * and before anything is sent over it. */
static int
check_owner (void *data, char *address, char *own_address G_GNUC_UNUSED, int port,
             int own_port G_GNUC_UNUSED)
{
  Exchange *exchange = data;
  /* The columns: address, peer, state (0A is listening), three of counters, and user. */
  g_autofree char *listener =
      g_strdup_printf (": %08X:%04X \\S+ 0A \\S+ \\S+ \\S+ +%u ", inet_addr (address), port,
                       (guint) g_ascii_strtoull (exchange->owner, NULL, 10));
  g_autofree char *sockets = NULL;
  exchange->is_impostor = !g_file_get_contents ("/proc/net/tcp", &sockets, NULL, NULL)
                          || !g_regex_match_simple (listener, sockets, 0, 0);
  return exchange->is_impostor ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

static void
configure (CURL *curl, gpointer data)
{
  Exchange *exchange = data;
  /* Or a proxy variable would take the sound off the machine. */
  if (exchange->is_local)
    curl_easy_setopt (curl, CURLOPT_PROXY, "");
  if (exchange->owner != NULL)
    {
      curl_easy_setopt (curl, CURLOPT_PREREQFUNCTION, check_owner);
      curl_easy_setopt (curl, CURLOPT_PREREQDATA, exchange);
    }
  if (exchange->wav == NULL)
    return;
  exchange->form = curl_mime_init (curl);
  fill_form (exchange->client, exchange->form, exchange->wav);
  curl_easy_setopt (curl, CURLOPT_MIMEPOST, exchange->form);
}

static gboolean
is_loopback (const char *host)
{
  return g_str_equal (host, "localhost") || g_str_equal (host, "[::1]")
         || (g_str_has_prefix (host, "127.") && g_hostname_is_ip_address (host));
}

static NewsResponse *
ask (NewsSpeechClient *client, const GString *wav, GError **error)
{
  g_autofree char *url = route_of (setting (client, "speech.url"));
  g_autofree char *host = news_url_host (url, NULL);
  const char *key = setting (client, "speech.key");
  g_autofree char *bearer = *key != '\0' ? g_strconcat ("Authorization: Bearer ", key, NULL) : NULL;
  double seconds = news_settings_number (news_store_settings (client->store), "speech.timeout");
  Exchange exchange = { client, wav, host != NULL && is_loopback (host) };
  const char *mark = exchange.is_local ? strstr (url, OWNER_MARK) : NULL;
  exchange.owner = mark != NULL ? mark + strlen (OWNER_MARK) : NULL;
  NewsResponse *response = news_fetch (
      &(NewsFetchRequest){ url, wav != NULL ? NULL : "OPTIONS",
                           (const char *[]){ "Expect:", bearer, NULL },
                           .seconds = wav != NULL ? MIN (seconds, 1e6) : PROBE_SECONDS,
                           .cancelled = client->cancelled, .connections = client->connections,
                           .configure = configure, .data = &exchange },
      error);
  curl_mime_free (exchange.form);
  if (exchange.is_impostor)
    {
      g_clear_error (error);
      news_fail (error, NEWS_ERROR_DENIED,
                 "Another user's program has its port; give it another --port");
    }
  client->retry_after = response != NULL ? response->retry_after : 0;
  return response;
}

gboolean
news_speech_client_begin (NewsSpeechClient *client, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (NewsResponse) response = ask (client, NULL, &cause);
  if (response == NULL)
    return news_fail (error, NEWS_ERROR_UNAVAILABLE, "The speech server does not answer: %s",
                      cause->message);
  /* A proxy replaces the header, but the route may still tell. */
  client->is_whisper_cpp =
      g_strcmp0 (g_hash_table_lookup (response->headers, "server"), "whisper.cpp") == 0
      || g_str_has_suffix (response->url, "/inference");
  client->gives_only_text = client->has_other_languages = FALSE;
  client->assumed_passages = 0;
  g_clear_pointer (&client->language, g_free);
  return TRUE;
}

/* The answer. */

/* Servers say {"error": "…"}, {"error": {"message": "…"}}, {"detail": "…"} or plain text. */
static char *
reason_in (const NewsSpeechClient *client, const NewsResponse *response, const json_t *answer)
{
  const json_t *fault = json_object_get (answer, "error") ?: json_object_get (answer, "detail");
  const char *said = json_string_value (json_object_get (fault, "message") ?: fault);
  gsize size;
  const char *body = g_bytes_get_data (response->body, &size);
  g_autofree char *whole = said != NULL ? g_strdup (said) : g_utf8_make_valid (body ?: "", size);
  g_autofree char *line = news_text_tidy_line (whole);
  g_autoptr (GString) reason = g_string_new (line);
  if (*setting (client, "speech.key") != '\0')
    g_string_replace (reason, setting (client, "speech.key"), "(hidden)", 0);
  return news_text_shorten (reason->str, REASON_BYTES);
}

static gboolean
refuse (const NewsSpeechClient *client, const NewsResponse *response, const json_t *answer,
        GError **error)
{
  int status = response->status;
  if (status == 401 || status == 403)
    return news_fail (error, NEWS_ERROR_DENIED, "The speech server answered %d; check speech.key",
                      status);
  if (status / 100 == 3 || status == 404 || status == 405)
    return news_fail (error, NEWS_ERROR_DENIED,
                      "The speech server answered %d; check speech.url and speech.model%s", status,
                      client->is_whisper_cpp ? ". The usual route of whisper.cpp is /inference"
                                             : "");
  g_autofree char *reason = reason_in (client, response, answer);
  gboolean is_busy = status == 408 || status == 429 || (status >= 502 && status <= 504);
  return news_fail (error, is_busy ? NEWS_ERROR_UNAVAILABLE : NEWS_ERROR_FAILED,
                    "The speech server answered %d%s: %s", status,
                    status == 200 ? " with no transcript" : "", reason);
}

/* Returns: (transfer full): an answer that has segments or a text. */
static json_t *
post (NewsSpeechClient *client, const GString *wav, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (NewsResponse) response = ask (client, wav, &cause);
  if (response == NULL)
    {
      /* It was there a moment ago, so the passage may be what stopped it. */
      news_fail (error, NEWS_ERROR_FAILED, "The speech server broke off: %s", cause->message);
      return NULL;
    }
  gsize size;
  const char *body = g_bytes_get_data (response->body, &size);
  g_autofree char *valid = g_utf8_make_valid (body ?: "", size);
  g_autoptr (json_t) answer = json_loads (valid, JSON_ALLOW_NUL, NULL);
  /* whisper.cpp has also reported its failures with the status 200. */
  if (response->status == 200
      && (json_is_array (json_object_get (answer, "segments"))
          || json_is_string (json_object_get (answer, "text"))))
    return g_steal_pointer (&answer);
  if (response->status == 400 && !client->gives_only_text
      && (strstr (valid, "response_format") != NULL || strstr (valid, "verbose_json") != NULL))
    {
      client->gives_only_text = TRUE;
      return post (client, wav, error);
    }
  refuse (client, response, answer, error);
  return NULL;
}

static void
note_detected (NewsSpeechClient *client, const char *language)
{
  client->has_other_languages |=
      client->language != NULL && g_strcmp0 (client->language, language) != 0;
  g_free (client->language);
  client->language = g_strdup (language);
  client->assumed_passages =
      language != NULL && !client->has_other_languages ? ASSUMED_PASSAGES : 0;
}

gboolean
news_speech_client_hear (NewsSpeechClient *client, const NewsSpeechPassage *passage,
                         GArray *segments, GError **error)
{
  if (passage->start > client->last_end + BREAK_MILLISECONDS)
    client->assumed_passages = 0;
  client->last_end = passage->end;
  g_autoptr (GString) wav = make_wav (passage);
  g_autoptr (json_t) answer = post (client, wav, error);
  if (answer == NULL)
    return FALSE;

  guint before = segments->len;
  news_speech_screen (answer, passage, segments);
  if (segments->len == before)
    client->assumed_passages = 0;
  else if (client->assumed_passages > 0)
    client->assumed_passages--;
  else
    note_detected (client, json_string_value (json_object_get (answer, "language")));
  return TRUE;
}
