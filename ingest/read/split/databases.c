#include "ingest/read/split/databases.h"

#define GAP "\\n+"
#define PARAGRAPH ".+(?:\\n.+){0,12}"
/* Some issues have only a month or a season. */
#define DATE_LINE "(?=.{4,90}$).*\\b(?:1[6-9]|20)\\d\\d(?!\\d).*"
#define WHOLE_DATE "(?:\\pL{3,9} \\d\\d?, |\\d\\d?\\.? \\pL{3,9} )\\d{4}"
#define COPYRIGHT "(?i:copyright|\\(c\\)|©|all rights reserved|alle rechte|tous droits|版[权權])"

#define LEXIS_LENGTH "(?i:length|länge|longueur|lengte|longitud|lunghezza)"
#define LEXIS_BYLINE "byline|autor|auteur|firma"
#define LEXIS_FIRST_LABEL                                                                          \
  "(?:(?i:" LEXIS_BYLINE "|section|rubrik|rubrique|source|name|series|dateline|highlight)"         \
  "|" LEXIS_LENGTH ") ?:"

static const NewsLabels lexis_labels[] = {
  { "byline", LEXIS_BYLINE },
  { "title", "headline|überschrift|titre" },
  { "abstract", "highlight|abstract|encart" },
  { "url", "url" },
  { "body", "body|full text|graphic|grafik|graphique|correction|notes" },
  { "", "section|length|dateline|source|name|series|anchors|guests|reporters|show|distribution|"
        "classification|load-date|language|publication-type|document-type|journal-code|type|"
        "subject|organization|company|ticker|industry|person|geographic|country|state|city|"
        "correction-date|acc-no|pub-subject|transcript|rubrik|länge|update|sprache|zeitungs-code|"
        "rubrique|longueur|origine-depeche|date-chargement|langue|type-publication|code-revue|"
        "lengte|longitud|sección|lunghezza" },
  { NULL },
};

#define FACTIVA_ID "(?<id>[A-Za-z0-9]{4,10}(?:19|20)\\d{6}[A-Za-z0-9]{6,12})$"
#define FACTIVA_DOCUMENT "(?:\\pL{2,12} |\\p{Han}{2,3})" FACTIVA_ID
#define FACTIVA_WORDS " words|Wörter| mots| palabras| palavras| parole| слов|字|語|단어"

static const NewsLabels factiva_codes[] = {
  { "title", "HD" },
  { "byline", "BY" },
  { "date", "PD" },
  { "time", "ET" },
  { "source", "SN" },
  { "body", "LP|TD|ART|CX" },
  { "", "SE|CLM|CR|WC|SC|NGC|GC|ED|PG|VOL|LA|CY|CT|RF|CO|IN|NS|RE|IPC|IPD|PUB|AN" },
  { NULL },
};

#define PROQUEST_LAST "Document URL|Copyright|Last updated|Full text availability|Database"

static const NewsLabels proquest_labels[] = {
  { "id", "ProQuest document ID" },
  { "title", "Title" },
  { "byline", "Author" },
  { "source", "Publication title" },
  { "date", "Publication date" },
  { "url", "Document URL" },
  { "abstract", "Abstract" },
  { "body", "Full text" },
  { "", PROQUEST_LAST "|Publication info|Links|Details|Subject|Business indexing term|Location|"
                      "People|Company / organization|Identifier / keyword|Classification|Ethnicity|"
                      "Pages|First page|Number of pages|Volume|Issue|Publication year|Year|Section|"
                      "Column|Dateline|Publisher|Place of publication|Country of publication|"
                      "Publication subject|ISSN|e-ISSN|CODEN|DOI|URL|Source type|Document type|"
                      "Language of publication|Document feature|Accession number|Credit" },
  { NULL },
};

static const NewsLabels cnki_labels[] = {
  { "title", "Title" },      { "byline", "Author" }, { "source", "Source" }, { "date", "PubTime" },
  { "abstract", "Summary" }, { "url", "URL|Link" },  { "id", "DOI" },        { NULL },
};

