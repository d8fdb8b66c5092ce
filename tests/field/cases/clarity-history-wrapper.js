import { clarity } from 'clarity-js';
// A function, because 0.6.34 puts "https://" in front of an upload URL that lacks it.
const upload = (body) => { fetch('/collect', { method: 'POST', body }).catch(() => {}); };
clarity.start({ projectId: 'test', upload, track: true, content: true });
