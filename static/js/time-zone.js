// Stores the browser's time zone in a cookie. The server formats and parses times in that zone.
{
  const cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
  const isCookieSet = () => document.cookie.split("; ").includes(cookie);
  const wasCookieSet = isCookieSet();
  document.cookie = `${cookie}; path=/; max-age=31536000; samesite=lax`;
  // The server rendered these fields in another time zone than it would now parse them in.
  if (!wasCookieSet && isCookieSet() && document.querySelector("[type=datetime-local], .vDateField")) location.reload();
}
