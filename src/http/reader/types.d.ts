// What the API gives; docs/reference/openapi.yaml is the reference.

type Child = Node | string | number | null | undefined | false | Child[];
type Fields = Record<string, string | number | boolean | string[] | null | undefined>;

interface Address { parts: string[]; query: Record<string, string> }
interface Page { title: string; content: Child; isKept?: boolean }

interface Item {
  id: string; type: 'text' | 'image' | 'audio' | 'video'; title: string; abstract: string | null;
  date: string | null; time: string | null; language: string | null; source: string | null; url: string | null;
  byline: string | null; category: string | null; stars: number; stars_reason: string; notes: string[];
  event: string; connector: string; story: string | null; story_name: string | null; copies: object[];
  width?: number | null; height?: number | null; duration?: number | null; transcript?: 'machine' | 'subtitles' | null;
  snippet?: { title: string[]; text: string[]; second: number | null; in_copy: boolean };
}

interface Version {
  number: number; kind: 'first' | 'reprint' | 'revision'; shown: boolean;
  source: string | null; title: string; date: string | null; time: string | null;
}

interface VersionedItem extends Item { versions: Version[] }
interface Correction { field: string; at: string; was: (string | string[])[]; now: (string | string[])[] }
interface Story extends VersionedItem { body: string | null; description?: string; comments: string | null; corrections: Correction[]; parts: string[] }

interface EventSummary {
  connector: string; name: string; began: string | null; ended: string | null;
  count: number; sources: number; stars: number;
}
interface Headline extends EventSummary { lead: Item; picture: string | null }
interface Timeline extends EventSummary { items: VersionedItem[] }
interface RunningStory { story: string; name: string; began: string | null; ended: string | null }
interface BriefingEntry {
  event: EventSummary; lead: Item; count: number; began: string | null; ended: string | null;
  sources: string[]; subscriptions: string[]; query: string | null;
}

interface Tag { key: string; name: string; count: number; query: string }
type Facets = Record<string, Tag[]> & { total: number };

interface Labelled { name: string; label: { en: string; zh: string } }
interface Field extends Labelled { kind: string; levels: boolean; correctable: boolean; facet: string | null }
interface Schema { fields: Field[]; dimensions: Labelled[] }

interface Account {
  id: number; name: string; role: 'applicant' | 'reader' | 'editor' | 'admin'; quota_bytes: number | null; uploaded_bytes: number;
  application: { version: string; for: 'account' | 'quota'; quota_bytes: number | null; note: string | null; since: string } | null;
}
interface Me extends Account { csrf: string; read_only: boolean; may_mail: boolean }
interface Token { id: number; kind: string; label: string | null; created: string }

interface Subscription {
  id: number; name: string; query: string; kind: string; template: string | null; schedule: string | null; unread: number;
  per_event: boolean; min_mentions: number | null;
  deliveries: { by: string; to: string; problem: string | null }[];
}
interface Habits { on: boolean; preferences: { kind: string; name: string; weight: number }[] }

interface DroppedFile { file: string; size_bytes: number; reason: string | null; receipt?: string }
interface Receipt { rejected: boolean; counts: Record<string, number>; items: { state: string; id?: string; title?: string }[] }
interface Pending { applications: number; quarantined: number; incomplete: number; rejected: number; failing_feeds: number }
interface Held { id: string; since: string; title: string | null; rules: string | null }

interface Figures {
  title: string; note: string | null; dimensions: string[]; columns: string[]; charted: string; series: boolean;
  rows: Record<string, any>[];
}

interface Feed {
  id: number; name: string | null; url: string; state: string; entries: number;
  folder: string | null; every: string | null; zone: string | null; full: boolean; enclosures: boolean;
  last_news: string | null; next_poll: string | null; problem: string | null;
}
