/* Reads days as people and programs spell them, in one pass that allocates nothing.
 *
 * A day needs its year, month and day of the month. Spellings that could as well be another number
 * (20240302, 3/15/24) count only where a date is expected: in a field's value or a file's name. */
#include "base/date-scan.h"
#include "base/error.h"

#define FIRST_YEAR 1600
#define LAST_YEAR 2199

typedef enum
{
  IN_TEXT,
  IN_VALUE,
  IN_NAME
} Setting;

typedef struct
{
  Setting setting;
  const char *order;
  gboolean saw_ambiguous;
} Search;

static int
make_day (int year, int month, int day)
{
  if (year < FIRST_YEAR || year > LAST_YEAR || month > 12 || day > 31
      || !g_date_valid_dmy (day, month, year))
    return 0;
  return year * 10000 + month * 100 + day;
}

/* The pivot of POSIX's strptime. */
static int
widen_year (int year)
{
  return year + (year < 69 ? 2000 : 1900);
}

static int
take_month_name (DateScan *scan)
{
  static const char *const months[] = { "january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december" };
  gsize length = 0;
  while (length < 10 && scan->next + length < scan->end && g_ascii_isalpha (scan->next[length]))
    length++;
  for (int i = 0; i < 12 && length >= 3; i++)
    if (g_ascii_tolower (*scan->next) == *months[i]
        && (length == 3 || length == strlen (months[i]) || (i == 8 && length == 4))
        && g_ascii_strncasecmp (scan->next, months[i], length) == 0)
      {
        scan->next += length;
        scan_take (scan, ".");
        return i + 1;
      }
  return 0;
}

/* Feeds translate the names in mail dates, and databases use the reader's language: Portuguese,
 * Spanish, French, German, Italian, Dutch, Chinese. */
static int
take_translated_month (DateScan *scan)
{
  static const char *const months[12][12] = {
    { "ene", "janv", "gen", "一月", "januar", "jänner", "janvier", "enero", "janeiro", "gennaio",
      "januari" },
    { "fev", "févr", "二月", "februar", "février", "febrero", "fevereiro", "febbraio", "februari" },
    { "mars", "mär", "mrz", "三月", "märz", "marzo", "março", "maart" },
    { "abr", "avr", "四月", "avril", "abril", "aprile" },
    { "mai", "mag", "五月", "mayo", "maio", "maggio", "mei" },
    { "juin", "giu", "六月", "juni", "junio", "junho", "giugno" },
    { "juil", "lug", "七月", "juli", "juillet", "julio", "julho", "luglio" },
    { "ago", "août", "八月", "agosto", "augustus" },
    { "set", "九月", "septembre", "septiembre", "setembro", "settembre" },
    { "out", "okt", "ott", "十月", "oktober", "octobre", "octubre", "outubro", "ottobre" },
    { "十一月", "novembre", "noviembre", "novembro" },
    { "dez", "dic", "déc", "十二月", "dezember", "décembre", "diciembre", "dezembro", "dicembre" },
  };
  DateScan numbered = *scan;
  int number = 0;
  if (scan_take_digits (&numbered, 2, &number) > 0 && scan_take (&numbered, "月"))
    {
      *scan = numbered;
      return number;
    }
  for (int i = 0; i < 12; i++)
    for (const char *const *name = months[i]; *name != NULL; name++)
      if (scan_take_word (scan, *name))
        return i + 1;
  return 0;
}

/* Between the parts of a day whose month is a word. */
static void
skip_gap (DateScan *scan)
{
  scan_skip_spaces (scan);
  scan_take_one_of (scan, ",-/._");
  scan_skip_spaces (scan);
}

/* Returns: 0 unless the number has one or two digits. */
static int
take_small_number (DateScan *scan)
{
  int number = 0;
  return scan_take_digits (scan, 3, &number) <= 2 ? number : 0;
}

static void
skip_ordinal_ending (DateScan *scan)
{
  if (!scan_take_word (scan, "st") && !scan_take_word (scan, "nd") && !scan_take_word (scan, "rd"))
    scan_take_word (scan, "th");
}

