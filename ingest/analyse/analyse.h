/* Analysis: everything that can be found from one story alone, with no store. */
#pragma once

#include "base/record.h"
#include "base/settings.h"

typedef struct NewsAnalyser NewsAnalyser;

/* @aliases: (nullable): the text of the user's alias file. Not thread-safe. */
NewsAnalyser *news_analyser_new (NewsSettings *settings, const char *aliases, GError **error);
void news_analyser_free (NewsAnalyser *analyser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsAnalyser, news_analyser_free)

/* Replaces the story's findings, mentions, text fingerprint and terms. */
void news_analyse (NewsAnalyser *analyser, NewsRecord *record);
