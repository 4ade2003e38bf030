// The app's addresses. They all lie in the fragment, which a browser sends to no one.

const event = (id) => `#/tournament/${encodeURIComponent(id)}`;

export const to = {
  lobby: "#/",
  ratings: "#/ratings",
  series: (id) => `#/series/${encodeURIComponent(id)}`,
  tournament: (id, list = "standings") => `${event(id)}/${list}`,
  seat: (id) => `${event(id)}/seat`,
  table: (id, table) => `${event(id)}/table/${table}`,
  clock: (id) => `${event(id)}/clock`,
  hand: (id, table, number) => `${event(id)}/table/${table}/hand/${number}`,
};
