// The API's answers, as /openapi.json describes them. Only tsc reads this file.

type Child = Node | string | number | false | null | undefined | Child[];
type Page<T> = { results: T[]; next: string | null };
/** `refresh` is in milliseconds. A view has `failed` if it stands for a page that could not be had. */
type View = { title: string; content: Child; refresh?: number; failed?: boolean };
type Route = { parts: string[]; query: URLSearchParams; about: About };

interface About {
  language: "en" | "zh-Hant";
  operator_pages: boolean;
  latest: string | null;
  latest_edition: number | null;
  progress: {
    sources: number;
    sources_tried: number;
    sources_failing: number;
    items: number;
    too_old: number;
    closing: boolean;
  } | null;
}
interface Fact {
  item_id: string;
  value: string;
  unit: string;
  text: string;
  time: string;
  source: string;
}
interface Citation {
  item_id: string;
  version: number;
  url: string;
  publisher: string;
  quote: string;
}
interface Claim extends Citation {
  kind: string;
  text: string;
  facts: { start: number; end: number; fact: Fact | null }[];
  also?: Citation[]; // briefs stored before sentences could cite several passages lack it
}
interface Source {
  item_id: string;
  url: string;
  publisher: string;
  title: string;
  discussions: string[];
}
interface BriefStory {
  story_id: string;
  title: string;
  change_type: string;
  must_know: boolean;
  headline: Claim;
  claims: Claim[];
  analysis: string;
  analysis_kind: string;
  why_here: string;
  watch: string;
  publishers: number;
  independent?: string[];
  sources: Source[];
  last_reported: { date: string; title: string } | null;
  section: string | null;
  told_on: string | null;
}
interface Read {
  item_id: string;
  url: string;
  title: string;
  publisher: string;
  discussions: string[];
}
interface Interest {
  topic: string;
  weight: number;
  keywords: string[];
}
interface Standing {
  number: number;
  kind: string;
  story_id: string | null;
  aliases: string[];
  item_id: string | null;
  what: string;
}
interface Overview {
  sources: { id: string; label: string; address: string; folder: string | null }[];
  interests: Interest[];
  corrections: Standing[];
}
interface Trend {
  trend_id: string;
  label: string;
  state: string;
  days: number;
  publishers: number;
  stories: { story_id: string; title: string; url: string; date: string }[];
  history?: { date: string; state: string; stories: number }[];
}
interface Counts {
  items: number;
  stories: number;
  repeats: number;
}
interface Brief {
  date: string;
  edition: number;
  published_at: string;
  lead: Claim[];
  stories: BriefStory[];
  sections: string[];
  reads: Read[];
  since: string | null;
  summary: string;
  trends: Trend[];
  counts: Counts;
  degraded: { message: string }[];
  curator: string;
  editor: string;
  invented: boolean;
  quiet: boolean;
  note: string;
}
interface Editions extends Page<Brief> {
  earlier: string | null;
  later: string | null;
}
interface BriefSummary {
  date: string;
  edition: number;
  counts: Counts;
  degraded: boolean;
  headlines: string[];
}
interface Listed {
  story_id: string;
  title: string;
  change_type: string;
  publishers: number;
  in_brief: boolean;
}
interface RankedStory extends Listed {
  rank: number;
  items: number;
  held_back: string | null;
}
interface Ranking extends Page<RankedStory> {
  outcomes: Record<string, number>;
}
interface Result extends Listed {
  date: string;
  edition: number;
  told_on: string | null;
  told_as: string | null;
  missing: string[];
}
interface Answer extends Page<Result> {
  corrected: Record<string, string[]>;
  cut_short: boolean;
}
interface Development {
  change_type: string;
  told: boolean;
  said: Claim;
  reports: Source[];
  comment: Source[];
}
interface Day {
  date: string;
  change_type: string;
  items: number;
  publishers: number;
  reported: BriefStory[];
  developments: Development[];
  edition: number | null;
  rank: number | null;
  held_back: string | null;
}
interface Story {
  story_id: string;
  title: string;
  timeline: Day[];
  coverage: { date: string; items: number }[];
  sources: { items: Source[] }[];
  readings: Omit<Fact, "source">[];
  corrections: { date: string; what: string }[];
}
interface Item {
  title: string;
  text: string;
  body: string;
}
interface Arrival {
  title: string;
  url: string;
  publisher: string;
  seen_at: string;
}
interface SourceHealth {
  id: string;
  label: string | null;
  name: string;
  state: string;
  error: string | null;
  items: number;
  dropped: Record<string, number>;
  last_success_at: string | null;
  next_try_at: string;
}
interface Run {
  date: string | null;
  state: string;
  items: number;
  decided: number;
  rejections: number;
  published_at: string | null;
  failure: string | null;
}
interface Spend {
  day: string;
  stage: string;
  model: string;
  calls: number;
  input_tokens: number;
  output_tokens: number;
  usd: number;
}
interface Trace {
  steps: string[];
  story_id: string | null;
}
