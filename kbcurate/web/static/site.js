// The curator's name, and the forms outside the paper page.

import { askName, curator, onSubmit, post, postForJson, request, say } from "./requests.js";

const byId = (id) => document.getElementById(id);

byId("rename").onclick = askName;
if (!curator) askName();
onSubmit(byId("naming").querySelector("form"), async (fields) => {
  await post("/curator", fields);
  location.reload();
});

for (const form of document.querySelectorAll("form[data-instant]")) {
  form.onchange = () => form.submit();
}
document.querySelector(".side [aria-current]")?.scrollIntoView({ block: "nearest" });

onSubmit(byId("new-review"), async (fields) => {
  location.assign((await postForJson("/reviews", fields)).open);
});

onSubmit(byId("adding"), async ({ pmid, review }) => {
  const files = [...byId("adding").elements.files.files];
  if (files.length > 1 && pmid.trim()) {
    throw new Error("A PMID belongs to one file. Choose one file, or leave the PMID empty.");
  }
  const results = byId("added");
  results.replaceChildren();
  say("");
  for (const file of files.length ? files : [null]) {
    const notice = results.appendChild(document.createElement("p"));
    notice.className = "notice";
    notice.textContent = `Reading ${file?.name ?? "the paper"}…`;
    try {
      const reply = await (file
        ? upload(file, pmid, review)
        : postForJson("/suggest", { pmid, review }));
      if (reply.open && files.length <= 1) location.assign(reply.open);
      notice.outerHTML = reply.html;
    } catch (error) {
      Object.assign(notice, { className: "notice bad", textContent: error.message });
    }
  }
});

async function upload(file, pmid, review) {
  const most = byId("adding").dataset.mostMegabytes;
  if (file.size > most * 2 ** 20) throw new Error(`${file.name} is over the limit of ${most} MB.`);
  const query = new URLSearchParams({ name: file.name, pmid, review });
  return (await request(`/upload?${query}`, { method: "POST", body: file })).json();
}

onSubmit(byId("exporting"), async (fields) => {
  const notice = Object.assign(byId("exported"), { hidden: true });
  const response = await post("/export", fields);
  const href = URL.createObjectURL(await response.blob());
  const download = `${fields.review || "kbcurate"}.${fields.format}`;
  Object.assign(document.createElement("a"), { href, download }).click();

  const [rows, incomplete] = ["x-rows", "x-incomplete"].map((name) => +response.headers.get(name));
  notice.textContent = `Exported ${rows} ${rows === 1 ? "row" : "rows"}.`;
  if (incomplete) {
    notice.append(` The sheet has no column for some part of ${incomplete} of the entries.`);
    notice.append(" Choose “One row an entry” to have everything.");
  }
  notice.hidden = false;
});
