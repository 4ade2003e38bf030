// What an account may do. A visitor with no token has none.

export const isDirector = (account) => account?.role === "ROLE_DIRECTOR";
