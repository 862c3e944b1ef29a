// What the server sends; hosts/editor/rows.py and work.py make it. Times are in milliseconds.

interface Word {
  gap: string;
  text: string;
  start: number;
  end: number;
  doubtful?: boolean;
  speaker?: string;
  parts?: { text: string; styles: string[]; colour: string | null }[];
}

interface Row {
  key: number;
  start: number;
  end: number;
  text: string;
  words: Word[];
  breaches: string[];
  place?: string;
  rtl?: boolean;
}

interface About {
  name: string;
  folder: string;
  subject: string;
  language: string | null;
  duration: number;
  picture: { width: number; height: number; isReal: boolean };
  isPlayable: boolean;
  frameMs: number;
  gapMs: number;
  peakMs: number;
  reelMs: number;
  shots: number[];
  speakers: { id: string; name: string }[];
  showsNames: boolean;
  preset: string;
  presets: [string, string][];
  karaoke: boolean;
  style: Record<string, string | number | boolean>;
  notices: { text: string; spans: [number, number][] }[];
}

interface TaskState {
  running: boolean;
  stage: string;
  share: number | null;
  heard: string;
  error: string | null;
  result: { path: string; notices: string[] } | null;
}

interface Status {
  revision: number;
  canUndo: boolean;
  canRedo: boolean;
  file: string;
  trouble: string | null;
  isSafe: boolean;
  peaks: number;
  soundError: string | null;
  findingShots: boolean;
  export: TaskState | null;
}

interface Changes extends Status {
  rows?: Row[];
  splices?: [number, number, Row[]][];
  about?: About;
  changed?: number | null;
}

/** Text that was typed, and that the server has not yet taken. */
interface Typed {
  start: number;
  was: string;
  sent?: string;
  text: string;
  burst?: string;
}
