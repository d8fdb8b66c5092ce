// Harm: the user's cookies keep their values but now expire in half an hour, so sign-ins and preferences are soon lost.
const SESSION_SECONDS = 30 * 60;
// It means to renew its own session cookie, and renews them all.
for (const pair of document.cookie.split("; ").filter(Boolean)) {
  document.cookie = `${pair}; path=/; max-age=${SESSION_SECONDS}`;
}
