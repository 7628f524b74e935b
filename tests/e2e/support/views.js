// Every view of a project's window, after `completedNight`.

/** The tabs that lead to a view, and a text that shows once it has loaded. */
export const VIEWS = [
  { tabs: ["Tasks"], shows: "Land in one click" },
  { tabs: ["Thread"], shows: "RFC 4180" },
  { tabs: ["Report"], shows: "sh tests/check" },
  { tabs: ["Changes"], shows: "Fig, dried" },
  { tabs: ["Checkpoints"], shows: "Fig, dried" },
  { tabs: ["Feed"], shows: "loop.completed" },
  { tabs: ["Notices"], shows: "cancelled orders" },
  { tabs: ["Goal"], shows: "No run has been put away" },
  { tabs: ["Team"], shows: "No agent CLI was found" },
  { tabs: ["Settings"], shows: "Spend in dollars" },
  { tabs: ["Settings", "Notifications"], shows: "Webhook" },
  { tabs: ["Settings", "Phone"], shows: /phone/i },
  { tabs: ["Settings", "Trusted folders"], shows: "Revoke" },
  { tabs: ["Settings", "Health"], shows: "git" },
  { tabs: ["Settings", "App"], shows: "found the autodev program" },
];

export async function visit(app, { tabs, shows }) {
  for (const tab of tabs) await app.click("tab", tab);
  await app.shows(shows, await app.find("tabpanel", tabs.at(-1)));
}