static int
take_year (DateScan *scan, const Search *search)
{
  int year = 0;
  int digits = scan_take_digits (scan, 5, &year);
  DateScan after = *scan;
  if (digits == 2 && search->setting == IN_VALUE && !scan_take_one_of (&after, ":.")
      && !g_ascii_isalpha (scan_peek (&after)))
    return widen_year (year);
  return digits == 4 ? year : 0;
}

/* "March 2nd, 2024", and with its time before the year, "Mar  2 08:15:00 UTC 2024". */
static int
take_month_first (DateScan *scan, const Search *search, NewsDate *date)
{
  int month = take_month_name (scan);
  if (month == 0)
    return 0;
  skip_gap (scan);
  int day = take_small_number (scan);
  skip_ordinal_ending (scan);
  if (news_date_take_joined_clock (scan, date) && !date->has_zone)
    {
      skip_gap (scan);
      while (g_ascii_isupper (scan_peek (scan)))
        scan->next++;
    }
  skip_gap (scan);
  return make_day (take_year (scan, search), month, day);
}

/* The rest of "2nd of March, 2024" or "02-Mar-24". */
static int
take_named_month_and_year (DateScan *scan, const Search *search, int day)
{
  skip_ordinal_ending (scan);
  skip_gap (scan);
  if (scan_take_word (scan, "of") || scan_take_word (scan, "de") || scan_take_word (scan, "er"))
    skip_gap (scan);
  /* The translations go first, or "março" would be taken for "Mar". */
  int month = search->setting == IN_VALUE ? take_translated_month (scan) : 0;
  month = month ?: take_month_name (scan);
  skip_gap (scan);
  if (scan_take_word (scan, "de"))
    skip_gap (scan);
  return month != 0 ? make_day (take_year (scan, search), month, day) : 0;
}

/* The rest of "15/03/2024" or "3-15-24". */
static int
take_numbers_and_year (DateScan *scan, Search *search, int first)
{
  char separator[2] = { scan_take_one_of (scan, search->setting == IN_NAME ? "-._" : "/-.") };
  int second = take_small_number (scan);
  if (!scan_take_one_of (scan, separator))
    return 0;
  const char *year_start = scan->next;
  int year = take_year (scan, search);
  int day_first = make_day (year, second, first);
  int month_first = make_day (year, first, second);
  int year_first = scan->next - year_start == 2 && *separator == '-'
                       ? make_day (widen_year (first), second, year % 100)
                       : 0;
  if (day_first != 0 && g_strcmp0 (search->order, "dmy") == 0)
    return day_first;
  if (month_first != 0 && g_strcmp0 (search->order, "mdy") == 0)
    return month_first;
  int day = MAX (day_first, month_first);
  if (day == 0
      || (year_first == 0 && (day_first == month_first || MIN (day_first, month_first) == 0)))
    return day;
  search->saw_ambiguous = TRUE;
  return 0;
}

/* Returns: 0 to 9, 10 for 十, 20 for 廿, 30 for 卅, or -1. */
static int
take_han_numeral (DateScan *scan)
{
  static const struct
  {
    const char *text;
    int value;
  } numerals[] = {
    { "〇", 0 }, { "零", 0 }, { "○", 0 },   { "一", 1 },  { "二", 2 },
    { "三", 3 }, { "四", 4 }, { "五", 5 },  { "六", 6 },  { "七", 7 },
    { "八", 8 }, { "九", 9 }, { "十", 10 }, { "廿", 20 }, { "卅", 30 },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (numerals); i++)
    if (scan_take (scan, numerals[i].text))
      return numerals[i].value;
  return -1;
}

