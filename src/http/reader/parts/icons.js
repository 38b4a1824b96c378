import { svg } from '../dom.js';

/** Strokes on a grid of 24. @type {Record<string, string>} */
const paths = {
  about: 'M12 3a9 9 0 1 0 .01 0zM12 11v5.5M12 7.5v.1',
  alert: 'M12 4 2.5 20h19zM12 10v5M12 17.5v.1',
  audio: 'M4 10v4M8 6v12M12 3v18M16 8v8M20 11v2',
  bell: 'M4 17h16l-2-3v-4a6 6 0 0 0-12 0v4zM10 20.5h4',
  bookmark: 'M6 3.5h12v17l-6-4.5-6 4.5z',
  chart: 'M4 4v16h16M9 16v-5M13.5 16V7M18 16v-7',
  compass: 'M12 3a9 9 0 1 0 .01 0zM15.5 8.5l-2 5-5 2 2-5z',
  cross: 'M6 6l12 12M18 6 6 18',
  download: 'M12 4v11M7 10.5l5 5 5-5M5 20h14',
  home: 'M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z',
  image: 'M3.5 5h17v14h-17zM3.5 16l5-5 4.5 4.5 2.5-2.5 5 4.5M15.5 9v.1',
  lines: 'M3 12l6-6 5 4 7-6M3 20l6-5 5 3 7-5',
  link: 'M14 4h6v6M20 4l-9 9M18 14v6H4V6h6',
  list: 'M9 6h11M9 12h11M9 18h11M4.5 6v.1M4.5 12v.1M4.5 18v.1',
  menu: 'M4 7h16M4 12h16M4 17h16',
  paper: 'M7 5h14v14H5a2 2 0 0 1-2-2V9h4zM7 9v8a2 2 0 0 1-2 2M11 9h6M11 12h6M11 15h4',
  pencil: 'M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5',
  person: 'M12 4a4 4 0 1 0 .01 0zM4.5 20.5a7.5 5.5 0 0 1 15 0',
  plus: 'M12 5v14M5 12h14',
  search: 'M10.5 4a6.5 6.5 0 1 0 .01 0zM15.5 15.5l5 5',
  sliders: 'M4 7h16M4 17h16M9 4v6M15 14v6',
  tag: 'M4 4h8l8.5 8.5-8 8L4 12zM8.5 8.5v.1',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  upload: 'M12 16V5M7 9.5l5-5 5 5M5 20h14',
  video: 'M8 5v14l11-7z',
};

/** @param {string} name */
export const icon = (name) => svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: paths[name] }));
