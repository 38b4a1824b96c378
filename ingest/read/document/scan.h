/* Tells a scanned page of a PDF from one with real text. Libraries and databases stamp their scans
 * with a line or two of real text, such as a footer with the terms of use. */
#pragma once

#include <poppler.h>

#include "ingest/read/document/layout.h"

/* Whether OCR is worth trying on a page whose real text is @text. */
gboolean news_page_may_be_scan (PopplerPage *page, const char *text);

/* @lines from @first on are what OCR read of @page. Removes the stamps in its margins, or all of
 * them if OCR found little besides the real text, as under a photo. */
void news_scan_remove_stamps (PopplerPage *page, GArray *lines, guint first);
