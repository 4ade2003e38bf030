// The app's addresses. They all lie in the fragment, which a browser sends to no one.

const event = (id) => `#/tournament/${encodeURIComponent(id)}`;
const club = (kind, id) => `#/club/${kind}/${encodeURIComponent(id)}`;

export const to = {
  lobby: "#/",
  ratings: "#/ratings",
  myHands: "#/hands",
  player: (id) => `#/player/${encodeURIComponent(id)}`,
  season: (id) => `#/season/${encodeURIComponent(id)}`,
  series: (id) => `#/series/${encodeURIComponent(id)}`,
  tournament: (id, list = "standings") => `${event(id)}/${list}`,
  seat: (id) => `${event(id)}/seat`,
  table: (id, table) => `${event(id)}/table/${table}`,
  match: (id, table, entry) => `${event(id)}/match/${table}${entry ? `/entry/${entry}` : ""}`,
  clock: (id) => `${event(id)}/clock`,
  hand: (id, table, number) => `${event(id)}/table/${table}/hand/${number}`,
  club: {
    events: "#/club/events",
    newEvent: "#/club/events/new",
    // `kind` is "tournament" or "series".
    edit: (kind, id) => `${club(kind, id)}/edit`,
    copy: (kind, id) => `${club(kind, id)}/copy`,
    series: (id) => club("series", id),
    members: "#/club/members",
    import: "#/club/members/import",
    seasons: "#/club/seasons",
    season: (id) => club("season", id),
    ledger: "#/club/ledger",
    corrections: (id) => `${club("tournament", id)}/corrections`,
    fairPlay: "#/club/fair-play",
    exports: "#/club/exports",
    platform: "#/club/platform",
  },
};
