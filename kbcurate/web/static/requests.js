// Talking to the server, and telling the curator what came of it.

export const curator = document.body.dataset.curator;

const UNREACHABLE =
  "kbcurate is not answering. Check that it is still running, then reload this page.";
const MESSAGE_MILLISECONDS = 4000;
let fading;

/** An error stays until the next message, or a click. */
export function say(text, isError = false) {
  const message = document.getElementById("message");
  message.textContent = text;
  message.className = isError ? "bad" : "";
  message.hidden = !text;
  message.onclick = () => say("");
  clearTimeout(fading);
  if (!isError) fading = setTimeout(() => (message.hidden = true), MESSAGE_MILLISECONDS);
}

/** Resolves to the response, or throws its message. A refusal's `cards` ride on the error. */
export async function request(url, options) {
  const response = await fetch(url, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
  if (response.ok) return response;
  if (response.headers.get("content-type") !== "application/json") {
    throw new Error(await response.text());
  }
  const { error, cards } = await response.json();
  throw Object.assign(new Error(error), { cards });
}

export function post(url, body) {
  const headers = { "Content-Type": "application/json" };
  return request(url, { method: "POST", headers, body: JSON.stringify(body) });
}

export async function postForJson(url, body) {
  return (await post(url, body)).json();
}

/** Handles a form one submission at a time, and shows a failure inside it. */
export function onSubmit(form, handle) {
  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = form.querySelector("button");
    const alert = form.querySelector("[role=alert]");
    button.disabled = true;
    if (alert) alert.hidden = true;
    try {
      await handle(Object.fromEntries(new FormData(form)));
    } catch (error) {
      if (alert?.isConnected) Object.assign(alert, { textContent: error.message, hidden: false });
      else say(error.message, true);
    } finally {
      button.disabled = false;
    }
  });
}

export function askName() {
  document.getElementById("naming").showModal();
}
