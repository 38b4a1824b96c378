/* A client of the /v1/audio/transcriptions interface, as OpenAI defined it and whisper.cpp and
 * other servers offer it. One thread at a time. */
#pragma once

#include "ingest/speech/passages.h"

typedef struct NewsSpeechClient NewsSpeechClient;

/* Both outlast the client. @cancelled is atomic. */
NewsSpeechClient *news_speech_client_new (NewsStore *store, const gint *cancelled);
void news_speech_client_free (NewsSpeechClient *client);

/* Makes sure that the server is there before a recording is decoded for it, and forgets the last
 * recording's language. */
gboolean news_speech_client_begin (NewsSpeechClient *client, GError **error);

/* Appends to @segments what is said in @passage, with the recording's own times.
 *
 * NEWS_ERROR_UNAVAILABLE is a server that is down or busy, and _DENIED a wrong key or address. Any
 * other error may lie with this passage. */
gboolean news_speech_client_hear (NewsSpeechClient *client, const NewsSpeechPassage *passage,
                                  GArray *segments, GError **error);

/* The seconds for which the server's last answer asked to be left alone, or 0. */
gint64 news_speech_client_retry_after (const NewsSpeechClient *client);
