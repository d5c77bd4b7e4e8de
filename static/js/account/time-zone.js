// The server adopts this zone at a learner's first write, so that their first day is already counted where they live.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone) document.cookie = `time_zone=${encodeURIComponent(zone)}; path=/; samesite=lax`;