/* Digit by digit, as in "二〇二四", or with tens, as in "二十三". */
static int
take_han_number (DateScan *scan)
{
  int tens = 0;
  int digits = 0;
  for (int count = 0; count < 5; count++)
    {
      int numeral = take_han_numeral (scan);
      if (numeral < 0)
        break;
      if (numeral >= 10)
        tens = MAX (digits, 1) * numeral;
      digits = numeral >= 10 ? 0 : digits * 10 + numeral;
    }
  return tens + digits;
}

/* In either script, with the spaces around it. */
static int
take_chinese_number (DateScan *scan)
{
  int number = 0;
  scan_skip_spaces (scan);
  if (scan_take_digits (scan, 5, &number) == 0)
    number = take_han_number (scan);
  scan_skip_spaces (scan);
  return number;
}

/* "2024年3月2日", "二〇二四年三月二日", "民國113年3月2日". */
static int
take_chinese_day (DateScan *scan, const Search *search)
{
  int era = scan_take (scan, "民國") || scan_take (scan, "民国") ? 1911 : 0;
  int year = take_chinese_number (scan);
  if (year == 0 || !scan_take (scan, "年"))
    return 0;
  int month = take_chinese_number (scan);
  if (!scan_take (scan, "月"))
    return 0;
  int day = take_chinese_number (scan);
  if (!scan_take (scan, "日") && !scan_take (scan, "号") && !scan_take (scan, "號")
      && search->setting == IN_TEXT && (guchar) scan_peek (scan) >= 0x80)
    return 0;
  if (era == 0 && year < 100 && search->setting == IN_VALUE)
    year = widen_year (year);
  return make_day (era + year, month, day);
}

/* The rest of "2024-03-02", "2024/3/2" or "2024 Mar 2"; in addresses also of "2024-03/02" and
 * "2024/0302". */
static int
take_month_and_day (DateScan *scan, const Search *search, int year)
{
  static const char *const separators[] = {
    [IN_TEXT] = "-/.", [IN_VALUE] = "-/.:_ ", [IN_NAME] = "-/._ "
  };
  DateScan named = *scan;
  skip_gap (&named);
  int month = search->setting != IN_TEXT ? take_month_name (&named) : 0;
  if (month != 0)
    {
      *scan = named;
      skip_gap (scan);
      return make_day (year, month, take_small_number (scan));
    }

  char separator[2] = { scan_take_one_of (scan, separators[search->setting]) };
  scan_skip_spaces (scan);
  int digits = *separator != '\0' ? scan_take_digits (scan, 5, &month) : 0;
  if (digits == 4 && search->setting == IN_NAME && *separator == '/')
    return make_day (year, month / 100, month % 100);
  if (digits > 2 || !scan_take_one_of (scan, search->setting == IN_NAME ? "-/._ " : separator))
    return 0;
  scan_skip_spaces (scan);
  int day = 0;
  scan_take_digits (scan, 2, &day);
  /* Pages often lose the space in "2024-03-02 08:15". */
  DateScan after = *scan;
  NewsDate ignored = { 0 };
  if (g_ascii_isdigit (scan_peek (scan)) && !news_date_take_clock (&after, FALSE, &ignored))
    return 0;
  return make_day (year, month, day);
}

/* The rest of "20240302" or "20240302081500+08'00'". */
static int
take_compact_day (DateScan *scan, const Search *search, int number, NewsDate *date)
{
  if (search->setting == IN_TEXT || number < 19000000 || number > 20990000)
    return 0;
  if (g_ascii_isdigit (scan_peek (scan))
      && (!news_date_take_clock (scan, TRUE, date) || g_ascii_isdigit (scan_peek (scan))))
    return 0;
  return make_day (number / 10000, number / 100 % 100, number % 100);
}

static int
take_day (DateScan *scan, Search *search, NewsDate *date)
{
  if (g_ascii_isalpha (scan_peek (scan)))
    return take_month_first (scan, search, date);

  DateScan start = *scan;
  int day = take_chinese_day (scan, search);
  if (day != 0)
    return day;
  *scan = start;
  int number = 0;
  int digits = scan_take_digits (scan, 8, &number);
  if (digits == 8)
    return take_compact_day (scan, search, number, date);
  if (digits == 4)
    return take_month_and_day (scan, search, number);
  if (digits != 1 && digits != 2)
    return 0;
  DateScan after_number = *scan;
  day = take_named_month_and_year (scan, search, number);
  if (day != 0)
    return day;
  *scan = after_number;
  return take_numbers_and_year (scan, search, number);
}

