/* Poppler would nearly double the time that a reader takes to start. So in that program this stands
 * for read/document/pdf.c, and loads that as a module on first use. */
#include "base/helper.h"
#include "ingest/read/document/pdf.h"

gboolean
news_pdf_read (const NewsInput *input, NewsSink *sink, GError **error)
{
  __typeof__ (news_pdf_read) *read = news_helper_load ("newsfs-pdf.so", "news_pdf_read", error);
  return read != NULL && read (input, sink, error);
}
