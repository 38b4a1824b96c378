/* NITF also travels inside NewsML. */
#pragma once

#include "ingest/read/reader.h"
#include "ingest/read/xml/tree.h"

/* Fills what @record lacks from the content of a NewsML item: NITF, XHTML, HTML or plain text. */
void news_nitf_fill_from_content (NewsRecord *record, xmlNode *content);