/* Spares the scanners every place at which no date can start. */
static gboolean
may_start_date (const char *at, const DateScan *whole)
{
  char before = at > whole->next ? at[-1] : ' ';
  if (g_ascii_isdigit (*at))
    return !g_ascii_isdigit (before);
  if (g_ascii_isalpha (*at))
    return !g_ascii_isalpha (before) && strchr ("jfmasond", g_ascii_tolower (*at)) != NULL;
  if ((guchar) *at < 0xe0 || whole->end - at < 3)
    return FALSE;
  static const char *const starts[] = { "一", "二", "民", "１", "２" };
  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (memcmp (at, starts[i], 3) == 0)
      return TRUE;
  return FALSE;
}

/* "8:15 a.m. EST, Sat March 2, 2024". */
static void
find_earlier_clock (DateScan before, NewsDate *date)
{
  for (const char *at = before.next; at < before.end && !date->has_time; at++)
    if (g_ascii_isdigit (*at) && (at == before.next || !g_ascii_isdigit (at[-1])))
      news_date_take_clock (&(DateScan){ at, before.end }, FALSE, date);
}

static gboolean
find (const char *text, gsize length, Search *search, NewsDate *date)
{
  const DateScan whole = { text, text + strnlen (text, length) };
  for (const char *at = text; at < whole.end; at++)
    {
      if (!may_start_date (at, &whole))
        continue;
      DateScan scan = { at, whole.end };
      NewsDate found = { 0 };
      int day = take_day (&scan, search, &found);
      if (day == 0)
        continue;
      if (!found.has_time)
        news_date_take_joined_clock (&scan, &found);
      if (search->setting == IN_VALUE)
        find_earlier_clock ((DateScan){ text, at }, &found);
      *date = found;
      date->day = day;
      return TRUE;
    }
  return FALSE;
}

/* Seconds or milliseconds since 1970, as exports give them. */
static gboolean
parse_unix_time (const char *text, NewsDate *date)
{
  gsize digits = strspn (text, "0123456789");
  if ((digits != 9 && digits != 10 && digits != 12 && digits != 13)
      || (text[digits] != '\0' && text[digits] != '.'))
    return FALSE;
  /* 2024030208 and 202403020815 are days with an hour, not the years 2034 and 1976. */
  if (digits != 13 && digits != 9 && *text == '2')
    return FALSE;
  gint64 number = g_ascii_strtoll (text, NULL, 10);
  NewsDate moment = news_date_from_unix (digits > 10 ? number / 1000 : number, 0);
  if (moment.day / 10000 > LAST_YEAR)
    return FALSE;
  *date = moment;
  return TRUE;
}

gboolean
news_date_parse (const char *text, const char *order, NewsDate *date, GError **error)
{
  Search search = { IN_VALUE, order };
  if (parse_unix_time (text, date) || find (text, G_MAXINT, &search, date))
    return TRUE;
  if (search.saw_ambiguous)
    return news_fail (error, NEWS_ERROR_INVALID,
                      "The date \"%s\" is ambiguous: write it as YYYY-MM-DD, or set date.order to "
                      "dmy or mdy",
                      text);
  return news_fail (error, NEWS_ERROR_INVALID, "\"%s\" is not a date: write it as YYYY-MM-DD",
                    text);
}

gboolean
news_date_find (const char *text, gsize length, const char *order, NewsDate *date)
{
  return find (text, length, &(Search){ IN_TEXT, order }, date);
}

gboolean
news_date_find_in_name (const char *name, const char *order, NewsDate *date)
{
  return find (name, G_MAXINT, &(Search){ IN_NAME, order }, date);
}