/* The tags of RIS, RefWorks, EndNote and NoteExpress. */
static const NewsLabels citation_tags[] = {
  { "id", "AN|%M|Accession Number" },
  { "title", "TI|T1|%T|Title" },
  { "byline", "AU|A1|%A|Author" },
  { "source", "JF|JO|T2|%J|%B|Journal|Secondary Title|Newspaper" },
  { "date", "DA|Y1|FD|%8|Date" },
  { "published", "PY|YR|%D|Year" },
  { "abstract", "AB|N2|%X|Abstract" },
  { "url", "UR|LK|%U|URL" },
  { NULL },
};

#define CITATIONS(format_, words_, opening_, label_)                                               \
  {                                                                                                \
    .format = (format_), .name = "citation", .words = (words_), .sign = (opening_),                \
    .opening = (opening_), .label = (label_), .labels = citation_tags, .is_all_labelled = TRUE     \
  }

const NewsDatabase news_databases[] = {
  {
      .format = "proquest",
      .name = "ProQuest",
      .issuer = "proquest.com",
      .words = "ProQuest document ID",
      .sign = "^ProQuest document ID:\\s*\\d+$",
      .closing = "^ProQuest document ID:\\s*\\d+(?:" GAP "(?:" PROQUEST_LAST "):\\s*"
                 ".+)*",
      .head = "^(?<title>.+)" GAP "(?=(?:Author:.*" GAP ")?Publication info:"
              "|.+" GAP "ProQuest document link$)",
      .label = "^(?|([\\pL][\\pL /-]{1,40}?)(?: \\(\\w+\\))?: *"
               "|(ABSTRACT|FULL TEXT|DETAILS|LINKS|Abstract|Full [Tt]ext|Details)"
               "(?: \\(\\w+\\))?$)",
      .labels = proquest_labels,
      .is_all_labelled = TRUE,
  },
  {
      .format = "nexis",
      .name = "Nexis",
      .issuer = "lexisnexis.com",
      .words = "End of Document|Ende des Dokuments|Fin du document|Job Number",
      .sign = "^(?:End of Document|Ende des Dokuments|Fin du document)$"
              "|^(?<cover>Job Number: \\d+" GAP "Documents? \\(\\d+\\))",
      .closing = "^(?:End of Document|Ende des Dokuments|Fin du document)$",
      /* A line of the cover sheet or the headline may have a year too, but the date is the last. */
      .head =
          "^(?<title>(?:.+;" GAP "){0,3}.+)" GAP "(?<source>(?!" WHOLE_DATE ").{2,150})" GAP
          "(?<date>(?!" COPYRIGHT "|.*: )" DATE_LINE ")" GAP "(?:(?!" WHOLE_DATE ").+" GAP "){0,8}?"
          "(?=" LEXIS_FIRST_LABEL "|Body$)",
      .label = "^(?|([\\pL][\\pL-]{1,20}) ?: *|(Body|Graphic|Classification|Notes|Correction"
               "|ABSTRACT|FULL TEXT)$)",
      .labels = lexis_labels,
      .notice = "^(?:Page \\d+ of \\d+$|End of Document$|Ende des Dokuments$|Fin du document$)",
      .linked_id = "urn:contentItem:[\\w-]+",
  },
  {
      .format = "lexisnexis",
      .name = "LexisNexis",
      .words = " DOCUMENT|LOAD-DATE|LÄNGE|LONGUEUR",
      .sign = "^(?:\\d+ of \\d+ DOCUMENTS?$|LOAD-DATE: |(?:LÄNGE|LONGUEUR): \\d+ \\w+$)",
      .opening = "^(?:(?:FOCUS - )?\\d+ \\pL{2,3} \\d+ DO[CK]UMENT\\w*"
                 "|Do[ck]ument\\w? \\d+ \\pL{2,3} \\d+)$",
      .head = "^(?:" COPYRIGHT ".*(?:\\n.+){0,3}?" GAP ")?(?<source>.{2,150})" GAP "(?:.{2,150}" GAP
              "){0,2}?(?<date>" DATE_LINE ")(?:\\n.+){0,4}" GAP "(?:.{1,60}" GAP "){0,3}?"
              "(?:(?<title>(?!" LEXIS_FIRST_LABEL ")" PARAGRAPH ")" GAP ")??"
              "(?=" LEXIS_FIRST_LABEL "|HEADLINE:)",
      .label = "^(\\p{Lu}[\\p{Lu}-]{1,20}) ?:\\s*",
      .labels = lexis_labels,
      .notice = "^" COPYRIGHT,
  },
  {
      .format = "factiva",
      .name = "Factiva",
      .issuer = "factiva.com",
      .words = FACTIVA_WORDS,
      .sign = "^AN\\s+" FACTIVA_DOCUMENT,
      .closing = "^AN\\s+" FACTIVA_DOCUMENT,
      .label = "^(?|(CO|IN|NS|RE)(?:\\s+(?=\\w+ ?: )|$)|(AN)(?:\\s+(?=\\S+ ?\\w{18})|$)"
               "|(?!CO|IN|NS|RE|AN)([A-Z]{2,3})(?:\\s+|$))",
      .labels = factiva_codes,
      .is_all_labelled = TRUE,
  },
  {
      .format = "factiva",
      .name = "Factiva",
      .issuer = "factiva.com",
      .words = FACTIVA_WORDS,
      .sign = "^" FACTIVA_DOCUMENT,
      .closing = "^" FACTIVA_DOCUMENT,
      /* After the source come its code, the edition, the page, the language and the copyright. */
      .head =
          "^(?<top>(?:.+" GAP "){0,6}?)\\d[\\d,. ]* ?\\pL{1,10}" GAP "(?<date>" DATE_LINE ")" GAP
          "(?:(?<time>\\d\\d?:\\d\\d.{0,12})" GAP ")?(?<source>.{2,150})" GAP "(?:(?:.{1,80}" GAP
          "){0,7}?.{0,150}" COPYRIGHT ".*|(?:.{1,40}" GAP "){0,5}?"
          "(?:Engl|Angl|Ingl|Chin|German|Deutsch|Fren|Fran|Span|英|中文|简体|繁體).{0,20}$|\\w+$)?",
      .notice =
          "^(?:\\pL{2,12} \\w{18,30}|Page \\d+ of \\d+ .*Factiva.*|.{0,70}(?:\\b(?:Ltd|Limited"
          "|Inc|LLC|[Pp]lc|GmbH|AG|S\\.?A|Company|Corporation|Group|Pty)\\.?|公司|报社|報社))$",
  },
  {
      .format = "cnki",
      .name = "CNKI",
      .issuer = "cnki.net",
      .words = "SrcDatabase-",
      .sign = "^SrcDatabase-\\S+ ?[:：]",
      .opening = "^SrcDatabase-\\S+ ?[:：]",
      .label = "^([A-Za-z]+)-[^\\s:：]{1,20} ?[:：] *",
      .labels = cnki_labels,
      .is_all_labelled = TRUE,
  },
  {
      .format = "cnki",
      .name = "CNKI",
      .issuer = "cnki.net",
      .words = "Title-",
      .sign = "^Title-\\p{Han}+ ?[:：]",
      .opening = "^Title-\\p{Han}+ ?[:：]",
      .label = "^([A-Za-z]+)-[^\\s:：]{1,20} ?[:：] *",
      .labels = cnki_labels,
      .is_all_labelled = TRUE,
  },
  CITATIONS ("ris", "TY  - |TY - ", "^TY +- [A-Z]+$", "^([A-Z][A-Z0-9]) +-(?: +|$)"),
  CITATIONS ("refworks", "RT Newspaper|RT Journal|RT Magazine", "^RT \\w+ Article$",
             "^([A-Z][A-Z0-9])(?: +|$)"),
  CITATIONS ("endnote", "%0 ", "^%0 \\w+ Article$", "^(%\\S)(?: +|$)"),
  CITATIONS ("noteexpress", "{Reference Type}", "^\\{Reference Type\\}:", "^\\{(.+?)\\}: *"),
  { NULL },
};

const char news_database_page_words[] =
    "LXNComment| DOCUMENTS<|LOAD-DATE|End of Document|articleParagraph|<title>Factiva|"
    "ProQuest document ID|SrcDatabase-|Title-\xe9\xa2\x98|Title-\xcc\xe2";
