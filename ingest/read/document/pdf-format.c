#include "ingest/read/document/pdf.h"
#include "ingest/read/readers.h"

static gboolean
accepts (const NewsInput *input)
{
  return g_str_equal (input->mime_type, "application/pdf");
}

const NewsReader news_reader_pdf = { "pdf", accepts, news_pdf_read };
